// The factors of a product of block matrices, whose pattern is known.
//
// An entry of C adds its products through its row of the expanded A: block after block, and within
// a block from left to right.
#pragma once

#include "impl/numerics/arithmetic.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

/// Where a matrix of blocks has its values: block after block, or as the CSR matrix with the same
/// entries has them.
enum class BlockLayout { blocks, rows };

/// Where one block's values lie.
template <class Value>
struct StoredBlock {
  Value* first;
  Index row_step;
  int column_step;

  /// Block k, of a `row` of blocks.
  static REPROSPARSE_INLINE StoredBlock of(Value* values, BlockSize size, BlockLayout layout,
                                           Range row, Index k) {
    if (layout == BlockLayout::blocks) {
      return {values + k * size.entries(), size.cols, 1};
    }
    return {values + (row.begin * (size.rows - 1) + k) * size.cols,
            (row.end - row.begin) * size.cols, 1};
  }

  REPROSPARSE_INLINE Value& operator()(int r, int c) const {
    return first[r * row_step + Index{c} * column_step];
  }
};

/// A factor under its mode.
template <class Scalar>
struct BlockFactor {
  using Block = StoredBlock<const Scalar>;

  Pattern pattern;
  /// Where each block is stored, if elsewhere.
  Indices order;
  const Scalar* values;
  BlockSize block;
  Mode mode;
  BlockLayout layout;

  REPROSPARSE_INLINE bool is_transposed() const {
    return mode == Mode::transpose || mode == Mode::conjugate_transpose;
  }
  REPROSPARSE_INLINE bool conjugates() const {
    return mode == Mode::conjugate || mode == Mode::conjugate_transpose;
  }
  REPROSPARSE_INLINE Range row(Index i) const {
    return {pattern.offsets[i], pattern.offsets[i + 1]};
  }
  REPROSPARSE_INLINE Block at(Range of_row, Index k) const {
    const Block stored = Block::of(values, block, layout, of_row, order.or_identity(k));
    return is_transposed() ? Block{stored.first, 1, block.rows} : stored;
  }
  REPROSPARSE_INLINE Scalar entry(const Block& stored, int r, int c) const {
    return conjugate_if(conjugates(), stored(r, c));
  }
  /// The blocks from `k` on that have its column.
  REPROSPARSE_INLINE Range copies(Index k, Index end) const {
    Range found{k, k + 1};
    while (found.end < end && pattern.columns[found.end] == pattern.columns[k]) {
      ++found.end;
    }
    return found;
  }
};

template <class Scalar>
struct BlockFactors {
  BlockFactor<Scalar> a;
  BlockFactor<Scalar> b;
  bool a_has_duplicates;
  bool b_has_duplicates;
  Pattern c;
  Scalar* c_values;
  ScalarKind scalar;

  /// B is read as it is stored, and no entry of C gets products out of their turn.
  bool is_plain() const {
    return b.mode == Mode::normal && b.order.data == nullptr && !b_has_duplicates &&
           !(a.is_transposed() && a_has_duplicates);
  }

  /// C has the layout of the factors.
  REPROSPARSE_INLINE StoredBlock<Scalar> c_block(Range c_row, Index k) const {
    return StoredBlock<Scalar>::of(c_values, {a.block.rows, b.block.cols}, a.layout, c_row, k);
  }

  /// In the expanded transpose, the copies of a repeated block take turns, entry by entry.
  REPROSPARSE_INLINE Range a_copies(Index k, Index end) const {
    return a.is_transposed() && a_has_duplicates ? a.copies(k, end) : Range{k, k + 1};
  }
  REPROSPARSE_INLINE Range b_copies(Index k, Index end) const {
    return b_has_duplicates ? b.copies(k, end) : Range{k, k + 1};
  }

  /// Calls `visit(block of A, block of B, inner index)` in the order of an entry's products.
  template <class Visit>
  REPROSPARSE_INLINE void for_each_step(Range a_row, Range of_a, Range b_row, Range of_b,
                                        const Visit& visit) const {
    for (int t = 0; t < a.block.cols; ++t) {
      for (Index k = of_a.begin; k < of_a.end; ++k) {
        for (Index l = of_b.begin; l < of_b.end; ++l) {
          visit(a.at(a_row, k), b.at(b_row, l), t);
        }
      }
    }
  }
};

}  // namespace reprosparse::impl
