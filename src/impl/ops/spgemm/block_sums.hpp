// The values of a product of block matrices, on a device. A thread owns a block of C, and looks for
// its column in each row of B that its row meets. It sums the block in tiles that fit in registers.
#pragma once

#include "impl/launch/launch.hpp"
#include "impl/ops/spgemm/block_factors.hpp"

namespace reprosparse::impl {

template <class Scalar, int Side>
struct SumBlocks : BlockFactors<Scalar> {
  static constexpr const char* label = "ReproSparse::spgemm::blocks";

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    for (int first_row = 0; first_row < this->a.block.rows; first_row += Side) {
      for (int first_column = 0; first_column < this->b.block.cols; first_column += Side) {
        Tile tile{first_row, first_column, {}};
        sum(tile, row, this->c.columns[k]);
        store(tile, this->c_block({this->c.offsets[row], this->c.offsets[row + 1]}, k));
      }
    }
  }

 private:
  using Block = StoredBlock<const Scalar>;

  /// Rows and columns past the block's end repeat its last.
  struct Tile {
    int row;
    int column;
    Scalar sums[Side][Side];
  };

  REPROSPARSE_INLINE void sum(Tile& tile, Index row, Index column) const {
    const Pattern& a = this->a.pattern;
    const Pattern& b = this->b.pattern;
    const Range a_row = this->a.row(row);
    for (Range of_a{0, a_row.begin}; of_a.end < a_row.end;) {
      of_a = this->a_copies(of_a.end, a_row.end);
      const Range b_row = this->b.row(a.columns[of_a.begin]);
      const Index found = b.columns.lower_bound(b_row.begin, b_row.end, column);
      if (found < b_row.end && b.columns[found] == column) {
        add_products(tile, a_row, of_a, b_row, this->b_copies(found, b_row.end));
      }
    }
  }

  REPROSPARSE_INLINE void add_products(Tile& tile, Range a_row, Range of_a, Range b_row,
                                       Range of_b) const {
    if (of_a.end + of_b.end > of_a.begin + of_b.begin + 2) {
      return this->for_each_step(
          a_row, of_a, b_row, of_b,
          [&](const Block& left, const Block& right, int t) { add_step(tile, left, right, t); });
    }
    const Block left = this->a.at(a_row, of_a.begin);
    const Block right = this->b.at(b_row, of_b.begin);
    for (int t = 0; t < this->a.block.cols; ++t) {
      add_step(tile, left, right, t);
    }
  }

  REPROSPARSE_INLINE void add_step(Tile& tile, const Block& left, const Block& right, int t) const {
    const BlockFactor<Scalar>& a = this->a;
    const BlockFactor<Scalar>& b = this->b;
    Scalar row[Side];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Side; ++j) {
      row[j] = b.entry(right, t, smaller(tile.column + j, b.block.cols - 1));
    }
    REPROSPARSE_UNROLL
    for (int r = 0; r < Side; ++r) {
      const Scalar factor = a.entry(left, smaller(tile.row + r, a.block.rows - 1), t);
      REPROSPARSE_UNROLL
      for (int j = 0; j < Side; ++j) {
        tile.sums[r][j] = add(tile.sums[r][j], multiply(factor, row[j]));
      }
    }
  }

  REPROSPARSE_INLINE void store(const Tile& tile, const StoredBlock<Scalar>& out) const {
    const int rows = this->a.block.rows;
    const int cols = this->b.block.cols;
    REPROSPARSE_UNROLL
    for (int r = 0; r < Side; ++r) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Side; ++j) {
        if (tile.row + r < rows && tile.column + j < cols) {
          out(tile.row + r, tile.column + j) = canonical(tile.sums[r][j]);
        }
      }
    }
  }
};

template <class Launcher, class Scalar>
void sum_blocks_by_threads(const Launcher& launcher, const BlockFactors<Scalar>& factors) {
  const auto computed_entries = [&](int side) {
    return divide_up(factors.a.block.rows, side) * divide_up(factors.b.block.cols, side) * side *
           side;
  };
  if (computed_entries(2) < computed_entries(3)) {
    launcher.for_each_entry(factors.c, SumBlocks<Scalar, 2>{factors});
  } else {
    launcher.for_each_entry(factors.c, SumBlocks<Scalar, 3>{factors});
  }
}

template <class Launcher, class Scalar>
void sum_blocks(const Launcher& launcher, const BlockFactors<Scalar>& factors) {
  sum_blocks_by_threads(launcher, factors);
}

}  // namespace reprosparse::impl
