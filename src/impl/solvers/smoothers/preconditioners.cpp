// Jacobi and Chebyshev, as preconditioners of their own.
#include <utility>

#include "impl/solvers/rank_preconditioner.hpp"
#include "impl/solvers/smoothers/chebyshev.hpp"
#include "impl/solvers/smoothers/diagonal.hpp"
#include "impl/solvers/smoothers/spectrum.hpp"

namespace reprosparse::impl {
namespace {

class JacobiPreconditioner final : public RankPreconditioner {
 public:
  JacobiPreconditioner(Ranks& ranks, Unknowns rows) : ranks_(ranks), rows_(std::move(rows)) {}

  void update_values(Space space, const RankMatrix& a) override {
    const Diagonal diagonal(space, a);
    diagonal.check(space, ranks_, rows_);
    Vectors inverse = diagonal.inverse(space);
    ranks_.checkpoint();
    inverse_ = std::move(inverse);
  }
  void apply(Space space, const Dense& b, const Dense& x) override {
    scale(space, 1.0, inverse_, b, x);
  }
  std::size_t memory_bytes() const override { return inverse_.storage.bytes; }

 private:
  Ranks& ranks_;
  Unknowns rows_;
  Vectors inverse_;
};

class ChebyshevPreconditioner final : public RankPreconditioner {
 public:
  ChebyshevPreconditioner(Space space, Ranks& ranks, const Unknowns& rows, ScalarKind scalar,
                          int degree)
      : ranks_(ranks),
        rows_(rows),
        degree_(degree),
        spare_(space, "ReproSparse::chebyshev::vectors", rows.rows(), 1, scalar, Lifetime::plan) {}

  void update_values(Space space, const RankMatrix& a) override {
    const Diagonal diagonal(space, a);
    diagonal.check(space, ranks_, rows_);
    const Vectors inverse = diagonal.damped_inverse(space, Lifetime::plan);
    // A polynomial of degree k resolves eigenvalues down to about 1 / k^2 of the largest.
    Chebyshev polynomial(inverse, estimate_spectrum(space, ranks_, a, rows_, inverse, false).top,
                         4.0 * degree_ * degree_, degree_);
    ranks_.checkpoint();
    polynomial_ = std::move(polynomial);
    a_ = a;
  }

  void apply(Space space, const Dense& b, const Dense& x) override {
    Dense first = x;
    Dense second = spare_;
    if (degree_ % 2 == 0) {
      std::swap(first, second);
    }
    polynomial_.smooth_from_zero(space, a_, b, first, second);
  }

  std::size_t memory_bytes() const override { return 2 * spare_.storage.bytes; }

 private:
  Ranks& ranks_;
  Unknowns rows_;
  int degree_;
  Vectors spare_;
  RankMatrix a_;
  Chebyshev polynomial_;
};

}  // namespace

std::unique_ptr<RankPreconditioner> make_jacobi(Space space, Ranks& ranks, const RankMatrix& a,
                                                const Unknowns& rows) {
  auto jacobi = std::make_unique<JacobiPreconditioner>(ranks, rows);
  jacobi->update_values(space, a);
  return jacobi;
}

std::unique_ptr<RankPreconditioner> make_chebyshev(Space space, Ranks& ranks, const RankMatrix& a,
                                                   const Unknowns& rows,
                                                   const ChebyshevOptions& options) {
  auto chebyshev = std::make_unique<ChebyshevPreconditioner>(
      space, ranks, rows, a.scalar, checked_degree("ChebyshevOptions::degree", options.degree));
  chebyshev->update_values(space, a);
  return chebyshev;
}

}  // namespace reprosparse::impl
