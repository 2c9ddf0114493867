// Inputs at the limits of the short cuts in the host's SpMV.
#include <cmath>
#include <utility>

#include "impl/ops/spmv/host/compressed_pattern.hpp"
#include "runs.hpp"

namespace reprosparse::test {
namespace {

namespace host = impl::host;

ON_EACH_BACKEND_AND_TYPE(HostSpmvPaths);
ON_EACH_BACKEND(LargeHostSpmvPaths);

TEST_P(HostSpmvPaths, RunsOfLikeRowsWorkAtAnyStepAndLength) {
  HostMatrix a{1000, {}};
  for (const Index size : {0, 1, 3, 4, 5, 8, 9, 16, 23, 256}) {
    for (const Index step : {1, 0, -1, 3}) {
      append_run(a, inputs.row(size, 100, 400, Columns::repeated), 3 + 300 / (size + 4), step);
    }
  }
  Inputs special(target.scalar, 1, Values::special);
  EXPECT_TRUE(agrees(spmv_problem(inputs, inputs.revalued(a))));
  EXPECT_TRUE(agrees(spmv_problem(special, special.revalued(a))));
}

TEST_P(LargeHostSpmvPaths, ColumnsMayLieAtTheEdgesOfEveryWindow) {
  constexpr Index width = Index{1} << host::column_window_bits;
  constexpr Index row_length = 20;
  HostMatrix a{(host::column_windows + 1) * width, {}};
  for (Index row = 0; row * row_length <= host::least_windowed_entries; ++row) {
    const Index windows = 1 + row / 150 % (host::column_windows + 1);
    Row& entries = a.rows.emplace_back();
    for (Index k = 0; k < row_length; ++k) {
      const Index column = inputs.below(windows) * width + inputs.below(2) * (width - 1);
      entries.push_back({column, inputs.value()});
    }
  }
  EXPECT_TRUE(agrees(spmv_problem(inputs, std::move(a))));
}

TEST_P(LargeHostSpmvPaths, ASharedRowMayNeedSeveralRounds) {
  const HostMatrix a = inputs.matrix({2, 65'600}, 50, Columns::repeated);
  EXPECT_TRUE(agrees(spmv_problem(inputs, a, {}, 33)));
}

TEST_P(HostSpmvPaths, ExactSumsHoldWhereTheSplitRunsOutOfBits) {
  const int highest = is_single(target.scalar) ? 127 : 1023;
  for (const int top : {0, highest, highest - 8, highest - 9, 60 - highest}) {
    HostMatrix a{1, {}};
    for (int gap = 34; gap < 48; ++gap) {
      Row& row = a.rows.emplace_back();
      for (int k = 0; k < impl::chunk_terms; ++k) {
        const double size = 1 - std::fabs(inputs.value().re) / 2;
        const double term = is_single(target.scalar) ? static_cast<float>(size) : size;
        row.push_back({0, std::ldexp(term, k % 32 == 0 ? top - gap : top)});
      }
      // The large terms cancel here, which shows the last bits of the small ones.
      Row cancelling = row;
      for (int k = 1; k < impl::chunk_terms / 2; ++k) {
        if (k % 32 != 0) {
          cancelling[k + impl::chunk_terms / 2].value = -cancelling[k].value.re;
        }
      }
      a.rows.push_back(std::move(cancelling));
    }
    SpmvProblem problem = spmv_problem(inputs, std::move(a), {Mode::normal, Summation::exact});
    problem.x = {{1}};
    EXPECT_TRUE(agrees(problem)) << "terms below 2^" << top;
  }
}

}  // namespace
}  // namespace reprosparse::test
