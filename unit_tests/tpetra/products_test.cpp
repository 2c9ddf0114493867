#include <TpetraExt_MatrixMatrix.hpp>
#include <Tpetra_FECrsMatrix.hpp>

#include "distributed.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using TpetraProduct = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, TpetraProduct, layouts(), name_of);

SpgemmOptions modes(Mode a, Mode b = Mode::normal) {
  SpgemmOptions options;
  options.mode_a = a;
  options.mode_b = b;
  return options;
}

std::uint64_t one_node_product(const Whole& a, const Whole& b, const SpgemmOptions& options = {}) {
  return reprosparse::fingerprint(Exec(),
                                  reprosparse::spgemm(Exec(), one_node(a), one_node(b), options));
}

std::uint64_t one_node_galerkin(const Whole& r, const Whole& a, const Whole& p,
                                const SpgemmOptions& options = {}) {
  return reprosparse::fingerprint(
      Exec(), reprosparse::galerkin(Exec(), one_node(r), one_node(a), one_node(p), options));
}

TEST_P(TpetraProduct, GivesTheOneNodeBitsWithEitherFactorTransposed) {
  const Whole a = generators::generate("uniform:120:20", 1);
  const Whole b = generators::generate("uniform:120:30", 2);
  const auto left = distribute(a, GetParam());
  const auto right = distribute(b, Layout::scattered);
  for (const Mode mode_a : {Mode::normal, Mode::transpose}) {
    for (const Mode mode_b : {Mode::normal, Mode::conjugate_transpose}) {
      EXPECT_EQ(fingerprint(*tpetra::spgemm(*left, *right, modes(mode_a, mode_b))),
                one_node_product(a, b, modes(mode_a, mode_b)));
    }
  }
}

TEST_P(TpetraProduct, WorksWithFewerRowsThanRanksAndWithNoEntries) {
  const Whole wide = generators::generate("wide:2:40:30");
  const SpgemmOptions options = modes(Mode::normal, Mode::transpose);
  for (const Whole& a : {wide, no_entries(3, 40), no_entries(0, 40)}) {
    EXPECT_EQ(fingerprint(*tpetra::spgemm(*distribute(a, GetParam()), *distribute(wide, GetParam()),
                                          options)),
              one_node_product(a, wide, options));
  }
  const auto c = tpetra::spgemm(*distribute(no_entries(3, 0), GetParam()),
                                *distribute(no_entries(0, 2), GetParam()));
  EXPECT_EQ(c->getGlobalNumRows(), 3U);
  EXPECT_EQ(c->getGlobalNumCols(), 2U);
  EXPECT_EQ(c->getGlobalNumEntries(), 0U);
}

TEST_P(TpetraProduct, IsAMatrixThatStockTpetraCanUse) {
  // Sums of small integers are exact in any order.
  const auto a = distribute(generators::generate("poisson7:5"), GetParam());
  const auto c = tpetra::spgemm(*a, *a);
  Crs stock(a->getRowMap(), 0);
  Tpetra::MatrixMatrix::Multiply(*a, false, *a, false, stock);
  EXPECT_EQ(fingerprint(*c), fingerprint(stock));

  Vector ours(a->getRowMap());
  Vector theirs(a->getRowMap());
  c->getLocalDiagCopy(ours);
  stock.getLocalDiagCopy(theirs);
  EXPECT_EQ(fingerprint(ours), fingerprint(theirs));
  c->apply(Vector(ours, Teuchos::Copy), ours);
  stock.apply(Vector(theirs, Teuchos::Copy), theirs);
  EXPECT_EQ(fingerprint(ours), fingerprint(theirs));
}

TEST_P(TpetraProduct, IsRecomputedFromValuesInPlaceAndInNewMatrices) {
  Whole a = generators::generate("uniform:120:20", 1);
  Whole b = generators::generate("uniform:120:30", 2);
  const auto left = distribute(a, GetParam());
  SpgemmPlan plan(*left, *distribute(b, GetParam()));
  const Teuchos::RCP<const Crs> c = plan.result();
  for (int round = 0; round < 3; ++round) {
    change_values(a, *left);
    std::reverse(b.values.begin(), b.values.end());
    plan.numeric(*left, *distribute(b, GetParam()));
    EXPECT_EQ(fingerprint(*c), one_node_product(a, b));
  }
}

TEST_P(TpetraProduct, GalerkinGivesTheOneNodeBitsAndIsReusable) {
  Whole a = generators::generate("brick27:6");
  Whole p = generators::generate("prolongator:6");
  const Whole r = generators::generate("restrictor:6", 2);
  const auto fine = distribute(a, GetParam());
  const auto up = distribute(p, GetParam());
  EXPECT_EQ(fingerprint(*tpetra::galerkin(*distribute(r, GetParam()), *fine, *up)),
            one_node_galerkin(r, a, p));

  GalerkinPlan plan(*up, *fine, *up, modes(Mode::transpose));
  EXPECT_EQ(fingerprint(*plan.result()), one_node_galerkin(p, a, p, modes(Mode::transpose)));
  change_values(a, *fine);
  change_values(p, *up);
  plan.numeric(*up, *fine, *up);
  EXPECT_EQ(fingerprint(*plan.result()), one_node_galerkin(p, a, p, modes(Mode::transpose)));
}

TEST(FiniteElementMatrices, AreOperandsOfEveryProduct) {
  const MapPtr map = make_map(20, Layout::contiguous);
  const auto graph = Teuchos::rcp(new Tpetra::FECrsGraph<>(map, map, 1));
  graph->beginAssembly();
  for (const Global row : map->getLocalElementList()) {
    graph->insertGlobalIndices(row, 1, &row);
  }
  graph->endAssembly();
  const auto fe = Teuchos::rcp(new Tpetra::FECrsMatrix<double>(graph));
  fe->beginAssembly();
  for (const Global row : map->getLocalElementList()) {
    const double value = 0.1 * static_cast<double>(row + 1);
    fe->sumIntoGlobalValues(row, 1, &value, &row);
  }
  fe->endAssembly();

  const Crs& plain = *fe;
  const std::uint64_t square = fingerprint(*tpetra::spgemm(plain, plain));
  EXPECT_NE(square, fingerprint(*fe));
  EXPECT_EQ(fingerprint(*tpetra::spgemm(*fe, *fe)), square);
  EXPECT_EQ(fingerprint(*tpetra::spgemm(plain, *fe)), square);
  EXPECT_EQ(fingerprint(*SpgemmPlan(*fe, plain).result()), square);
  const std::uint64_t cube = fingerprint(*tpetra::galerkin(plain, plain, plain));
  EXPECT_EQ(fingerprint(*tpetra::galerkin(plain, *fe, plain)), cube);
  EXPECT_EQ(fingerprint(*GalerkinPlan(*fe, *fe, *fe).result()), cube);
  EXPECT_TRUE(make_operator(fe)->getRangeMap()->isSameAs(*map));
}

TEST(StockTpetra, ChangesAMatrixProductsBitsWithTheRankCount) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const auto square = [](const CommPtr& comm) {
    const auto a = distribute(generators::generate("uniform:120:30"), Layout::contiguous, comm);
    Crs c(a->getRowMap(), 0);
    Tpetra::MatrixMatrix::Multiply(*a, false, *a, false, c);
    return fingerprint(c);
  };
  EXPECT_NE(square(world()), square(alone()));
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
