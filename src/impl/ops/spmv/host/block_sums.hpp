// The ordered sums of a row of blocks, straight from the caller's arrays.
//
// The loop over the blocks is unrolled until its terms come round to the first of the contract's
// eight running sums again. So those stay in registers.
#pragma once

#include <numeric>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spmv/host/tuning.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::host {

/// Any call, one row at a time. A row has at most a chunk of terms.
template <class Scalar, class Stored, int Cols>
Scalar sum_block_row(const SpmvCall& call, Range blocks, Index row, const Scalar* x) {
  constexpr int period = sum_lanes / std::gcd(Cols, sum_lanes);
  const auto* const first = static_cast<const Stored*>(call.values) + row * call.blocks.row_step();
  const Index entries = call.blocks.entries();
  const Index step = call.blocks.col_step();
  const Index stride = call.x.row_stride;
  Scalar lanes[sum_lanes] = {};
  for (;; blocks.begin += period) {
    REPROSPARSE_UNROLL_HOT
    for (int b = 0; b < period; ++b) {
      if (blocks.begin + b == blocks.end) {
        return join_lanes(lanes);
      }
      const Stored* const values = first + call.value_order.or_identity(blocks.begin + b) * entries;
      const Scalar* const own_x = x + call.a.columns[blocks.begin + b] * Cols * stride;
      REPROSPARSE_UNROLL_HOT
      for (int c = 0; c < Cols; ++c) {
        const Scalar value = conjugate_if(call.conjugate, widened_to<Scalar>(values[c * step]));
        Scalar& lane = lanes[(b * Cols + c) % sum_lanes];
        lane = add(lane, multiply(value, own_x[c * stride]));
      }
    }
  }
}

/// The same for a longer row. A chunk's worth of blocks holds whole chunks of terms.
template <class Scalar, class Stored, int Cols>
REPROSPARSE_OUT_OF_LINE Scalar sum_long_block_row(const SpmvCall& call, Range blocks, Index row,
                                                  const Scalar* x) {
  const auto* const first = static_cast<const Stored*>(call.values) + row * call.blocks.row_step();
  const Indices columns = call.a.columns;
  const Indices order = call.value_order;
  const Index entries = call.blocks.entries();
  const Index step = call.blocks.col_step();
  const Index stride = call.x.row_stride;
  const bool conjugate = call.conjugate;
  ChunkTree<Scalar> tree;
  Scalar sum{};
  while (blocks.begin < blocks.end) {
    Scalar terms[chunk_terms * Cols];
    Index count = 0;
    for (const Index end = smaller(blocks.begin + chunk_terms, blocks.end); blocks.begin < end;
         ++blocks.begin) {
      const Stored* const values = first + order.or_identity(blocks.begin) * entries;
      const Scalar* const own_x = x + columns[blocks.begin] * Cols * stride;
      REPROSPARSE_UNROLL_HOT
      for (int c = 0; c < Cols; ++c) {
        terms[count++] = multiply(conjugate_if(conjugate, widened_to<Scalar>(values[c * step])),
                                  own_x[c * stride]);
      }
    }
    for (Index k = 0; k < count; k += chunk_terms) {
      const Index end = smaller(k + chunk_terms, count);
      sum = tree.add(short_sum<Scalar>(k, end, [&](Index i) { return terms[i]; }),
                     end == count && blocks.begin == blocks.end);
    }
  }
  return sum;
}

/// For real blocks that are in order, and a contiguous x. It takes `Rows` rows of each block at
/// once, and their terms in pairs, which every instruction set has vectors for.
template <class Real, class Stored, int Rows, int Cols>
class PairedBlockSums {
 public:
  /// `values` is the first of those rows in the matrix's first block.
  REPROSPARSE_OUT_OF_LINE static void run(const Stored* values, Index block_entries,
                                          Indices columns, Range blocks, const Real* x,
                                          Real* sums) {
    Pair lanes[Rows][sum_lanes / 2] = {};
    values += blocks.begin * block_entries;
    while (blocks.begin < blocks.end) {
      REPROSPARSE_UNROLL_HOT
      for (int s = 0; s < period; ++s) {
        if (blocks.begin >= blocks.end) {
          break;
        }
        // A lone last block is paired with zeros.
        const bool has_second = step_blocks == 2 && blocks.begin + 1 < blocks.end;
        const Stored* const own[] = {values, has_second ? values + block_entries : no_values};
        const Real* const own_x[] = {x + columns[blocks.begin] * Cols,
                                     has_second ? x + columns[blocks.begin + 1] * Cols : no_x};
        for (int b = 0; b < step_blocks; ++b) {
          prefetch<void>(own_x[b], x_prefetch_bytes);
          for (std::size_t byte = 0; byte < Rows * Cols * sizeof(Stored);
               byte += cache_line_bytes) {
            prefetch<void>(own[b], prefetch_bytes + byte);
          }
        }
        add_step(own, own_x, s * step_pairs, lanes);
        blocks.begin += step_blocks;
        values += step_blocks * block_entries;
      }
    }
    REPROSPARSE_UNROLL_HOT
    for (int r = 0; r < Rows; ++r) {
      const Pair halves = (lanes[r][0] + lanes[r][2]) + (lanes[r][1] + lanes[r][3]);
      sums[r] = halves[0] + halves[1];
    }
  }

 private:
  using Pairs = Simd<void, Real, 2>;
  using Pair = typename Pairs::Vector;
  static constexpr int step_blocks = Cols % 2 == 0 ? 1 : 2;
  static constexpr int step_pairs = step_blocks * Cols / 2;
  static constexpr int period = sum_lanes / std::gcd(2 * step_pairs, sum_lanes);
  static constexpr Stored no_values[Rows * Cols] = {};
  static constexpr Real no_x[Cols] = {};

  /// Terms k and k + 1 of a row that starts at `first` in each block.
  template <class T>
  REPROSPARSE_HOT static Pair load(const T* const* blocks, int first, int k) {
    return k + 1 == Cols ? Pair{blocks[0][first + k], blocks[1][first]}
                         : Pairs::convert(blocks[k / Cols] + first + k % Cols);
  }

  REPROSPARSE_HOT static void add_step(const Stored* const* values, const Real* const* x,
                                       int first_pair, Pair (&lanes)[Rows][sum_lanes / 2]) {
    REPROSPARSE_UNROLL_HOT
    for (int p = 0; p < step_pairs; ++p) {
      const Pair own_x = load(x, 0, 2 * p);
      REPROSPARSE_UNROLL_HOT
      for (int r = 0; r < Rows; ++r) {
        lanes[r][(first_pair + p) % (sum_lanes / 2)] += load(values, r * Cols, 2 * p) * own_x;
      }
    }
  }
};

}  // namespace reprosparse::impl::host
