// Dot products and norms whose bits do not depend on the order of the entries.
#pragma once

#include <array>
#include <cstdint>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {

/// A sum that has not been rounded yet. To join the sums of several ranks or pieces, add their
/// `words` as integers, element by element; up to 2^30 sums can be joined.
template <class Scalar>
struct ExactSum {
  std::array<std::int64_t, detail::exact_sum_words> words{};

  /// The sum, rounded once.
  Scalar value() const {
    return detail::from_number<Scalar>(
        detail::round_exact_sum(words.data(), detail::scalar_kind<Scalar>()));
  }

  /// The square root of the real part of `value()`.
  detail::real_of<Scalar> root() const {
    return detail::from_number<detail::real_of<Scalar>>(
        detail::root_of_exact_sum(words.data(), detail::scalar_kind<Scalar>()));
  }
};

/// The exact sum of the rounded products conj(x[i]) * y[i]. Fences `exec`.
template <class Exec, class X, class Y>
ExactSum<typename X::non_const_value_type> partial_dot(const Exec& exec, const X& x, const Y& y) {
  ExactSum<typename X::non_const_value_type> sum;
  detail::partial_dot(detail::space_of(exec), detail::raw_dense<Exec>(x),
                      detail::raw_dense<Exec>(y), sum.words.data());
  return sum;
}

template <class Exec, class X, class Y>
typename X::non_const_value_type dot(const Exec& exec, const X& x, const Y& y) {
  return reprosparse::partial_dot(exec, x, y).value();
}

/// The square root of `dot(x, x)`.
template <class Exec, class X>
detail::real_of<typename X::value_type> norm2(const Exec& exec, const X& x) {
  return reprosparse::partial_dot(exec, x, x).root();
}

}  // namespace reprosparse
