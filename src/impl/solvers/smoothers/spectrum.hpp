// Estimates of the spectrum of D^-1 * A, with the D of `Diagonal::damped_inverse`.
#pragma once

#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

/// What that D guarantees.
constexpr double eigenvalue_bound = 2;

struct Spectrum {
  /// The largest eigenvalue, from below.
  double top = eigenvalue_bound;
  /// The skew-Hermitian part's share in the sum of the squares of the entries.
  double skew = 0;
};

/// It waits, and twice more to measure the skew part.
Spectrum estimate_spectrum(Space space, Ranks& ranks, const RankMatrix& a, const Unknowns& rows,
                           const Dense& inverse_diagonal, bool may_be_skew);

}  // namespace reprosparse::impl
