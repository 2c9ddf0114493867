// Entry-wise kernels and dense products, for vectors and multivectors.
//
// A coefficient is a number, or a View on the device with one value or one for each column. The
// entry-wise kernels neither allocate nor fence, and their output may be one of their inputs.
#pragma once

#include <type_traits>

#include "reprosparse/detail/ops/vectors.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/options.hpp"
#include "reprosparse/workspace.hpp"

namespace reprosparse {
namespace detail {

/// For a kernel that writes the View `Out`.
template <class Exec, class Out, class Factor>
Coefficient coefficient(const Factor& factor) {
  using Scalar = typename Out::non_const_value_type;
  static_assert(is_writable<Out>, "ReproSparse: the output must not be const");
  if constexpr (Kokkos::is_view<Factor>::value) {
    using Value = typename Factor::non_const_value_type;
    constexpr bool is_real = std::is_same_v<Value, real_of<Scalar>>;
    static_assert(
        is_real || std::is_same_v<Value, Scalar>,
        "ReproSparse: a View of coefficients has the vectors' value type, or its real type");
    Dense values = raw_scalars(factor, is_real ? real_kind<Scalar>() : scalar_kind<Scalar>());
    values.data = address_of<Exec>(factor);
    return {{}, true, values};
  } else {
    return {to_number(static_cast<Scalar>(factor))};
  }
}

template <class Exec, class Alpha, class X, class D, class Beta, class Y, class Z>
void update_entries(const char* label, const Exec& exec, EntryTerm term, const Alpha& alpha,
                    const X& x, const D& d, const Beta& beta, const Y& y, const Z& z) {
  const ProfilingRegion region(label);
  detail::update(space_of(exec),
                 {term, coefficient<Exec, Z>(alpha), raw_dense<Exec>(x), raw_dense<Exec>(d),
                  coefficient<Exec, Z>(beta), raw_dense<Exec>(y), raw_dense<Exec>(z)});
}

}  // namespace detail

/// z = alpha * x + beta * y. A vector whose coefficient is 0 is not read.
template <class Exec, class Alpha, class X, class Beta, class Y, class Z>
void axpby(const Exec& exec, const Alpha& alpha, const X& x, const Beta& beta, const Y& y,
           const Z& z) {
  detail::update_entries("ReproSparse::axpby", exec, detail::EntryTerm::x, alpha, x, x, beta, y, z);
}

/// y = alpha * x + beta * y
template <class Exec, class Alpha, class X, class Beta, class Y>
void axpby(const Exec& exec, const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  reprosparse::axpby(exec, alpha, x, beta, y, y);
}

/// y = alpha * x
template <class Exec, class Alpha, class X, class Y>
void scale(const Exec& exec, const Alpha& alpha, const X& x, const Y& y) {
  detail::update_entries("ReproSparse::scale", exec, detail::EntryTerm::x, alpha, x, x, 0, y, y);
}

/// x = alpha * x
template <class Exec, class Alpha, class X>
void scale(const Exec& exec, const Alpha& alpha, const X& x) {
  reprosparse::scale(exec, alpha, x, x);
}

/// y = alpha * (d * x) + beta * y, entry by entry. A d of one column serves all of x's.
template <class Exec, class Alpha, class D, class X, class Beta, class Y>
void multiply_entries(const Exec& exec, const Alpha& alpha, const D& d, const X& x,
                      const Beta& beta, const Y& y) {
  detail::update_entries("ReproSparse::multiply_entries", exec, detail::EntryTerm::d_times_x, alpha,
                         x, d, beta, y, y);
}

/// y = d * x, entry by entry.
template <class Exec, class D, class X, class Y>
void multiply_entries(const Exec& exec, const D& d, const X& x, const Y& y) {
  reprosparse::multiply_entries(exec, 1, d, x, 0, y);
}

/// y = x / d, entry by entry. A d of one column serves all of x's.
template <class Exec, class X, class D, class Y>
void divide_entries(const Exec& exec, const X& x, const D& d, const Y& y) {
  detail::update_entries("ReproSparse::divide_entries", exec, detail::EntryTerm::x_over_d, 1, x, d,
                         0, y, y);
}

/// y = 1 / x, entry by entry.
template <class Exec, class X, class Y>
void reciprocal(const Exec& exec, const X& x, const Y& y) {
  detail::update_entries("ReproSparse::reciprocal", exec, detail::EntryTerm::one_over_x, 1, x, x, 0,
                         y, y);
}

/// y = alpha * op(A) * x + beta * y, where A is a View of rank 2. It never fences, and with a
/// workspace it does not allocate.
template <class Exec, class Alpha, class A, class X, class Beta, class Y>
void gemv(const Exec& exec, const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y, Mode mode = Mode::normal, detail::WorkspaceRef workspace = {}) {
  const detail::ProfilingRegion region("ReproSparse::gemv");
  detail::gemv(
      detail::space_of(exec),
      {detail::coefficient<Exec, Y>(alpha), detail::raw_dense<Exec>(a), detail::raw_dense<Exec>(x),
       detail::coefficient<Exec, Y>(beta), detail::raw_dense<Exec>(y)},
      mode, workspace.scratch);
}

}  // namespace reprosparse
