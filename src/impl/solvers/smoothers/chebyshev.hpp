// Chebyshev smoothing in product form: a step of damped Jacobi for each root of the polynomial.
// Each step is one fused SpMV, and needs no vector but the last iterate.
#pragma once

#include <vector>

#include "impl/solvers/ranks.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {

/// Throws unless the option with this name is a degree that the product form is stable for.
int checked_degree(const char* name, int degree);

class Chebyshev {
 public:
  Chebyshev() = default;
  /// It damps the eigenvalues from the estimate `top` down to about `top / ratio`.
  Chebyshev(Vectors inverse_diagonal, double top, double ratio, int degree);

  int degree() const { return static_cast<int>(weights_.size()); }
  const Vectors& inverse_diagonal() const { return inverse_diagonal_; }

  /// These swap the two vectors after each product, so that `x` is always the iterate.
  void smooth_from_zero(Space space, const RankMatrix& a, const Dense& b, Dense& x,
                        Dense& spare) const;
  void smooth(Space space, const RankMatrix& a, const Dense& b, Dense& x, Dense& spare,
              int first_step = 0) const;

 private:
  Vectors inverse_diagonal_;
  /// The reciprocals of the roots.
  std::vector<double> weights_;
};

}  // namespace reprosparse::impl
