// Brings each row of a matrix, or of its transpose, whole to the rank that owns it.
//
// Adding up partial sums from several ranks, as a transposed Tpetra product does, makes the result
// depend on the partition. So entries travel instead, and each row is summed in one place. Rows
// that are at home stay in the caller's arrays.
#pragma once

#include <optional>

#include "impl/distributed/row_sort.hpp"

namespace reprosparse::impl {

/// A rank's pattern, with what its rows and columns stand for.
struct PlacedPattern {
  Pattern pattern;
  const Placement& rows;
  const Placement& columns;
};

class OwnedRows {
 public:
  /// Collective. Throws if two ranks store the same entry.
  OwnedRows(Space space, const PlacedPattern& a, bool transposed, Lifetime lifetime,
            ColumnOrder order = ColumnOrder::global);

  /// Its order counts the caller's values, and then those that arrive.
  const OrderedPattern& rows() const { return rows_; }
  const ColumnMapPointer& map() const { return map_; }
  /// From before any sort.
  const PatternStats& stats() const { return stats_; }
  Index own_values() const { return own_values_; }
  Index arrivals() const { return exchange_ ? exchange_->received() : 0; }
  /// What carries the entries of other ranks' rows to them, and the values of those that leave.
  const std::optional<Exchange>& exchange() const { return exchange_; }
  Indices sent() const { return sent_.view(); }

  /// Whether rows with so many entries are few enough to compute twice.
  bool are_few(Index entries) const {
    return entries * least_entries_per_corrected <= rows_.pattern.nnz;
  }
  /// Returns the rows that are out of order, if they are few. They then count as sorted.
  std::optional<RowSort> leave_few_unsorted();
  /// Puts the rows in order, in a copy whose order names each value.
  void sort(Space space);
  /// In place of `sort`, and cheaper, for a caller that gets its values from `values` alone.
  void sort_copy(Space space);

  /// Afterwards the rows no longer need the caller's arrays of indices.
  void keep_pattern(Space space);

  /// Lets `fetch` run with no allocation.
  void reserve(Space space, ScalarKind scalar) const;
  /// Collective. Returns what the order refers to.
  ItemSources fetch(Space space, const void* values, ScalarKind scalar) const;
  /// Collective. The values in the order of the rows: the caller's, or a copy in `room`.
  void* values(Space space, const void* own, ScalarKind scalar, Buffer& room,
               Lifetime lifetime) const;

 private:
  /// Rows with over a third of the entries are not worth computing twice.
  static constexpr Index least_entries_per_corrected = 3;

  void list_values(Space space);
  void deliver(Space space, const ColumnMap& row_map);
  void require_one_holder(Space space, const ColumnMap& row_map, bool transposed) const;

  Lifetime lifetime_;
  Index own_values_;
  OrderedPattern rows_;
  ColumnMapPointer map_;
  PatternStats stats_;
  std::optional<RowSort> unsorted_;
  /// Absent on all ranks, or on none.
  std::optional<Exchange> exchange_;
  IndexBuffer sent_;
  mutable Buffer inbox_;
};

}  // namespace reprosparse::impl
