// The right factor of a product over ranks.
//
// The rows of B that A's ghosts name are appended to the own ones. One device's kernel then wants
// B's rows sorted, and gives C's in that order. For global order, B's columns are numbered by
// rising global number. Only A's order bears on the bits.
#pragma once

#include <optional>

#include "impl/distributed/row_sort.hpp"
#include "impl/ops/spgemm/block_product.hpp"

namespace reprosparse::impl {

/// Own rows, which a left factor has in global order. With blocks, the values lie as in
/// `BlockLayout::rows`.
struct RankPattern {
  Pattern pattern;
  ColumnMapPointer map;
  BlockSize block = {};
  bool conjugate = false;
  /// Owns the arrays, unless they outlive every use.
  DerivedPattern storage = {};
  /// If present, the pattern's columns are positions in this list of the map's. Only a right factor
  /// may have one.
  IndexBuffer column_at = {};
  /// Rows that are out of order. Only a left factor with no blocks may have some.
  std::optional<RowSort> unsorted = {};
  /// Of a left factor, whatever the order of its rows. Absent if they are not known yet.
  std::optional<PatternStats> stats = {};
  /// A right factor may overwrite the storage, whose shape says how much room it has.
  bool is_scratch = false;
};

/// B, with a row for each of A's columns.
class RightFactor {
 public:
  /// Collective. B's rows have this order. With blocks it must be the global one.
  RightFactor(Space space, const ColumnMap& of_a, const RankPattern& b, ColumnOrder order,
              Lifetime lifetime);

  const Pattern& pattern() const { return rows_.pattern; }
  std::size_t bytes() const { return rows_.storage.bytes() + sent_.buffer.bytes; }
  /// Collective. The values are B's own, or lie in `room`. That may hold B's own already.
  Factor with_values(Space space, const void* own, ScalarKind scalar, Buffer& room) const;
  /// A product with this factor, as the right factor of another.
  RankPattern as_factor(const Pattern& c, const DerivedPattern& storage, BlockSize block) const {
    return {c, map_, block, false, storage, column_at_};
  }
  /// Writes a product's columns to `out` as those of the map that it returns.
  ColumnMapPointer localise(Space space, const Pattern& c, Indices out) const {
    return map_->narrowed(space, c, column_at_.view(), out);
  }

 private:
  /// Writes the own rows and those that came, with the columns' ranks if there are any.
  void write_rows(Space space, const RankPattern& b, const Shipment& in, Indices ranks) const;
  void sort_arrivals(Space space, const Shipment& in, Lifetime lifetime);

  Index own_entries_;
  Index block_entries_;
  OrderedPattern rows_;
  ColumnMapPointer map_;
  IndexBuffer column_at_;
  Exchange exchange_;
  IndexBuffer sent_;
  /// Of the rows that arrive.
  std::optional<RowSort> unsorted_;
};

}  // namespace reprosparse::impl
