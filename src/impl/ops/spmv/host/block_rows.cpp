// SpMV on a block matrix, straight from the caller's arrays.
//
// The loop over a row's blocks is unrolled until its terms come round to the first of the
// contract's eight running sums again. So those stay in registers.
#include "impl/ops/spmv/host/block_rows.hpp"

#include <numeric>
#include <type_traits>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spmv/host/tuning.hpp"

namespace reprosparse::impl::host {
namespace {

/// With `IsPlain`, the blocks are in order and row-major, and x is contiguous.
template <class Scalar, class Stored, int Cols, bool IsPlain>
class BlockRows {
 public:
  explicit BlockRows(const SpmvCall& call) : call_(call), body_(call) {}

  void run(Range block_rows) const {
    const Blocks blocks = call_.blocks;
    for (Index i = block_rows.begin; i < block_rows.end; ++i) {
      const Range own = body_.of_blocks.entries(i);
      const auto count = static_cast<int>(smaller<Index>(own.end - own.begin, chunk_terms));
      if (count * Cols > chunk_terms) {
        for (int r = 0; r < blocks.rows; ++r) {
          ThreadPerRow<Summation::ordered, BlockSpmvBody<Scalar>>{
              body_, call_.x.cols}(i * blocks.rows + r);
        }
        continue;
      }
      for (Index vector = 0; vector < call_.x.cols; ++vector) {
        run_block_row(i, own.begin, count, vector);
      }
    }
  }

 private:
  static constexpr int period = sum_lanes / std::gcd(Cols, sum_lanes);

  /// A block's values, and its elements of x.
  struct Block {
    const Stored* values;
    Scalar x[Cols];
  };

  REPROSPARSE_HOT void run_block_row(Index i, Index first, int count, Index vector) const {
    const Blocks blocks = call_.blocks;
    const Indices columns = call_.a.columns;
    const Scalar* const x = &body_.of_blocks.x(0, vector);
    const Index stride = IsPlain ? 1 : call_.x.row_stride;
    Block own[chunk_terms / Cols];
    for (int b = 0; b < count; ++b) {
      const Index block = IsPlain ? first + b : call_.value_order.or_identity(first + b);
      own[b].values = static_cast<const Stored*>(call_.values) + block * blocks.entries();
      for (int c = 0; c < Cols; ++c) {
        own[b].x[c] = x[(columns[first + b] * Cols + c) * stride];
      }
    }
    for (int r = 0; r < blocks.rows; ++r) {
      body_.store(i * blocks.rows + r, vector, sum_of(own, count, r));
    }
  }

  REPROSPARSE_HOT Scalar sum_of(const Block* block, int count, Index r) const {
    const Index first = r * (IsPlain ? Cols : call_.blocks.row_step());
    const Index step = IsPlain ? 1 : call_.blocks.col_step();
    const bool conjugate = call_.conjugate;
    Scalar lanes[sum_lanes] = {};
    for (const Block* const end = block + count; block < end; block += period) {
      REPROSPARSE_UNROLL_HOT
      for (int b = 0; b < period; ++b) {
        if (block + b == end) {
          return join_lanes(lanes);
        }
        const Stored* const values = block[b].values + first;
        prefetch<void>(values, prefetch_bytes);
        REPROSPARSE_UNROLL_HOT
        for (int c = 0; c < Cols; ++c) {
          Scalar& lane = lanes[(b * Cols + c) % sum_lanes];
          lane = add(lane, multiply(conjugate_if(conjugate, widened_to<Scalar>(values[c * step])),
                                    block[b].x[c]));
        }
      }
    }
    return join_lanes(lanes);
  }

  const SpmvCall& call_;
  BlockSpmvBody<Scalar> body_;
};

template <class Scalar, int Cols>
void multiply_tuned(const SpmvCall& call, Range block_rows) {
  if constexpr (has_double_parts<Scalar>) {
    if (call.is_mixed) {
      return BlockRows<Scalar, SingleOf<Scalar>, Cols, false>(call).run(block_rows);
    }
  }
  if constexpr (!is_complex<Scalar>) {
    if (call.value_order.data == nullptr && call.x.row_stride == 1) {
      return BlockRows<Scalar, Scalar, Cols, true>(call).run(block_rows);
    }
  }
  BlockRows<Scalar, Scalar, Cols, false>(call).run(block_rows);
}

template <Summation How, class Scalar>
void multiply_plainly(const SpmvCall& call, Range block_rows) {
  const ThreadPerRow<How, BlockSpmvBody<Scalar>> body{BlockSpmvBody<Scalar>(call), call.x.cols};
  for (Index row = block_rows.begin * call.blocks.rows; row < block_rows.end * call.blocks.rows;
       ++row) {
    body(row);
  }
}

}  // namespace

void multiply_block_rows(const SpmvCall& call, Range block_rows) {
  visit_scalar(call.x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    if (call.summation == Summation::exact) {
      return multiply_plainly<Summation::exact, Scalar>(call, block_rows);
    }
    with_small_size(call.blocks.cols, [&](auto cols) {
      if constexpr (std::is_same_v<decltype(cols), int>) {
        multiply_plainly<Summation::ordered, Scalar>(call, block_rows);
      } else {
        multiply_tuned<Scalar, cols()>(call, block_rows);
      }
    });
  });
}

}  // namespace reprosparse::impl::host
