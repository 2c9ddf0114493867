// Our Krylov methods by name, in Belos' SolverFactory on plain Tpetra types.
#pragma once

#include <BelosCustomSolverFactory.hpp>
#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Teuchos_StrUtils.hpp>
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/tpetra/solver.hpp"

namespace reprosparse::tpetra {
namespace detail {

template <class Scalar, class MV, class OP>
class BelosSolver final : public Belos::SolverManager<Scalar, MV, OP> {
  using Base = Belos::SolverManager<Scalar, MV, OP>;
  using Problem = Belos::LinearProblem<Scalar, MV, OP>;
  using Real = typename Teuchos::ScalarTraits<Scalar>::magnitudeType;

 public:
  explicit BelosSolver(Solver method) : method_(method) {}

  Teuchos::RCP<Base> clone() const override { return Teuchos::rcp(new BelosSolver(method_)); }
  const Problem& getProblem() const override { return *not_null(problem_, "the problem"); }
  void setProblem(const Teuchos::RCP<Problem>& problem) override { problem_ = problem; }

  Teuchos::RCP<const Teuchos::ParameterList> getValidParameters() const override {
    return valid_solver_parameters(false);
  }
  Teuchos::RCP<const Teuchos::ParameterList> getCurrentParameters() const override {
    return parameters_;
  }
  /// Parameters that the list leaves out keep their values.
  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& given) override {
    if (!given.is_null()) {
      solve_options(*given, method_, false);
      parameters_->setParameters(*given);
    }
  }

  void reset(const Belos::ResetType type) override {
    if ((type & Belos::Problem) != 0 && !problem_.is_null()) {
      problem_->setProblem();
    }
  }

  Belos::ReturnType solve() override {
    const Problem& problem = getProblem();
    if (!problem.isProblemSet()) {
      throw Error("the linear problem is not ready: call its setProblem() first");
    }
    if (problem.isLeftPrec() && problem.isRightPrec()) {
      throw Error("ReproSparse's solvers take a left or a right preconditioner, but not both");
    }
    const auto a = problem.getOperator();
    const auto m = problem.isLeftPrec() ? problem.getLeftPrec() : problem.getRightPrec();
    if (!solver_ || operators_ != std::pair(a.get(), m.get())) {
      solver_.emplace(a, m);
      operators_ = {a.get(), m.get()};
    }
    solver_->options =
        solve_options(*parameters_, method_, a->getDomainMap()->getComm()->getRank() == 0);
    summary_ = summary_of(solver_->solve(*problem.getRHS(), *problem.getLHS()));
    return summary_.converged() ? Belos::Converged : Belos::Unconverged;
  }

  int getNumIters() const override { return summary_.iterations; }
  Real achievedTol() const override { return static_cast<Real>(summary_.residual); }
  bool isLOADetected() const override { return summary_.reason == StopReason::stagnation; }

 private:
  Solver method_;
  Teuchos::RCP<Problem> problem_;
  Teuchos::RCP<Teuchos::ParameterList> parameters_ = valid_solver_parameters(false);
  /// It holds the operators, so no others can come to lie at their addresses.
  std::optional<like<KrylovSolver, MV>> solver_;
  std::pair<const OP*, const OP*> operators_;
  SolveResult summary_;
};

template <class Scalar, class MV, class OP>
class BelosFactory final : public Belos::CustomSolverFactory<Scalar, MV, OP> {
 public:
  Teuchos::RCP<Belos::SolverManager<Scalar, MV, OP>> getSolver(
      const std::string& name, const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    const std::optional<Solver> method = method_of(name);
    if (!method) {
      return Teuchos::null;
    }
    const auto solver = Teuchos::rcp(new BelosSolver<Scalar, MV, OP>(*method));
    solver->setParameters(parameters);
    return solver;
  }

  int numSupportedSolvers() const override { return static_cast<int>(solver_names.size()); }
  bool isSupported(const std::string& name) const override { return method_of(name).has_value(); }
  std::vector<std::string> supportedSolverNames() const override {
    std::vector<std::string> names;
    names.reserve(solver_names.size());
    for (const auto& solver : solver_names) {
      names.push_back(prefix + std::string(solver.first));
    }
    return names;
  }

 private:
  static constexpr const char* prefix = "ReproSparse ";

  /// Belos' names ignore case.
  static std::optional<Solver> method_of(const std::string& name) {
    for (const auto& [own, method] : solver_names) {
      if (Teuchos::StrUtils::allCaps(name) ==
          Teuchos::StrUtils::allCaps(prefix + std::string(own))) {
        return method;
      }
    }
    return std::nullopt;
  }
};

}  // namespace detail

/// Adds "ReproSparse CG", "ReproSparse GMRES", "ReproSparse Flexible GMRES" and
/// "ReproSparse BiCGStab" to every `Belos::SolverFactory` for these vectors.
template <class MultiVector = Tpetra::MultiVector<>>
void register_belos_solvers() {
  using Scalar = typename MultiVector::scalar_type;
  using MV = detail::like<Tpetra::MultiVector, MultiVector>;
  using OP = detail::like<Tpetra::Operator, MultiVector>;
  Belos::SolverFactory<Scalar, MV, OP> factory;
  if (!factory.isSupported("ReproSparse CG")) {
    factory.addFactory(Teuchos::rcp(new detail::BelosFactory<Scalar, MV, OP>));
  }
}

}  // namespace reprosparse::tpetra
