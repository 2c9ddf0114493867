// Products of distributed sparse matrices. They have the bits of the one-node products of
// spgemm.hpp and multigrid.hpp on operands whose rows are in global column order.
//
// `Crs` is a Tpetra::CrsMatrix, and operands may be derived from it. They must be fill complete and
// share a communicator, but their maps need not match. Every call is collective.
#pragma once

#include <Tpetra_CrsMatrix.hpp>

#include "reprosparse/spgemm.hpp"
#include "reprosparse/tpetra/detail/chain.hpp"

namespace reprosparse::tpetra {

/// Repeated products op(A) * op(B) of two patterns. Building the plan computes the first.
template <class Matrix = Tpetra::CrsMatrix<>>
class SpgemmPlan {
  using Crs = detail::crs_of<Matrix>;

 public:
  SpgemmPlan(const Crs& a, const Crs& b, const SpgemmOptions& options = {})
      : chain_({&a, &b}, options, detail::core::Lifetime::plan) {}

  /// The product: fill complete, and with its rows distributed by op(A)'s range map.
  const Teuchos::RCP<Crs>& result() const { return chain_.result(); }

  /// Recomputes the values of `result()` from matrices with the planned patterns.
  void numeric(const Crs& a, const Crs& b) { chain_.refresh({&a, &b}); }

 private:
  detail::Chain<Crs> chain_;
};

/// Repeated products op(R) * (A * P), with op from `options.mode_a`. For P^T * A * P, pass P as R
/// and `Mode::transpose`. Building the plan computes the first.
template <class Matrix = Tpetra::CrsMatrix<>>
class GalerkinPlan {
  using Crs = detail::crs_of<Matrix>;

 public:
  GalerkinPlan(const Crs& r, const Crs& a, const Crs& p, const SpgemmOptions& options = {})
      : chain_({&r, &a, &p}, options, detail::core::Lifetime::plan) {}

  const Teuchos::RCP<Crs>& result() const { return chain_.result(); }

  /// Recomputes the values of `result()` from matrices with the planned patterns.
  void numeric(const Crs& r, const Crs& a, const Crs& p) { chain_.refresh({&r, &a, &p}); }

 private:
  detail::Chain<Crs> chain_;
};

template <class A, class B>
SpgemmPlan(const A&, const B&, const SpgemmOptions& = {}) -> SpgemmPlan<detail::crs_of<A>>;

template <class R, class A, class P>
GalerkinPlan(const R&, const A&, const P&, const SpgemmOptions& = {})
    -> GalerkinPlan<detail::crs_of<R>>;

/// Returns op(A) * op(B).
template <class A>
Teuchos::RCP<detail::crs_of<A>> spgemm(const A& a, const detail::crs_of<A>& b,
                                       const SpgemmOptions& options = {}) {
  return detail::Chain<detail::crs_of<A>>({&a, &b}, options, detail::core::Lifetime::call).result();
}

/// Returns op(R) * (A * P).
template <class R>
Teuchos::RCP<detail::crs_of<R>> galerkin(const R& r, const detail::crs_of<R>& a,
                                         const detail::crs_of<R>& p,
                                         const SpgemmOptions& options = {}) {
  return detail::Chain<detail::crs_of<R>>({&r, &a, &p}, options, detail::core::Lifetime::call)
      .result();
}

}  // namespace reprosparse::tpetra
