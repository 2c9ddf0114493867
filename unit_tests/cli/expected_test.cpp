// The fingerprints of public matrices, as an independent implementation gave them, on every back
// end and on 1, 2, 3 and 7 threads.
#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <map>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/products.hpp"
#include "cli/text.hpp"
#include "impl/runtime/backend.hpp"
#include "reprosparse/config.hpp"
#include "support/data.hpp"

namespace reprosparse::cli {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_table(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string heading;
  std::getline(file, heading);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(heading);
    std::istringstream cells(line);
    Row& row = rows.emplace_back();
    for (std::string name; names >> name;) {
      cells >> row[name];
    }
  }
  return rows;
}

void expect_row(Space space, const Sparse& host, const Row& row) {
  SCOPED_TRACE(row.at("file") + " on " + space.backend->name() + ", thread limit " +
               std::to_string(space.max_threads));
  const std::map<std::string, SpmvOptions> spmv_columns{
      {"spmv", {}},
      {"spmv_T", {Mode::transpose}},
      {"spmv_H", {Mode::conjugate_transpose}},
      {"spmv_exact", {Mode::normal, Summation::exact}}};
  const Sparse a = upload(space, host);
  for (const auto& [column, expected] : row) {
    if (expected == "-" || column == "file" || column == "square_entries") {
      continue;
    }
    if (column == "square") {
      const auto c = run_operation(space, detail::SpgemmOperands{a, a}, SpgemmOptions{});
      EXPECT_EQ(std::to_string(c.value.num_values), row.at("square_entries"));
      EXPECT_EQ(hex_text(c.fingerprint), expected) << column;
      continue;
    }
    const SpmvProblem problem = default_problem(a, spmv_columns.at(column));
    EXPECT_EQ(hex_text(run_spmv(space, a, problem).fingerprint), expected) << column << ", planned";
    const Dense x = upload(space, problem.host_x);
    const Dense y = upload(space, problem.host_y);
    detail::spmv(space, {problem.alpha, a, x, problem.beta, y}, problem.options);
    EXPECT_EQ(hex_text(detail::fingerprint(space, y)), expected) << column << ", one-shot";
  }
}

/// The parameter says whether to take the complex files or the real ones.
class Expected : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!test::has_data()) {
      GTEST_SKIP() << "skipped: REPROSPARSE_DATA_DIR names no test data";
    }
    if (!std::array{REPROSPARSE_HAS_DOUBLE, REPROSPARSE_HAS_COMPLEX_DOUBLE}.at(GetParam())) {
      GTEST_SKIP() << "skipped: REPROSPARSE_SCALARS leaves this type out";
    }
  }

  static void expect_table(const char* table, const char* folder) {
    int files = 0;
    for (const Row& row : read_table(test::data_dir() / table)) {
      Input input(test::data_dir() / folder / row.at("file"));
      if (input.is_complex() == GetParam()) {
        ++files;
        const Sparse host = input.load_sparse(scalar_kind(false, input.is_complex()));
        for (const Space space : with_thread_counts(impl::default_spaces(), 1)) {
          expect_row(space, host, row);
        }
      }
    }
    EXPECT_GT(files, 0);
  }
};

TEST_P(Expected, PublicMatricesGiveTheirFingerprints) {
  expect_table("matrices/expected.tsv", "matrices");
}

TEST_P(Expected, FormatSamplesGiveTheirFingerprints) {
  expect_table("matrix-market/expected.tsv", "matrix-market/valid");
}

TEST_P(Expected, PublicMatricesGiveTheFingerprintsOfTheirSums) {
  int files = 0;
  for (const Row& row : read_table(test::data_dir() / "matrices/expected_solves.tsv")) {
    Settings settings;
    settings.a = settings.b = test::data_dir() / "matrices" / row.at("file");
    settings.alpha = "0.75";
    settings.b_factor = "-1.25";
    settings.mode_b = Mode::transpose;
    if (row.at("add") == "-" || Input(settings.a).is_complex() != GetParam()) {
      continue;
    }
    ++files;
    for (const Space space : with_thread_counts(impl::default_spaces(), 1)) {
      std::ostringstream out;
      spadd(settings, space, out);
      EXPECT_NE(out.str().find("fingerprint: " + row.at("add")), std::string::npos)
          << row.at("file") << '\n'
          << out.str();
    }
  }
  EXPECT_GT(files, 0);
}

/// Runs the command of one column of expected_solves.tsv, and returns its report.
std::string solve_report(const std::string& file, const std::string& column, Space space) {
  Settings settings;
  settings.a = file;
  settings.triangle = column == "upper" ? Triangle::upper : Triangle::lower;
  settings.mode = column == "lower_T" ? Mode::transpose : Mode::normal;
  settings.level = column == "ilu1" ? 1 : 0;
  std::ostringstream out;
  (column.rfind("ilu", 0) == 0 ? ilu : trsv)(settings, space, out);
  return out.str();
}

TEST_P(Expected, PublicMatricesGiveTheFingerprintsOfTheirSolvesAndFactors) {
  int cells = 0;
  for (const Row& row : read_table(test::data_dir() / "matrices/expected_solves.tsv")) {
    const std::string file = test::data_dir() / "matrices" / row.at("file");
    if (Input(file).is_complex() != GetParam()) {
      continue;
    }
    for (const std::string column : {"lower", "upper", "lower_T", "ilu0", "ilu1"}) {
      if (row.at(column) == "-") {
        continue;
      }
      ++cells;
      for (const Space space : with_thread_counts(impl::default_spaces(), 1)) {
        const std::string report = solve_report(file, column, space);
        EXPECT_NE(report.find("fingerprint: " + row.at(column)), std::string::npos)
            << row.at("file") << ", " << column << '\n'
            << report;
      }
    }
  }
  EXPECT_GT(cells, 0);
}

INSTANTIATE_TEST_SUITE_P(, Expected, testing::Bool(),
                         [](const auto& kind) { return kind.param ? "Complex" : "Real"; });

}  // namespace
}  // namespace reprosparse::cli
