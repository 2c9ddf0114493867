// The SpMV kernel for one vector and a small matrix with some long rows.
//
// Its time is all latency, so it is one launch: a team takes each long row, with a lane group for
// each chunk, and later teams give each other row to a lane group.
#pragma once

#include "impl/ops/spmv/gpu/node_kernels.hpp"

namespace reprosparse::impl::gpu {

/// `Stored` is the type of the matrix's values. No row has more than `tuning::few_chunks`.
template <class Gpu, class Scalar, class Stored>
struct MultiplySmallGraph {
  using Rows = MultiplyNodes<Gpu, Scalar, Stored, tuning::SmallGraph>;
  static constexpr const char* label = Rows::label;
  static constexpr int team_size = Rows::team_size;
  static constexpr int teams_per_unit = Rows::teams_per_unit;
  static constexpr int groups = Rows::nodes_per_team;
  static_assert(groups == tuning::few_chunks);
  struct Scratch {
    Scalar chunk_sums[groups];
  };

  Rows rows;
  const Index* long_rows;
  int long_count;

  static void launch(Space space, const SpmvCall& call, const TiledPattern& pattern) {
    const Index* const list = pattern.long_count > 0 ? pattern.long_rows.as<Index>() + 1 : nullptr;
    Gpu::launch(space, pattern.long_count + divide_up<Index>(call.a.rows, groups),
                MultiplySmallGraph{Rows::of(call, {}), list, static_cast<int>(pattern.long_count)});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto index = static_cast<int>(team.index());
    const int own = team.rank() / sum_lanes;
    const bool is_long = index < long_count;
    const int i =
        is_long ? static_cast<int>(long_rows[index]) : (index - long_count) * groups + own;
    const Node row = rows.node_at(i);
    const bool has_own_team = !is_long && row.length > chunk_terms;
    const int first = is_long ? own * chunk_terms : has_own_team ? row.length : 0;
    const Scalar sum = rows.sum_of_chunk(team, row, first);
    const bool leads = team.rank() % sum_lanes == 0;
    if (!is_long) {
      if (leads && row.rows > 0 && !has_own_team) {
        rows.last(i, 0, sum);
      }
      return;
    }
    if (leads) {
      scratch.chunk_sums[own] = sum;
    }
    team.barrier();
    if (own == 0) {
      const Scalar whole = chunk_sum<OrderedSum<Scalar>, Source::scratch>(
          team.template group<sum_lanes>(), divide_up(int{row.length}, int{chunk_terms}),
          [&](int chunk) { return scratch.chunk_sums[chunk]; });
      if (leads) {
        rows.last(i, 0, whole);
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
