// A `Preconditioner` on one device: the checks of its arguments, around one of the methods.
#pragma once

#include <memory>
#include <optional>

#include "impl/ops/sweep/square.hpp"
#include "impl/solvers/rank_preconditioner.hpp"

namespace reprosparse::impl {

class PlannedPreconditioner final : public detail::PreconditionerState {
 public:
  PlannedPreconditioner(Space space, const Matrix& a, detail::Owner of_pattern,
                        detail::Owner of_values, const detail::PreconditionerSetup& setup);

  void apply(Space space, const Dense& b, const Dense& x) override;
  void update_values(Space space, const Matrix& a, detail::Owner of_values) override;
  std::vector<LevelSize> levels() const override;
  std::size_t memory_bytes() const override;

  /// Throws unless it can be applied on this back end, to vectors like x.
  LinearMap& method_for(Space space, const Dense& x) const;
  /// If `a` is in the arrays of the plan and has an `spmv` here, that matrix. It spares a solve the
  /// validation and the analysis.
  std::optional<RankMatrix> planned_product(Space space, const Matrix& a) const;

 private:
  RankMatrix with_values(Space space, const void* values) const;

  detail::Owner of_pattern_;
  detail::Owner of_values_;
  /// The first pattern, with the latest values.
  Matrix arrays_;
  KnownSquare known_;
  /// A in scalars. Blocks are copied into it.
  RankMatrix a_;
  std::unique_ptr<RankPreconditioner> method_;
};

}  // namespace reprosparse::impl
