// The vector updates of a Krylov solver. They are compiled into the library, out of reach of the
// application's flags. BLAS would not do: it may fuse the products in the body of a vectorised
// loop and not in its remainder, which makes an entry's bits depend on the local length.
#pragma once

#include <cstddef>
#include <vector>

namespace reprosparse::tpetra::detail {

template <class Scalar>
struct Term {
  Scalar factor;
  const Scalar* x;
};

/// `Scalar` is float, double or a `Kokkos::complex` of either.
template <class Exec, class Scalar>
struct VectorUpdates {
  /// y = the sum of factor * x over the terms, from left to right, with each product and sum
  /// rounded on its own. A term with the factor 0 is not read. Only the first two may read y.
  static void combine(const Exec& exec, std::size_t size, const std::vector<Term<Scalar>>& terms,
                      Scalar* y);

  /// a * b, or just b if a is 1.
  static Scalar scaled(const Scalar& a, const Scalar& b);
};

}  // namespace reprosparse::tpetra::detail
