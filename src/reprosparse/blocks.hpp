// Conversions between `Csr` and `Bsr`. They validate their input, fence, and return new arrays.
#pragma once

#include <cstdint>
#include <type_traits>

#include "reprosparse/detail/ops/blocks.hpp"
#include "reprosparse/detail/result_plan.hpp"

namespace reprosparse {
namespace detail {

template <class Exec, class Out>
Out converted(const Exec& exec, const Conversion& conversion, Out out) {
  const auto [block_rows, block_cols] = BlockSize<Out>::of(out);
  allocate_view(exec, out.offsets, "ReproSparse::result::offsets", out.rows / block_rows + 1);
  allocate_view(exec, out.columns, "ReproSparse::result::columns", conversion.stored());
  allocate_view(exec, out.values, "ReproSparse::result::values",
                conversion.stored() * block_rows * block_cols);
  conversion.write(space_of(exec), raw_matrix<Exec>(out));
  return out;
}

}  // namespace detail

/// A with blocks of this size, in sorted rows. Zeros fill the blocks, and duplicates are added.
template <class Exec, class A>
auto to_bsr(const Exec& exec, const A& a, int block_rows, int block_cols) {
  const detail::ProfilingRegion region("ReproSparse::to_bsr");
  const detail::Matrix in = detail::raw_matrix<Exec>(a);
  const detail::result_or<void, A> none;
  const Bsr out{in.rows, in.cols, block_rows, block_cols, none.offsets, none.columns, none.values};
  return detail::converted(
      exec, *detail::to_blocks(detail::space_of(exec), in, detail::raw_matrix<Exec>(out)), out);
}

/// The CSR matrix that lists each row's blocks in stored order, zeros included. `Result` may name a
/// `CsrMatrix` with other index types than A's.
template <class Result = void, class Exec, class A>
detail::result_or<Result, A> to_csr(const Exec& exec, const A& a) {
  using Out = detail::result_or<Result, A>;
  static_assert(std::is_same_v<Out, detail::csr_of<Out>> &&
                    std::is_same_v<detail::scalar_of<Out>, detail::scalar_of<A>>,
                "ReproSparse: to_csr returns a CsrMatrix with A's value type");
  const detail::ProfilingRegion region("ReproSparse::to_csr");
  const detail::Matrix in = detail::raw_matrix<Exec>(a);
  const Out out{in.rows, in.cols, {}, {}, {}};
  return detail::converted(
      exec, *detail::from_blocks(detail::space_of(exec), in, detail::raw_matrix<Exec>(out)), out);
}

}  // namespace reprosparse
