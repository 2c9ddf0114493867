// The phases of SpGEMM that compute values, bin by bin.
#pragma once

#include <cstddef>
#include <memory>

#include "impl/ops/spgemm/gpu/hashed_rows.hpp"
#include "impl/ops/spgemm/gpu/known_rows.hpp"
#include "impl/ops/spgemm/gpu/sorted_sums.hpp"
#include "impl/ops/spgemm/gpu/structure.hpp"
#include "impl/ops/spgemm/gpu/tiny_rows.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
class PlannedSpgemm final : public SpgemmKernel {
 public:
  PlannedSpgemm(Space space, const Pattern& a, const Pattern& b, const SpgemmSetup& setup)
      : structure_(analyse_product<Gpu>(space, a, b, setup)) {}

  Index nnz() const override { return structure_.nnz; }
  Indices offsets() const override { return structure_.offsets.view(); }
  std::size_t memory_bytes() const override { return structure_.bytes(); }

  void fill(Space space, const SpgemmCall& call) override {
    sum_sorted_rows(space, call, call.c.columns);
    write_heavy_columns<Gpu>(space, structure_, call);
    sum_known_rows<heavy_bin>(space, call);
    sum_tiny_rows(space, call, call.c.columns);
    structure_.setup.b_has_duplicates ? fill_hashed_rows<true>(space, call)
                                      : fill_hashed_rows<false>(space, call);
  }

  void refresh(Space space, const SpgemmCall& call, std::size_t budget) override {
    if (!structure_.recorded) {
      record_positions<Gpu>(space, structure_, call, budget);
    }
    sum_sorted_rows(space, call, {});
    sum_tiny_rows(space, call, {});
    for_each_bin<first_hashed_bin, bin_count>(
        [&](auto bin) { sum_known_rows<decltype(bin)::value>(space, call); });
  }

 private:
  Values<Scalar> values(const SpgemmCall& call) const {
    return {static_cast<const Scalar*>(call.a_values), static_cast<const Scalar*>(call.b_values),
            static_cast<Scalar*>(call.c_values), structure_.setup.b_has_duplicates};
  }

  void sum_tiny_rows(Space space, const SpgemmCall& call, Indices columns) const {
    const RowList rows = structure_.bins[tiny_bin];
    launch_groups<Gpu>(
        space, rows.count,
        SumTinyRows<Scalar>{Factors(call.a, call.b), values(call), rows, offsets(), columns});
  }

  template <bool BHasDuplicates>
  void fill_hashed_rows(Space space, const SpgemmCall& call) const {
    for_each_bin<first_hashed_bin, heavy_bin>([&](auto bin) {
      using Kernel = FillHashedRows<Gpu, Scalar, decltype(bin)::value, BHasDuplicates>;
      const RowList rows = structure_.bins[bin];
      launch_groups<Gpu>(
          space, rows.count,
          Kernel{Factors(call.a, call.b), values(call), rows, offsets(), call.c.columns});
    });
  }

  void sum_sorted_rows(Space space, const SpgemmCall& call, Indices columns) const {
    const SortedProducts<Scalar> products(structure_, values(call), columns);
    const RowList long_runs{structure_.sorted.long_runs.view(), 0,
                            structure_.sorted.long_run_count};
    launch_groups<Gpu>(space, long_runs.count, SumLongRuns<Gpu, Scalar>{products, long_runs});
    for_each<Gpu>(space, structure_.sorted.runs, SumShortRuns<Scalar>{products});
  }

  template <int Bin>
  void sum_known_rows(Space space, const SpgemmCall& call) const {
    const Tasks tasks = structure_.tasks(call, Bin);
    if (const Record record = structure_.records[Bin].view(); record.positions != nullptr) {
      return launch_groups<Gpu>(space, tasks.count,
                                SumKnownRows<Gpu, Scalar, Bin, true>{tasks, values(call), record});
    }
    launch_groups<Gpu>(space, tasks.count,
                       SumKnownRows<Gpu, Scalar, Bin, false>{tasks, values(call), {}});
  }

  ProductStructure structure_;
};

template <class Gpu, class Scalar>
std::unique_ptr<SpgemmKernel> plan_typed_spgemm(Space space, const Pattern& a, const Pattern& b,
                                                const SpgemmSetup& setup) {
  return std::make_unique<PlannedSpgemm<Gpu, Scalar>>(space, a, b, setup);
}

}  // namespace reprosparse::impl::gpu
