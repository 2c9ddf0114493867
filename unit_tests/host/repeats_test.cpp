// Products whose rows repeat one another, or nearly do, for the host's `RowRun`.
#include "impl/ops/spgemm/host/tuning.hpp"
#include "runs.hpp"

namespace reprosparse::test {
namespace {

namespace host = impl::host;

ON_EACH_BACKEND_AND_TYPE(HostRepeats);

TEST_P(HostRepeats, RowsOfAProductMayRepeatWithAnyPeriod) {
  for (const Index span : {200, 1'000'000}) {
    for (Index period = 1; period <= host::repeat_period + 1; ++period) {
      const HostMatrix shapes =
          inputs.matrix(inputs.lengths(period, 9, 14), span, Columns::repeated);
      HostMatrix b{span + 400, {}};
      for (Index row = 0; row < 400; ++row) {
        shift(b.rows.emplace_back(row % 97 == 0 ? Row{} : shapes.rows[row % period]), row / period);
      }
      HostMatrix a{400, {}};
      for (const Index step : {1, 0, -1, 2}) {
        for (const Index count : {2, 3, 6, 41}) {
          append_run(a, inputs.row(9, 50, 200, Columns::repeated), count, step);
        }
      }
      EXPECT_TRUE(agrees(SpgemmProblem{inputs.revalued(a), inputs.revalued(b)}))
          << "period " << period << ", span " << span;
    }
  }
}

TEST_P(HostRepeats, RowsThatTakeTurnsAreGroupedUnlessOneOfThemCannotBe) {
  constexpr Index wide = 1'000'000;
  for (const Row& odd :
       {inputs.row(5, 0, 200, Columns::repeated), Row{}, inputs.row(12, 0, wide, Columns::sorted),
        inputs.row(host::longest_grouped_row, 0, 2000, Columns::sorted)}) {
    HostMatrix b{wide + 100, {}};
    append_run(b, inputs.row(14, 0, 200, Columns::repeated), 100, 1);
    append_run(b, odd, 50, 1);
    HostMatrix a{length(b.rows), {}};
    for (int period = 2; period <= host::repeat_period; ++period) {
      for (const Index turns : {2, 3, 4, 5, 8, 9, 17, 20}) {
        std::vector<Row> rows(period);
        for (int i = 0; i < period; ++i) {
          rows[i] = inputs.row(9 + i, i == turns % period ? 100 : 0, 30, Columns::repeated);
        }
        for (Index turn = 0; turn < turns; ++turn) {
          for (Row& row : rows) {
            a.rows.push_back(row);
            shift(row, 1);
          }
        }
      }
    }
    EXPECT_TRUE(agrees(SpgemmProblem{inputs.revalued(a), inputs.revalued(b)})) << odd.size();
  }
}

/// `count` rows that take turns among `kinds`, one column further with each turn. About one in
/// `flawed_one_in` has an entry moved or dropped.
HostMatrix flawed_turns(Inputs& inputs, HostMatrix kinds, Index count, Index flawed_one_in) {
  HostMatrix a{kinds.cols + count, {}};
  for (Index i = 0; i < count; ++i) {
    Row& kind = kinds.rows[i % length(kinds.rows)];
    Row& row = a.rows.emplace_back(kind);
    shift(kind, 1);
    if (!row.empty() && inputs.below(flawed_one_in) == 0) {
      const auto entry = row.begin() + inputs.below(length(row));
      ++entry->column;
      row.erase(entry, entry + inputs.below(2));
    }
  }
  return inputs.revalued(a);
}

TEST_P(HostRepeats, AFlawInEitherFactorEndsARunOfRepeats) {
  Inputs special(target.scalar, 1, Values::special);
  for (Index round = 0; round < 12; ++round) {
    Inputs& source = round % 4 == 3 ? special : inputs;
    const Index period = 1 + round % host::repeat_period;
    HostMatrix a = flawed_turns(source, source.matrix(source.lengths(period, 6, 12), 14), 400,
                                5 + source.below(150));
    a.rows.resize(a.cols);
    const Index size = round % 5 < 2 ? host::least_widely_grouped_b_row : 5;
    const std::vector<Index> lengths = source.lengths(round < 6 ? 1 : period, size, size + 15);
    const HostMatrix b = flawed_turns(source, source.matrix(lengths, 80), a.cols, 150);
    SpgemmProblem problem{a, b};
    problem.storage.wide_columns = round % 2 == 0;
    EXPECT_TRUE(agrees(problem)) << "round " << round;
    EXPECT_TRUE(agrees(jacobi_problem(source, a, b))) << "round " << round;
  }
}

TEST_P(HostRepeats, TheSameColumnsCutIntoOtherRowsAreNoRepeat) {
  HostMatrix b{4000, {}};
  append_run(b, inputs.row(10, 0, 10), 400, 10);
  for (Index row = 20; row < 390; row += 4 * host::compared_rows + 1) {
    b.rows[row + 1].insert(b.rows[row + 1].begin(), b.rows[row].back());
    b.rows[row].pop_back();
  }
  EXPECT_TRUE(agrees(SpgemmProblem{inputs.stencil(400, {-1, 0, 1}), inputs.revalued(b)}));
}

TEST_P(HostRepeats, ASmoothersBlockMayEndInARunThatStartsInAFullBundle) {
  constexpr Index size = 600;
  const HostMatrix b = inputs.stencil(size, {-9, -5, -1, 0, 1, 5, 9});
  target.space.max_threads = 1;
  // One of these lengths ends the first block's last bundle at the first row of its last run.
  for (Index irregular = host::bundled_rows - 4; irregular < host::bundled_rows + 4; ++irregular) {
    HostMatrix a = inputs.stencil(size, {-3, -2, -1, 0, 1, 2, 3});
    for (Index row = 0; row < irregular; ++row) {
      a.rows[row] = inputs.row(6, 0, 60);
    }
    EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b))) << irregular;
  }
}

TEST_P(HostRepeats, ARunReplaysNoMoreProductsThanItHasRoomFor) {
  constexpr Index size = 128;
  for (const Index picks : {0, 1}) {
    HostMatrix a{400, {}};
    append_run(a, inputs.row(host::most_replayed_products / size + picks, 0, 200), 27, 1);
    HostMatrix b{700, {}};
    append_run(b, inputs.row(size, 0, 300), a.cols, 1);
    EXPECT_TRUE(agrees(SpgemmProblem{inputs.revalued(a), inputs.revalued(b)})) << picks;
  }
}

}  // namespace
}  // namespace reprosparse::test
