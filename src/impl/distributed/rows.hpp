// Choosing, sorting and lengthening the rows of one rank's pattern.
#pragma once

#include "impl/distributed/columns.hpp"

namespace reprosparse::impl {

/// A pattern whose entry k has the value at `order().or_identity(k)`. It may own its arrays.
struct OrderedPattern {
  Pattern pattern;
  DerivedPattern storage = {};

  static OrderedPattern of(const DerivedPattern& derived) { return {derived.view(), derived}; }
  Indices order() const { return storage.order.view(); }
};

struct RowList {
  IndexBuffer rows;
  Index count = 0;
};

/// A copy of the listed rows, with the places of their values. A negative row is an empty one.
OrderedPattern select_rows(Space space, const OrderedPattern& a, Indices rows, Index count,
                           Lifetime lifetime);

/// The rows with an entry k whose `keys[k]` is outside the range.
RowList rows_outside(Space space, const Pattern& a, Indices keys, Range range, Lifetime lifetime);

/// The rows that are out of order, sorted. Most rows have only own columns, and are in order.
class RowSort {
 public:
  /// By the global numbers of `map` or, with none, by the columns themselves.
  RowSort(Space space, const Pattern& a, const ColumnMap* map, Lifetime lifetime);

  /// Of the whole pattern, before the sort.
  const PatternStats& stats() const { return stats_; }
  const RowList& rows() const { return rows_; }
  /// Its order names entries of the whole pattern.
  const OrderedPattern& sorted() const { return sorted_; }
  Index entries() const { return sorted_.pattern.nnz; }

  /// Sorts an array with an item for each entry, in place.
  void apply(Space space, void* array, std::size_t bytes) const;
  void apply(Space space, Indices array) const { apply(space, array.data, width_of(array)); }

 private:
  PatternStats stats_;
  RowList rows_;
  OrderedPattern sorted_;
  /// Where each sorted entry belongs.
  IndexBuffer places_;
};

/// Rows that arrived, each of which belongs to the end of an own row.
struct ArrivedRows {
  const Locals& places;
  const Locals& lengths;
  const Locals& columns;
  /// The place of the first one's value.
  Index first_source;
};

/// The first so many rows of `a`, with those. All arrays of the result are new.
OrderedPattern with_arrivals(Space space, const OrderedPattern& a, Index rows,
                             const ArrivedRows& arrived, Lifetime lifetime);

/// What comes of sending rows to other ranks.
struct Shipment {
  Locals lengths;
  /// In the wider map, or -1 for a column that was outside the sender's.
  Locals columns;
  WiderMap wider;
  /// Carries an item for each entry.
  Exchange entries;
};

/// Collective. Sends the pattern's rows, whose offsets may start above 0, as the exchange's items.
Shipment ship_rows(Space space, const Pattern& a, const ColumnMap& map, const Exchange& exchange);

}  // namespace reprosparse::impl
