// Products of matrices whose rows lie on several ranks.
#pragma once

#include <functional>
#include <optional>

#include "impl/distributed/right_factor.hpp"

namespace reprosparse::impl {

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
