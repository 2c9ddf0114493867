// Solves over MPI ranks, against the library's own on one device.
#include <cstdint>

#include "distributed.hpp"
#include "tpetra_fem/elements.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using SolveOverRanks = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, SolveOverRanks, layouts(), name_of);

using AnyOperator = Teuchos::RCP<const Tpetra::Operator<double>>;

auto first_column(const Teuchos::RCP<MultiVector>& x) {
  return Kokkos::subview(x->getLocalViewDevice(Tpetra::Access::ReadWrite), Kokkos::ALL, 0);
}

/// Both start from the same guess.
template <class A>
void expect_one_device(const A& whole, reprosparse::Preconditioner& expected_m,
                       const AnyOperator& a, const AnyOperator& m, const SolveOptions& options) {
  const MapPtr all = make_map(whole.rows, Layout::contiguous, alone());
  const auto expected_x = sample(all, 1, 1);
  const SolveResult expected = reprosparse::solve(
      Exec(), whole, expected_m, first_column(sample(all)), first_column(expected_x), options);
  const auto x = sample(a->getDomainMap(), 1, 1);
  const SolveResult result = make_solver(a, m, options)->solve(*sample(a->getRangeMap()), *x)[0];
  EXPECT_GT(result.iterations, 2);
  EXPECT_EQ(result.reason, expected.reason);
  EXPECT_EQ(result.history, expected.history);
  EXPECT_EQ(fingerprint(*x), fingerprint(*expected_x));
}

TEST_P(SolveOverRanks, EachMethodHasTheBitsOfOneDevice) {
  const auto check = [&](double wind, Solver solver, const auto& method) {
    const Whole whole = diffusion(wind);
    const auto device = one_node(whole);
    reprosparse::Preconditioner expected(Exec(), device, method);
    const auto a = distribute(whole, GetParam());
    expect_one_device(device, expected, a, make_preconditioner(a, method), {solver, 0.0, 5, 3});
  };
  check(0, Solver::cg, JacobiOptions{});
  check(0, Solver::cg, ChebyshevOptions{4});
  check(0.2, Solver::gmres, GaussSeidelOptions{Ordering::colours});
  check(0.2, Solver::bicgstab, JacobiOptions{});
  check(0.2, Solver::flexible_gmres, MultigridOptions{});
}

TEST_P(SolveOverRanks, ADeepHierarchyHasThemAfterNewValuesToo) {
  Whole whole = generators::generate("poisson7:20");
  const auto a = distribute(whole, GetParam());
  const auto m = make_preconditioner(a, MultigridOptions{});
  const auto before = one_node(whole);
  reprosparse::Preconditioner expected(Exec(), before, MultigridOptions{});
  EXPECT_GE(m->levels().size(), 3U);
  EXPECT_EQ(m->levels().back().entries, expected.levels().back().entries);
  expect_one_device(before, expected, a, m, {Solver::cg, 0.0, 3});

  change_values(whole, *a);
  const auto after = one_node(whole);
  expected.update_values(Exec(), after);
  m->update_values(*a);
  expect_one_device(after, expected, make_operator(a), m, {Solver::cg, 0.0, 3});
}

TEST(SolveOverRanks, ElasticityHasThemWithCoordinatesOrANearNullSpace) {
  const auto assembled = [](const fem::Mesh& mesh) {
    const fem::Elements elements = fem::integrate(mesh);
    return AssemblyPlan<Crs>(mesh.unknowns(), elements.unknowns).numeric(elements.matrices);
  };
  const fem::Mesh whole(alone(), {6, 5, 4}, 3, false);
  const fem::Mesh part(world(), {6, 5, 4}, 3, true);
  const auto whole_a = assembled(whole);
  const auto local = whole_a->getLocalMatrixDevice();
  const Csr device{local.numRows(), local.numCols(), local.graph.row_map, local.graph.entries,
                   local.values};
  const auto a = assembled(part);

  reprosparse::Preconditioner expected(
      Exec(), device, {},
      Coordinates{whole.coordinates()->getLocalViewDevice(Tpetra::Access::ReadOnly)});
  expect_one_device(device, expected, a,
                    make_preconditioner(a, MultigridOptions{}, Coordinates{part.coordinates()}),
                    {Solver::cg, 0.0, 3});
  expected = {Exec(), device, {3}, NearNullSpace{whole_sample(device.rows, 2)}};
  expect_one_device(
      device, expected, a,
      make_preconditioner(a, MultigridOptions{3}, NearNullSpace{sample(part.unknowns(), 2)}),
      {Solver::cg, 0.0, 3});
}

TEST(SolveOverRanks, ASolverIsAnOperatorAndCanPreconditionAnother) {
  const auto nested = [](const CommPtr& comm) {
    const auto a = distribute(diffusion(0.2), Layout::gaps, comm);
    const auto inner = make_solver(a, Teuchos::null, {Solver::gmres, 0.0, 3});
    const auto y = sample(a->getDomainMap(), 2);
    make_solver(a, inner, {Solver::flexible_gmres, 1e-12})->apply(*y, *y, Teuchos::NO_TRANS, 2, 0);
    const auto rest = sample(a->getDomainMap(), 2);
    make_operator(a)->apply(*y, *rest, Teuchos::NO_TRANS, -0.5, 1);
    EXPECT_THAT(norms2(*rest), testing::Each(testing::Lt(1e-10)));
    return fingerprint(*y);
  };
  EXPECT_EQ(nested(world()), nested(alone()));
}

TEST(SolveOverRanks, FewerRowsThanRanksAreNoError) {
  const auto a = distribute(diffusion(0, 1), Layout::gaps);
  const auto x = sample(a->getDomainMap(), 1, 1);
  const auto solver = make_solver(a, make_preconditioner(a, MultigridOptions{}));
  EXPECT_TRUE(solver->solve(*sample(a->getRangeMap()), *x)[0].converged());
}

TEST(SolveOverRanks, AMistakeOnOneRankLeavesXUntouchedAndEverythingUsable) {
  Whole whole = diffusion(0);
  const auto a = distribute(whole, Layout::contiguous);
  const auto m = make_preconditioner(a, MultigridOptions{});
  const auto solver = make_solver(a, m);
  const auto b = sample(a->getRangeMap());
  const auto x = sample(a->getDomainMap());
  const auto elsewhere = sample(make_map(whole.rows, Layout::scattered));
  expect_error(from_last_rank("B is not distributed by A's range map"),
               [&] { solver->solve(on_last_rank() ? *elsewhere : *b, *x); });
  expect_error(from_last_rank("X is not distributed by A's range map"),
               [&] { m->apply(on_last_rank() ? *elsewhere : *b, *x); });
  expect_error("cannot be applied transposed", [&] { m->apply(*b, *x, Teuchos::TRANS); });
  expect_error("Gauss-Seidel needs Ordering::colours",
               [&] { make_preconditioner(a, GaussSeidelOptions{Ordering::natural}); });
  whole.values.back() = 0;
  const auto singular = distribute(whole, Layout::contiguous);
  expect_error("row 215", [&] { make_preconditioner(singular, JacobiOptions{}); });
  expect_error("row 215", [&] { m->update_values(*singular); });
  if (world()->getSize() > 1) {
    expect_error("the ranks disagree on the degree",
                 [&] { make_preconditioner(a, ChebyshevOptions{on_last_rank() ? 2 : 3}); });
  }
  EXPECT_EQ(fingerprint(*x), fingerprint(*b));

  const auto fresh = sample(a->getDomainMap());
  EXPECT_TRUE(solver->solve(*b, *x)[0].converged());
  make_solver(a, make_preconditioner(a, MultigridOptions{}))->solve(*b, *fresh);
  EXPECT_EQ(fingerprint(*x), fingerprint(*fresh));
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
