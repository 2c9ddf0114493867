// The values of a product of block matrices: Gustavson's loop, with the sums in scratch.
//
// A wave owns a window of C: up to three rows of some adjacent blocks. Its lanes first find, each
// for another block of A, the part of B's row that falls in the window. They then take those parts
// in order, with a lane for each column. On an H100, a thread for each block of C took 7 times as
// long.
#pragma once

#include <algorithm>

#include "impl/launch/gpu/collectives.hpp"
#include "impl/ops/spgemm/block_sums.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct SumBlockWindows : BlockFactors<Scalar> {
  static constexpr const char* label = "ReproSparse::spgemm::block_windows";
  static constexpr int team_size = 2 * Gpu::lanes;
  static constexpr int teams_per_unit = (sizeof(Scalar) > 8 ? 512 : 1152) / team_size;
  static constexpr int window_rows = 3;
  static constexpr int window_columns = 144;

  struct Window {
    Scalar sums[window_rows][window_columns];
    /// Blocks have at least two columns.
    int blocks[window_columns / 2];
  };
  struct Scratch {
    Window windows[team_size / Gpu::lanes];
  };

  /// A row of blocks has a wave for each of the `bands` of three rows, times `shares` for its
  /// windows.
  int bands;
  int shares;
  int window_blocks;
  /// Divides a column of a window by the width of a block, as the top half of a product.
  int reciprocal;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    Window& window = scratch.windows[team.rank() / Gpu::lanes];
    const auto number =
        static_cast<unsigned>(team.index() * (team_size / Gpu::lanes) + team.rank() / Gpu::lanes);
    const unsigned row = number / (bands * shares);
    if (row >= this->c.rows) {
      return;
    }
    const auto part = static_cast<int>(number - row * (bands * shares));
    const int first_row = part % bands * window_rows;
    const int width = this->b.block.cols;
    const Range c_row{this->c.offsets[row], this->c.offsets[row + 1]};
    for (Index first = c_row.begin + Index{part / bands} * window_blocks; first < c_row.end;
         first += Index{shares} * window_blocks) {
      const auto count = static_cast<int>(smaller<Index>(c_row.end - first, window_blocks));
      clear(wave, window, first, count);
      sum(wave, window, count, this->a.row(row), first_row);
      for (int column = wave.lane(); column < count * width; column += Gpu::lanes) {
        const int block = block_of(column);
        const StoredBlock<Scalar> out = this->c_block(c_row, first + block);
        for (int r = 0; r < window_rows && first_row + r < this->a.block.rows; ++r) {
          out(first_row + r, column - block * width) = canonical(window.sums[r][column]);
        }
      }
    }
  }

 private:
  using Block = StoredBlock<const Scalar>;

  /// Adjacent blocks of a row of B.
  struct Part {
    int first_block;
    int columns;
    int first_value;
    int row_step;
  };

  REPROSPARSE_DEVICE int block_of(int column) const { return column * reciprocal >> 16; }

  template <class Wave>
  REPROSPARSE_DEVICE void clear(const Wave& wave, Window& window, Index first, int count) const {
    for (int column = wave.lane(); column < count * this->b.block.cols; column += Gpu::lanes) {
      if (column < count) {
        window.blocks[column] = static_cast<int>(this->c.columns[first + column]);
      }
      REPROSPARSE_UNROLL
      for (auto& sums : window.sums) {
        sums[column] = {};
      }
    }
    wave.sync();
  }

  template <class Wave>
  REPROSPARSE_DEVICE void sum(const Wave& wave, Window& window, int count, Range a_row,
                              int first_row) const {
    for (Index first = a_row.begin; first < a_row.end; first += Gpu::lanes) {
      const Index own = first + wave.lane();
      const Part found =
          own < a_row.end ? part_of(own, window.blocks[0], window.blocks[count - 1]) : Part{};
      for (std::uint64_t left = wave.ballot(found.columns > 0); left != 0; left &= left - 1) {
        const int next = count_bits(~left & (left - 1));
        const Part part = wave.shuffle(found, next);
        const Block block = this->a.at(a_row, first + next);
        for (int column = wave.lane(); column < part.columns; column += Gpu::lanes) {
          add_column(window, count, block, first_row, part, column);
        }
        // Other lanes may add to the same sums next.
        wave.sync();
      }
    }
  }

  /// Of the row of B that A's block k meets.
  REPROSPARSE_DEVICE Part part_of(Index k, int least, int most) const {
    const Range row = this->b.row(this->a.pattern.columns[k]);
    const Indices columns = this->b.pattern.columns;
    const Index begin = columns.lower_bound(row.begin, row.end, least);
    const Index end = columns.lower_bound(begin, row.end, Index{most} + 1);
    const Block first = this->b.at(row, begin);
    return {static_cast<int>(begin), static_cast<int>(end - begin) * this->b.block.cols,
            static_cast<int>(first.first - this->b.values), static_cast<int>(first.row_step)};
  }

  REPROSPARSE_DEVICE void add_column(Window& window, int count, const Block& left, int first_row,
                                     const Part& part, int column) const {
    const BlockFactor<Scalar>& a = this->a;
    const int width = this->b.block.cols;
    const int block = block_of(column);
    const auto wanted = static_cast<int>(this->b.pattern.columns[part.first_block + block]);
    const int gap = a.layout == BlockLayout::rows ? 0 : (a.block.cols - 1) * width;
    const Scalar* right = this->b.values + (part.first_value + column + block * gap);
    const Scalar* rows[window_rows];
    REPROSPARSE_UNROLL
    for (int r = 0; r < window_rows; ++r) {
      rows[r] = &left(smaller(first_row + r, a.block.rows - 1), 0);
    }
    // The loads of three steps go out together, and those of the first before the search.
    constexpr int batch = 3;
    int place = 0;
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < a.block.cols; first += batch) {
      Scalar products[batch][window_rows];
      REPROSPARSE_UNROLL
      for (int step = 0; step < batch; ++step) {
        const int t = smaller(first + step, a.block.cols - 1);
        const Scalar term = right[t * part.row_step];
        REPROSPARSE_UNROLL
        for (int r = 0; r < window_rows; ++r) {
          products[step][r] =
              multiply(conjugate_if(a.conjugates(), rows[r][t * left.column_step]), term);
        }
      }
      place = first == 0 ? place_of(window, count, wanted) * width + column - block * width : place;
      REPROSPARSE_UNROLL
      for (int r = 0; r < window_rows; ++r) {
        Scalar total = window.sums[r][place];
        REPROSPARSE_UNROLL
        for (int step = 0; step < batch; ++step) {
          total = first + step < a.block.cols ? add(total, products[step][r]) : total;
        }
        window.sums[r][place] = total;
      }
    }
  }

  static REPROSPARSE_DEVICE int place_of(const Window& window, int count, int block) {
    int place = 0;
    for (; count > 1; count -= count / 2) {
      place += window.blocks[place + count / 2] <= block ? count / 2 : 0;
    }
    return place;
  }
};

template <class Gpu, class Scalar>
void sum_blocks(const Launcher<Gpu>& launcher, const BlockFactors<Scalar>& factors) {
  using Kernel = SumBlockWindows<Gpu, Scalar>;
  const Pattern& c = factors.c;
  const BlockFactor<Scalar>& b = factors.b;
  const bool is_plain = b.mode == Mode::normal && b.order.data == nullptr &&
                        !factors.b_has_duplicates &&
                        !(factors.a.is_transposed() && factors.a_has_duplicates);
  const int bands = divide_up(factors.a.block.rows, Kernel::window_rows);
  const int window_blocks = larger(Kernel::window_columns / b.block.cols, 1);
  const Index shares = divide_up(c.nnz, c.rows * window_blocks);
  if (!is_plain || b.block.cols < 2 || b.block.cols > Kernel::window_columns ||
      std::max({b.pattern.nnz * b.block.entries(), c.cols, c.rows * bands * shares}) >
          largest_int32) {
    return sum_blocks_by_threads(launcher, factors);
  }
  Gpu::launch(launcher.space,
              divide_up<Index>(c.rows * bands * shares, Kernel::team_size / Gpu::lanes),
              Kernel{factors, bands, static_cast<int>(shares), window_blocks,
                     divide_up(1 << 16, b.block.cols)});
}

}  // namespace reprosparse::impl::gpu
