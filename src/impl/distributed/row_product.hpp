// Products of matrices whose rows lie on several ranks.
//
// The rows of B that A's ghosts name are appended to the own ones. One device's kernel then wants
// B's rows sorted, and gives C's in that order. For global order, B's columns are numbered by
// rising global number. Only A's order bears on the bits.
#pragma once

#include <functional>
#include <optional>

#include "impl/distributed/rows.hpp"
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

/// Gives a result of this shape, which counts blocks, its arrays.
using ResultRoom = std::function<Factor(const Shape&)>;

/// Gives factor k's values. Each is asked for once, as late as can be, so a copy of them can take
/// the memory that an earlier step has freed.
using FactorValues = std::function<const void*(std::size_t k)>;

/// The product of two factors, or R * (A * P) of three.
class RowProduct {
 public:
  /// Collective. It computes the first result, in the order that the last factor has.
  RowProduct(Space space, const std::vector<RankPattern>& factors, ColumnOrder order,
             const FactorValues& values, const Product::Terms& terms, const ResultRoom& room);

  /// It borrows the arrays of the room.
  const RankPattern& result() const { return result_; }
  /// Collective, for `Lifetime::plan`.
  void refresh(Space space, const FactorValues& values, void* out);
  std::size_t memory_bytes() const;

 private:
  /// The left factor's unsorted rows, sorted and multiplied again. On 16 ranks, a sorted copy of
  /// all its rows took an eighth of a Galerkin product's time.
  struct Correction {
    BlockProduct product;
    /// Those rows of the result, with the places of their values.
    OrderedPattern rows;
  };

  /// One factor times the product of those to its right.
  struct Step {
    RankPattern left;
    RightFactor right;
    BlockProduct::Operand right_operand;
    BlockProduct product;
    /// The result in the columns of `right`.
    DerivedPattern ranked = {};
    std::optional<Correction> correction = {};
  };

  void multiply(Space space, Step& step, Pass pass, const void* a_values, const Factor& b,
                const Factor& c) const;
  Buffer allocate_values(Space space, const Step& step, const Shape& shape) const;

  Product::Terms terms_;
  std::vector<Step> steps_;
  RankPattern result_;
};

}  // namespace reprosparse::impl
