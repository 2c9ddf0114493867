// The references of what smoothers know of a matrix, and of Chebyshev's.
#pragma once

#include "selftest/solvers/algebra.hpp"

namespace reprosparse::checking {

/// Whether `sum` is the rounding error of terms of this size.
bool is_rounding_error(ScalarKind scalar, Value sum, double terms);

struct ReferenceDiagonal {
  /// With no `magnitudes`, each diagonal entry has its own.
  ReferenceDiagonal(const Algebra& rules, const HostMatrix& a, std::vector<double> given = {});

  /// `a` with each weak entry in the diagonal's column.
  HostMatrix filtered(HostMatrix a, double threshold) const;

  std::vector<double> magnitudes;
  Vector diagonal;
  Vector damped_inverse;
  /// 0 for a row with no strong coupling.
  std::vector<double> strongest;
};

struct ReferenceSpectrum {
  /// `numbers` are the rows' global ones.
  ReferenceSpectrum(const Algebra& rules, const HostMatrix& a, const Vector& inverse,
                    const std::vector<Index>& numbers);

  double top;
  double skew;
};

struct ReferenceChebyshev {
  ReferenceChebyshev(double top, double ratio, int degree);

  /// An empty x stands for 0.
  Vector smooth(const Algebra& rules, const HostMatrix& a, const Vector& inverse, const Vector& b,
                Vector x = {}) const;

  std::vector<double> roots;
};

}  // namespace reprosparse::checking
