// The values of a product of block matrices: Gustavson's loop, with the sums in scratch.
//
// A wave owns a window of C: up to three rows of some adjacent blocks. Its lanes first find, each
// for another block of A, the part of B's row that falls in the window. They then take those parts
// in order, with a lane for each column.
#pragma once

#include <algorithm>
#include <type_traits>

#include "impl/launch/gpu/collectives.hpp"
#include "impl/ops/spgemm/block_sums.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::gpu {

constexpr int window_rows = 3;
constexpr int window_columns = 144;
constexpr int most_window_blocks = 32;

/// The loads of so many `Steps` through a block of A go out together. With more than one, they
/// divide its columns, and it is not transposed. The kernel is bound by its instructions, so it
/// counts in 32 bits.
template <class Gpu, class Scalar, int Steps>
struct SumBlockWindows : BlockFactors<Scalar> {
  static constexpr const char* label = "ReproSparse::spgemm::block_windows";
  static constexpr int team_size = 2 * Gpu::lanes;
  static constexpr int teams_per_unit = (sizeof(Scalar) > 8 ? 512 : 1280) / team_size;

  struct Window {
    Scalar sums[window_rows][window_columns];
    /// Their columns, then the largest number.
    int blocks[most_window_blocks];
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
      REPROSPARSE_NO_UNROLL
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
  using Mask = std::conditional_t<Gpu::lanes == 32, std::uint32_t, std::uint64_t>;

  /// A block of A, and the adjacent blocks of its row of B that fall in the window.
  struct Part {
    int left;
    int right;
    int first_block;
    int columns;
    int row_step;
  };

  /// Where a lane finds its values in any block of A's row.
  struct LeftPlaces {
    int rows[window_rows];
    int column_step;
  };

  REPROSPARSE_DEVICE int block_of(int column) const { return column * reciprocal >> 16; }

  template <class Wave>
  REPROSPARSE_DEVICE void clear(const Wave& wave, Window& window, Index first, int count) const {
    if (const int lane = wave.lane(); lane < most_window_blocks) {
      window.blocks[lane] =
          static_cast<int>(lane < count ? this->c.columns[first + lane] : largest_int32);
    }
    REPROSPARSE_NO_UNROLL
    for (int column = wave.lane(); column < count * this->b.block.cols; column += Gpu::lanes) {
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
    const auto any = this->a.at(a_row, a_row.begin);
    LeftPlaces places{{}, Steps > 1 ? 1 : any.column_step};
    REPROSPARSE_UNROLL
    for (int r = 0; r < window_rows; ++r) {
      places.rows[r] =
          smaller(first_row + r, this->a.block.rows - 1) * static_cast<int>(any.row_step);
    }
    REPROSPARSE_NO_UNROLL
    for (Index first = a_row.begin; first < a_row.end; first += Gpu::lanes) {
      const Index own = first + wave.lane();
      const Part found = own < a_row.end
                             ? part_of(a_row, own, window.blocks[0], window.blocks[count - 1])
                             : Part{};
      REPROSPARSE_NO_UNROLL
      for (auto left = static_cast<Mask>(wave.ballot(found.columns > 0)); left != 0;
           left &= left - 1) {
        const Part part = wave.shuffle(found, count_bits(static_cast<Mask>(~left & (left - 1))));
        REPROSPARSE_NO_UNROLL
        for (int column = wave.lane(); column < part.columns; column += Gpu::lanes) {
          add_column(window, places, part, column);
        }
        // Other lanes may add to the same sums next.
        wave.sync();
      }
    }
  }

  REPROSPARSE_DEVICE int column_of_b(int k) const {
    const Indices columns = this->b.pattern.columns;
    return static_cast<const int*>(
        columns.data)[static_cast<unsigned>(k) << (columns.wide ? 1 : 0)];
  }

  /// The first of B's blocks from `low` to `high` whose column is above `bound`.
  REPROSPARSE_DEVICE int first_above(int low, int high, int bound) const {
    if (low < high && column_of_b(low) <= bound) {
      for (low = column_of_b(high - 1) <= bound ? high : low; low < high;) {
        const int middle = low + (high - low) / 2;
        column_of_b(middle) <= bound ? low = middle + 1 : high = middle;
      }
    }
    return low;
  }

  REPROSPARSE_DEVICE Part part_of(Range a_row, Index k, int least, int most) const {
    const Range row = this->b.row(this->a.pattern.columns[k]);
    const int begin =
        first_above(static_cast<int>(row.begin), static_cast<int>(row.end), least - 1);
    const int end = first_above(begin, static_cast<int>(row.end), most);
    const auto right = this->b.at(row, begin);
    return {static_cast<int>(this->a.at(a_row, k).first - this->a.values),
            static_cast<int>(right.first - this->b.values), begin,
            (end - begin) * this->b.block.cols, static_cast<int>(right.row_step)};
  }

  REPROSPARSE_DEVICE void add_column(Window& window, const LeftPlaces& places, const Part& part,
                                     int column) const {
    const BlockFactor<Scalar>& a = this->a;
    const int width = this->b.block.cols;
    const int block = block_of(column);
    const int wanted = column_of_b(part.first_block + block);
    const int gap = a.layout == BlockLayout::rows ? 0 : (a.block.cols - 1) * width;
    const int right = part.right + column + block * gap;
    Scalar products[Steps][window_rows];
    const auto load = [&](int first) {
      REPROSPARSE_UNROLL
      for (int step = 0; step < Steps; ++step) {
        const Scalar term = this->b.values[right + (first + step) * part.row_step];
        REPROSPARSE_UNROLL
        for (int r = 0; r < window_rows; ++r) {
          const Scalar* const left =
              a.values + (part.left + places.rows[r] + first * places.column_step);
          products[step][r] = multiply(conjugate_if(a.conjugates(), left[step]), term);
        }
      }
    };
    load(0);
    int place = 0;
    REPROSPARSE_UNROLL
    for (int half = most_window_blocks / 2; half > 0; half /= 2) {
      place += window.blocks[place + half] <= wanted ? half : 0;
    }
    place = (place - block) * width + column;
    REPROSPARSE_NO_UNROLL
    for (int next = Steps;; next += Steps) {
      REPROSPARSE_UNROLL
      for (int r = 0; r < window_rows; ++r) {
        Scalar total = window.sums[r][place];
        REPROSPARSE_UNROLL
        for (const auto& of_step : products) {
          total = add(total, of_step[r]);
        }
        window.sums[r][place] = total;
      }
      if (next == a.block.cols) {
        return;
      }
      load(next);
    }
  }
};

template <class Gpu, class Scalar>
void sum_blocks(const Launcher<Gpu>& launcher, const BlockFactors<Scalar>& factors) {
  const BlockFactor<Scalar>& a = factors.a;
  const BlockFactor<Scalar>& b = factors.b;
  const Pattern& c = factors.c;
  const int bands = divide_up(a.block.rows, window_rows);
  const int window_blocks = std::clamp(window_columns / b.block.cols, 1, most_window_blocks);
  const Index shares = divide_up(c.nnz, c.rows * window_blocks);
  const Index waves = c.rows * bands * shares;
  if (!factors.is_plain() || b.block.cols > window_columns ||
      std::max({a.pattern.nnz * a.block.entries(), b.pattern.nnz * b.block.entries(), c.cols,
                waves}) > largest_int32) {
    return sum_blocks_by_threads(launcher, factors);
  }
  const auto launch = [&](auto steps) {
    using Kernel = SumBlockWindows<Gpu, Scalar, decltype(steps)::value>;
    Gpu::launch(launcher.space, divide_up<Index>(waves, Kernel::team_size / Gpu::lanes),
                Kernel{factors, bands, static_cast<int>(shares), window_blocks,
                       divide_up(1 << 16, b.block.cols)});
  };
  a.block.cols % 3 == 0 && !a.is_transposed() ? launch(std::integral_constant<int, 3>())
                                              : launch(std::integral_constant<int, 1>());
}

}  // namespace reprosparse::impl::gpu
