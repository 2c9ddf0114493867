// Belos' and Stratimikos' factories give the solvers that the options' structs give.
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>

#include "distributed.hpp"
#include "reprosparse/tpetra/belos_factory.hpp"
#include "reprosparse/tpetra/stratimikos.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

class ByName : public testing::Test {
 protected:
  using Op = Tpetra::Operator<double>;

  Outcome directly(const Teuchos::RCP<const Op>& m, const SolveOptions& options) const {
    MultiVector solution(a->getDomainMap(), 2);
    const auto results = make_solver(a, m, options)->solve(*b, solution);
    return {std::max(results[0].iterations, results[1].iterations), fingerprint(solution)};
  }

  Teuchos::RCP<Thyra::LinearOpWithSolveBase<double>> from_stratimikos() const {
    Stratimikos::LinearSolverBuilder<double> builder;
    register_in_stratimikos<Crs>(builder);
    list->set("Linear Solver Type", "ReproSparse").set("Preconditioner Type", "ReproSparse");
    builder.setParameterList(list);
    return Thyra::linearOpWithSolve(*Thyra::createLinearSolveStrategy(builder),
                                    Thyra::createConstLinearOp(Teuchos::RCP<const Op>(a)));
  }

  Teuchos::ParameterList& of_solver() const {
    return list->sublist("Linear Solver Types").sublist("ReproSparse");
  }
  Teuchos::ParameterList& of_preconditioner() const {
    return list->sublist("Preconditioner Types").sublist("ReproSparse");
  }

  Teuchos::RCP<Crs> a = distribute(diffusion(0), Layout::gaps);
  Teuchos::RCP<MultiVector> b = sample(a->getRangeMap(), 2);
  Teuchos::RCP<MultiVector> x = Teuchos::rcp(new MultiVector(a->getDomainMap(), 2));
  Teuchos::RCP<Teuchos::ParameterList> list = Teuchos::parameterList();
};

TEST_F(ByName, BelosMakesEachSolver) {
  register_belos_solvers<MultiVector>();
  const Teuchos::RCP<const Op> m =
      make_preconditioner(a, Teuchos::ParameterList().set("Type", "Chebyshev").set("Degree", 2));
  list->set("Convergence Tolerance", 1e-11).set("Num Blocks", 4);
  for (const auto& [name, method] : {std::pair("ReproSparse CG", Solver::cg),
                                     {"ReproSparse GMRES", Solver::gmres},
                                     {"ReproSparse Flexible GMRES", Solver::flexible_gmres},
                                     {"REPROSPARSE BICGSTAB", Solver::bicgstab}}) {
    x->putScalar(0);
    const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, MultiVector, Op>(a, x, b));
    problem->setRightPrec(m);
    problem->setProblem();
    const auto solver = Belos::SolverFactory<double, MultiVector, Op>().create(name, list);
    solver->setProblem(problem);
    EXPECT_EQ(solver->solve(), Belos::Converged);
    EXPECT_EQ(Outcome(solver->getNumIters(), fingerprint(*x)),
              directly(make_preconditioner(a, ChebyshevOptions{2}), {method, 1e-11, 10000, 4}));

    x->putScalar(0);
    solver->setParameters(
        Teuchos::rcpFromRef(Teuchos::ParameterList().set("Maximum Iterations", 1)));
    EXPECT_EQ(solver->solve(), Belos::Unconverged);
  }
}

TEST_F(ByName, StratimikosMakesASolverAndEachPreconditioner) {
  of_solver().set("Solver Type", "GMRES").set("Convergence Tolerance", 1e-11);
  of_preconditioner().set("Smoother Degree", 3).set("Single Precision", false);
  const std::pair<const char*, Teuchos::RCP<const Op>> methods[] = {
      {"Multigrid", make_preconditioner(a, MultigridOptions{{}, 0.15, 3, false})},
      {"Chebyshev", make_preconditioner(a, ChebyshevOptions{})},
      {"Gauss-Seidel", make_preconditioner(a, GaussSeidelOptions{Ordering::colours})},
      {"Jacobi", make_preconditioner(a, JacobiOptions{})}};
  for (const auto& [name, m] : methods) {
    of_preconditioner().set("Type", name);
    x->putScalar(0);
    const auto status = from_stratimikos()->solve(Thyra::NOTRANS, *Thyra::createMultiVector(b),
                                                  Thyra::createMultiVector(x).ptr());
    EXPECT_EQ(status.solveStatus, Thyra::SOLVE_STATUS_CONVERGED);
    EXPECT_EQ(Outcome(status.extraParameters->get<int>("Iteration Count"), fingerprint(*x)),
              directly(m, {Solver::gmres, 1e-11}));
  }
}

TEST_F(ByName, AnUnknownParameterOrChoiceIsAnError) {
  register_belos_solvers<MultiVector>();
  expect_error<std::exception>("Tolerence", [] {
    Belos::SolverFactory<double, MultiVector, Op>().create(
        "ReproSparse CG", Teuchos::rcpFromRef(Teuchos::ParameterList().set("Tolerence", 1e-3)));
  });
  expect_error("Sweeps",
               [&] { make_preconditioner(a, Teuchos::ParameterList().set("Sweeps", 2)); });
  of_solver().set("Restarts", 2);
  expect_error<std::exception>("Restarts", [&] { from_stratimikos(); });
  of_solver().remove("Restarts");
  of_preconditioner().set("Type", "ILUT");
  expect_error<std::exception>("ILUT", [&] { from_stratimikos(); });
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
