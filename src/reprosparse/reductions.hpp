// Dot products and norms whose bits do not depend on the order of the entries.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "reprosparse/detail/ops/reductions.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {
namespace detail {

template <class Exec, class Scalar, class View>
Dense raw_results(const View& results) {
  using Memory = typename View::memory_space;
  static_assert(static_cast<int>(View::rank) == 1 && is_writable<View>,
                "ReproSparse: the results go to a writable View of rank 1");
  static_assert(std::is_same_v<typename View::value_type, Scalar>,
                "ReproSparse: dots have the vectors' value type, and norms its real type");
  static_assert(Kokkos::SpaceAccessibility<Exec, Memory>::accessible ||
                    Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible,
                "ReproSparse: neither the execution space nor the host can access the results");
  return {results.data(), static_cast<std::int64_t>(results.extent(0)), 1,
          static_cast<std::int64_t>(results.stride(0))};
}

}  // namespace detail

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

  /// The square root of the real part of `value()`. Unlike `norm2`, it cannot rescale the terms.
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
  return detail::from_number<typename X::non_const_value_type>(
      detail::dot(detail::space_of(exec), detail::raw_dense<Exec>(x), detail::raw_dense<Exec>(y)));
}

/// results(j) = the dot of column j of x and of y. `results` may be on the host or the device.
template <class Exec, class X, class Y, class Results>
void dot(const Exec& exec, const X& x, const Y& y, const Results& results) {
  detail::dot(detail::space_of(exec), detail::raw_dense<Exec>(x), detail::raw_dense<Exec>(y),
              detail::raw_results<Exec, typename X::non_const_value_type>(results));
}

/// The square root of `dot(x, x)`, rescaled where the squares would overflow or underflow.
template <class Exec, class X>
detail::real_of<typename X::value_type> norm2(const Exec& exec, const X& x) {
  return detail::from_number<detail::real_of<typename X::value_type>>(
      detail::norm2(detail::space_of(exec), detail::raw_dense<Exec>(x)));
}

/// results(j) = the norm of column j of x. `results` may be on the host or the device.
template <class Exec, class X, class Results>
void norm2(const Exec& exec, const X& x, const Results& results) {
  detail::norm2(detail::space_of(exec), detail::raw_dense<Exec>(x),
                detail::raw_results<Exec, detail::real_of<typename X::value_type>>(results));
}

}  // namespace reprosparse
