#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <cfenv>
#include <tuple>

#include "distributed.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using BelosSolve = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, BelosSolve, layouts(), name_of);
using BelosUpdate = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, BelosUpdate, layouts(), name_of);

struct Method {
  const char* solver;
  bool jacobi = false;
  int right_hand_sides = 1;
};

Teuchos::RCP<const Tpetra::Operator<double>> jacobi_of(const Teuchos::RCP<const Crs>& a) {
  auto jacobi = Teuchos::rcp(new Ifpack2::Relaxation<Tpetra::RowMatrix<double>>(a));
  jacobi->initialize();
  jacobi->compute();
  return jacobi;
}

template <class MV, class OP>
int iterate(const Method& method, const Teuchos::RCP<const OP>& a, const Teuchos::RCP<const OP>& m,
            const Teuchos::RCP<MV>& x, const Teuchos::RCP<const MV>& b) {
  const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, MV, OP>(a, x, b));
  if (method.jacobi) {
    problem->setRightPrec(m);
  }
  problem->setProblem();
  const auto parameters = Teuchos::parameterList();
  parameters->set("Convergence Tolerance", 1e-10);
  if (std::string(method.solver).find("GMRES") != std::string::npos) {
    parameters->set("Num Blocks", 12);
  }
  if (std::string(method.solver).find("Block") != std::string::npos) {
    parameters->set("Block Size", method.right_hand_sides);
  }
  const auto solver = Belos::SolverFactory<double, MV, OP>().create(method.solver, parameters);
  solver->setProblem(problem);
  EXPECT_EQ(solver->solve(), Belos::Converged);
  return solver->getNumIters();
}

Outcome solve(const Method& method, const Teuchos::RCP<const Crs>& a) {
  const Teuchos::RCP<const MultiVector> b = sample(a->getRangeMap(), method.right_hand_sides);
  const auto x = Teuchos::rcp(new MultiVector(a->getDomainMap(), method.right_hand_sides));
  const int iterations = iterate(method, belos_operator(make_operator(a)),
                                 belos_operator(jacobi_of(a)), belos_vector(x), belos_vector(b));
  MultiVector residual(*b, Teuchos::Copy);
  a->apply(*x, residual, Teuchos::NO_TRANS, -1, 1);
  EXPECT_THAT(norms2(residual), testing::Each(testing::Lt(1e-8)));
  return {iterations, fingerprint(*x)};
}

Outcome stock_solve(const Method& method, const Teuchos::RCP<const Crs>& a) {
  const auto x = Teuchos::rcp(new MultiVector(a->getDomainMap(), 1));
  const int iterations = iterate<MultiVector, Tpetra::Operator<double>>(method, a, jacobi_of(a), x,
                                                                        sample(a->getRangeMap()));
  return {iterations, fingerprint(*x)};
}

void expect_one_rank_outcome(const Method& method, const Whole& a, Layout layout) {
  const Outcome outcome = solve(method, distribute(a, layout));
  if (on_last_rank()) {
    EXPECT_EQ(outcome, solve(method, distribute(a, Layout::contiguous, alone())))
        << method.solver << (method.jacobi ? " with Jacobi" : "");
  }
}

TEST_P(BelosSolve, CgTakesTheStepsOfOneRank) {
  for (const Method& method : {Method{"CG"}, Method{"CG", true, 2}, Method{"Block CG", true, 2}}) {
    expect_one_rank_outcome(method, diffusion(0), GetParam());
  }
}

TEST_P(BelosSolve, RestartedGmresTakesTheStepsOfOneRank) {
  for (const Method& method :
       {Method{"GMRES"}, Method{"GMRES", true}, Method{"Block GMRES", true, 2}}) {
    expect_one_rank_outcome(method, diffusion(0.3), GetParam());
  }
}

TEST(StockTpetra, ChangesASolutionsBitsWithTheRankCount) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  for (const auto& [solver, wind] : {std::pair{"CG", 0.0}, std::pair{"GMRES", 0.3}}) {
    for (const bool jacobi : {false, true}) {
      const Whole a = diffusion(wind);
      const Outcome outcome = stock_solve({solver, jacobi}, distribute(a, Layout::contiguous));
      if (on_last_rank()) {
        EXPECT_NE(outcome,
                  stock_solve({solver, jacobi}, distribute(a, Layout::contiguous, alone())));
      }
    }
  }
}

TEST_P(BelosUpdate, RoundsEachProductAndSumFromLeftToRight) {
  const int rows = 20000;
  const int columns = 9;
  Teuchos::SerialDenseMatrix<int, double> factors(columns, 1);
  const auto numbers = generators::default_vector(rows * (columns + 1));
  std::uint64_t expected = 0;
  for (int i = 0; i < rows; ++i) {
    double sum = 0.3 * numbers[i];
    for (int k = 0; k < columns; ++k) {
      factors(k, 0) = 0.1 * (k + 1);
      sum += (-0.7 * factors(k, 0)) * numbers[i + (k + 1) * rows];
    }
    expected += fingerprint_entry(i, 0, sum);
  }
  const MapPtr map = make_map(rows, GetParam());
  const auto y = sample(map);
  const auto a = sample(map, columns, 1);
  // The caller's rounding mode must not matter, and must come back.
  std::fesetround(FE_UPWARD);
  belos_vector(y)->MvTimesMatAddMv(-0.7, *belos_vector(a), factors, 0.3);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(fingerprint(*y), expected);
}

TEST_P(BelosUpdate, DoesNotReadAVectorWhoseFactorIsZero) {
  const auto x = sample(make_map(30, GetParam()));
  const auto y = sample(x->getMap());
  y->putScalar(std::nan(""));
  belos_vector(y)->MvAddMv(0, *belos_vector(y), 1, *belos_vector(x));
  EXPECT_EQ(fingerprint(*y), fingerprint(*x));
  y->putScalar(std::nan(""));
  belos_vector(y)->MvScale(0);
  EXPECT_EQ(norms2(*y).at(0), 0);
}

TEST_P(BelosUpdate, ViewsShareColumnsAndCopiesDoNot) {
  const auto x = sample(make_map(30, GetParam()), 4);
  const std::vector<double> before = norms2(*x);
  const auto wrapped = belos_vector(x);
  const std::unique_ptr<Belos::MultiVec<double>> copy(wrapped->CloneCopy({3, 0}));
  const std::unique_ptr<Belos::MultiVec<double>> view(wrapped->CloneViewNonConst({3, 0}));
  view->MvScale({2, 4});
  wrapped->SetBlock(*copy, {1, 2});
  EXPECT_THAT(norms2(*x), testing::ElementsAre(4 * before[0], before[3], before[0], 2 * before[3]));
}

TEST_P(BelosUpdate, RandomVectorsAndAllNormsAreThoseOfOneRank) {
  const auto draw = [](const MapPtr& map) {
    const auto x = sample(map, 2);
    const auto wrapped = belos_vector(x);
    std::vector<double> one(2);
    std::vector<double> largest(2);
    wrapped->MvNorm(one, Belos::OneNorm);
    wrapped->MvNorm(largest, Belos::InfNorm);
    wrapped->MvRandom();
    const std::uint64_t first = fingerprint(*x);
    wrapped->MvRandom();
    EXPECT_NE(fingerprint(*x), first);
    return std::tuple(one, largest, fingerprint(*x));
  };
  EXPECT_EQ(draw(make_map(500, GetParam())), draw(make_map(500, Layout::contiguous, alone())));
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
