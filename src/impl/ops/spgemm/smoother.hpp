// The left factor of a Jacobi product, I - omega * D^-1 * A. Its row i holds the 1 of I first, and
// then an entry for each of A's.
#pragma once

#include "impl/numerics/arithmetic.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

struct Smoother {
  Number omega;
  Dense inverse_diagonal;
};

template <class Scalar>
class SmootherRow {
 public:
  REPROSPARSE_INLINE SmootherRow(const Smoother& smoother, Index row)
      : weight_(multiply(bit_cast<Scalar>(smoother.omega),
                         Strided<Scalar>(smoother.inverse_diagonal)(row, 0))) {}

  /// The value that stands for A's `entry`.
  REPROSPARSE_INLINE Scalar operator()(Scalar entry) const {
    return negate(multiply(weight_, entry));
  }

 private:
  Scalar weight_;
};

}  // namespace reprosparse::impl
