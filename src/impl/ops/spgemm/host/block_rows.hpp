// The values of a product of block matrices: Gustavson's loop over a row of blocks, which keeps its
// sums in C.
#pragma once

#include <algorithm>

#include "impl/launch/host/launcher.hpp"
#include "impl/ops/spgemm/block_factors.hpp"

namespace reprosparse::impl::host {

/// It takes so many neighbouring entries of C at a time. `Width` divides those of a block's row.
template <class Scalar, int Width>
struct SumBlockRows : BlockFactors<Scalar> {
  static constexpr const char* label = "ReproSparse::spgemm::block_rows";

  void operator()(Index row) const {
    const Range a_row = this->a.row(row);
    const Range c_row{this->c.offsets[row], this->c.offsets[row + 1]};
    const Index entries = Index{this->a.block.rows} * this->b.block.cols;
    Scalar* const first = this->c_values + c_row.begin * entries;
    Scalar* const last = this->c_values + c_row.end * entries;
    std::fill(first, last, Scalar{});
    for (Range of_a{0, a_row.begin}; first < last && of_a.end < a_row.end;) {
      of_a = this->a_copies(of_a.end, a_row.end);
      add_row_of_b(a_row, of_a, c_row);
    }
    std::transform(first, last, first, [](Scalar sum) { return canonical(sum); });
  }

 private:
  using Block = StoredBlock<const Scalar>;

  void add_row_of_b(Range a_row, Range of_a, Range c_row) const {
    const Range b_row = this->b.row(this->a.pattern.columns[of_a.begin]);
    const bool is_plain = of_a.end == of_a.begin + 1 && this->b.mode == Mode::normal;
    const Block left = this->a.at(a_row, of_a.begin);
    Index k = c_row.begin;
    for (Range of_b{0, b_row.begin}; of_b.end < b_row.end; ++k) {
      of_b = this->b_copies(of_b.end, b_row.end);
      k = place_of(this->b.pattern.columns[of_b.begin], k, c_row.end - 1);
      if (is_plain && of_b.end == of_b.begin + 1) {
        add_plain_product(this->c_block(c_row, k), left, this->b.at(b_row, of_b.begin));
      } else {
        add_products(this->c_block(c_row, k), a_row, of_a, b_row, of_b);
      }
    }
  }

  void add_plain_product(const StoredBlock<Scalar>& sums, const Block& left,
                         const Block& right) const {
    const BlockFactor<Scalar>& a = this->a;
    for (int column = 0; column < this->b.block.cols; column += Width) {
      for (int r = 0; r < a.block.rows; ++r) {
        Scalar* const out = sums.first + r * sums.row_step + column;
        Scalar own[Width];
        std::copy_n(out, Width, own);
        for (int t = 0; t < a.block.cols; ++t) {
          const Scalar factor = a.entry(left, r, t);
          const Scalar* const terms = right.first + t * right.row_step + column;
          for (int j = 0; j < Width; ++j) {
            own[j] = add(own[j], multiply(factor, terms[j]));
          }
        }
        std::copy_n(own, Width, out);
      }
    }
  }

  REPROSPARSE_OUT_OF_LINE void add_products(const StoredBlock<Scalar>& sums, Range a_row,
                                            Range of_a, Range b_row, Range of_b) const {
    const BlockFactor<Scalar>& a = this->a;
    const BlockFactor<Scalar>& b = this->b;
    this->for_each_step(a_row, of_a, b_row, of_b,
                        [&](const Block& left, const Block& right, int t) {
                          for (int r = 0; r < a.block.rows; ++r) {
                            const Scalar factor = a.entry(left, r, t);
                            for (int j = 0; j < b.block.cols; ++j) {
                              sums(r, j) = add(sums(r, j), multiply(factor, b.entry(right, t, j)));
                            }
                          }
                        });
  }

  /// Among C's blocks from `k` to `last`. It is mostly near the first, so the steps grow.
  Index place_of(Index column, Index k, Index last) const {
    const Indices columns = this->c.columns;
    if (columns[k] == column) {
      return k;
    }
    Index step = 1;
    for (; k + step < last && columns[k + step] < column; step *= 2) {
      k += step;
    }
    return columns.lower_bound(k, smaller(k + step, last), column);
  }
};

template <class Scalar, int Width = 6>
void sum_blocks(const Launcher& launcher, const BlockFactors<Scalar>& factors) {
  if constexpr (Width > 1) {
    if (factors.b.block.cols % Width != 0) {
      return sum_blocks<Scalar, Width - 1>(launcher, factors);
    }
  }
  launcher.for_each(factors.c.rows, SumBlockRows<Scalar, Width>{factors},
                    factors.c.nnz * factors.a.block.entries() * factors.b.block.cols);
}

}  // namespace reprosparse::impl::host
