#pragma once

#include "impl/distributed/rows.hpp"

namespace reprosparse::impl {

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

}  // namespace reprosparse::impl
