// The values of the rows of sorted_rows.hpp: each entry of C adds one run of products, in order.
#pragma once

#include "impl/ops/spgemm/gpu/structure.hpp"

namespace reprosparse::impl::gpu {

template <class Scalar>
class SortedProducts {
 public:
  /// `c_columns` is absent if they are written already.
  SortedProducts(const ProductStructure& structure, const Values<Scalar>& values, Indices c_columns)
      : rows_(structure.sorted.rows[0]),
        first_runs_(structure.sorted.first_runs.view()),
        run_starts_(structure.sorted.run_starts.view()),
        run_columns_(structure.sorted.run_columns.view()),
        a_entries_(structure.sorted.a_entries.view()),
        b_entries_(structure.sorted.b_entries.view()),
        c_offsets_(structure.offsets.view()),
        c_columns_(c_columns),
        values_(values) {}

  REPROSPARSE_DEVICE Range run(Index i) const { return {run_starts_[i], run_starts_[i + 1]}; }

  /// The entries of A and B, or their values, of `Count` products. All loads are in flight
  /// together.
  template <class T, int Count>
  struct Pairs {
    T a[Count];
    T b[Count];
  };

  /// Of the products at `first`, `first + stride` and so on. Those from `end` on repeat the last.
  template <int Count>
  REPROSPARSE_DEVICE Pairs<Index, Count> entries(Index first, Index stride, Index end) const {
    Pairs<Index, Count> found;
    REPROSPARSE_UNROLL
    for (int j = 0; j < Count; ++j) {
      found.a[j] = a_entries_[smaller(first + j * stride, end - 1)];
      found.b[j] = b_entries_[smaller(first + j * stride, end - 1)];
    }
    return found;
  }

  template <int Count>
  REPROSPARSE_DEVICE Pairs<Scalar, Count> values(const Pairs<Index, Count>& entries) const {
    Pairs<Scalar, Count> found;
    REPROSPARSE_UNROLL
    for (int j = 0; j < Count; ++j) {
      found.a[j] = values_.a[entries.a[j]];
      found.b[j] = values_.b[entries.b[j]];
    }
    return found;
  }

  REPROSPARSE_DEVICE void store(Index i, Scalar sum) const {
    const Index owner = first_runs_.lower_bound(0, rows_.count, i + 1) - 1;
    const Index entry = c_offsets_[rows_[owner]] + i - first_runs_[owner];
    values_.c[entry] = canonical(sum);
    if (c_columns_.data != nullptr) {
      c_columns_.set(entry, run_columns_[i]);
    }
  }

 private:
  RowList rows_;
  Indices first_runs_;
  Indices run_starts_;
  Indices run_columns_;
  Indices a_entries_;
  Indices b_entries_;
  Indices c_offsets_;
  Indices c_columns_;
  Values<Scalar> values_;
};

/// A thread for each run.
template <class Scalar>
struct SumShortRuns {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::sum_short_runs";
  SortedProducts<Scalar> products;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    const Range run = products.run(i);
    if (run.end - run.begin > tuning::short_run) {
      return;
    }
    Scalar sum{};
    for (Index first = run.begin; first < run.end; first += tuning::steps_ahead) {
      const auto values =
          products.values(products.template entries<tuning::steps_ahead>(first, 1, run.end));
      REPROSPARSE_UNROLL
      for (int j = 0; j < tuning::steps_ahead; ++j) {
        sum = first + j < run.end ? add(sum, multiply(values.a[j], values.b[j])) : sum;
      }
    }
    products.store(i, sum);
  }
};

/// A wave for each run. All lanes form its products, and each adds them all from scratch.
template <class Gpu, class Scalar>
struct SumLongRuns {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::sum_long_runs";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 2;
  static constexpr int groups = team_size / Gpu::lanes;
  static constexpr int per_lane = tuning::run_batch / Gpu::lanes;
  struct Scratch {
    Scalar terms[groups][tuning::run_batch];
  };

  SortedProducts<Scalar> products;
  RowList runs;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index task = team.index() * groups + team.rank() / Gpu::lanes;
    if (task >= runs.count) {
      return;
    }
    const auto wave = team.template group<Gpu::lanes>();
    Scalar* const terms = scratch.terms[team.rank() / Gpu::lanes];
    const Range run = products.run(runs[task]);
    const auto entries_from = [&](Index first) {
      return products.template entries<per_lane>(first + wave.lane(), Gpu::lanes, run.end);
    };
    // The next batch's values, and the entries of the one after it, load while this one is added.
    auto values = products.values(entries_from(run.begin));
    auto entries = entries_from(run.begin + tuning::run_batch);
    Scalar sum{};
    for (Index first = run.begin; first < run.end; first += tuning::run_batch) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_lane; ++j) {
        terms[j * Gpu::lanes + wave.lane()] = multiply(values.a[j], values.b[j]);
      }
      wave.sync();
      values = products.values(entries);
      entries = entries_from(first + 2 * Index{tuning::run_batch});
      const auto count = static_cast<int>(smaller<Index>(run.end - first, tuning::run_batch));
      for (int k = 0; k < count; ++k) {
        sum = add(sum, terms[k]);
      }
      wave.sync();  // The terms are added before the next ones replace them.
    }
    if (wave.lane() == 0) {
      products.store(runs[task], sum);
    }
  }
};

}  // namespace reprosparse::impl::gpu
