// The phases of SpGEMM that compute values, for each kind of row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "impl/ops/spgemm/gpu/hashed_rows.hpp"
#include "impl/ops/spgemm/gpu/known_rows.hpp"
#include "impl/ops/spgemm/gpu/masked_rows.hpp"
#include "impl/ops/spgemm/gpu/replay.hpp"
#include "impl/ops/spgemm/gpu/run_sums.hpp"
#include "impl/ops/spgemm/gpu/structure.hpp"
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

  void fill(Space space, const SpgemmCall& whole) override {
    const SpgemmCall call = unmerged(space, whole);
    sum_sorted_rows(space, call, call.c.columns);
    write_heavy_columns<Gpu>(space, structure_, call);
    sum_binned_rows(space, call, call.c.columns);
    sum_merged_rows<true>(space, whole);
  }

  void refresh(Space space, const SpgemmCall& whole, std::size_t budget) override {
    const SpgemmCall call = unmerged(space, whole);
    if (!structure_.record) {
      structure_.record = record_products<Gpu>(space, structure_, call, budget);
    }
    if (const ProductRuns& listed = structure_.record->listed; listed.count > 0) {
      return sum_runs<Gpu>(space, listed, values(call), {});
    }
    sum_sorted_rows(space, call, {});
    if (const Record& record = *structure_.record; record.count > 0) {
      launch_groups<Gpu>(
          space, record.count,
          ReplayRecord<Gpu, Scalar>{record.count, record.tasks.as<RecordedTask>(),
                                    record.spans.as<RecordedSpan>(),
                                    record.products.as<RecordedRound::Word>(), values(call)});
    } else {
      sum_binned_rows(space, call, {});
    }
    if (!structure_.record->is_complete) {
      sum_merged_rows<false>(space, whole);
    }
  }

 private:
  Values<Scalar> values(const SpgemmCall& call) const {
    return {static_cast<const Scalar*>(call.a_values), static_cast<const Scalar*>(call.b_values),
            static_cast<Scalar*>(call.c_values), structure_.setup.b_has_duplicates};
  }

  /// The call as the kernels of the rows that are not merged get it.
  SpgemmCall unmerged(Space space, SpgemmCall call) const {
    if (structure_.smoother) {
      const Factor left = structure_.smoother->fill(space, call.a, call.a_values, call.smoother);
      call.a = left.pattern;
      call.a_values = left.values;
    }
    return call;
  }

  template <bool WritesColumns>
  void sum_merged_rows(Space space, const SpgemmCall& call) const {
    if (structure_.merged.nodes.runs.rows > 0) {
      sum_masked_rows<tuning::twin_rows, WritesColumns>(space, call);
    } else if (structure_.merged.rows > 0) {
      sum_masked_rows<1, WritesColumns>(space, call);
    }
  }

  template <int Block, bool WritesColumns>
  void sum_masked_rows(Space space, const SpgemmCall& call) const {
    using Shape = TileShape<Block>;
    const MergedRows& merged = structure_.merged;
    const bool smooths = structure_.setup.smooths;
    const Pattern left = Block == 1 ? call.a : merged.nodes.runs.view();
    const NarrowFactors factors(left, call.b, smooths && Block == 1);
    const auto fitting = [&](Index room, Index needed) {
      return left.rows * room * tuning::tile_percent / 100 / needed;
    };
    const Index teams = space.backend->concurrency(space) / Shape::team_size / 2 + 1;
    const auto rows_per_team = static_cast<int>(std::max<Index>(
        1,
        std::min({fitting(Shape::a_slots, left.nnz + factors.identity * left.rows),
                  fitting(Shape::cells, merged.words),
                  fitting(Index{Shape::c_slots} * tuning::entries_per_thread * Block, merged.nnz),
                  divide_up(left.rows, teams), Index{Shape::rows}})));
    const NodeValues nodes{NarrowColumns(call.a.offsets), merged.nodes.first_rows.as<int>(),
                           merged.nodes.places.as<int>(), smooths};
    Gpu::launch(space, divide_up<Index>(left.rows, rows_per_team),
                SumMaskedRows<Gpu, Scalar, Block, WritesColumns>{
                    {factors, nodes, merged.masks(), values(call).a, call.smoother, offsets()},
                    values(call),
                    call.c.columns,
                    left.rows,
                    rows_per_team});
  }

  /// The heavy rows must have their columns.
  void sum_binned_rows(Space space, const SpgemmCall& call, Indices columns) const {
    Gpu::launch(space, structure_.slices.count,
                SumKnownRows<Gpu, Scalar>{Slices(structure_.slices, call), values(call)});
    structure_.setup.b_has_duplicates ? fill_hashed_rows<true>(space, call, columns)
                                      : fill_hashed_rows<false>(space, call, columns);
  }

  template <bool BHasDuplicates>
  void fill_hashed_rows(Space space, const SpgemmCall& call, Indices columns) const {
    for_each_bin<0, heavy_bin>([&](auto bin) {
      using Kernel = FillHashedRows<Gpu, Scalar, decltype(bin)::value, BHasDuplicates>;
      const RowList rows = structure_.bins[bin];
      launch_groups<Gpu>(space, rows.count,
                         Kernel{Factors(call.a, call.b), values(call), rows, offsets(), columns});
    });
  }

  void sum_sorted_rows(Space space, const SpgemmCall& call, Indices columns) const {
    const SortedRows& sorted = structure_.sorted;
    sum_runs<Gpu>(
        space, sorted.runs, values(call),
        {sorted.rows[0], sorted.first_runs.view(), offsets(), columns, sorted.run_columns.view()});
  }

  ProductStructure structure_;
};

template <class Gpu, class Scalar>
std::unique_ptr<SpgemmKernel> plan_typed_spgemm(Space space, const Pattern& a, const Pattern& b,
                                                const SpgemmSetup& setup) {
  return std::make_unique<PlannedSpgemm<Gpu, Scalar>>(space, a, b, setup);
}

}  // namespace reprosparse::impl::gpu
