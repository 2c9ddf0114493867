// Krylov solves and preconditioners on Views.
#include <gmock/gmock.h>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "selftest/solvers/systems.hpp"

namespace reprosparse::test {
namespace {

class SolversApi : public testing::Test {
 protected:
  using Values = Kokkos::View<Usual*>;
  static constexpr auto scalar = detail::scalar_kind<Usual>();

  std::uint64_t expected(const detail::PreconditionerSetup& setup) {
    problem.preconditioner = setup;
    return fingerprint(exec, vector_view<Usual>(checking::reference_result(scalar, problem).x));
  }

  template <class... Operators>
  std::uint64_t solution(Operators&&... operators) const {
    const Values x("x", a.rows);
    EXPECT_EQ(solve(exec, operators..., b, x, problem.options).iterations, 4);
    return fingerprint(exec, x);
  }

  template <class T>
  static Kokkos::View<T**, Kokkos::LayoutLeft> columns_view(const checking::Vectors& columns) {
    const Kokkos::View<T**, Kokkos::LayoutLeft> view("columns", columns[0].size(), columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      Kokkos::deep_copy(Kokkos::subview(view, Kokkos::ALL, j), vector_view<T>(columns[j]));
    }
    return view;
  }

  void SetUp() override { problem.options.max_iterations = 4; }

  Exec exec;
  checking::Inputs inputs{scalar, 5};
  checking::SolveProblem problem = checking::truss_system(inputs, scalar, 12, 10, 1);
  CsrMatrix<Usual> a = csr_of<Usual>(problem.a);
  Kokkos::View<const Usual*> b = vector_view<Usual>(problem.b);
};

TEST_F(SolversApi, TheOptionsChooseThePreconditioner) {
  problem.coordinates = {};
  EXPECT_EQ(solution(a),
            fingerprint(exec, vector_view<Usual>(reference_result(scalar, problem).x)));
  EXPECT_EQ(solution(a, Preconditioner(exec, a, JacobiOptions{})), expected(JacobiOptions{}));
  EXPECT_EQ(solution(a, Preconditioner(exec, a, ChebyshevOptions{})), expected(ChebyshevOptions{}));
  EXPECT_EQ(solution(a, Preconditioner(exec, a, GaussSeidelOptions{})),
            expected(GaussSeidelOptions{}));
  EXPECT_EQ(solution(a, Preconditioner(exec, a, IluOptions{})), expected(IluOptions{}));
  EXPECT_EQ(solution(a, Preconditioner(exec, a, MultigridOptions{2})),
            expected(detail::MultigridSetup{{2}}));
}

TEST_F(SolversApi, MultigridTakesCoordinatesOrANearNullSpace) {
  const std::uint64_t rigid = expected(detail::MultigridSetup{});
  Preconditioner m(exec, a, {}, Coordinates{columns_view<double>(problem.coordinates)});
  EXPECT_EQ(solution(a, m), rigid);
  EXPECT_EQ(m.levels().size(), 2U);
  EXPECT_EQ(m.levels()[0].rows, 240);
  EXPECT_GT(m.memory_bytes(), 0U);
  // These coordinates are all floats.
  const auto blocks = to_bsr(exec, a, 2, 2);
  EXPECT_EQ(solution(blocks, Preconditioner(exec, blocks, {},
                                            Coordinates{columns_view<float>(problem.coordinates)})),
            rigid);

  problem.coordinates = {};
  problem.near_null_space = inputs.vectors(240, 2);
  EXPECT_EQ(
      solution(a, Preconditioner(exec, a, {},
                                 NearNullSpace{columns_view<Usual>(problem.near_null_space)})),
      expected(detail::MultigridSetup{}));
}

TEST_F(SolversApi, FunctionsStandForTheMatrixAndThePreconditioner) {
  Preconditioner jacobi(exec, a, JacobiOptions{});
  const auto product = [&](const auto& x, const auto& y) { spmv(exec, a, x, y); };
  const auto precondition = [&](const Kokkos::View<const Usual*>& r, const Values& z) {
    jacobi.apply(exec, r, z);
  };
  for (const Solver solver : checking::all_solvers) {
    problem.options.solver = solver;
    EXPECT_EQ(solution(product, precondition), expected(JacobiOptions{}));
  }
}

TEST_F(SolversApi, FlexibleGmresTakesAnInnerSolve) {
  const auto inner = [&](const auto& r, const auto& z) {
    Kokkos::deep_copy(exec, z, Usual(0));
    EXPECT_EQ(solve(exec, a, r, z, {Solver::cg, 0.0, 20}).reason, StopReason::iteration_limit);
  };
  const Values x("x", a.rows);
  const SolveResult result = solve(exec, a, inner, b, x, {Solver::flexible_gmres, 1e-3});
  EXPECT_TRUE(result.converged());
  const Values r("r", a.rows);
  Kokkos::deep_copy(r, b);
  spmv(exec, -1, a, x, 1, r);
  EXPECT_EQ(result.residual, double{norm2(exec, r)} / double{norm2(exec, b)});
}

TEST_F(SolversApi, APreconditionerOutlivesTheCallersViewsAndTakesNewValues) {
  problem.coordinates = {};
  Preconditioner m(exec, csr_of<Usual>(problem.a), MultigridOptions{{}, 0.15, 2, false});
  problem.earlier = std::exchange(problem.a, checking::truss_system(inputs, scalar, 12, 10, 1).a);
  m.update_values(exec, csr_of<Usual>(problem.a));
  EXPECT_EQ(solution(csr_of<Usual>(problem.a), m),
            expected(detail::MultigridSetup{{{}, 0.15, 2, false}}));
  const Preconditioner taken = std::move(m);
  m = {};
  EXPECT_THROW(solution(a, m), Error);
}

}  // namespace
}  // namespace reprosparse::test
