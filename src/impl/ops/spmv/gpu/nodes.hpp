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
  /// Runs of a single row have one column, so a chunk has one of these here.
  std::uint8_t run_length;
  enum Chunk { whole_row, first_chunk, later_chunk };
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
///
/// Take term k of a node's row r, which is at place w of run j. Its value is number
/// `first_value + r * row_step + k + j * run_gap`. With an order, it is instead
/// `order[first_value + k] + r`, or for blocks `order[first_run + j] * block_entries + first_value
/// + r + w * blocks.rows`.
struct NodeList {
  const Node* found;
  Indices offsets;
  Blocks blocks;
  NodeCut cut;
  Divisor nodes_per_block;
  int count;
  NarrowColumns runs;
  int run_count;
  const int* order;
  int block_entries;
  /// 0 stands for the node's length.
  int row_step;
  int run_gap;

  NodeList(const SpmvCall& call, const FoundNodes& nodes)
      : found(nodes.nodes.as<Node>()),
        offsets(call.a.offsets),
        blocks(call.blocks),
        cut(blocks.rows),
        nodes_per_block(cut.nodes),
        count(static_cast<int>(found != nullptr ? nodes.count : call.a.rows * cut.nodes)),
        runs(nodes.runs.memory ? Indices{nodes.runs.memory.get(), false} : call.a.columns),
        run_count(
            static_cast<int>(nodes.runs.memory ? nodes.runs.bytes / sizeof(int) : call.a.nnz)),
        order(static_cast<const int*>(call.value_order.data)),
        block_entries(blocks.rows * blocks.cols),
        row_step(order != nullptr ? 1
                 : blocks.exist() ? blocks.cols
                                  : 0),
        run_gap(block_entries - blocks.cols) {}

  /// Asks for the indices of a later node, on which all its other loads will wait.
  template <class Gpu>
  REPROSPARSE_DEVICE void prefetch(int i, const Node& node) const {
    if (i < count - tuning::prefetched_nodes) {
      const int later = i + tuning::prefetched_nodes;
      Gpu::prefetch(found != nullptr ? static_cast<const void*>(found + later)
                                     : offsets.from(nodes_per_block.quotient(later)).data);
    }
    if (node.first_run < run_count - tuning::prefetched_runs) {
      Gpu::prefetch(runs.address(node.first_run + tuning::prefetched_runs));
    }
  }

  /// A row of a CSR matrix.
  REPROSPARSE_DEVICE Node row(int i) const {
    const auto begin = static_cast<int>(offsets[i]);
    return {begin, begin, i, static_cast<std::uint16_t>(offsets[i + 1] - begin), 1, 1};
  }

  REPROSPARSE_DEVICE Node part_of_block_row(int i) const {
    const auto block_row = static_cast<int>(nodes_per_block.quotient(i));
    const int first = (i - block_row * cut.nodes) * cut.most_rows;
    const Node own = row(block_row);
    return {order != nullptr ? first : own.first_run * block_entries + first * blocks.cols,
            own.first_run,
            block_row * blocks.rows + first,
            static_cast<std::uint16_t>(own.length * blocks.cols),
            static_cast<std::uint8_t>(smaller(cut.most_rows, blocks.rows - first)),
            static_cast<std::uint8_t>(blocks.cols)};
  }
};

}  // namespace reprosparse::impl::gpu
