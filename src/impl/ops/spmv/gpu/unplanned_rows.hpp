// The SpMV kernel with no plan, for rows that are expected to be short: one launch, no workspace.
//
// The expectation may be wrong. So each team looks at its own rows, and takes the way of
// node_kernels.hpp if all are short. Otherwise it takes that of row_sums.hpp, which suits any.
#pragma once

#include "impl/launch/gpu/row_sums.hpp"
#include "impl/ops/spmv/bodies.hpp"
#include "impl/ops/spmv/gpu/node_kernels.hpp"

namespace reprosparse::impl::gpu {

/// `Stored` is the type of the matrix's values.
template <class Gpu, class Scalar, class Stored, class Shape>
struct MultiplyUnplannedRows {
  using Short = MultiplyNodes<Gpu, Scalar, Stored, Shape>;
  using Any = RowSums<Gpu, BodyRows<BlockSpmvBody<Scalar>, OrderedSum<Scalar>>, sum_lanes>;
  static constexpr const char* label = "ReproSparse::spmv::unplanned_rows";
  static constexpr int team_size = Short::team_size;
  static constexpr int teams_per_unit = Short::teams_per_unit;
  static constexpr int nodes_per_team = Short::nodes_per_team;
  static_assert(team_size == Any::team_size);
  using Scratch = typename Any::Scratch;

  Short short_rows;
  Any any_rows;

  static void launch(Space space, const SpmvCall& call) {
    const Short short_rows = Short::of(call, {});
    Gpu::launch(space,
                divide_up<Index>(short_rows.list.count, nodes_per_team) * short_rows.teams_per_node,
                MultiplyUnplannedRows{short_rows, {{BlockSpmvBody<Scalar>(call), call.y.rows}, 0}});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto index = static_cast<int>(team.index());
    const int share = Short::vectors_per_team == 1 ? index : index / short_rows.teams_per_node;
    const int first = share * nodes_per_team;
    const int last = smaller(first + nodes_per_team, int{short_rows.list.count}) - 1;
    // Each wave looks at all the team's nodes, so they agree with no barrier.
    const auto wave = team.template group<Gpu::lanes>();
    bool has_long_row = false;
    REPROSPARSE_UNROLL
    for (int done = 0; done < nodes_per_team; done += Gpu::lanes) {
      has_long_row |= is_long(smaller(first + done + wave.lane(), last));
    }
    if (wave.ballot(has_long_row) == 0) {
      NoScratch none;
      return short_rows(team, none);
    }
    const Node last_node = short_rows.node_at(last);
    const int end_row = last_node.first_row + last_node.rows;
    const int first_vector = (index - share * short_rows.teams_per_node) * Short::vectors_per_team;
    const int end_vector = smaller(first_vector + Short::vectors_per_team, int{short_rows.vectors});
    REPROSPARSE_NO_UNROLL
    for (int vector = first_vector; vector < end_vector; ++vector) {
      REPROSPARSE_NO_UNROLL
      for (int row = short_rows.node_at(first).first_row; row < end_row; row += Any::groups) {
        any_rows.sum_rows(team, scratch, row, smaller(end_row - row, int{Any::groups}), vector);
      }
    }
  }

 private:
  REPROSPARSE_DEVICE bool is_long(int node) const {
    const NodeList& list = short_rows.list;
    if constexpr (Shape::rows == 1) {
      return list.offsets[node + 1] - list.offsets[node] > chunk_terms;
    } else {
      const Index row = list.nodes_per_block.quotient(node);
      return (list.offsets[row + 1] - list.offsets[row]) * list.blocks.cols > longest_node;
    }
  }
};

}  // namespace reprosparse::impl::gpu
