// Dot products, sums and norms whose bits do not depend on the order of the entries.
//
// Each comes in two forms. One takes a vector, fences and returns the result. The other writes a
// result for each column to a View of rank 0 or 1, on the host or the device. Given a `Workspace`
// and results on the device, it neither allocates nor fences.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/workspace.hpp"

namespace reprosparse {
namespace detail {

inline const char* label_of(Reduction kind) {
  return std::array{"ReproSparse::dot", "ReproSparse::sum", "ReproSparse::norm1",
                    "ReproSparse::norm2", "ReproSparse::norm_inf"}[static_cast<std::size_t>(kind)];
}

template <class Result, class Exec, class X, class Y>
Result reduced(const Exec& exec, Reduction kind, const X& x, const Y& y) {
  const ProfilingRegion region(label_of(kind));
  return from_number<Result>(
      detail::reduce(space_of(exec), kind, raw_dense<Exec>(x), raw_dense<Exec>(y)));
}

template <class Result, class Exec, class X, class Y, class View>
void reduce_into(const Exec& exec, Reduction kind, const X& x, const Y& y, const View& results,
                 WorkspaceRef workspace) {
  using Memory = typename View::memory_space;
  constexpr bool is_on_device = Kokkos::SpaceAccessibility<Exec, Memory>::accessible;
  static_assert(is_writable<View>, "ReproSparse: the results go to a writable View");
  static_assert(std::is_same_v<typename View::value_type, Result>,
                "ReproSparse: dots and sums have the vectors' value type, and norms its real type");
  static_assert(is_on_device || Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible,
                "ReproSparse: neither the execution space nor the host can access the results");
  constexpr ScalarKind scalar = std::is_floating_point_v<Result>
                                    ? real_kind<Result>()
                                    : scalar_kind<typename X::value_type>();
  const ProfilingRegion region(label_of(kind));
  detail::reduce(space_of(exec), kind, raw_dense<Exec>(x), raw_dense<Exec>(y),
                 {raw_scalars(results, scalar), is_on_device}, workspace.scratch);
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
  const detail::ProfilingRegion region("ReproSparse::partial_dot");
  ExactSum<typename X::non_const_value_type> sum;
  detail::partial_dot(detail::space_of(exec), detail::raw_dense<Exec>(x),
                      detail::raw_dense<Exec>(y), sum.words.data());
  return sum;
}

/// That sum, rounded once. A y of one column meets every column of x, in one pass.
template <class Exec, class X, class Y>
typename X::non_const_value_type dot(const Exec& exec, const X& x, const Y& y) {
  return detail::reduced<typename X::non_const_value_type>(exec, detail::Reduction::dot, x, y);
}

template <class Exec, class X, class Y, class Results>
void dot(const Exec& exec, const X& x, const Y& y, const Results& results,
         detail::WorkspaceRef workspace = {}) {
  detail::reduce_into<typename X::non_const_value_type>(exec, detail::Reduction::dot, x, y, results,
                                                        workspace);
}

/// The exact sum of the entries, rounded once.
template <class Exec, class X>
typename X::non_const_value_type sum(const Exec& exec, const X& x) {
  return detail::reduced<typename X::non_const_value_type>(exec, detail::Reduction::sum, x, x);
}

template <class Exec, class X, class Results>
void sum(const Exec& exec, const X& x, const Results& results,
         detail::WorkspaceRef workspace = {}) {
  detail::reduce_into<typename X::non_const_value_type>(exec, detail::Reduction::sum, x, x, results,
                                                        workspace);
}

/// The exact sum of |re| and |im| over the entries, rounded once.
template <class Exec, class X>
detail::real_of<typename X::value_type> norm1(const Exec& exec, const X& x) {
  return detail::reduced<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm1, x,
                                                                  x);
}

template <class Exec, class X, class Results>
void norm1(const Exec& exec, const X& x, const Results& results,
           detail::WorkspaceRef workspace = {}) {
  detail::reduce_into<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm1, x, x,
                                                               results, workspace);
}

/// The square root of `dot(x, x)`, rescaled where the squares would overflow or underflow.
template <class Exec, class X>
detail::real_of<typename X::value_type> norm2(const Exec& exec, const X& x) {
  return detail::reduced<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm2, x,
                                                                  x);
}

template <class Exec, class X, class Results>
void norm2(const Exec& exec, const X& x, const Results& results,
           detail::WorkspaceRef workspace = {}) {
  detail::reduce_into<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm2, x, x,
                                                               results, workspace);
}

/// The largest magnitude of an entry, or NaN if any is. A complex entry's is its own `norm2`.
template <class Exec, class X>
detail::real_of<typename X::value_type> norm_inf(const Exec& exec, const X& x) {
  return detail::reduced<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm_inf,
                                                                  x, x);
}

template <class Exec, class X, class Results>
void norm_inf(const Exec& exec, const X& x, const Results& results,
              detail::WorkspaceRef workspace = {}) {
  detail::reduce_into<detail::real_of<typename X::value_type>>(exec, detail::Reduction::norm_inf, x,
                                                               x, results, workspace);
}

}  // namespace reprosparse
