// The calls of KokkosBlas that are not one call of the core.
#include <cstring>

#include "impl/checks/arguments.hpp"
#include "impl/launch/launch.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct UpdateFromTwo {
  static constexpr const char* label = "ReproSparse::update_from_two";

  struct Loaded {
    Scalar x;
    Scalar y;
    Scalar z;
  };

  struct Column {
    UpdateFromTwo body;
    Index j;

    REPROSPARSE_INLINE Loaded load(Index i) const {
      return {body.first.reads_sum() ? body.x(i, j) : Scalar{},
              body.first.reads_y() ? body.y(i, j) : Scalar{},
              body.second.reads_y() ? body.z(i, j) : Scalar{}};
    }

    REPROSPARSE_INLINE void store(Index i, Loaded in) const {
      body.first.reads_sum() ? body.first(in.x, in.y) : body.first.without_sum(in.y);
      body.second(in.y, in.z);
      body.z(i, j) = in.z;
    }
  };

  Update<Scalar> first;
  Update<Scalar> second;
  Strided<const Scalar> x;
  Strided<const Scalar> y;
  Strided<Scalar> z;

  REPROSPARSE_INLINE Column column(Index j) const { return {*this, j}; }
};

}  // namespace
}  // namespace reprosparse::impl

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
  const impl::Region out = impl::region_of("z", z);
  impl::check_writable("z", z);
  impl::check_entrywise_input("x", x, out, false);
  impl::check_entrywise_input("y", y, out, false);
  impl::visit_scalar(z.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    using In = impl::Strided<const Scalar>;
    impl::transform(
        space, z.rows, z.cols,
        impl::UpdateFromTwo<Scalar>{{impl::bit_cast<Scalar>(alpha), impl::bit_cast<Scalar>(beta)},
                                    {impl::one<Scalar>(), impl::bit_cast<Scalar>(gamma)},
                                    In(x),
                                    In(y),
                                    impl::Strided<Scalar>(z)});
  });
}

}  // namespace reprosparse::kokkos_kernels::detail
