// A `KrylovSolver` as Thyra's factories make one.
#pragma once

#include <Thyra_LinearOpWithSolveBase.hpp>
#include <Thyra_LinearOpWithSolveFactoryBase.hpp>
#include <string>
#include <utility>

#include "reprosparse/tpetra/detail/thyra_preconditioner.hpp"
#include "reprosparse/tpetra/solver.hpp"

namespace reprosparse::tpetra::detail {

template <class Crs>
class ThyraSolver final : public Thyra::LinearOpWithSolveBase<typename Crs::scalar_type> {
  using Scalar = typename Crs::scalar_type;
  using Vectors = Thyra::MultiVectorBase<Scalar>;
  using Space = Thyra::VectorSpaceBase<Scalar>;

 public:
  /// What a factory has put in. All are null before that.
  struct Parts {
    Teuchos::RCP<const Thyra::LinearOpSourceBase<Scalar>> source;
    Teuchos::RCP<const Thyra::PreconditionerBase<Scalar>> preconditioner;
    bool is_preconditioner_given = false;
    /// A, with our product if it is a matrix.
    Teuchos::RCP<const Thyra::LinearOpBase<Scalar>> a;
    Teuchos::RCP<like<KrylovSolver, Crs>> solver;
    SolveOptions options;
  } parts;

  Teuchos::RCP<const Space> range() const override {
    return parts.a.is_null() ? Teuchos::null : parts.a->range();
  }
  Teuchos::RCP<const Space> domain() const override {
    return parts.a.is_null() ? Teuchos::null : parts.a->domain();
  }

 private:
  bool opSupportedImpl(Thyra::EOpTransp mode) const override {
    return !parts.a.is_null() && parts.a->opSupported(mode);
  }
  void applyImpl(const Thyra::EOpTransp mode, const Vectors& x, const Teuchos::Ptr<Vectors>& y,
                 const Scalar alpha, const Scalar beta) const override {
    not_null(parts.a, "the solver's operator")->apply(mode, x, y, alpha, beta);
  }

  bool solveSupportsImpl(Thyra::EOpTransp mode) const override { return mode == Thyra::NOTRANS; }
  bool solveSupportsSolveMeasureTypeImpl(Thyra::EOpTransp mode,
                                         const Thyra::SolveMeasureType& measure) const override {
    return mode == Thyra::NOTRANS &&
           (measure.useDefault() ||
            measure(Thyra::SOLVE_MEASURE_NORM_RESIDUAL, Thyra::SOLVE_MEASURE_NORM_RHS));
  }

  Thyra::SolveStatus<Scalar> solveImpl(
      const Thyra::EOpTransp mode, const Vectors& b, const Teuchos::Ptr<Vectors>& x,
      const Teuchos::Ptr<const Thyra::SolveCriteria<Scalar>> criteria) const override {
    using Extract = like<Thyra::TpetraOperatorVectorExtraction, Crs>;
    const Thyra::SolveCriteria<Scalar> asked =
        Teuchos::is_null(criteria) ? Thyra::SolveCriteria<Scalar>() : *criteria;
    if (!solveSupportsSolveMeasureTypeImpl(mode, asked.solveMeasureType)) {
      throw Error("ReproSparse's solvers take no transpose, and measure |b - A x| / |b| alone");
    }
    auto& solver = *not_null(parts.solver, "the solver's operator");
    solver.options = parts.options;
    if (asked.requestedTol != asked.unspecifiedTolerance()) {
      solver.options.tolerance = asked.requestedTol;
    }
    if (!asked.extraParameters.is_null() &&
        asked.extraParameters->isParameter("Maximum Iterations")) {
      solver.options.max_iterations =
          asked.extraParameters->template get<int>("Maximum Iterations");
    }
    const SolveResult result =
        summary_of(solver.solve(*Extract::getConstTpetraMultiVector(Teuchos::rcpFromRef(b)),
                                *Extract::getTpetraMultiVector(Teuchos::rcpFromPtr(x))));
    Thyra::SolveStatus<Scalar> status;
    status.solveStatus =
        result.converged() ? Thyra::SOLVE_STATUS_CONVERGED : Thyra::SOLVE_STATUS_UNCONVERGED;
    status.achievedTol = result.residual;
    status.message = result.message;
    status.extraParameters = Teuchos::parameterList();
    status.extraParameters->set("Iteration Count", result.iterations);
    return status;
  }
};

template <class Crs>
class ThyraSolverFactory final
    : public Thyra::LinearOpWithSolveFactoryBase<typename Crs::scalar_type>,
      public virtual Teuchos::ParameterListAcceptorDefaultBase {
  using Scalar = typename Crs::scalar_type;
  using Product = Thyra::LinearOpWithSolveBase<Scalar>;
  using SourcePointer = Teuchos::RCP<const Thyra::LinearOpSourceBase<Scalar>>;
  using PreconditionerPointer = Teuchos::RCP<const Thyra::PreconditionerBase<Scalar>>;
  using FactoryPointer = Teuchos::RCP<Thyra::PreconditionerFactoryBase<Scalar>>;

 public:
  void setParameterList(const Teuchos::RCP<Teuchos::ParameterList>& list) override {
    solve_options(*not_null(list, "the parameter list"), {}, false);
    setMyParamList(list);
  }
  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override {
    return valid_solver_parameters(true);
  }

  bool acceptsPreconditionerFactory() const override { return true; }
  void setPreconditionerFactory(const FactoryPointer& factory, const std::string& name) override {
    factory_ = factory;
    factory_name_ = name;
  }
  FactoryPointer getPreconditionerFactory() const override { return factory_; }
  void unsetPreconditionerFactory(FactoryPointer* factory, std::string* name) override {
    hand_over(std::exchange(factory_, Teuchos::null), factory);
    hand_over(std::exchange(factory_name_, ""), name);
  }
  bool supportsPreconditionerInputType(const Thyra::EPreconditionerInputType type) const override {
    return type == Thyra::PRECONDITIONER_INPUT_TYPE_AS_OPERATOR || !factory_.is_null();
  }

  bool isCompatible(const Thyra::LinearOpSourceBase<Scalar>& source) const override {
    return !tpetra_inside<Crs>(source.getOp()).is_null() &&
           (factory_.is_null() || factory_->isCompatible(source));
  }
  Teuchos::RCP<Product> createOp() const override { return Teuchos::rcp(new ThyraSolver<Crs>); }

  void initializeOp(const SourcePointer& source, Product* out,
                    const Thyra::ESupportSolveUse /*use*/) const override {
    fill(source, preconditioner_for(source), false, *out);
  }
  /// It keeps the preconditioner, if there is one.
  void initializeAndReuseOp(const SourcePointer& source, Product* out) const override {
    const auto old = parts_of(*out);
    fill(source, old.preconditioner.is_null() ? preconditioner_for(source) : old.preconditioner,
         old.is_preconditioner_given, *out);
  }
  void initializePreconditionedOp(const SourcePointer& source, const PreconditionerPointer& given,
                                  Product* out,
                                  const Thyra::ESupportSolveUse /*use*/) const override {
    fill(source, given, true, *out);
  }
  void initializeApproxPreconditionedOp(const SourcePointer& source, const SourcePointer& nearby,
                                        Product* out,
                                        const Thyra::ESupportSolveUse /*use*/) const override {
    not_null(factory_, "the factory of preconditioners");
    fill(source, preconditioner_for(nearby), false, *out);
  }

  /// A preconditioner that the factory made stays, for `initializeAndReuseOp`.
  void uninitializeOp(Product* out, SourcePointer* source, PreconditionerPointer* preconditioner,
                      SourcePointer* nearby, Thyra::ESupportSolveUse* use) const override {
    const auto old = std::exchange(parts_of(*out), {});
    PreconditionerPointer given;
    (old.is_preconditioner_given ? given : parts_of(*out).preconditioner) = old.preconditioner;
    hand_over(old.source, source);
    hand_over(given, preconditioner);
    hand_over(SourcePointer(), nearby);
    hand_over(Thyra::SUPPORT_SOLVE_UNSPECIFIED, use);
  }

 private:
  static auto& parts_of(Product& op) { return dynamic_cast<ThyraSolver<Crs>&>(op).parts; }

  static auto required_inside(const Teuchos::RCP<const Thyra::LinearOpBase<Scalar>>& op) {
    auto inside = tpetra_inside<Crs>(op);
    if (inside.is_null()) {
      throw Error("ReproSparse's solvers need operators that wrap a Tpetra::Operator");
    }
    return inside;
  }

  PreconditionerPointer preconditioner_for(const SourcePointer& source) const {
    if (factory_.is_null()) {
      return Teuchos::null;
    }
    const auto made = factory_->createPrec();
    factory_->initializePrec(source, made.get());
    return made;
  }

  void fill(const SourcePointer& source, const PreconditionerPointer& preconditioner, bool is_given,
            Product& out) const {
    const auto op = not_null(source, "the operator")->getOp();
    auto a = required_inside(op);
    if (const auto matrix = Teuchos::rcp_dynamic_cast<const Crs>(a); !matrix.is_null()) {
      a = make_operator(matrix);
    }
    decltype(a) m;
    if (!preconditioner.is_null()) {
      for (const auto& side : {preconditioner->getUnspecifiedPrecOp(),
                               preconditioner->getLeftPrecOp(), preconditioner->getRightPrecOp()}) {
        if (!side.is_null() && !std::exchange(m, required_inside(side)).is_null()) {
          throw Error("ReproSparse's solvers take a left or a right preconditioner, but not both");
        }
      }
    }
    const auto list = getMyParamList();
    parts_of(out) = {source,
                     preconditioner,
                     is_given,
                     Thyra::createConstLinearOp(a, op->range(), op->domain()),
                     make_solver(a, m),
                     solve_options(list.is_null() ? Teuchos::ParameterList() : *list, {},
                                   a->getDomainMap()->getComm()->getRank() == 0)};
  }

  FactoryPointer factory_;
  std::string factory_name_;
};

}  // namespace reprosparse::tpetra::detail
