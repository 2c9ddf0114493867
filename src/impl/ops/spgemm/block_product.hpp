// op(A) * op(B) for factors that may have blocks.
//
// The pattern is the product of the patterns of the blocks, so the symbolic phase costs what it
// would with one number a block. The products are then added in the order of the
// expanded matrices. Factors without blocks go straight to `Product`.
#pragma once

#include <cstddef>
#include <optional>

#include "impl/ops/spgemm/block_factors.hpp"
#include "impl/ops/spgemm/product.hpp"

namespace reprosparse::impl {

class BlockProduct {
 public:
  struct Operand : Product::Operand {
    /// As stored.
    BlockSize block;

    explicit Operand(const Input& a, Mode op = Mode::normal)
        : Product::Operand(a, op), block(a.block) {}
    Operand(Space space, const Pattern& a, BlockSize size)
        : Product::Operand(space, a), block(size) {}
    Operand(const Product::Operand& a, BlockSize size) : Product::Operand(a), block(size) {}
  };

  BlockProduct(Space space, const Operand& a, const Operand& b, const Product::Terms& terms);

  /// In blocks.
  Shape shape() const { return product_.shape(); }
  BlockSize block() const { return {a_.block.rows, b_.block.cols}; }
  std::size_t memory_bytes() const { return a_.bytes() + b_.bytes() + product_.memory_bytes(); }

  void write_offsets(Space space, Indices offsets) const { product_.write_offsets(space, offsets); }
  /// Multiplies as if each block were one number, which it takes from the first values. So with
  /// blocks, only C's pattern means anything.
  void multiply_numbers(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c) {
    product_.multiply(space, pass, a_.factor(a), b_.factor(b), c);
  }
  /// The layout of rows is for factors in mode N, and a sorted B.
  void multiply(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c,
                BlockLayout layout = BlockLayout::blocks);

 private:
  /// A factor under its mode. Its values stay where they are.
  struct Prepared {
    BlockSize block;
    Mode mode;
    bool has_duplicates = false;
    std::optional<DerivedPattern> derived;

    explicit Prepared(const Operand& a) : block(a.block.under(a.mode)), mode(a.mode) {}
    Product::Operand prepare(Space space, const Operand& a, bool sorts, Lifetime lifetime);
    Factor factor(const Factor& a) const {
      return {derived ? derived->view() : a.pattern, a.values};
    }
    std::size_t bytes() const { return derived ? derived->bytes() : 0; }
  };

  bool has_blocks() const { return a_.block.entries() * b_.block.entries() > 1; }
  Product plan(Space space, const Operand& a, const Operand& b, const Product::Terms& terms);

  ScalarKind scalar_;
  Prepared a_;
  Prepared b_;
  Product product_;
};

}  // namespace reprosparse::impl
