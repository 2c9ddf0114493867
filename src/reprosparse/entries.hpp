// Kernels on the entries that a matrix has. Each validates its pattern, and so fences.
#pragma once

#include "reprosparse/detail/ops/entries.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {

/// d(i) = the sum of the entries at (i, i), in stored order. d has the smaller of A's two sizes.
template <class Exec, class A, class D>
void diagonal(const Exec& exec, const A& a, const D& d) {
  static_assert(detail::is_writable<D>, "ReproSparse: d must not be const");
  const detail::ProfilingRegion region("ReproSparse::diagonal");
  detail::diagonal(detail::space_of(exec), detail::raw_matrix<Exec>(a), detail::raw_dense<Exec>(d));
}

/// A(i, j) = d(i) * A(i, j), in place.
template <class Exec, class D, class A>
void scale_rows(const Exec& exec, const D& d, const A& a) {
  static_assert(detail::is_writable<decltype(detail::csr_of<A>::values)>,
                "ReproSparse: A's values must not be const");
  const detail::ProfilingRegion region("ReproSparse::scale_rows");
  detail::scale_rows(detail::space_of(exec), detail::raw_dense<Exec>(d),
                     detail::raw_matrix<Exec>(a));
}

/// A(i, j) = A(i, j) * d(j), in place.
template <class Exec, class A, class D>
void scale_columns(const Exec& exec, const A& a, const D& d) {
  static_assert(detail::is_writable<decltype(detail::csr_of<A>::values)>,
                "ReproSparse: A's values must not be const");
  const detail::ProfilingRegion region("ReproSparse::scale_columns");
  detail::scale_columns(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                        detail::raw_dense<Exec>(d));
}

/// Sorts each row by column, in place. Duplicates keep their order. Plans on these arrays must be
/// built again.
template <class Exec, class A>
void sort_rows(const Exec& exec, const A& a) {
  static_assert(detail::is_writable<decltype(detail::csr_of<A>::columns)> &&
                    detail::is_writable<decltype(detail::csr_of<A>::values)>,
                "ReproSparse: A's columns and values must not be const");
  const detail::ProfilingRegion region("ReproSparse::sort_rows");
  detail::sort_rows(detail::space_of(exec), detail::raw_matrix<Exec>(a));
}

}  // namespace reprosparse
