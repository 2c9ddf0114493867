// What the operations that rearrange a pattern share. The values follow through an `order`.
#pragma once

#include <cstddef>

#include "impl/launch/indices.hpp"

namespace reprosparse::impl {

/// A pattern that the library owns. Its entry k comes from entry `order[k]` of its source.
struct DerivedPattern {
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  IndexBuffer offsets;
  IndexBuffer columns;
  IndexBuffer order;

  /// Allocates the offsets and columns. With no entries, it also writes the offsets.
  static DerivedPattern with_shape(Space space, const Shape& shape, Lifetime lifetime);

  Pattern view() const { return {rows, cols, nnz, offsets.view(), columns.view()}; }
  /// Copies the offsets and columns.
  void write(Space space, const Pattern& out) const;
  std::size_t bytes() const {
    return offsets.buffer.bytes + columns.buffer.bytes + order.buffer.bytes;
  }
};

Buffer allocate_values(Space space, const char* label, Index count, ScalarKind scalar,
                       Lifetime lifetime);
/// out[i] = in[order[i]]
void gather_values(Space space, ScalarKind scalar, void* out, Index count, const void* in,
                   Indices order, bool conjugate = false);

/// Searches for every so many rows or entries come first, and narrow down those between.
constexpr Index guide_stride = 64;

struct GuidedRows {
  Pattern pattern;
  /// From `row_guide`, or absent.
  Indices guide;

  REPROSPARSE_INLINE Index operator()(Index entry) const {
    const Index near = entry / guide_stride;
    return guide.data == nullptr
               ? pattern.row_of(entry)
               : pattern.offsets.lower_bound(guide[near] + 1, guide[near + 1] + 1, entry + 1) - 1;
  }
};

/// The row of every so many entries, for this call. It narrows down the searches for the others.
IndexBuffer row_guide(Space space, const Pattern& a, Index stride = guide_stride);
/// out[i] = the row of entry order[i], for each of `a`'s entries. The guide may be absent.
void rows_of_entries(Space space, Indices out, const Pattern& a, Indices guide = {},
                     Indices order = {});
/// The offsets of `out`, from the sorted rows of its entries.
void offsets_of_rows(Space space, const Pattern& out, Indices entry_rows);
/// Sorts entries by row, then column, then position. Returns their rows and that order.
Sorted sorted_entries(Space space, const Shape& shape, Indices rows, Indices columns,
                      Lifetime lifetime);

/// The stretches from each mark to the next. Only `starts` has the lifetime that was asked for.
struct Runs {
  Index count = 0;
  IndexBuffer runs_before;
  IndexBuffer starts;
};

/// From the prefix sums of `count` marks, with their total.
Runs counted_runs(Space space, Index total, const IndexBuffer& runs_before, Index count,
                  Lifetime lifetime);
/// From `count` marks of 0 or 1, in an array with room for one more.
Runs marked_runs(Space space, const IndexBuffer& marks, Index count, Lifetime lifetime);
/// The runs of equal pairs in two sorted key arrays.
Runs find_runs(Space space, Indices major_keys, Indices minor_keys, Index count, Lifetime lifetime);

struct EntryRuns {
  IndexBuffer order;
  Runs runs;
};

/// The order of `sorted_entries`, and its runs of entries in the same place.
EntryRuns runs_of_entries(Space space, const Shape& shape, Indices rows, Indices columns,
                          Lifetime lifetime);

}  // namespace reprosparse::impl
