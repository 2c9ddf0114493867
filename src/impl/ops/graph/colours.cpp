#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/ops/graph/graph.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::impl {
namespace {

constexpr Index no_colour = -1;

/// One round. It sums the rows that are left, and raises the number of colours.
struct ColourRows {
  static constexpr const char* label = "ReproSparse::graph::colour";
  static constexpr Index window = 64;
  GraphView graph;
  Indices before;
  Indices after;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    Index colour = before[row];
    if (colour == no_colour) {
      colour = lowest_free(row);
    }
    after.set(row, colour);
    totals.sums[0] += colour == no_colour ? 1 : 0;
    totals.raise(0, colour + 1);
  }

 private:
  /// Tries a window of colours at a time.
  REPROSPARSE_INLINE Index lowest_free(Index row) const {
    const std::uint64_t own = graph.priority(row);
    for (Index first = 0;; first += window) {
      std::uint64_t taken = 0;
      const bool may_decide = graph.all_neighbours(row, [&](Index other) {
        const Index colour = before[other];
        if (colour >= first && colour < first + window) {
          taken |= std::uint64_t{1} << (colour - first);
        }
        return colour != no_colour || graph.priority(other) <= own;
      });
      if (!may_decide) {
        return no_colour;
      }
      if (~taken != 0) {
        return first + count_bits(taken & ~(taken + 1));
      }
    }
  }
};

}  // namespace

RowLabels greedy_colours(Space space, const GraphView& graph) {
  return greedy_colours(space, graph, [](Indices /*colours*/, const Totals& own) { return own; });
}

RowLabels greedy_colours(Space space, const GraphView& graph,
                         const std::function<Totals(Indices colours, const Totals& own)>& share) {
  const Index columns = graph.a.cols;
  constexpr const char* label = "ReproSparse::graph::colours";
  IndexBuffer before = allocate_indices(space, label, columns, columns, Lifetime::call);
  IndexBuffer after = allocate_indices(space, label, columns, columns, Lifetime::call);
  fill_indices(space, before.view(), columns, no_colour);
  for (;; std::swap(before, after)) {
    const Totals totals = share(
        after.view(), reduce(space, graph.a.rows, ColourRows{graph, before.view(), after.view()}));
    if (totals.sums[0] == 0) {
      return {after, static_cast<Index>(totals.maxima[0])};
    }
  }
}

ColourOrder::ColourOrder(Space space, Index count, const RowLabels& colours) {
  const Sorted sorted = sort(space, colours.of_row.view(), count, colours.count, Lifetime::call);
  const Buffer starts =
      allocate<Index>(space, "ReproSparse::graph::starts", colours.count + 1, Lifetime::call);
  offsets_of_rows(space, {colours.count, count, count, {starts.memory.get(), true}, {}},
                  sorted.keys.view());
  rows = sorted.order;
  offsets = download<Index>(space, starts.memory.get(), colours.count + 1);
}

}  // namespace reprosparse::impl
