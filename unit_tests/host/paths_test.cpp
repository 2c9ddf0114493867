// Inputs at the limits of the short cuts in the host's other kernels.
#include <utility>

#include "impl/launch/host/instruction_sets.hpp"
#include "impl/ops/spgemm/host/recording.hpp"
#include "impl/ops/spgemm/host/tuning.hpp"
#include "runs.hpp"

namespace reprosparse::test {
namespace {

namespace host = impl::host;

ON_EACH_BACKEND_AND_TYPE(HostPaths);
ON_EACH_BACKEND(LargeHostPaths);

TEST_P(HostPaths, RowsOfBMayEndAnywhereInAVectorOrABundlesBlock) {
  Inputs special(target.scalar, 1, Values::special);
  for (Inputs* const source : {&inputs, &special}) {
    // A bundle fills the narrow window with marks, and has few in the wide one.
    for (const Index cols : {Index{50}, host::narrowest_window}) {
      SpgemmProblem problem{
          source->random_matrix(100, cols == 50 ? 300 : 40, 12),
          source->matrix(source->lengths(cols == 50 ? 300 : 40, 0, 35), cols, Columns::sorted)};
      for (const bool is_wide : {false, true}) {
        problem.storage.wide_columns = is_wide;
        EXPECT_TRUE(agrees(problem)) << cols << " columns";
      }
    }
  }
}

/// Rows of `size` entries, each within `reach` of the diagonal.
HostMatrix band(Inputs& inputs, Index rows, Index size, Index reach, Columns order) {
  HostMatrix a{rows + reach, {}};
  for (Index row = 0; row < rows; ++row) {
    a.rows.push_back(inputs.row(inputs.below(20) == 0 ? 0 : size, row, reach, order));
  }
  return a;
}

TEST_P(HostPaths, BundlesOfRowsGoRoundTheWindowAndOutlastTheirTape) {
  constexpr Index size = host::longest_listed_b_row + 2;
  // The columns of a narrow band all fit the tapes, and those of a wide one do not.
  for (const Index reach : {Index{30}, host::narrowest_window / 2}) {
    const HostMatrix a = band(inputs, host::narrowest_window + 500, 5, 300, Columns::repeated);
    const HostMatrix b = band(inputs, a.cols, size, reach, Columns::repeated);
    SpgemmProblem problem{a, b};
    problem.storage.wide_columns = reach == 30;
    EXPECT_TRUE(agrees(problem)) << "reach " << reach;
    EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b))) << "reach " << reach;
  }
}

TEST_P(HostPaths, BundledRowsMayShareMostColumnsOrFew) {
  for (const int size : {host::longest_listed_b_row, 3 * host::longest_listed_b_row}) {
    for (const Index cols : {13, host::dealt_columns + 77, 3 * host::dealt_columns}) {
      const HostMatrix a = inputs.matrix(inputs.lengths(2 * host::bundled_rows + 5, 0, 20), 400);
      const HostMatrix b = inputs.matrix(std::vector<Index>(400, size), cols, Columns::repeated);
      EXPECT_TRUE(agrees(SpgemmProblem{a, b})) << size << " of " << cols;
    }
  }
}

TEST_P(HostPaths, TheLanesOfATinyRowKeepSpecialValuesToTheirOwnColumn) {
  Inputs special(target.scalar, 1, Values::special);
  for (Inputs* const source : {&inputs, &special}) {
    const HostMatrix a = source->random_matrix(600, 50, 4);
    for (const Index cols : {2, 7, 100}) {
      EXPECT_TRUE(agrees(SpgemmProblem{a, source->random_matrix(50, cols, 4)})) << cols;
    }
  }
}

TEST_P(HostPaths, TinyRowsAreListedTogetherAmongOthers) {
  constexpr Index most = host::tiny_row_products;
  constexpr Index inner = 2000;
  for (const Index cols : {50, 3000, 1'000'000}) {
    std::vector<Index> b_lengths = inputs.lengths(inner, 0, 3);
    std::fill_n(b_lengths.begin(), 100, 0);
    b_lengths[100] = most;
    b_lengths[101] = most + 1;
    b_lengths[102] = b_lengths.back() = 1;
    const HostMatrix b = inputs.matrix(b_lengths, cols, Columns::repeated);
    HostMatrix a = inputs.matrix(inputs.lengths(inner, 0, 5), inner, Columns::repeated);
    Index row = 0;
    for (const Index size : {most - 1, most, most + 1, Index{host::tiny_block_entries} + 1}) {
      // All entries but one pick empty rows.
      for (const Index pick : {Index{100}, Index{101}, inner - 1}) {
        Row& entries = a.rows[row += 37] = inputs.row(size - 1, 0, 100, Columns::repeated);
        entries.push_back({pick, inputs.value()});
      }
      a.rows[row += 37] = Row(size, {102, inputs.value()});
      a.rows[row += 37] = Row(size, {101, inputs.value()});
    }
    EXPECT_TRUE(agrees(SpgemmProblem{a, b})) << cols;
    EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b))) << cols;
  }
}

TEST_P(HostPaths, ABundleListsShortRowsOfBAndMarksLongOnesInPlace) {
  std::vector<Index> lengths = inputs.lengths(3000, 0, host::longest_listed_b_row);
  for (std::size_t row = 0; row < lengths.size(); row += 50) {
    lengths[row] = host::longest_listed_b_row + 1;
  }
  lengths.back() = 1;
  // The picks of one bundle fill the list several times.
  HostMatrix a = inputs.matrix(inputs.lengths(70, 20, 60), 3000, Columns::shuffled);
  a.rows[5].push_back({a.cols - 1, inputs.value()});
  EXPECT_TRUE(agrees(SpgemmProblem{std::move(a), inputs.matrix(lengths, 4000)}));
}

TEST_P(HostPaths, ABundleMayHaveAFarColumnThatItsSampleMisses) {
  for (const Index far : {host::narrowest_window - 1, host::widest_window}) {
    for (const Index size : {host::longest_listed_b_row, host::longest_listed_b_row + 2}) {
      HostMatrix b = inputs.matrix(std::vector<Index>(40, size), 60);
      b.cols = far + 1;
      b.rows.push_back({{3, inputs.value()}, {far, inputs.value()}});
      // Later bundles find the window as the first one left it.
      HostMatrix a = inputs.matrix(std::vector<Index>(2 * host::rows_after_wide_bundle, 6), 40);
      a.rows[0].push_back({a.cols++, inputs.value()});
      EXPECT_TRUE(agrees(SpgemmProblem{a, b})) << size << " and " << far;
    }
  }
}

TEST_P(HostPaths, AnAggregationMayLeaveANodeOutOrTakeItTwice) {
  const HostMatrix a = inputs.random_matrix(200, 200, 30);
  const HostMatrix map = inputs.matrix(std::vector<Index>(200, 1), 25);
  HostMatrix left_out = map;
  left_out.rows[7].clear();
  HostMatrix twice = left_out;
  twice.rows[90] = inputs.row(2, 0, 25);
  for (const HostMatrix& b : {map, left_out, twice}) {
    SpgemmProblem problem{a, b};
    EXPECT_TRUE(agrees(problem));
    // The arrays of `left_out` are then as long as those of a map.
    problem.storage.spare = 1;
    EXPECT_TRUE(agrees(problem));
    problem.storage.lead = 2;
    problem.storage.wide_columns = true;
    EXPECT_TRUE(agrees(problem));
    EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b)));
  }
}

TEST_P(LargeHostPaths, AnAggregationMayMeetRowsThatNoListHolds) {
  constexpr Index nodes = 2 * host::least_split_products;
  const HostMatrix a = inputs.matrix(
      {5, host::most_listed_products, host::most_listed_products + 1, nodes, 9}, nodes);
  for (const Index aggregates : {Index{40}, 2 * host::widest_window}) {
    EXPECT_TRUE(agrees(SpgemmProblem{a, inputs.matrix(std::vector<Index>(nodes, 1), aggregates)}));
  }
}

TEST_P(HostPaths, RowsThatFitNoBundleGoOneByOneAmongThoseThatDo) {
  constexpr Index inner = 3 * host::bundle_slots;
  HostMatrix b = inputs.matrix(std::vector<Index>(inner, host::longest_listed_b_row + 1), 3000);
  b.cols = host::widest_window;
  b.rows.push_back({{0, inputs.value()}, {b.cols - 1, inputs.value()}});
  // So many rows of B share the slots of a bundle, and give it more columns than a byte counts.
  std::vector<Index> lengths = inputs.lengths(2 * host::rows_after_wide_bundle, 0, 12);
  lengths[3] = host::bundled_picks;
  lengths[9] = lengths[10] = host::bundled_picks + 1;
  lengths[20] = lengths[21] = host::bundled_picks / 2;
  HostMatrix a = inputs.matrix(lengths, inner, Columns::repeated);
  a.rows[100].push_back({a.cols++, inputs.value()});
  EXPECT_TRUE(agrees(SpgemmProblem{std::move(a), std::move(b)}));
}

TEST_P(LargeHostPaths, ARecordTellsApartTheEntriesOfItsLongestRow) {
  for (const Index longest : {host::longest_recorded_row, host::longest_recorded_row + 1}) {
    SpgemmProblem problem = product_with_rows(inputs, {{700, longest, 3, 900}, 20'000, 2, 100'000});
    target.space.max_threads = 1;
    EXPECT_TRUE(agrees(problem));
    const DeviceOperands in(target, problem);
    const auto plan = in.plan();
    const DeviceMatrix c = in.fill(*plan);
    const std::size_t unrecorded = plan->memory_bytes();
    in.refresh(*plan, c);
    if (space.backend->is_host()) {
      EXPECT_EQ(plan->memory_bytes() > unrecorded, longest == host::longest_recorded_row);
    }
  }
}

TEST_P(HostPaths, AHeavyRowIsSweptOverColumnsThatNoWindowHolds) {
  constexpr Index span = 5 * host::narrowest_window;
  HostMatrix b = inputs.matrix({3000, 0, 2000, 1}, span, Columns::repeated);
  b.cols = 3 * span;
  b.rows[3][0].column = b.cols - 1;
  EXPECT_TRUE(agrees(SpgemmProblem{inputs.matrix({4, 2}, 4, Columns::shuffled), std::move(b)}));
}

TEST_P(LargeHostPaths, AStampThatComesRoundAgainHidesNoColumn) {
  const HostMatrix b = inputs.revalued({3, {{{0, 1}}, {{1, 1}}, {{2, 1}}}});
  HostMatrix a{3, {}};
  for (const Index column : {0, 1, 0}) {
    // Stamps have 16 bits and skip 0. Rows of A must be too long for a short cut.
    append_run(a, Row(host::tiny_row_products / 4 + 1, {column, 1}), column == 0 ? 1 : 65'534, 0);
  }
  target.space.max_threads = 1;
  EXPECT_TRUE(agrees(SpgemmProblem{std::move(a), b}));
}

TEST_P(HostPaths, ASmootherIsFormedInBlocksUpToItsLongestRow) {
  constexpr Index size = host::smoother_block_entries + 500;
  const HostMatrix b = inputs.stencil(size, {-7, -1, 0, 1, 7});
  EXPECT_TRUE(agrees(jacobi_problem(inputs, inputs.stencil(size, {-50, -7, -1, 0, 1, 7, 50}), b)));
  for (const Index longest : {host::smoother_block_entries - 1, host::smoother_block_entries}) {
    std::vector<Index> lengths = inputs.lengths(size, 0, 4);
    lengths[0] = lengths[77] = longest;
    EXPECT_TRUE(agrees(jacobi_problem(inputs, inputs.matrix(lengths, size, Columns::repeated), b)));
  }
}

TEST_P(LargeHostPaths, ASmoothersLongRowsMayBePiecedExpandedOrWhole) {
  constexpr Index size = 2 * host::least_split_products;
  std::vector<Index> lengths = inputs.lengths(size, 0, 2);
  lengths[0] = lengths[size - 1] = size;
  lengths[500] = host::repeating_block_entries + 1;
  const HostMatrix a = inputs.matrix(lengths, size);
  for (const Index cols : {Index{40}, 100 * host::widest_window}) {
    for (const Index longest : {1, 3}) {
      HostMatrix b = inputs.matrix(inputs.lengths(size, 1, longest), cols);
      EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b))) << cols << " scattered, " << longest;
      for (Index row = 0; row < size; ++row) {
        b.rows[row] = inputs.row(longest, row * (cols - 9) / size, 9);
      }
      EXPECT_TRUE(agrees(jacobi_problem(inputs, a, b))) << cols << " in order, " << longest;
    }
  }
}

TEST_P(LargeHostPaths, ALongRowDoesNotMakeAPlanStoreTheOthersSmoother) {
  if (!space.backend->is_host()) {
    GTEST_SKIP() << "other back ends store other rows";
  }
  constexpr Index size = 2 * host::least_split_products;
  HostMatrix a = inputs.matrix(std::vector<Index>(size, 20), size);
  a.rows[7] = inputs.row(size, 0, size);
  const HostMatrix b = inputs.matrix(std::vector<Index>(size, 1), 100 * host::widest_window);
  const std::size_t product = DeviceOperands(target, SpgemmProblem{a, b}).plan()->memory_bytes();
  // The long row and the offsets take 24 bytes a row at most. The other rows would take over 160.
  EXPECT_LE(DeviceOperands(target, jacobi_problem(inputs, a, b)).plan()->memory_bytes(),
            product + 32 * size);
}

TEST_P(LargeHostPaths, ARowWhoseHashmapWouldLeaveTheCacheIsCutIntoTiles) {
  constexpr Index inner = host::most_hashed_products / 2;
  constexpr Index cols = 100 * host::widest_window;
  const HostMatrix a = inputs.matrix({1, inner, 0, inner}, inner, Columns::shuffled);
  // Scattered columns are expanded.
  HostMatrix b = inputs.matrix(inputs.lengths(inner, 0, 5), cols, Columns::repeated);
  EXPECT_TRUE(agrees(SpgemmProblem{a, b}));
  // One tile gets a third of them, and the others are of very different widths.
  b.cols = impl::largest_int32;
  for (Row& row : b.rows) {
    for (Entry& entry : row) {
      const Index from_end = entry.column % 3 == 0 ? 0 : entry.column >> inputs.below(24);
      entry.column = inputs.below(50) == 0 ? from_end : b.cols - 1 - from_end;
    }
  }
  EXPECT_TRUE(agrees(SpgemmProblem{a, b}));
  // Neighbouring columns stay in pieces, beside a row that is expanded.
  for (Index row = 0; row < inner; ++row) {
    b.rows[row] = inputs.row(3, row * 400, 9);
  }
  EXPECT_TRUE(agrees(SpgemmProblem{{inner, {inputs.row(inner, 0, inner), a.rows[1]}}, b}));
}

TEST_P(LargeHostPaths, ScatteredRowsOfBAreFetchedAheadUpToTheLastEntry) {
  constexpr Index inner = host::least_uncached_entries;
  for (const Index cols : {host::narrowest_window, 100 * host::widest_window}) {
    const HostMatrix b = inputs.matrix(inputs.lengths(inner, 1, 4), cols);
    std::vector<Index> lengths = inputs.lengths(500, 0, 30);
    lengths.insert(lengths.end(),
                   {host::least_prefetched_row - 1, 3000, host::least_prefetched_row});
    EXPECT_TRUE(agrees(SpgemmProblem{inputs.matrix(lengths, inner, Columns::repeated), b}));
  }
}

TEST_P(HostPaths, ATransposeWithFewEntriesAColumnGoesByBlocks) {
  for (const Index cols : {9000, 65'536, 65'537}) {
    std::vector<Index> lengths = inputs.lengths(3000, 0, 2);
    lengths[1000] = 4000;
    HostMatrix a = inputs.matrix(lengths, cols, Columns::repeated);
    a.rows.back() = Row(500, {cols - 1, 1});
    EXPECT_TRUE(agrees(TransposeProblem{inputs.revalued(a), Mode::conjugate_transpose}));
  }
}

TEST(InstructionSets, AnUnknownNameIsRefusedAndChangesNothing) {
  const std::string before = host::instruction_set();
  EXPECT_TRUE(refuses([] { host::use_instruction_set("sse9"); },
                      {"REPROSPARSE_CPU_ISA", "'sse9' is unknown", "portable"}));
  EXPECT_EQ(host::instruction_set(), before);
}

}  // namespace
}  // namespace reprosparse::test
