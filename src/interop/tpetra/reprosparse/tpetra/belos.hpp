// Lets Belos' solvers run on Tpetra objects with reproducible reductions and vector updates.
// The solvers are those for `Belos::MultiVec<Scalar>` and `Belos::Operator<Scalar>`.
#pragma once

#include <BelosMultiVec.hpp>
#include <BelosOperator.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>
#include <type_traits>
#include <utility>

#include "reprosparse/error.hpp"
#include "reprosparse/tpetra/detail/belos_vector.hpp"

namespace reprosparse::tpetra {
namespace detail {

template <class MultiVector>
class BelosOperator : public Belos::Operator<typename MultiVector::scalar_type> {
 public:
  using Vector = BelosVector<MultiVector>;
  using Wrapped = like<Tpetra::Operator, MultiVector>;

  explicit BelosOperator(Teuchos::RCP<const Wrapped> op) : op_(std::move(op)) {}

  void Apply(const typename Vector::Base& x, typename Vector::Base& y,
             Belos::ETrans mode = Belos::NOTRANS) const override {
    const Teuchos::ETransp transposed = mode == Belos::TRANS ? Teuchos::TRANS : Teuchos::CONJ_TRANS;
    op_->apply(Vector::unwrap(x), Vector::unwrap(y),
               mode == Belos::NOTRANS ? Teuchos::NO_TRANS : transposed);
  }

  bool HasApplyTranspose() const override { return op_->hasTransposeApply(); }

 private:
  Teuchos::RCP<const Wrapped> op_;
};

}  // namespace detail

/// A Tpetra vector or multivector for Belos. It shares x's entries, and is const if x is.
template <class Vector>
auto belos_vector(const Teuchos::RCP<Vector>& x) {
  using MultiVector = detail::like<Tpetra::MultiVector, Vector>;
  using Base = Belos::MultiVec<typename Vector::scalar_type>;
  detail::not_null(x, "the vector");
  return Teuchos::RCP<std::conditional_t<std::is_const_v<Vector>, const Base, Base>>(
      new detail::BelosVector<MultiVector>(
          Teuchos::rcp_const_cast<MultiVector>(Teuchos::RCP<const MultiVector>(x))));
}

/// Any `Tpetra::Operator` for Belos: ours for the matrix, or a preconditioner.
template <class Op>
Teuchos::RCP<const Belos::Operator<typename Op::scalar_type>> belos_operator(
    const Teuchos::RCP<Op>& op) {
  detail::not_null(op, "the operator");
  return Teuchos::rcp(new detail::BelosOperator<detail::like<Tpetra::MultiVector, Op>>(op));
}

}  // namespace reprosparse::tpetra
