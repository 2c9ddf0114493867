// Most mistakes here are made on the last rank alone, and every rank must hear of them.
#include "distributed.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

class TpetraError : public testing::Test {
 protected:
  Whole whole = generators::generate("uniform:60:5");
  Teuchos::RCP<Crs> a = distribute(whole, Layout::contiguous);
  Teuchos::RCP<MultiVector> x = sample(a->getDomainMap());
  Teuchos::RCP<MultiVector> y = sample(a->getRangeMap());
  Teuchos::RCP<MultiVector> two_columns = sample(a->getRangeMap(), 2);
  Teuchos::RCP<MultiVector> elsewhere = sample(make_map(60, Layout::scattered));
};

TEST_F(TpetraError, AWrongVectorLeavesYUntouchedAndTheOperatorUsable) {
  const Operator<double> op(a);
  const std::uint64_t before = fingerprint(*y);
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS}) {
    expect_error(from_last_rank("X is not distributed by op(A)'s domain map"),
                 [&] { op.apply(on_last_rank() ? *elsewhere : *x, *y, mode); });
    expect_error(from_last_rank("the number of Y's columns is 2 but must be 1"),
                 [&] { op.apply(*x, on_last_rank() ? *two_columns : *y, mode); });
  }
  EXPECT_EQ(fingerprint(*y), before);
  op.apply(*x, *y);
  Operator<double>(a).apply(*x, *x);
  EXPECT_EQ(fingerprint(*y), fingerprint(*x));
}

TEST_F(TpetraError, RanksThatAskForDifferentProductsAreTold) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const Operator<double> op(a);
  expect_error("the ranks disagree on the mode",
               [&] { op.apply(*x, *y, on_last_rank() ? Teuchos::TRANS : Teuchos::NO_TRANS); });
  MultiVector& z = on_last_rank() ? *two_columns : *y;
  expect_error("the ranks disagree on the number of X's columns", [&] { op.apply(z, z); });
  expect_error("the ranks disagree on the summation",
               [&] { make_operator(a, {on_last_rank() ? Summation::exact : Summation::ordered}); });
}

TEST_F(TpetraError, WithoutCollectiveErrorsAWrongVectorIsStillRefused) {
  const Operator<double> op(a, {Summation::ordered, false});
  expect_error("the number of Y's columns", [&] { op.apply(*x, *two_columns); });
}

TEST_F(TpetraError, AMatrixMustBeFillComplete) {
  const auto open = Teuchos::rcp(new Crs(a->getRowMap(), 1));
  const Teuchos::RCP<Crs> mine = on_last_rank() ? open : a;
  const std::string cause = from_last_rank("the matrix is not fill complete");
  expect_error(cause, [&] { make_operator(mine); });
  expect_error(cause, [&] { tpetra::spgemm(*a, *mine); });
  expect_error(cause, [&] { fingerprint(*mine); });
  expect_error("the matrix is null", [] { make_operator(Teuchos::RCP<Crs>()); });
}

TEST_F(TpetraError, ADomainMapMustBeOneToOne) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const MapPtr replicated = Teuchos::rcp(new Map(60, 0, world(), Tpetra::LocallyReplicated));
  const auto b = distribute(whole, a->getRowMap(), replicated, a->getRangeMap());
  expect_error("must be one-to-one", [&] { make_operator(b); });
}

TEST_F(TpetraError, AnEntryMustBeOnOneRank) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const MapPtr every_row = Teuchos::rcp(new Map(60, 0, world(), Tpetra::LocallyReplicated));
  const int shared = whole.columns[0];
  const auto mine = [&](int column) {
    return world()->getRank() == 0 || (on_last_rank() && column == shared);
  };
  const auto b = distribute(whole, every_row, a->getDomainMap(), a->getRangeMap(), mine);
  const std::string cause = ", " + std::to_string(shared) + ") is stored on ranks ";
  expect_error("entry (0" + cause, [&] { make_operator(b); });
  expect_error(cause, [&] { tpetra::spgemm(*a, *b); });
  expect_error(cause, [&] { tpetra::spgemm(*b, *a, {Mode::transpose, Mode::normal, {}}); });
}

TEST_F(TpetraError, FactorsMustFitTogether) {
  expect_error("the left factor has 60 columns but the right factor has 59 rows",
               [&] { tpetra::spgemm(*a, *distribute(no_entries(59, 4), Layout::contiguous)); });
  const MapPtr from_one = Teuchos::rcp(new Map(60, 1, world()));
  expect_error("index 60 is missing",
               [&] { tpetra::spgemm(*a, *distribute(whole, from_one, from_one, from_one)); });
}

TEST_F(TpetraError, AnotherPatternLeavesTheResultUntouchedAndThePlanUsable) {
  // One column moves, in the last rank's last row.
  Whole moved = whole;
  int free_column = 0;
  while (std::count(whole.columns.begin() + whole.offsets[59], whole.columns.end(), free_column) >
         0) {
    ++free_column;
  }
  moved.columns.back() = free_column;
  const auto other = distribute(moved, Layout::contiguous);
  GalerkinPlan plan(*a, *a, *a);
  const std::uint64_t before = fingerprint(*plan.result());
  change_values(whole, *a);
  const std::string cause = from_last_rank("the matrix does not have the pattern");
  expect_error(cause, [&] { plan.numeric(*other, *a, *a); });
  expect_error(cause, [&] { plan.numeric(*a, *a, *other); });
  EXPECT_EQ(fingerprint(*plan.result()), before);
  plan.numeric(*a, *a, *a);
  EXPECT_EQ(fingerprint(*plan.result()), fingerprint(*tpetra::galerkin(*a, *a, *a)));
}

TEST_F(TpetraError, ADotNeedsVectorsOnOneMap) {
  expect_error(from_last_rank("y is not distributed by x's map"),
               [&] { dots(*x, on_last_rank() ? *elsewhere : *y); });
  expect_error(from_last_rank("the number of y's columns is 2 but must be 1"),
               [&] { dots(*x, on_last_rank() ? *two_columns : *y); });
}

TEST_F(TpetraError, RunningOutOfMemoryKeepsItsTypeAndSize) {
  const std::size_t too_many = std::size_t{1} << 58;
  std::size_t reported = 0;
  try {
    detail::network_of(*a)->together([&] {
      detail::allocate<Kokkos::View<char*, Exec>>("ReproSparse::test::huge",
                                                  on_last_rank() ? too_many : 1);
    });
  } catch (const OutOfMemory& error) {
    reported = error.bytes();
  }
  EXPECT_EQ(reported, too_many);
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
