// A `Preconditioner` as Thyra's factories make one.
#pragma once

#include <Teuchos_ParameterListAcceptorDefaultBase.hpp>
#include <Thyra_DefaultPreconditioner.hpp>
#include <Thyra_LinearOpSourceBase.hpp>
#include <Thyra_PreconditionerFactoryBase.hpp>
#include <Thyra_TpetraThyraWrappers.hpp>

#include "reprosparse/tpetra/preconditioner.hpp"

namespace reprosparse::tpetra::detail {

/// For Thyra's optional results.
template <class Value>
void hand_over(const Value& value, Value* to) {
  if (to != nullptr) {
    *to = value;
  }
}

/// The Tpetra operator inside a Thyra one, or null.
template <class Crs>
Teuchos::RCP<const like<Tpetra::Operator, Crs>> tpetra_inside(
    const Teuchos::RCP<const Thyra::LinearOpBase<typename Crs::scalar_type>>& op) {
  const auto wrapper = Teuchos::rcp_dynamic_cast<const like<Thyra::TpetraLinearOp, Crs>>(op);
  return wrapper.is_null() ? Teuchos::null : wrapper->getConstTpetraOperator();
}

template <class Crs>
class ThyraPreconditionerFactory final
    : public Thyra::PreconditionerFactoryBase<typename Crs::scalar_type>,
      public virtual Teuchos::ParameterListAcceptorDefaultBase {
  using Scalar = typename Crs::scalar_type;
  using Source = Thyra::LinearOpSourceBase<Scalar>;
  using Product = Thyra::PreconditionerBase<Scalar>;

 public:
  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& list) override {
    preconditioner_setup(*not_null(list, "the parameter list"));
    setMyParamList(list);
  }
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override {
    return valid_preconditioner_parameters();
  }

  bool isCompatible(const Source& source) const override { return !matrix_of(source).is_null(); }
  Teuchos::RCP<Product> createPrec() const override {
    return Teuchos::rcp(new Thyra::DefaultPreconditioner<Scalar>);
  }

  void initializePrec(const Teuchos::RCP<const Source>& source, Product* out,
                      const Thyra::ESupportSolveUse /*use*/) const override {
    const Teuchos::RCP<const Crs> a = matrix_of(*not_null(source, "the operator"));
    if (a.is_null()) {
      throw Error("ReproSparse's preconditioners need a Tpetra::CrsMatrix");
    }
    const auto list = getMyParamList();
    const Teuchos::RCP<like<Tpetra::Operator, Crs>> m =
        make_preconditioner(a, list.is_null() ? Teuchos::ParameterList() : *list);
    dynamic_cast<Thyra::DefaultPreconditioner<Scalar>&>(*out).initializeUnspecified(
        Thyra::createLinearOp(m, source->getOp()->domain(), source->getOp()->range()));
  }

  void uninitializePrec(Product* out, Teuchos::RCP<const Source>* source,
                        Thyra::ESupportSolveUse* use) const override {
    dynamic_cast<Thyra::DefaultPreconditioner<Scalar>&>(*out).uninitialize();
    hand_over(Teuchos::RCP<const Source>(), source);
    hand_over(Thyra::SUPPORT_SOLVE_UNSPECIFIED, use);
  }

 private:
  static Teuchos::RCP<const Crs> matrix_of(const Source& source) {
    return Teuchos::rcp_dynamic_cast<const Crs>(tpetra_inside<Crs>(source.getOp()));
  }
};

}  // namespace reprosparse::tpetra::detail
