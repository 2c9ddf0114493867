// The planning kernels that make nodes. They read no values, and so serve every value type.
#include "impl/launch/launch.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spmv/gpu/nodes.hpp"

namespace reprosparse::impl::gpu {
namespace {

/// Marks each row that is not in a node with the row before. The first sum counts the others'
/// entries. With `ends_only`, it compares the rows' lengths and ends alone.
struct MarkNodes {
  static constexpr const char* label = "ReproSparse::spmv::mark_nodes";
  Pattern a;
  /// Where there is one, a node's values for one column must be adjacent.
  Indices order;
  bool ends_only;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    const Index begin = a.offsets[row];
    const Index length = a.offsets[row + 1] - begin;
    bool repeats = row > 0 && begin - a.offsets[row - 1] == length;
    const Index step = ends_only ? larger<Index>(length - 1, 1) : 1;
    for (Index k = begin, end = repeats ? begin + length : 0; k < end; k += step) {
      repeats &= a.columns[k] == a.columns[k - length];
      repeats &= order.data == nullptr || order[k] == order[k - length] + 1;
    }
    totals.sums[0] += repeats ? length : 0;
    if (!ends_only) {
      marks.set(row, repeats ? 0 : 1);
    }
  }
};

/// For each stretch of rows with the same columns. The first maximum is the most rows of a node.
struct CountNodes {
  static constexpr const char* label = "ReproSparse::spmv::count_nodes";
  Pattern a;
  Indices starts;
  Indices nodes;
  Indices runs;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Index begin = a.offsets[starts[i]];
    const auto length = static_cast<int>(a.offsets[starts[i] + 1] - begin);
    // The greatest common divisor of the places where the columns jump.
    int run = larger(length, 1);
    for (int k = 1; k < length; ++k) {
      for (int rest = a.columns[begin + k] == a.columns[begin + k - 1] + 1 ? 0 : k; rest != 0;) {
        const int next = run % rest;
        run = rest;
        rest = next;
      }
    }
    const auto rows = static_cast<int>(starts[i + 1] - starts[i]);
    const NodeCut cut(rows);
    nodes.set(i, cut.nodes);
    runs.set(i, run > longest_run ? length : length / run);
    totals.raise(0, cut.most_rows);
  }
};

/// For each row, of which those that start a node write it.
struct WriteNodes {
  static constexpr const char* label = "ReproSparse::spmv::write_nodes";
  CountNodes counted;
  Indices stretches_before;
  Node* nodes;
  int* runs;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index i = stretches_before[row + 1] - 1;
    const auto rows = static_cast<int>(counted.starts[i + 1] - counted.starts[i]);
    const auto place = static_cast<int>(row - counted.starts[i]);
    const auto begin = static_cast<int>(counted.a.offsets[row]);
    const auto length = static_cast<int>(counted.a.offsets[row + 1]) - begin;
    const auto first_run = static_cast<int>(counted.runs[i]);
    const auto run_count = static_cast<int>(counted.runs[i + 1]) - first_run;
    const int run = length > 0 ? length / run_count : 1;
    const int most_rows = NodeCut(rows).most_rows;
    if (place % most_rows == 0) {
      nodes[counted.nodes[i] + place / most_rows] = {
          begin,
          first_run,
          static_cast<int>(row),
          static_cast<std::uint16_t>(length),
          static_cast<std::uint8_t>(smaller(most_rows, rows - place)),
          static_cast<std::uint8_t>(run)};
    }
    for (int r = place; r < run_count; r += rows) {
      runs[first_run + r] = static_cast<int>(counted.a.columns[begin + r * run]);
    }
  }
};

/// An empty row has one chunk too.
struct CountChunks {
  static constexpr const char* label = "ReproSparse::spmv::count_chunks";
  Indices offsets;
  Indices chunks;

  REPROSPARSE_INLINE void operator()(Index row) const {
    chunks.set(row,
               larger<Index>(1, divide_up<Index>(offsets[row + 1] - offsets[row], chunk_terms)));
  }
};

/// Writes each chunk's first column or, once those are in `order`, the chunks.
struct WriteChunks {
  static constexpr const char* label = "ReproSparse::spmv::write_chunks";
  Pattern a;
  Indices chunks_before;
  Indices first_columns;
  Indices order;
  Node* nodes;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index chunk = order.or_identity(i);
    const Index row = chunks_before.lower_bound(1, a.rows, chunk + 1) - 1;
    const auto begin =
        static_cast<int>(a.offsets[row] + (chunk - chunks_before[row]) * chunk_terms);
    const Index length = smaller<Index>(a.offsets[row + 1] - begin, chunk_terms);
    if (nodes == nullptr) {
      first_columns.set(i, length > 0 ? a.columns[begin] : 0);
    } else {
      nodes[i] = {begin,
                  begin,
                  static_cast<int>(row),
                  static_cast<std::uint16_t>(length),
                  1,
                  static_cast<std::uint8_t>(a.offsets[row + 1] - a.offsets[row] <= chunk_terms
                                                ? Node::whole_row
                                            : chunk == chunks_before[row] ? Node::first_chunk
                                                                          : Node::later_chunk)};
    }
  }
};

IndexBuffer counters(Space space, Index count) {
  return allocate_indices(space, "ReproSparse::spmv::node_counts", count + 1, largest_int32,
                          Lifetime::call);
}

}  // namespace

FoundNodes find_nodes(Space space, const Pattern& a, Indices value_order) {
  if (a.nnz < tuning::least_node_length * a.rows) {
    return {};
  }
  const IndexBuffer marks = counters(space, a.rows);
  for (const bool ends_only : {true, false}) {
    const Totals repeated =
        reduce(space, a.rows, MarkNodes{a, value_order, ends_only, marks.view()});
    if (100 * static_cast<Index>(repeated.sums[0]) < tuning::least_repeated_percent * a.nnz) {
      return {};
    }
  }
  const Runs stretches = marked_runs(space, marks, a.rows, Lifetime::call);
  const IndexBuffer nodes = counters(space, stretches.count);
  const IndexBuffer runs = counters(space, stretches.count);
  const CountNodes counted{a, stretches.starts.view(), nodes.view(), runs.view()};
  FoundNodes found;
  found.are_pairs = reduce(space, stretches.count, counted).maxima[0] <= 2;
  found.count = prefix_sums(space, nodes.view(), stretches.count);
  const Index run_count = prefix_sums(space, runs.view(), stretches.count);
  // Packed tiles take two bytes an entry.
  if (found.count * sizeof(Node) + run_count * sizeof(int) > 2 * static_cast<std::size_t>(a.nnz)) {
    return {};
  }
  found.nodes = allocate<Node>(space, "ReproSparse::spmv::nodes", found.count, Lifetime::plan);
  found.runs = allocate<int>(space, "ReproSparse::spmv::runs", run_count, Lifetime::plan);
  impl::for_each(space, a.rows,
                 WriteNodes{counted, marks.view(), found.nodes.as<Node>(), found.runs.as<int>()});
  return found;
}

FoundNodes chunks_by_column(Space space, const Pattern& a) {
  const IndexBuffer chunks = counters(space, a.rows);
  impl::for_each(space, a.rows, CountChunks{a.offsets, chunks.view()});
  FoundNodes found;
  found.count = prefix_sums(space, chunks.view(), a.rows);
  const IndexBuffer first_columns = counters(space, found.count);
  impl::for_each(space, found.count,
                 WriteChunks{a, chunks.view(), first_columns.view(), {}, nullptr});
  const Sorted sorted = sort(space, first_columns.view(), found.count, a.cols, Lifetime::call);
  found.nodes = allocate<Node>(space, "ReproSparse::spmv::chunks", found.count, Lifetime::plan);
  impl::for_each(space, found.count,
                 WriteChunks{a, chunks.view(), {}, sorted.order.view(), found.nodes.as<Node>()});
  return found;
}

}  // namespace reprosparse::impl::gpu
