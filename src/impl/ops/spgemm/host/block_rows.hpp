// The values of a product of block matrices: Gustavson's loop over a row of blocks, which keeps its
// sums in C.
#pragma once

#include "impl/ops/spgemm/block_factors.hpp"
#include "impl/ops/spgemm/host/strip.hpp"

namespace reprosparse::impl::host {

/// It takes so many neighbouring entries of C at a time. `Width` divides those of a block's row,
/// and `Steps` the rows of a block of B, of which it holds so many in registers. Unless `Rows` is
/// 0, a block of A is `Rows` x `Inner`, and one of B `Inner` x `Width`.
template <class Isa, class Scalar, int Width, int Steps, int Rows = 0, int Inner = 0>
class BlockRows : BlockFactors<Scalar> {
 public:
  explicit BlockRows(const BlockFactors<Scalar>& factors) : BlockFactors<Scalar>(factors) {}

  void sum(Range rows) {
    const Index entries = Index{this->a.block.rows} * this->b.block.cols;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const Range c_row{this->c.offsets[row], this->c.offsets[row + 1]};
      Scalar* const first = this->c_values + c_row.begin * entries;
      const Index count = (c_row.end - c_row.begin) * entries;
      for (Index k = 0; k < count; ++k) {
        first[k] = {};
      }
      for (Index k = c_row.begin; k < c_row.end; ++k) {
        guess_for(this->c.columns[k]) = static_cast<std::uint16_t>(k - c_row.begin);
      }
      if (count > 0) {
        this->is_plain() ? add_plain_row(this->a.row(row), c_row)
                         : add_row(this->a.row(row), c_row);
      }
      for (Index k = 0; k < count; ++k) {
        first[k] = canonical(first[k]);
      }
    }
  }

 private:
  using Block = StoredBlock<const Scalar>;
  /// A row of B is asked for so many blocks of A before its use.
  static constexpr Index prefetched_rows = 2;

  /// A row's columns seldom collide in this table, which then spares the search: a third of the
  /// time.
  std::uint16_t& guess_for(Index column) {
    return guesses_[static_cast<std::uint32_t>(column) * 0x9e3779b1U >> 20];
  }

  REPROSPARSE_HOT Index place_of(Index column, Range c_row) {
    const Index guess = c_row.begin + guess_for(column);
    return this->c.columns[guess] == column
               ? guess
               : this->c.columns.lower_bound(c_row.begin, c_row.end, column);
  }

  void add_plain_row(Range a_row, Range c_row) {
    const BlockFactor<Scalar>& b = this->b;
    const bool by_rows = b.layout == BlockLayout::rows;
    const Index b_step = by_rows ? b.block.cols : b.block.entries();
    const Index c_step = Index{by_rows ? 1 : this->a.block.rows} * b.block.cols;
    const StoredBlock<Scalar> sums = this->c_block(c_row, c_row.begin);
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      if (k + prefetched_rows < a_row.end) {
        prefetch(b.row(this->a.pattern.columns[k + prefetched_rows]));
      }
      const Range b_row = b.row(this->a.pattern.columns[k]);
      const Block left = this->a.at(a_row, k);
      const Block right = b.at(b_row, b_row.begin);
      for (Index l = b_row.begin; l < b_row.end; ++l) {
        add_plain_product(
            sums.first + (place_of(b.pattern.columns[l], c_row) - c_row.begin) * c_step,
            sums.row_step, left, right.first + (l - b_row.begin) * b_step, right.row_step);
      }
    }
  }

  REPROSPARSE_HOT void prefetch(Range b_row) const {
    const Index entries = this->b.block.entries();
    constexpr Index line = cache_line_bytes / sizeof(Scalar);
    const Index end = smaller(b_row.end * entries, b_row.begin * entries + 32 * line);
    for (Index k = b_row.begin * entries; k < end; k += line) {
      __builtin_prefetch(this->b.values + k);
    }
  }

  REPROSPARSE_HOT void add_plain_product(Scalar* sums, Index sums_step, const Block& left,
                                         const Scalar* right, Index right_step) const {
    const BlockFactor<Scalar>& a = this->a;
    for (int column = 0; column < (Rows > 0 ? Width : this->b.block.cols); column += Width) {
      for (int first = 0; first < (Rows > 0 ? Inner : a.block.cols); first += Steps) {
        add_strips<Isa, Width, Steps>(
            sums + column, sums_step, Rows > 0 ? Rows : a.block.rows,
            [&](int r, int t) REPROSPARSE_HOT { return a.entry(left, r, first + t); },
            right + first * right_step + column, right_step);
      }
    }
  }

  REPROSPARSE_OUT_OF_LINE void add_row(Range a_row, Range c_row) {
    const BlockFactor<Scalar>& a = this->a;
    const BlockFactor<Scalar>& b = this->b;
    for (Range of_a{0, a_row.begin}; of_a.end < a_row.end;) {
      of_a = this->a_copies(of_a.end, a_row.end);
      const Range b_row = b.row(a.pattern.columns[of_a.begin]);
      for (Range of_b{0, b_row.begin}; of_b.end < b_row.end;) {
        of_b = this->b_copies(of_b.end, b_row.end);
        const auto sums = this->c_block(c_row, place_of(b.pattern.columns[of_b.begin], c_row));
        this->for_each_step(
            a_row, of_a, b_row, of_b, [&](const Block& left, const Block& right, int t) {
              for (int r = 0; r < a.block.rows; ++r) {
                const Scalar factor = a.entry(left, r, t);
                for (int j = 0; j < b.block.cols; ++j) {
                  sums(r, j) = add(sums(r, j), multiply(factor, b.entry(right, t, j)));
                }
              }
            });
      }
    }
  }

  std::uint16_t guesses_[1 << 12] = {};
};

template <class Isa, class Scalar, int Width = is_complex<Scalar> ? 3 : 6>
void sum_block_rows(const BlockFactors<Scalar>& factors, Range rows) {
  if constexpr (Width > 1) {
    if (factors.b.block.cols % Width != 0) {
      return sum_block_rows<Isa, Scalar, Width - 1>(factors, rows);
    }
  }
  constexpr int steps = Width % 3 == 0 ? 3 : 2 - Width % 2;
  // Elasticity has these shapes, and fixing them saves a sixth of the time.
  if constexpr (Width == 6) {
    const auto has_shape = [&](int height, int inner) {
      return factors.a.block.rows == height && factors.a.block.cols == inner &&
             factors.b.block.cols == Width;
    };
    if (has_shape(3, 3)) {
      return BlockRows<Isa, Scalar, Width, steps, 3, 3>(factors).sum(rows);
    }
    if (has_shape(6, 3)) {
      return BlockRows<Isa, Scalar, Width, steps, 6, 3>(factors).sum(rows);
    }
    if (has_shape(6, 6)) {
      return BlockRows<Isa, Scalar, Width, steps, 6, 6>(factors).sum(rows);
    }
  }
  if (factors.a.block.cols % steps == 0) {
    BlockRows<Isa, Scalar, Width, steps>(factors).sum(rows);
  } else {
    BlockRows<Isa, Scalar, Width, 1>(factors).sum(rows);
  }
}

}  // namespace reprosparse::impl::host
