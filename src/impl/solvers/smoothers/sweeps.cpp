// The plans of Gauss-Seidel and ILU as preconditioners.
#include "impl/solvers/rank_preconditioner.hpp"
#include "impl/solvers/smoothers/diagonal.hpp"
#include "reprosparse/detail/ops/gauss_seidel.hpp"
#include "reprosparse/detail/ops/ilu.hpp"

namespace reprosparse::impl {
namespace {

Matrix as_matrix(const RankMatrix& a) {
  const Pattern& p = a.pattern;
  return {p.rows,
          p.cols,
          {p.offsets.data, p.rows == 0 ? 0 : p.rows + 1, p.offsets.wide},
          {p.columns.data, p.nnz, p.columns.wide},
          a.values,
          p.nnz,
          a.scalar};
}

Matrix with_checked_diagonal(Space space, const RankMatrix& a) {
  Diagonal(space, a).check(space, one_device(), {a.pattern.rows, 1, a.pattern.rows});
  return as_matrix(a);
}

/// One symmetric sweep from zero.
class GaussSeidelPreconditioner final : public RankPreconditioner {
 public:
  GaussSeidelPreconditioner(Space space, const RankMatrix& a, const GaussSeidelOptions& options)
      : a_(with_checked_diagonal(space, a)),
        plan_(detail::plan_gauss_seidel(space, a_, {}, options)) {}

  void update_values(Space space, const RankMatrix& a) override {
    plan_->update_values(space, with_checked_diagonal(space, a));
    a_ = as_matrix(a);
  }
  void apply(Space space, const Dense& b, const Dense& x) override {
    scale(space, 0.0, x, x);
    plan_->apply(space, a_, b, x, Sweep::symmetric, 1, real_number(1, x.scalar));
  }
  std::size_t memory_bytes() const override { return plan_->memory_bytes(); }

 private:
  Matrix a_;
  std::unique_ptr<detail::GaussSeidelState> plan_;
};

class IluPreconditioner final : public RankPreconditioner {
 public:
  IluPreconditioner(Space space, const RankMatrix& a, const IluOptions& options)
      : plan_(detail::plan_ilu(space, as_matrix(a), {}, options)) {
    plan_->numeric(space, as_matrix(a));
  }

  void update_values(Space space, const RankMatrix& a) override {
    plan_->numeric(space, as_matrix(a));
  }
  void apply(Space space, const Dense& b, const Dense& x) override { plan_->apply(space, b, x); }
  std::size_t memory_bytes() const override { return plan_->memory_bytes(); }

 private:
  std::unique_ptr<detail::IluState> plan_;
};

}  // namespace

std::unique_ptr<RankPreconditioner> make_gauss_seidel(Space space, const RankMatrix& a,
                                                      const GaussSeidelOptions& options) {
  return std::make_unique<GaussSeidelPreconditioner>(space, a, options);
}

std::unique_ptr<RankPreconditioner> make_ilu(Space space, const RankMatrix& a,
                                             const IluOptions& options) {
  return std::make_unique<IluPreconditioner>(space, a, options);
}

}  // namespace reprosparse::impl
