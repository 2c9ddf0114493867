// Greedy algorithms on the graph of A + A^T, which take the rows by falling `mix` of their global
// numbers. They run in rounds: a row decides once all that come before it nearby have decided. That
// gives the serial result under any schedule and any partition.
#pragma once

#include <functional>

#include "impl/launch/bodies.hpp"
#include "impl/ops/sweep/square.hpp"

namespace reprosparse::impl {

/// A row's neighbours are its columns and, unless the pattern is symmetric, its transpose's.
struct GraphView {
  Pattern a;
  /// It may have no rows.
  Pattern transpose;
  /// Absent if the rows' own numbers serve.
  Indices global_rows;

  REPROSPARSE_INLINE std::uint64_t priority(Index row) const {
    return mix(static_cast<std::uint64_t>(global_rows.or_identity(row)));
  }

  /// Calls `visit(neighbour)` until that returns false. Returns whether it never did.
  template <class Visit>
  REPROSPARSE_INLINE bool all_neighbours(Index row, const Visit& visit) const {
    return all_of(a, row, visit) && (transpose.rows == 0 || all_of(transpose, row, visit));
  }

 private:
  template <class Visit>
  static REPROSPARSE_INLINE bool all_of(const Pattern& half, Index row, const Visit& visit) {
    for (Index k = half.offsets[row], end = half.offsets[row + 1]; k < end; ++k) {
      if (!visit(half.columns[k])) {
        return false;
      }
    }
    return true;
  }
};

/// For this call. It borrows the pattern, which has at least one row.
class Graph {
 public:
  /// The global numbers must differ.
  Graph(Space space, const Pattern& a, Indices global_rows = {});

  const GraphView& view() const { return view_; }

 private:
  DerivedPattern transpose_;
  GraphView view_;
};

/// A number for each row, for this call.
struct RowLabels {
  IndexBuffer of_row;
  /// The colours, or the members.
  Index count = 0;
};

/// Each row takes the lowest colour that none of its earlier neighbours has.
RowLabels greedy_colours(Space space, const GraphView& graph);
/// The same for one rank's rows. After each round, `share` copies the colours of the further
/// columns from their owners, and joins the ranks' totals.
RowLabels greedy_colours(Space space, const GraphView& graph,
                         const std::function<Totals(Indices colours, const Totals& own)>& share);
/// A row is a member, 1, unless an earlier member is within two steps.
RowLabels distance2_members(Space space, const GraphView& graph);

/// Writes the colours from 1 up, unless `out` holds a number that is neither that nor 0.
bool try_write_from_one(Space space, Index rows, const RowLabels& colours, Indices out);
/// Writes the members' rows in rising order.
void list_members(Space space, Index rows, const RowLabels& members, Indices out);

/// The rows by rising colour, then by rising number.
struct ColourOrder {
  /// For this call.
  IndexBuffer rows;
  /// Where each colour starts, and the last ends.
  std::vector<Index> offsets;

  ColourOrder(Space space, Index count, const RowLabels& colours);
};

}  // namespace reprosparse::impl
