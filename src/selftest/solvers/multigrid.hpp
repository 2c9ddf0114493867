#pragma once

#include <optional>

#include "reprosparse/solver_options.hpp"
#include "selftest/solvers/smoothers.hpp"

namespace reprosparse::checking {

class ReferenceMultigrid {
 public:
  /// No modes stand for the constants.
  ReferenceMultigrid(ScalarKind scalar, const HostMatrix& a, const MultigridOptions& options,
                     Index per_node, Vectors modes);

  void update_values(HostMatrix a);
  Vector apply(const Vector& b, std::size_t depth = 0) const;
  std::vector<LevelSize> levels() const;

 private:
  /// What new values leave as it is.
  struct Step {
    ReferenceChebyshev smoother;
    /// With no columns on the last level.
    HostMatrix p = {};
  };

  struct Level {
    HostMatrix a;
    Vector inverse_diagonal;
    /// Only of a small last level.
    std::optional<HostMatrix> inverse = {};
  };

  void add_step(const HostMatrix& a, const ReferenceDiagonal& diagonal);
  HostMatrix in_single(HostMatrix a) const;

  Algebra rules_;
  MultigridOptions options_;
  std::vector<Step> steps_;
  std::vector<Level> levels_;
  // Of the level that the first set-up has reached.
  Index per_node_;
  std::vector<Index> node_numbers_;
  Vectors modes_;
  bool may_be_skew_ = true;
};

}  // namespace reprosparse::checking
