// What smoothers and aggregation learn from the rows of a square matrix.
#pragma once

#include "impl/solvers/ranks.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {

/// Whether a number is rounding error, if it is a sum whose terms have this size together.
template <class Scalar>
REPROSPARSE_INLINE bool is_noise(Scalar sum, double terms) {
  return size_of_value(sum) <= multiply(terms, has_double_parts<Scalar> ? 0x1p-44 : 0x1p-21);
}

/// The pattern of A with each weak entry moved to the diagonal, for this call. With A's values, it
/// is the filtered matrix, whose rows have the sums of A's.
struct StrongCouplings {
  RankMatrix matrix;
  /// A 32-bit word for each column: for the rank's rows, whether any entry is strong.
  Buffer is_coupled;
};

/// For this call.
class Diagonal {
 public:
  /// On a coarse level, `magnitudes` has the size of the terms of each diagonal entry. One that is
  /// their rounding error counts as 0: its unknown is in the null space, and smoothers leave it.
  Diagonal(Space space, const RankMatrix& a, Buffer magnitudes = {});

  /// Throws if a row of any rank has no diagonal, or a value that is not finite. Returns whether
  /// float has the range for the matrix.
  bool check(Space space, Ranks& ranks, const Unknowns& rows) const;

  Vectors inverse(Space space) const;
  /// The inverse of a diagonal D that is raised where a row's other entries outweigh it, so that no
  /// eigenvalue of D^-1 * A exceeds 2 if A is Hermitian. The same pass finds the couplings that are
  /// at least `threshold` of their row's strongest, if they are asked for.
  Vectors damped_inverse(Space space, Lifetime lifetime, StrongCouplings* strong = nullptr,
                         double threshold = 0) const;

  /// Doubles: those given, or else the diagonal's own.
  const Buffer& magnitudes() const { return magnitudes_; }

 private:
  RankMatrix a_;
  Buffer magnitudes_;
  Vectors diagonal_;
  /// Doubles: the size of each row's strongest coupling, and 1 / sqrt |d| for each column.
  Buffer strongest_;
  Buffer scales_;
};

}  // namespace reprosparse::impl
