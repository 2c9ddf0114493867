// The calls of KokkosBlas that are not one call of the core.
#include <cstring>

#include "impl/ops/vectors/update_from_two.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::kokkos_kernels::detail {

void reduce(Space space, core::Reduction kind, Dense x, const Dense& y,
            const core::Results& results) {
  if (x.cols == 1) {
    x.cols = y.cols;
    x.col_stride = 0;
  }
  if (space.backend->is_host() || !results.is_on_device) {
    return core::reduce(space, kind, x, y, results, nullptr);
  }
  const core::Scratch scratch{
      space.backend, impl::allocate<char>(space, "ReproSparse::workspace", core::Scratch::bytes,
                                          core::Lifetime::call)
                         .memory};
  core::reduce(space, kind, x, y, results, &scratch);
}

void squared_norms(Space space, const Dense& x, const core::Results& results) {
  if (impl::parts_of(x.scalar) == 1) {
    return reduce(space, core::Reduction::dot, x, x, results);
  }
  const std::size_t bytes = impl::size_of(results.values.scalar);
  for (impl::Index j = 0; j < x.cols; ++j) {
    const Dense column = impl::columns_of(x, j, 1);
    const Number dot = core::reduce(space, core::Reduction::dot, column, column);
    void* const place = impl::columns_of(impl::transpose_of(results.values), j, 1).data;
    results.is_on_device ? space.backend->upload(space, place, dot.bytes, bytes)
                         : static_cast<void>(std::memcpy(place, dot.bytes, bytes));
  }
}

void update(Space space, const Number& alpha, const Dense& x, const Number& beta, const Dense& y,
            const Number& gamma, const Dense& z) {
  impl::update_from_two(space, alpha, x, beta, y, gamma, z);
}

}  // namespace reprosparse::kokkos_kernels::detail
