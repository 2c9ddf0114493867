#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "distributed.hpp"
#include "reprosparse/io.hpp"
#include "support/data.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using TpetraOperator = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, TpetraOperator, layouts(), name_of);

struct Call {
  Teuchos::ETransp mode = Teuchos::NO_TRANS;
  int columns = 1;
  double alpha = 1;
  double beta = 0;
  Summation summation = Summation::ordered;
};

std::uint64_t applied(const Tpetra::Operator<double>& a, const Call& call = {}) {
  const bool plain = call.mode == Teuchos::NO_TRANS;
  const auto x = sample(plain ? a.getDomainMap() : a.getRangeMap(), call.columns);
  const auto y = sample(plain ? a.getRangeMap() : a.getDomainMap(), call.columns, 5);
  a.apply(*x, *y, call.mode, call.alpha, call.beta);
  return fingerprint(*y);
}

std::uint64_t applied_on_one_node(const Whole& a, const Call& call = {}) {
  const bool plain = call.mode == Teuchos::NO_TRANS;
  const auto x = whole_sample(plain ? a.cols : a.rows, call.columns);
  const auto y = whole_sample(plain ? a.rows : a.cols, call.columns, 5);
  spmv(Exec(), call.alpha, one_node(a), x, call.beta, y,
       {plain ? Mode::normal : Mode::transpose, call.summation});
  return reprosparse::fingerprint(Exec(), y);
}

void expect_one_node_bits(const Whole& whole, const Teuchos::RCP<Crs>& a) {
  for (const Summation summation : {Summation::ordered, Summation::exact}) {
    const Operator<double> op(a, {summation});
    for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS, Teuchos::CONJ_TRANS}) {
      for (const Call& call :
           {Call{mode, 1, 1, 0, summation}, Call{mode, 1, 0.7, -1.3, summation},
            Call{mode, 3, 0.7, -1.3, summation}, Call{mode, 2, 0, 0.1, summation}}) {
        EXPECT_EQ(applied(op, call), applied_on_one_node(whole, call))
            << "mode " << mode << ", " << call.columns << " columns";
      }
    }
  }
}

TEST_P(TpetraOperator, GivesTheOneNodeBitsInEveryModeAndSummation) {
  for (const char* name : {"uniform:300:20", "wide:12:2000:700", "poisson27:12"}) {
    SCOPED_TRACE(name);
    const Whole whole = generators::generate(name);
    expect_one_node_bits(whole, distribute(whole, GetParam()));
  }
}

TEST_P(TpetraOperator, WorksWithFewerRowsThanRanksAndWithNoEntries) {
  for (const Whole& whole : {generators::generate("wide:2:40:30"), no_entries(5, 3),
                             no_entries(0, 3), no_entries(3, 0)}) {
    expect_one_node_bits(whole, distribute(whole, GetParam()));
  }
}

TEST_P(TpetraOperator, TakesRowDomainAndRangeMapsThatAllDiffer) {
  const Whole whole = generators::generate("uniform:200:20");
  expect_one_node_bits(whole,
                       distribute(whole, make_map(200, GetParam()), make_map(200, Layout::gaps),
                                  make_map(200, Layout::scattered)));
}

TEST_P(TpetraOperator, JoinsRowsThatAreSplitOverRanks) {
  const Whole whole = generators::generate("uniform:200:20");
  const MapPtr every_row = Teuchos::rcp(new Map(200, 0, world(), Tpetra::LocallyReplicated));
  const MapPtr map = make_map(200, GetParam());
  const auto mine = [](int column) { return column % world()->getSize() == world()->getRank(); };
  expect_one_node_bits(whole, distribute(whole, every_row, map, map, mine));
}

TEST_P(TpetraOperator, TakesViewsOfScatteredColumnsAndLeavesTheOthers) {
  const Whole whole = generators::generate("uniform:100:20");
  const Operator<double> op(distribute(whole, GetParam()));
  const Teuchos::Array<std::size_t> from(Teuchos::tuple<std::size_t>(2, 0));
  const Teuchos::Array<std::size_t> to(Teuchos::tuple<std::size_t>(0, 3));
  const auto y = sample(op.getRangeMap(), 4);
  op.apply(*sample(op.getDomainMap(), 3)->subView(from), *y->subViewNonConst(to));

  const auto expected = whole_sample(100, 4);
  for (int j = 0; j < 2; ++j) {
    spmv(Exec(), one_node(whole), Kokkos::subview(whole_sample(100, 3), Kokkos::ALL, from[j]),
         Kokkos::subview(expected, Kokkos::ALL, to[j]));
  }
  EXPECT_EQ(fingerprint(*y), reprosparse::fingerprint(Exec(), expected));
}

TEST_P(TpetraOperator, MultipliesInPlace) {
  const Whole whole = generators::generate("uniform:100:20");
  const Operator<double> op(distribute(whole, GetParam()));
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS}) {
    const auto x = sample(op.getDomainMap());
    op.apply(*x, *x, mode);
    EXPECT_EQ(fingerprint(*x), applied_on_one_node(whole, {mode}));
  }
}

TEST_P(TpetraOperator, DoesNotReadYWhenBetaIsZero) {
  const Whole whole = generators::generate("uniform:100:20");
  const Operator<double> op(distribute(whole, GetParam()));
  MultiVector y(op.getRangeMap(), 1);
  y.putScalar(std::nan(""));
  op.apply(*sample(op.getDomainMap()), y);
  EXPECT_EQ(fingerprint(y), applied_on_one_node(whole));
}

TEST_P(TpetraOperator, TakesNewValuesForBothDirections) {
  Whole whole = generators::generate("uniform:100:20");
  const auto a = distribute(whole, GetParam());
  const auto op = make_operator(a);
  EXPECT_EQ(applied(*op, {Teuchos::TRANS}), applied_on_one_node(whole, {Teuchos::TRANS}));
  change_values(whole, *a);
  op->update_values();
  EXPECT_EQ(applied(*op), applied_on_one_node(whole));
  EXPECT_EQ(applied(*op, {Teuchos::TRANS}), applied_on_one_node(whole, {Teuchos::TRANS}));
}

TEST_P(TpetraOperator, NeverComputesOnStaleValues) {
  for (const char* name : {"uniform:100:20", "poisson7:9"}) {
    Whole whole = generators::generate(name);
    const auto a = distribute(whole, GetParam());
    const auto op = make_operator(a);
    // The second round changes the values after the transpose has been planned.
    for (int round = 0; round < 2; ++round) {
      change_values(whole, *a);
      for (const Call& call : {Call{}, Call{Teuchos::TRANS}, Call{Teuchos::TRANS, 2}}) {
        EXPECT_EQ(applied(*op, call), applied_on_one_node(whole, call));
      }
    }
  }
}

TEST_P(TpetraOperator, ATransposedProductSeesAnyOneSignThatChanges) {
  Whole whole = generators::generate("poisson7:6");
  const auto a = distribute(whole, GetParam());
  const auto op = make_operator(a);
  for (int row = 0; row < whole.rows; row += 5) {
    const int entry = whole.offsets[row] + row % 4;
    const Global column = whole.columns[entry];
    whole.values[entry] *= -1;
    a->resumeFill();
    a->replaceGlobalValues(row, 1, &whole.values[entry], &column);
    a->fillComplete();
    // Several vectors use a copy of the values.
    const Call call{Teuchos::TRANS, 2};
    EXPECT_EQ(applied(*op, call), applied_on_one_node(whole, call)) << row;
  }
}

TEST_P(TpetraOperator, FollowsAMatrixThatGetsANewPattern) {
  Whole whole = generators::generate("uniform:100:20");
  const auto a = distribute(whole, GetParam());
  const auto op = make_operator(a);
  Operator<double> unchecked(a, {Summation::ordered, false});
  Tpetra::removeCrsMatrixZeros(*a, 0.5);
  EXPECT_LT(a->getGlobalNumEntries(), whole.values.size());
  const std::uint64_t fresh = applied(Operator<double>(a));
  EXPECT_EQ(applied(*op), fresh);
  // A rank with no rows sees no change, and would go on alone.
  if (GetParam() == Layout::contiguous) {
    EXPECT_THROW(applied(unchecked), Error);
  }
  unchecked.update_values();
  EXPECT_EQ(applied(unchecked), fresh);
}

TEST(TpetraIndices, MayStartAtOneOrBeyondThirtyTwoBits) {
  const Whole whole = generators::generate("uniform:100:20");
  for (const std::int64_t base : {std::int64_t{1}, std::int64_t{1} << 40}) {
    if (static_cast<Global>(base) == base) {
      const MapPtr map = Teuchos::rcp(new Map(100, static_cast<Global>(base), world()));
      expect_one_node_bits(whole, distribute(whole, map, map, map));
    }
  }
}

TEST(StockTpetra, ChangesAProductsBitsWithTheRankCount) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const Whole whole = generators::generate("uniform:300:20");
  EXPECT_NE(applied(*distribute(whole, Layout::contiguous)),
            applied(*distribute(whole, Layout::contiguous, alone())));
}

/// The fields of a matrix's line in the table of expected fingerprints, by heading.
std::map<std::string, std::string> published(const std::string& file) {
  std::ifstream table(test::data_dir() / "matrices" / "expected.tsv");
  std::string headings;
  std::getline(table, headings);
  std::string line;
  while (std::getline(table, line) && line.rfind(file, 0) != 0) {
  }
  std::istringstream keys(headings);
  std::istringstream values(line);
  std::map<std::string, std::string> fields;
  for (std::string key; keys >> key;) {
    values >> fields[key];
  }
  return fields;
}

TEST(PublicMatrices, GiveTheirKnownFingerprintsOnAScatteredMap) {
  if (!test::has_data()) {
    GTEST_SKIP() << "REPROSPARSE_DATA_DIR has no matrices";
  }
  for (const std::string file : {"ex31.mtx.gz", "zenios.mtx.gz"}) {
    const auto read = io::read_sparse<double>(test::data_dir() / "matrices" / file);
    Whole whole = no_entries(read.rows, read.cols);
    whole.offsets.assign(read.offsets.begin(), read.offsets.end());
    whole.columns.assign(read.columns.begin(), read.columns.end());
    whole.values.assign(read.values.begin(), read.values.end());
    const auto a = distribute(whole, Layout::scattered);
    const auto known = [&](const char* heading) {
      return std::stoull(published(file).at(heading), nullptr, 16);
    };
    const Operator<double> op(a);
    EXPECT_EQ(applied(op), known("spmv")) << file;
    EXPECT_EQ(applied(op, {Teuchos::TRANS}), known("spmv_T")) << file;
    EXPECT_EQ(applied(Operator<double>(a, {Summation::exact})), known("spmv_exact")) << file;
    EXPECT_EQ(fingerprint(*tpetra::spgemm(*a, *a)), known("square")) << file;
  }
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
