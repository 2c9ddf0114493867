// The way from one level of a hierarchy to the next: the smoothed prolongator P, and its adjoint R.
#pragma once

#include <memory>
#include <optional>

#include "impl/solvers/multigrid/tentative.hpp"
#include "reprosparse/solver_options.hpp"

namespace reprosparse::impl {

/// What a set-up carries from one level to the next, for this call.
struct LevelSystem {
  RankMatrix a;
  Unknowns rows;
  /// Those of `Diagonal`.
  Buffer magnitudes = {};
  Modes modes = {};
  bool is_coarse = false;
};

class Transfer {
 public:
  /// There is none if aggregates would not shrink the level by a fifth. `strong` is needed only
  /// where a node has one unknown. With no `jacobi` step, P is not smoothed. It leaves the next
  /// level's modes in `fine`.
  static std::optional<Transfer> from(Space space, Ranks& ranks, LevelSystem& fine,
                                      StrongCouplings strong, const std::optional<Smoother>& jacobi,
                                      const MultigridOptions& options);

  /// R * A * P, for any values on the first pattern. It takes the magnitudes out of `fine`.
  LevelSystem coarsen(Space space, Ranks& ranks, LevelSystem& fine);

  /// These can multiply vectors after the first `coarsen`.
  const RankMatrix& p() const { return p_; }
  const RankMatrix& r() const { return r_; }

  std::size_t bytes() const {
    return p_.bytes() + r_.bytes() + galerkin_->memory_bytes() + coarse_.numbers.buffer.bytes;
  }

 private:
  RankMatrix p_;
  RankMatrix r_;
  ScalarKind kept_ = ScalarKind::real64;
  std::unique_ptr<RankGalerkin> galerkin_;
  Unknowns coarse_;
};

}  // namespace reprosparse::impl
