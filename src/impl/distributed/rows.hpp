// Choosing, sending and lengthening the rows of one rank's pattern.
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
