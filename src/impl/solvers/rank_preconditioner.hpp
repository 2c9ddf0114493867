// The methods behind a `Preconditioner`. Making and updating one needs a `FloatEnvironment`.
#pragma once

#include <vector>

#include "impl/solvers/ranks.hpp"
#include "impl/solvers/vectors.hpp"
#include "reprosparse/detail/ops/solvers.hpp"

namespace reprosparse::impl {

class RankPreconditioner : public LinearMap {
 public:
  /// For a matrix with the first one's pattern and `spmv`. If it throws, nothing has changed.
  virtual void update_values(Space space, const RankMatrix& a) = 0;
  /// The matrices below A, with the entries of this rank.
  virtual std::vector<LevelSize> coarse_levels() const { return {}; }
  /// Beside A and its `spmv`.
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<RankPreconditioner> make_jacobi(Space space, Ranks& ranks, const RankMatrix& a,
                                                const Unknowns& rows);

// These two run on one device only.

std::unique_ptr<RankPreconditioner> make_gauss_seidel(Space space, const RankMatrix& a,
                                                      const GaussSeidelOptions& options);
std::unique_ptr<RankPreconditioner> make_ilu(Space space, const RankMatrix& a,
                                             const IluOptions& options);

// For these, A has its `spmv`.

std::unique_ptr<RankPreconditioner> make_chebyshev(Space space, Ranks& ranks, const RankMatrix& a,
                                                   const Unknowns& rows,
                                                   const ChebyshevOptions& options);
/// The set-up's arrays suit the `rows`.
std::unique_ptr<RankPreconditioner> make_multigrid(Space space, Ranks& ranks, const RankMatrix& a,
                                                   const Unknowns& rows,
                                                   const detail::MultigridSetup& setup);

}  // namespace reprosparse::impl
