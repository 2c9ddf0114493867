// Plain Trilinos calls under ReproSparse::TpetraOverride. Its counters prove which code ran.
#include <BelosSolverFactory_Tpetra.hpp>
#include <Ifpack2_Factory.hpp>
#include <TpetraExt_MatrixMatrix.hpp>
#include <TpetraExt_TripleMatrixMultiply.hpp>
#include <Tpetra_Details_residual.hpp>
#include <Tpetra_RowMatrixTransposer.hpp>
#include <Tpetra_computeRowAndColumnOneNorms.hpp>
#include <Tpetra_idot.hpp>
#include <cstdlib>

#include "distributed.hpp"
#include "reprosparse/tpetra_override.hpp"
#include "tpetra_fem/stock.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using tpetra_override::bypassed_calls;
using tpetra_override::taken_calls;

/// A test fails if it leaves a call bypassed that it has not expected.
class Override : public testing::TestWithParam<Layout> {
 protected:
  void SetUp() override { tpetra_override::reset_counters(); }
  void TearDown() override { EXPECT_THAT(bypassed_calls(), IsEmpty()); }

  template <class Work>
  static void expect_report(const char* name, const Work& work) {
    work();
    EXPECT_THAT(bypassed_calls(), Contains(Key(HasSubstr(name))));
    tpetra_override::reset_counters();
  }

  /// `work(comm)` must give on all ranks what it gives on one, through the named override.
  template <class Work>
  static void expect_one_result(const char* name, const Work& work) {
    const std::uint64_t before = taken_calls()[name];
    EXPECT_EQ(work(world()), work(alone()));
    EXPECT_GT(taken_calls()[name], before) << name;
  }
};
using OverrideOn = Override;
INSTANTIATE_TEST_SUITE_P(Maps, OverrideOn, layouts(), name_of);

Teuchos::RCP<Tpetra::Operator<double>> from_ifpack2(const char* type,
                                                    const Teuchos::RCP<const Crs>& a,
                                                    const Teuchos::ParameterList& list = {}) {
  const auto m = Ifpack2::Factory::create<Tpetra::RowMatrix<double>>(type, a);
  m->setParameters(list);
  m->initialize();
  m->compute();
  return m;
}

Outcome belos_outcome(const char* method, const Teuchos::RCP<Crs>& a,
                      const Teuchos::RCP<const Tpetra::Operator<double>>& m) {
  const auto x = Teuchos::rcp(new MultiVector(a->getDomainMap(), 1));
  const int iterations = fem::solve_with_belos(method, {a, sample(a->getRangeMap())}, m, x);
  EXPECT_GT(iterations, 1) << method;
  return {iterations, fingerprint(*x)};
}

TEST_F(Override, FeAssemblyIsExactForTermsOfAnySize) {
  for (const bool scattered : {false, true}) {
    const fem::Mesh mesh(world(), {4, 3, 3}, 3, scattered);
    const fem::Elements elements = fem::integrate(mesh);
    const fem::StockAssembly stock(mesh, elements);
    AssemblyPlan<Crs> plan(mesh.unknowns(), elements.unknowns);
    for (int seed = 0; seed < 4; ++seed) {
      const fem::System system = stock.fill(elements);
      EXPECT_EQ(fingerprint(*system.a), fingerprint(*plan.numeric(elements.matrices)));
      MultiVector b(mesh.unknowns(), 1);
      plan.numeric_into(elements.loads, b);
      EXPECT_EQ(fingerprint(*system.b), fingerprint(b));
      // Two doubles cannot hold the sums of these.
      for (std::size_t k = 0; k < elements.matrices.size(); ++k) {
        elements.matrices.data()[k] = wide_number(static_cast<Global>(k), world()->getRank(), seed);
        elements.loads.data()[k / 24] = elements.matrices.data()[k];
      }
      if (seed == 2 && elements.matrices.size() > 0) {
        elements.matrices(0, 23, 23) = std::numeric_limits<double>::infinity();
      }
    }
  }
  EXPECT_EQ(taken_calls()["FECrsMatrix assembly"], 8U);
  EXPECT_EQ(taken_calls()["FEMultiVector assembly"], 8U);
}

TEST_F(Override, AnAssemblyThatIsOverwrittenHalfWayIsReported) {
  const MapPtr rows = make_map(20, Layout::contiguous);
  Tpetra::FEMultiVector<double> b(rows, Teuchos::rcp(new Tpetra::Import<>(rows, rows)), 1);
  b.beginAssembly();
  b.getVectorNonConst(0)->sumIntoLocalValue(0, 1.5);
  b.scale(2);
  b.sumIntoLocalValue(0, 0, 1);
  expect_report("writes other than sumInto", [&] { b.endAssembly(); });
  EXPECT_EQ(b.getData(0)[0], 4);
}

TEST_P(OverrideOn, ReductionsAreExact) {
  const auto both = sample(make_map(300, GetParam()), 2);
  const Vector copy(*both, 1);
  const Vector first(*both, 0);
  EXPECT_EQ(first.dot(copy), tpetra::dot(first, copy));
  EXPECT_EQ(first.norm2(), tpetra::norm2(first));
  for (const char* name : {"dot", "norm1", "norm2", "meanValue", "multiply", "update"}) {
    expect_one_result(("MultiVector::" + std::string(name)).c_str(), [&](const CommPtr& comm) {
      const auto y = sample(make_map(300, GetParam(), comm), 3);
      MultiVector small(Teuchos::rcp(new Map(3, 0, comm, Tpetra::LocallyReplicated)), 3);
      small.multiply(Teuchos::TRANS, Teuchos::NO_TRANS, 0.3, *y, *y, 0);
      const auto z = sample(y->getMap(), 3, 3);
      z->multiply(Teuchos::NO_TRANS, Teuchos::NO_TRANS, 0.7, *y, small, 0.1);
      z->update(0.3, *y, 0.9);
      std::vector<double> results(12);
      const auto part = Teuchos::arrayViewFromVector(results);
      z->dot(*y, part(0, 3));
      z->norm1(part(3, 3));
      z->norm2(part(6, 3));
      z->meanValue(part(9, 3));
      return results;
    });
  }
}

TEST_P(OverrideOn, RandomVectorsHaveOneResultThoughOneRankDrawsASmallOne) {
  expect_one_result("MultiVector::randomize", [&](const CommPtr& parent) {
    const CommPtr comm = parent->duplicate();
    if (comm->getRank() == 0) {
      MultiVector(Teuchos::rcp(new Map(4, 0, comm, Tpetra::LocallyReplicated)), 1).randomize();
    }
    MultiVector x(make_map(90, GetParam(), comm), 2);
    x.randomize();
    const std::uint64_t first = fingerprint(x);
    x.randomize();
    EXPECT_NE(fingerprint(x), first);
    return fingerprint(x);
  });
}

TEST_P(OverrideOn, ApplyHasOurBitsAndSeesNewValues) {
  Whole whole = generators::generate("uniform:90:7");
  const auto a = distribute(whole, GetParam());
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS, Teuchos::NO_TRANS}) {
    const auto x = sample(a->getDomainMap(), 2);
    const auto y = sample(a->getRangeMap(), 2, 2);
    const auto expected = sample(a->getRangeMap(), 2, 2);
    a->apply(*x, *y, mode, 0.3, 0.7);
    make_operator(a)->apply(*x, *expected, mode, 0.3, 0.7);
    EXPECT_EQ(fingerprint(*y), fingerprint(*expected));
    change_values(whole, *a);
  }
  EXPECT_EQ(taken_calls()["CrsMatrix::apply"], 3U);
  expect_one_result("CrsMatrix::getFrobeniusNorm", [&](const CommPtr& comm) {
    return distribute(whole, GetParam(), comm)->getFrobeniusNorm();
  });
}

TEST_P(OverrideOn, MatrixProductsHaveOurBitsAndCanBeRepeated) {
  Whole whole = generators::generate("uniform:90:7");
  const auto a = distribute(whole, GetParam());
  Crs c(a->getRowMap(), 0);
  Tpetra::MatrixMatrix::Multiply(*a, true, *a, false, c);
  EXPECT_EQ(fingerprint(c), fingerprint(*tpetra::spgemm(*a, *a, {Mode::transpose, {}, {}})));
  change_values(whole, *a);
  c.resumeFill();
  Tpetra::MatrixMatrix::Multiply(*a, true, *a, false, c);
  EXPECT_EQ(fingerprint(c), fingerprint(*tpetra::spgemm(*a, *a, {Mode::transpose, {}, {}})));

  const auto coarse = Teuchos::rcp(new Crs(a->getRowMap(), 0));
  Tpetra::TripleMatrixMultiply::MultiplyRAP(*a, true, *a, false, *a, false, *coarse);
  const auto expected = tpetra::galerkin(*a, *a, *a, {Mode::transpose, {}, {}});
  EXPECT_EQ(fingerprint(*coarse), fingerprint(*expected));
  EXPECT_EQ(fingerprint(*tpetra::spgemm(*coarse, c)), fingerprint(*tpetra::spgemm(*expected, c)));
  EXPECT_EQ(taken_calls()["MatrixMatrix::Multiply"], 2U);
  EXPECT_EQ(taken_calls()["TripleMatrixMultiply::MultiplyRAP"], 1U);
}

TEST_P(OverrideOn, BelosWithJacobiOrChebyshevHasOneResult) {
  for (const char* method :
       {"CG", "Block CG", "GMRES", "Block GMRES", "BiCGStab", "MINRES", "TFQMR"}) {
    expect_one_result("Ifpack2 Jacobi", [&](const CommPtr& comm) {
      const auto a = distribute(diffusion(0), GetParam(), comm);
      return belos_outcome(
          method, a,
          from_ifpack2("RELAXATION", a, Teuchos::ParameterList().set("relaxation: sweeps", 3)));
    });
  }
  expect_one_result("Ifpack2 Chebyshev step", [&](const CommPtr& comm) {
    // Each draw on a communicator differs from the one before.
    const auto a = distribute(diffusion(0), GetParam(), comm->duplicate());
    return belos_outcome(
        "CG", a,
        from_ifpack2("CHEBYSHEV", a, Teuchos::ParameterList().set("chebyshev: degree", 3)));
  });
}

TEST_P(OverrideOn, MueLuHasOneResultWhenItIsReusedToo) {
  for (const char* reuse : {"none", "RP"}) {
    expect_one_result("MueLu cycle", [&](const CommPtr& comm) {
      Whole whole = diffusion(0, 8);
      const auto a = distribute(whole, GetParam(), comm);
      Teuchos::ParameterList list;
      list.set("verbosity", "none").set("smoother: type", "CHEBYSHEV").set("reuse: type", reuse);
      const auto m = MueLu::CreateTpetraPreconditioner(Teuchos::RCP<fem::Operator>(a), list);
      const Outcome first = belos_outcome("CG", a, m);
      const auto other = distribute(diffusion(0.1, 8), GetParam(), comm);
      MueLu::ReuseTpetraPreconditioner(other, *m);
      return std::pair(first, belos_outcome("GMRES", other, m));
    });
  }
}

TEST_F(Override, WhatDependsOnThePartitionIsNamedAndStillWorks) {
  const auto a = distribute(diffusion(0), Layout::contiguous);
  expect_report("Ifpack2::RILUK", [&] { belos_outcome("GMRES", a, from_ifpack2("RILUK", a)); });
  expect_report("Ifpack2::AdditiveSchwarz", [&] { from_ifpack2("SCHWARZ", a); });
  expect_report("Ifpack2::Relaxation", [&] {
    from_ifpack2("RELAXATION", a, Teuchos::ParameterList().set("relaxation: type", "Gauss-Seidel"));
  });
  expect_report("MueLu (not smoothed", [&] {
    Teuchos::ParameterList list;
    list.set("verbosity", "none").set("coarse: max size", 50);
    belos_outcome("CG", a, MueLu::CreateTpetraPreconditioner(Teuchos::RCP<fem::Operator>(a), list));
  });
  const auto x = sample(a->getDomainMap());
  const auto y = sample(make_map(216, Layout::scattered));
  const Tpetra::Export<> exporter(x->getMap(), y->getMap());
  expect_report("ADD (vectors)", [&] { y->doExport(*x, exporter, Tpetra::ADD); });
  y->doExport(*x, exporter, Tpetra::INSERT);
  expect_report("computeRowOneNorms", [&] { Tpetra::computeRowOneNorms(*a); });
  expect_report("ColumnOneNorms", [&] { Tpetra::computeRowAndColumnOneNorms(*a, false); });
  expect_report("localApply", [&] { a->localApply(*sample(a->getColMap()), *x); });
  // This gives the program a copy of its own, which must not stop it from starting.
  expect_report("Details::residual",
                [&] { Tpetra::Details::residual(*a, *x, *x, *sample(x->getMap())); });
  expect_report("smoother: overlap", [&] {
    Teuchos::ParameterList list;
    list.set("verbosity", "none").set("smoother: type", "CHEBYSHEV").set("smoother: overlap", 0);
    MueLu::CreateTpetraPreconditioner(Teuchos::RCP<fem::Operator>(a), list);
  });
  if (world()->getSize() > 1) {
    double square = 0;
    expect_report("Tpetra::idot", [&] { Tpetra::idot(&square, *x, *x)->wait(); });
  }
}

TEST_F(Override, MovingAMatrixIsReportedOnlyIfItsRowsOverlap) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const auto a = distribute(diffusion(0.1), Layout::contiguous);
  const MapPtr rows = make_map(216, Layout::scattered);
  const auto insert = [&](const Teuchos::RCP<const Crs>& from) {
    Crs(rows, 100).doExport(*from, Tpetra::Export<>(from->getRowMap(), rows), Tpetra::INSERT);
  };
  const auto complete = [&](const Teuchos::RCP<const Crs>& from) {
    Tpetra::exportAndFillCompleteCrsMatrix(from, Tpetra::Export<>(from->getRowMap(), rows), rows,
                                           rows);
  };
  insert(a);
  complete(a);
  Tpetra::RowMatrixTransposer<double>(a).createTranspose();
  EXPECT_THAT(bypassed_calls(), IsEmpty());

  const auto shared = distribute(diffusion(0.1), a->getColMap(), rows, rows);
  expect_report("Export that adds", [&] { insert(shared); });
  expect_report("Export that adds", [&] { complete(shared); });
}

TEST_F(Override, StrictModeThrowsOnEveryRank) {
  const auto a = distribute(diffusion(0), Layout::gaps);
  setenv("REPROSPARSE_STRICT", "1", 1);
  expect_report("RILUK", [&] {
    expect_error("REPROSPARSE_STRICT: Ifpack2::RILUK", [&] { from_ifpack2("RILUK", a); });
  });
  unsetenv("REPROSPARSE_STRICT");
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
