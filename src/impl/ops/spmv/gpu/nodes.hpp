// Rows that share their columns, as the unknowns of a mesh's node do.
//
// Their columns come in runs of one length, and only each run's first is stored. A block matrix is
// in that form already, and a plan finds it in a CSR matrix.
#pragma once

#include <cstdint>

#include "impl/launch/gpu/collectives.hpp"
#include "impl/ops/spmv/gpu/tuning.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

/// Up to `tuning::node_rows` such rows. More of them are cut into several nodes.
struct alignas(16) Node {
  int first_value;
  int first_run;
  int first_row;
  std::uint16_t length;
  std::uint8_t rows;
  std::uint8_t run_length;
};

/// The kernels keep two running sums of chunks, which serves four chunks.
constexpr int longest_node = 4 * chunk_terms;
constexpr int longest_run = 255;

/// How `rows` rows are cut into nodes of nearly equal size.
struct NodeCut {
  int nodes;
  int most_rows;

  REPROSPARSE_INLINE explicit NodeCut(int rows)
      : nodes(divide_up(rows, tuning::node_rows)), most_rows(divide_up(rows, nodes)) {}
};

/// Nodes in a plan's arrays.
struct FoundNodes {
  Index count = 0;
  Buffer nodes;
  /// If absent, the runs are the matrix's own columns.
  Buffer runs;
  /// No node has more than two rows.
  bool are_pairs = false;

  std::size_t bytes() const { return nodes.bytes + runs.bytes; }
};

// find_nodes.cpp

/// Empty unless nodes are the shortest form of a pattern that `fits_nodes`.
FoundNodes find_nodes(Space space, const Pattern& a, Indices value_order);
/// Each chunk of each row as a node of one row, sorted by first column.
FoundNodes chunks_by_column(Space space, const Pattern& a);

/// Nodes count in 32 bits.
inline bool fits_nodes(const Pattern& a, const Blocks& blocks) {
  return a.nnz * blocks.entries() <= largest_int32 && a.rows * blocks.rows < largest_int32 / 2 &&
         a.cols * blocks.cols <= largest_int32 && blocks.cols <= longest_run;
}

/// The nodes of one call: those that were found, or else those of its rows or blocks.
struct NodeList {
  const Node* found;
  Indices offsets;
  Blocks blocks;
  NodeCut cut;
  Divisor nodes_per_block;
  int count;
  NarrowColumns runs;
  /// The call's `value_order`.
  const int* order;

  NodeList(const SpmvCall& call, const FoundNodes& nodes)
      : found(nodes.nodes.as<Node>()),
        offsets(call.a.offsets),
        blocks(call.blocks),
        cut(blocks.rows),
        nodes_per_block(cut.nodes),
        count(static_cast<int>(found != nullptr ? nodes.count : call.a.rows * cut.nodes)),
        runs(nodes.runs.memory ? Indices{nodes.runs.memory.get(), false} : call.a.columns),
        order(static_cast<const int*>(call.value_order.data)) {}

  /// Past the end, a node has no rows.
  REPROSPARSE_DEVICE Node operator[](int i) const {
    if (i >= count) {
      return {0, 0, 0, 0, 0, 1};
    }
    if (found != nullptr) {
      return found[i];
    }
    const auto block_row = static_cast<int>(nodes_per_block.quotient(i));
    const int row = (i - block_row * cut.nodes) * cut.most_rows;
    const auto begin = static_cast<int>(offsets[block_row]);
    const auto end = static_cast<int>(offsets[block_row + 1]);
    const int block_entries = order != nullptr && blocks.exist() ? 0 : blocks.rows * blocks.cols;
    return {begin * block_entries + row * blocks.row_step(),
            begin,
            block_row * blocks.rows + row,
            static_cast<std::uint16_t>((end - begin) * blocks.cols),
            static_cast<std::uint8_t>(smaller(cut.most_rows, blocks.rows - row)),
            static_cast<std::uint8_t>(blocks.cols)};
  }
};

}  // namespace reprosparse::impl::gpu
