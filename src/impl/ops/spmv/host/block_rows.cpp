// Chooses the loop for each row of a block matrix.
#include "impl/ops/spmv/host/block_rows.hpp"

#include <type_traits>

#include "impl/ops/spmv/host/block_sums.hpp"

namespace reprosparse::impl::host {
namespace {

template <Summation How, class Scalar>
REPROSPARSE_OUT_OF_LINE void multiply_plainly(const SpmvCall& call, Range block_rows) {
  const ThreadPerRow<How, BlockSpmvBody<Scalar>> body{BlockSpmvBody<Scalar>(call), call.x.cols};
  for (Index row = block_rows.begin * call.blocks.rows; row < block_rows.end * call.blocks.rows;
       ++row) {
    body(row);
  }
}

/// Sums one to three rows of these blocks, from `row` on, and returns their number.
template <class Scalar, class Stored, int Cols>
REPROSPARSE_HOT inline int sum_some_rows(const SpmvCall& call, Range blocks, int row,
                                         const Scalar* x, Scalar* sums) {
  if ((blocks.end - blocks.begin) * Cols > chunk_terms) {
    sums[0] = sum_long_block_row<Scalar, Stored, Cols>(call, blocks, row, x);
    return 1;
  }
  if constexpr (!is_complex<Scalar>) {
    const int left = call.blocks.rows - row;
    if (left > 1 && call.value_order.data == nullptr && call.x.row_stride == 1) {
      const bool takes_two = left == 2 || left == 4;
      (takes_two ? PairedBlockSums<Scalar, Stored, 2, Cols>::run
                 : PairedBlockSums<Scalar, Stored, 3, Cols>::run)(
          static_cast<const Stored*>(call.values) + Index{row} * Cols, call.blocks.entries(),
          call.a.columns, blocks, x, sums);
      return takes_two ? 2 : 3;
    }
  }
  sums[0] = sum_block_row<Scalar, Stored, Cols>(call, blocks, row, x);
  return 1;
}

template <class Scalar, class Stored, int Cols>
void multiply_tuned(const SpmvCall& call, Range block_rows) {
  const LastStep<Scalar> last(call);
  const Strided<const Scalar> x(call.x);
  for (Index i = block_rows.begin; i < block_rows.end; ++i) {
    const Range blocks{call.a.offsets[i], call.a.offsets[i + 1]};
    for (Index vector = 0; vector < call.x.cols; ++vector) {
      for (int row = 0; row < call.blocks.rows;) {
        Scalar sums[3];
        const int count =
            sum_some_rows<Scalar, Stored, Cols>(call, blocks, row, &x(0, vector), sums);
        for (int r = 0; r < count; ++r, ++row) {
          last(i * call.blocks.rows + row, vector, sums[r]);
        }
      }
    }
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
      } else if (call.is_mixed) {
        multiply_tuned<Scalar, SingleOf<Scalar>, cols()>(call, block_rows);
      } else {
        multiply_tuned<Scalar, Scalar, cols()>(call, block_rows);
      }
    });
  });
}

}  // namespace reprosparse::impl::host
