// The values of a product of block matrices: Gustavson's loop, with the sums in scratch.
//
// A wave owns a window of C: up to three rows of some adjacent blocks. Its lanes first find, each
// for another block of A, the part of B's row that falls in the window. They then take those
// parts in order, with a lane for each column.
#pragma once

#include <algorithm>
#include <type_traits>

#include "impl/launch/gpu/collectives.hpp"
#include "impl/ops/spgemm/block_sums.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::gpu {

constexpr int window_rows = 3;
constexpr int window_columns = 96;
constexpr int most_window_blocks = 32;

/// A factor or the result, in 32 bits, since the kernel is short of registers. Of an index of 64
/// bits it reads the low half, which every GPU stores first.
template <class Value>
struct NarrowBlocks {
  Indices offsets;
  Indices columns;
  Value* values;
  /// Entry (r, c) of block k, in a row of `length` blocks from `begin`, is value number
  /// `begin * row_factor + k * block_step + r * (row_step + length * length_step) + c *
  /// column_step`.
  int row_factor;
  int block_step;
  int row_step;
  int length_step;
  int column_step;

  NarrowBlocks(const Pattern& pattern, Value* all, BlockSize size, BlockLayout layout,
               bool is_transposed)
      : offsets(pattern.offsets),
        columns(pattern.columns),
        values(all),
        row_factor(layout == BlockLayout::rows ? (size.rows - 1) * size.cols : 0),
        block_step(size.rows * size.cols - row_factor),
        row_step(layout == BlockLayout::rows ? 0 : (is_transposed ? 1 : size.cols)),
        length_step(layout == BlockLayout::rows ? size.cols : 0),
        column_step(is_transposed ? size.rows : 1) {}

  static REPROSPARSE_DEVICE int at(Indices array, int k) {
    return *reinterpret_cast<const int*>(static_cast<const char*>(array.data) +
                                         static_cast<std::size_t>(static_cast<unsigned>(k)) *
                                             (array.wide ? 8U : 4U));
  }
  REPROSPARSE_DEVICE int offset(int row) const { return at(offsets, row); }
  REPROSPARSE_DEVICE int column(int k) const { return at(columns, k); }
  REPROSPARSE_DEVICE int first_of(int begin, int k) const {
    return begin * row_factor + k * block_step;
  }
  REPROSPARSE_DEVICE int step_in(int begin, int end) const {
    return row_step + (end - begin) * length_step;
  }

  /// The first block from `low` to `high` whose column is above `bound`.
  REPROSPARSE_DEVICE int first_above(int low, int high, int bound) const {
    if (low < high && column(low) <= bound) {
      REPROSPARSE_NO_UNROLL
      for (low = column(high - 1) <= bound ? high : low; low < high;) {
        const int middle = low + (high - low) / 2;
        column(middle) <= bound ? low = middle + 1 : high = middle;
      }
    }
    return low;
  }
};

/// The loads of so many `Steps` through a block of A go out together. With more than one, they
/// divide its columns, and it is not transposed.
template <class Gpu, class Scalar, int Steps>
struct SumBlockWindows {
  static constexpr const char* label = "ReproSparse::spgemm::block_windows";
  static constexpr int team_size = 2 * Gpu::lanes;
  static constexpr int teams_per_unit = (sizeof(Scalar) > 8 ? 512 : 1280) / team_size;

  /// A block of A, and the adjacent blocks of its row of B that fall in the window.
  struct Part {
    int left;
    int right;
    int first_block;
    int columns;
    int row_step;
  };
  struct Window {
    Scalar sums[window_rows][window_columns];
    /// Their columns, then the largest number.
    int blocks[most_window_blocks];
    Part parts[Gpu::lanes];
  };
  struct Scratch {
    Window windows[team_size / Gpu::lanes];
  };

  NarrowBlocks<const Scalar> a;
  NarrowBlocks<const Scalar> b;
  NarrowBlocks<Scalar> c;
  Indices a_order;
  bool conjugates_a;
  int rows;
  BlockSize a_block;
  int width;
  /// A row of blocks has a wave for each of the `bands` of three rows, times `shares` for windows.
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
    const auto row = static_cast<int>(number / (bands * shares));
    if (row >= rows) {
      return;
    }
    const auto part = static_cast<int>(number - row * (bands * shares));
    const int first_row = part % bands * window_rows;
    REPROSPARSE_NO_UNROLL
    for (int done = part / bands * window_blocks; done < c.offset(row + 1) - c.offset(row);
         done += shares * window_blocks) {
      const int first = c.offset(row) + done;
      const int count = smaller(c.offset(row + 1) - first, window_blocks);
      clear(wave, window, first, count);
      sum(wave, window, count, row, first_row);
      store(wave.lane(), window, row, first_row, first, count);
    }
  }

 private:
  using Mask = std::conditional_t<Gpu::lanes == 32, std::uint32_t, std::uint64_t>;

  REPROSPARSE_DEVICE int block_of(int column) const { return column * reciprocal >> 16; }

  template <class Wave>
  REPROSPARSE_DEVICE void clear(const Wave& wave, Window& window, int first, int count) const {
    if (const int lane = wave.lane(); lane < most_window_blocks) {
      window.blocks[lane] = lane < count ? c.column(first + lane) : static_cast<int>(largest_int32);
    }
    REPROSPARSE_NO_UNROLL
    for (int column = wave.lane(); column < count * width; column += Gpu::lanes) {
      REPROSPARSE_UNROLL
      for (auto& sums : window.sums) {
        sums[column] = {};
      }
    }
    wave.sync();
  }

  REPROSPARSE_DEVICE void store(int lane, const Window& window, int row, int first_row, int first,
                                int count) const {
    const int begin = c.offset(row);
    const int step = c.step_in(begin, c.offset(row + 1));
    REPROSPARSE_NO_UNROLL
    for (int column = lane; column < count * width; column += Gpu::lanes) {
      const int block = block_of(column);
      const int place = c.first_of(begin, first + block) + column - block * width;
      REPROSPARSE_UNROLL
      for (int r = 0; r < window_rows; ++r) {
        if (first_row + r < a_block.rows) {
          c.values[place + (first_row + r) * step] = canonical(window.sums[r][column]);
        }
      }
    }
  }

  template <class Wave>
  REPROSPARSE_DEVICE void sum(const Wave& wave, Window& window, int count, int row,
                              int first_row) const {
    const int begin = a.offset(row);
    const int end = a.offset(row + 1);
    int left_rows[window_rows];
    REPROSPARSE_UNROLL
    for (int r = 0; r < window_rows; ++r) {
      left_rows[r] =
          a.first_of(begin, 0) + smaller(first_row + r, a_block.rows - 1) * a.step_in(begin, end);
    }
    REPROSPARSE_NO_UNROLL
    for (int first = begin; first < end; first += smaller(end - first, int{Gpu::lanes})) {
      Part found{};
      if (wave.lane() < end - first) {
        found = part_of(first + wave.lane(), window.blocks[0], window.blocks[count - 1]);
      }
      window.parts[wave.lane()] = found;
      auto left = static_cast<Mask>(wave.ballot(found.columns > 0));
      wave.sync();
      REPROSPARSE_NO_UNROLL
      for (; left != 0; left &= left - 1) {
        const Part& part = window.parts[count_bits(static_cast<Mask>(~left & (left - 1)))];
        REPROSPARSE_NO_UNROLL
        for (int column = wave.lane(); column < part.columns; column += Gpu::lanes) {
          add_column(window, left_rows, part, column);
        }
        // Other lanes may add to the same sums next.
        wave.sync();
      }
    }
  }

  REPROSPARSE_DEVICE Part part_of(int k, int least, int most) const {
    const int row = a.column(k);
    const int begin = b.offset(row);
    const int end = b.offset(row + 1);
    const int first = b.first_above(begin, end, least - 1);
    return {a.first_of(0, a_order.data == nullptr ? k : a.at(a_order, k)), b.first_of(begin, first),
            first, (b.first_above(first, end, most) - first) * width, b.step_in(begin, end)};
  }

  REPROSPARSE_DEVICE void add_column(Window& window, const int (&left_rows)[window_rows],
                                     const Part& part, int column) const {
    const int block = block_of(column);
    const int wanted = b.column(part.first_block + block);
    int place = -1;
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < a_block.cols; first += Steps) {
      Scalar terms[Steps];
      Scalar factors[window_rows][Steps];
      const int right =
          part.right + block * (b.block_step - width) + column + first * part.row_step;
      REPROSPARSE_UNROLL
      for (int step = 0; step < Steps; ++step) {
        terms[step] = b.values[right + step * part.row_step];
        REPROSPARSE_UNROLL
        for (int r = 0; r < window_rows; ++r) {
          factors[r][step] = (a.values + (part.left + left_rows[r] + first * a.column_step))[step];
        }
      }
      place = place < 0 ? (place_of(window, wanted) - block) * width + column : place;
      REPROSPARSE_UNROLL
      for (int r = 0; r < window_rows; ++r) {
        Scalar total = window.sums[r][place];
        REPROSPARSE_UNROLL
        for (int step = 0; step < Steps; ++step) {
          total = add(total, multiply(conjugate_if(conjugates_a, factors[r][step]), terms[step]));
        }
        window.sums[r][place] = total;
      }
    }
  }

  REPROSPARSE_DEVICE int place_of(const Window& window, int block) const {
    constexpr int middle = most_window_blocks / 2;
    int place = window_blocks > middle && window.blocks[middle] <= block ? middle : 0;
    REPROSPARSE_UNROLL
    for (int half = middle / 2; half > 0; half /= 2) {
      place += window.blocks[place + half] <= block ? half : 0;
    }
    return place;
  }
};

template <class Gpu, class Scalar>
void sum_blocks(const Launcher<Gpu>& launcher, const BlockFactors<Scalar>& factors) {
  const BlockFactor<Scalar>& a = factors.a;
  const BlockFactor<Scalar>& b = factors.b;
  const Pattern& c = factors.c;
  const BlockSize block{a.block.rows, b.block.cols};
  const int bands = divide_up(block.rows, window_rows);
  const int window_blocks = std::clamp(window_columns / block.cols, 1, most_window_blocks);
  const Index shares = divide_up(c.nnz, c.rows * window_blocks);
  const Index waves = c.rows * bands * shares;
  if (!factors.is_plain() || block.cols > window_columns ||
      std::max({a.pattern.nnz * a.block.entries(), b.pattern.nnz * b.block.entries(),
                2 * c.nnz * block.entries(), b.pattern.rows, c.cols, waves}) >= largest_int32) {
    return sum_blocks_by_threads(launcher, factors);
  }
  const auto launch = [&](auto steps) {
    using Kernel = SumBlockWindows<Gpu, Scalar, decltype(steps)::value>;
    Gpu::launch(launcher.space, divide_up<Index>(waves, Kernel::team_size / Gpu::lanes),
                Kernel{{a.pattern, a.values, a.block, a.layout, a.is_transposed()},
                       {b.pattern, b.values, b.block, b.layout, false},
                       {c, factors.c_values, block, a.layout, false},
                       a.order,
                       a.conjugates(),
                       static_cast<int>(c.rows),
                       a.block,
                       block.cols,
                       bands,
                       static_cast<int>(shares),
                       window_blocks,
                       divide_up(1 << 16, block.cols)});
  };
  if (a.block.cols % 3 == 0 && !a.is_transposed()) {
    launch(std::integral_constant<int, 3>());
  } else {
    launch(std::integral_constant<int, 1>());
  }
}

}  // namespace reprosparse::impl::gpu
