// Inputs on which other sparse libraries have failed their users. Refusals are in
// bad_input_test.cpp, streams in api/, and the limits of every bin in the self-test.
#include <algorithm>
#include <limits>
#include <set>

#include "selftest/reference.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

ON_EACH_BACKEND_AND_TYPE(KnownFaults);
ON_EACH_BACKEND(LargeKnownFaults);

TEST_P(LargeKnownFaults, RepeatedCallsGiveOneBitPattern) {
  const int calls = load() == Load::heavy || huge_tests_wanted() ? 1000 : 3;
  const HostMatrix a = inputs.matrix(inputs.lengths(1000, 570, 630), 1000);
  for (const auto& [mode, vectors] :
       {std::pair{Mode::normal, 1}, std::pair{Mode::transpose, 1}, std::pair{Mode::normal, 2}}) {
    const SpmvProblem problem = spmv_problem(inputs, a, {mode}, vectors);
    const DeviceSpmv in(target, problem);
    const auto plan = detail::plan_spmv(space, in.a.raw(), in.a.owner(), problem.options);
    std::set<std::uint64_t> seen{
        Reference(target.scalar).fingerprint(reference_result(target.scalar, problem))};
    for (int call = 0; call < calls; ++call) {
      call % 50 == 0 ? detail::spmv(space, in.operands, problem.options)
                     : plan->apply(space, in.operands);
      seen.insert(detail::fingerprint(space, in.y.raw()));
    }
    EXPECT_EQ(seen.size(), 1U);
  }
}

// Keys that are equal modulo a table's size defeat a hash by remainder, and steps of a Fibonacci
// number defeat one by the golden ratio.
TEST_P(KnownFaults, CollidingColumnsLoseNoProduct) {
  const Index rows = load() == Load::heavy ? 1000 : 20;
  for (const Index step : {1, 128, 1 << 16, 46'368, 832'040}) {
    HostMatrix b = filled(2, 64, 1);
    b.cols = 64 * step;
    for (Row& row : b.rows) {
      for (Entry& entry : row) {
        entry.column *= step;
      }
    }
    HostMatrix twos{b.cols, std::vector<Row>(rows, b.rows[0])};
    for (Row& row : twos.rows) {
      std::for_each(row.begin(), row.end(), [](Entry& entry) { entry.value = 2; });
    }
    EXPECT_TRUE(gives(SpgemmProblem{filled(rows, 2, 1), b}, twos)) << "step " << step;
  }
}

TEST_P(KnownFaults, BetaZeroDropsNaNFromY) {
  for (const Mode mode : all_modes) {
    for (const Summation summation : all_summations) {
      const SpmvProblem problem{
          {2, {{{0, 2}}, {}}}, {Vector{3, 3}}, {Vector{nan, nan}}, 1, 0, {mode, summation}, {}};
      EXPECT_TRUE(gives(problem, {6, 0}));
    }
  }
}

TEST_P(KnownFaults, AlphaZeroReadsNeitherANorX) {
  const SpmvProblem problem{filled(2, 2, nan), {Vector{inf, nan}}, {Vector{3, 5}}, 0, 2, {}, {}};
  EXPECT_TRUE(gives(problem, {6, 10}));
}

TEST_P(KnownFaults, EmptyOperandsGiveValidEmptyResults) {
  const HostMatrix no_entries{3, std::vector<Row>(3)};
  const HostMatrix empty_last_rows{3, {{{1, 2}}, {}, {}}};
  EXPECT_TRUE(gives(SpgemmProblem{filled(0, 3, 1), filled(3, 2, 1)}, {2, {}}));
  EXPECT_TRUE(gives(SpgemmProblem{filled(3, 0, 1), filled(0, 2, 1)}, {2, std::vector<Row>(3)}));
  EXPECT_TRUE(gives(SpgemmProblem{filled(3, 3, 1), filled(3, 0, 1)}, filled(3, 0, 1)));
  EXPECT_TRUE(gives(SpgemmProblem{empty_last_rows, empty_last_rows}, no_entries));
  EXPECT_TRUE(gives(AssemblyProblem{{3, 3, {}}}, no_entries));
  for (const HostMatrix& a :
       {filled(0, 0, 1), filled(0, 3, 1), filled(3, 0, 1), no_entries, empty_last_rows}) {
    const HostMatrix square = filled(length(a.rows), length(a.rows), 1);
    EXPECT_TRUE(agrees(TransposeProblem{a}));
    EXPECT_TRUE(agrees(GalerkinProblem{a, square, a, {Mode::transpose, Mode::normal, {}}}));
    EXPECT_TRUE(agrees(jacobi_problem(inputs, square, a)));
    for (const Mode mode : all_modes) {
      EXPECT_TRUE(agrees(spmv_problem(inputs, a, {mode})));
    }
  }
}

TEST_P(KnownFaults, AMatrixWithNoEntriesNeedsNoOffsets) {
  for (const Index rows : {0, 3}) {
    for (const Index offsets : {0, 1}) {
      DeviceSpmv in(target, spmv_problem(inputs, {3, std::vector<Row>(rows)}));
      in.operands.a.offsets.size = offsets;
      detail::validate(space, in.operands.a);
      detail::spmv(space, in.operands, {});
      detail::plan_spmv(space, in.operands.a, {}, {})->apply(space, in.operands);
      EXPECT_TRUE(same_bits(in.y.download(), Vectors{Vector(rows)}));

      const DeviceMatrix b(target, filled(3, 2, 1));
      const detail::SpgemmOperands factors{in.operands.a, b.raw()};
      const auto plan = detail::plan_result(space, factors, {}, {}, Lifetime::plan);
      const DeviceMatrix c(target, rows, 2, 0);
      plan->fill(space, factors, c.raw(), {});
      EXPECT_TRUE(same_bits(c.download(), {2, std::vector<Row>(rows)}));
    }
  }
}

TEST_P(LargeKnownFaults, FallingColumnsComeOutSorted) {
  for (const Index size : {3, 8193, 100'000}) {
    const HostMatrix sorted = inputs.matrix({size}, 2 * size);
    HostMatrix falling = sorted;
    std::reverse(falling.rows[0].begin(), falling.rows[0].end());
    EXPECT_TRUE(gives(SpgemmProblem{filled(1, 1, 1), falling}, sorted));
  }
}

TEST_P(KnownFaults, DuplicatesBecomeOneEntry) {
  const HostMatrix twice{1, {{{0, 2}, {0, 3}}}};
  EXPECT_TRUE(gives(SpgemmProblem{filled(1, 1, 1), twice}, filled(1, 1, 5)));
  EXPECT_TRUE(gives(SpgemmProblem{twice, filled(1, 1, 1)}, filled(1, 1, 5)));
}

TEST_P(KnownFaults, StoredZerosMakeEntries) {
  EXPECT_TRUE(gives(SpgemmProblem{filled(1, 1, 0), filled(1, 1, 1)}, filled(1, 1, 0)));
  EXPECT_TRUE(gives(SpgemmProblem{filled(1, 1, 0), filled(1, 1, inf)},
                    filled(1, 1, {nan, is_complex(target.scalar) ? nan : 0})));
}

constexpr const char* billions = "2^31 products: set REPROSPARSE_HUGE_TESTS=1 to run it here too";

TEST_P(LargeKnownFaults, TooManyEntriesNeed64BitOffsets) {
  if (load() != Load::heavy && !huge_tests_wanted()) {
    GTEST_SKIP() << billions;
  }
  constexpr Index size = 46'341;
  const DeviceOperands in(target, SpgemmProblem{filled(size, 1, 1), filled(1, size, 1)});
  const auto plan = in.plan();
  EXPECT_EQ(plan->nnz(), 2'147'488'281);
  const DeviceMatrix narrow(target, size, size, 0);
  EXPECT_TRUE(refuses([&] { plan->write_offsets(space, narrow.raw().offsets); },
                      {"2147488281", "use 64-bit offsets"}));
  const DeviceMatrix wide(target, size, size, 0, {true});
  plan->write_offsets(space, wide.raw().offsets);
  EXPECT_EQ(read_indices(space, wide.raw().offsets).back(), 2'147'488'281);
}

TEST_P(LargeKnownFaults, WorkspaceDoesNotGrowWithTheProducts) {
  if (load() != Load::heavy && !huge_tests_wanted()) {
    GTEST_SKIP() << billions;
  }
  constexpr Index size = 1291;
  const MeteredBackend metered(space);
  const HostMatrix ones = filled(size, size, 1);
  const DeviceOperands in({metered.space(), target.scalar}, SpgemmProblem{ones, ones});
  const std::size_t matrix_bytes = metered.meter().bytes / 2;
  EXPECT_TRUE(same_bits(in.fill(*in.plan(Lifetime::call)).download(), filled(size, size, size)));
  EXPECT_LE(metered.meter().peak_bytes, 6 * matrix_bytes);
}

TEST_P(KnownFaults, ReuseSeesNewValuesInPlaceAndInNewArrays) {
  const DeviceOperands in(target, SpgemmProblem{filled(1, 1, 1), filled(1, 1, 3)});
  const auto plan = in.plan();
  const DeviceMatrix c = in.fill(*plan);
  EXPECT_TRUE(same_bits(c.download(), filled(1, 1, 3)));
  in.set_values(SpgemmProblem{filled(1, 1, 2), filled(1, 1, 3)});
  in.refresh(*plan, c);
  EXPECT_TRUE(same_bits(c.download(), filled(1, 1, 6)));

  const DeviceOperands other(target, SpgemmProblem{filled(1, 1, 4), filled(1, 1, 3)});
  other.refresh(*plan, c);
  EXPECT_TRUE(same_bits(c.download(), filled(1, 1, 12)));
}

TEST_P(KnownFaults, PlansTakeTheSamePatternInArraysOfOtherWidths) {
  const auto check = [&](auto problem) {
    const DeviceOperands first(target, problem);
    const auto plan = first.plan();
    const DeviceMatrix c = first.fill(*plan);
    first.refresh(*plan, c);
    problem.a = inputs.revalued(problem.a);
    problem.storage = {true, true, true};
    const DeviceOperands second(target, problem);
    const HostMatrix expected = reference_result(target.scalar, problem);
    EXPECT_TRUE(same_bits(second.fill(*plan).download(), expected));
    second.refresh(*plan, c);
    EXPECT_TRUE(same_bits(c.download(), expected));
  };
  for_each_small_problem(check);
  // A sorted B reaches the kernels in the caller's own arrays.
  check(SpgemmProblem{filled(3, 4, 1), filled(4, 5, 1)});
}

TEST_P(LargeKnownFaults, AnSpmvPlanTakesTheSamePatternInOtherArrays) {
  for (const Mode mode : {Mode::normal, Mode::transpose}) {
    for (const Index rows : {30, 12'000}) {
      SpmvProblem problem = spmv_problem(inputs, random_matrix(rows, 500, 14), {mode});
      const auto plan = [&] {
        const DeviceMatrix first(target, problem.a);
        return detail::plan_spmv(space, first.raw(), first.owner(), problem.options);
      }();
      problem.a = inputs.revalued(problem.a);
      problem.storage = {true, true, true};
      const DeviceSpmv in(target, problem);
      plan->apply(space, in.operands);
      EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
    }
  }
}

TEST_P(KnownFaults, CopiedValuesChangeOnlyWhenUpdated) {
  const DeviceSpmv in(target, {filled(1, 1, 1), {Vector{3}}, {Vector{0}}, 1, 0, {}, {}});
  const auto plan =
      detail::plan_spmv(space, in.a.raw(), in.a.owner(), {Mode::normal, Summation::ordered, true});
  in.a.set_values(filled(1, 1, 2));
  plan->apply(space, in.operands);
  EXPECT_TRUE(same_bits(in.y.download(), Vectors{Vector{3}}));
  plan->update_values(space, in.a.raw());
  plan->apply(space, in.operands);
  EXPECT_TRUE(same_bits(in.y.download(), Vectors{Vector{6}}));
}

TEST_P(KnownFaults, InterleavedOperationsOnOneMatrixDoNotMeet) {
  const HostMatrix a = random_matrix(30, 30, 12);
  const DeviceMatrix shared(target, a);
  const std::vector<SpmvProblem> problems{spmv_problem(inputs, a),
                                          spmv_problem(inputs, a, {Mode::transpose}),
                                          spmv_problem(inputs, a, {}, 3)};
  std::vector<std::unique_ptr<detail::SpmvState>> plans;
  plans.reserve(problems.size());
  for (const SpmvProblem& problem : problems) {
    plans.push_back(detail::plan_spmv(space, shared.raw(), {}, problem.options));
  }
  const detail::SpgemmOperands square{shared.raw(), shared.raw()};
  const auto product = detail::plan_result(space, square, {}, {}, Lifetime::plan);
  const DeviceMatrix c(target, product->rows(), product->cols(), product->nnz());
  product->fill(space, square, c.raw(), {});
  for (const std::size_t k : {0, 1, 2, 1, 0, 2}) {
    DeviceSpmv in(target, problems[k]);
    in.operands.a = shared.raw();
    plans[k]->apply(space, in.operands);
    c.spoil_values();
    product->refresh(space, square, c.raw());
    EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problems[k])));
    EXPECT_TRUE(same_bits(c.download(), reference_product(Reference(target.scalar), a, a)));
  }
}

TEST_P(KnownFaults, AnOddNumberOfKeysLeavesValuesAligned) {
  for (const Index keys : {1, 3, 7, 33, 129}) {
    EXPECT_TRUE(agrees(product_with_rows(inputs, {{keys, keys, keys}, 5, 3, 999})));
  }
}

TEST_P(KnownFaults, EachColumnOfAnyLayoutIsItsOwnProduct) {
  for (const Layout layout : all_layouts) {
    for (const bool misaligned : {false, true}) {
      for (const Mode mode : {Mode::normal, Mode::transpose}) {
        SpmvProblem problem = spmv_problem(inputs, inputs.revalued(filled(2, 3, 0)), {mode}, 4);
        problem.storage = {false, false, misaligned, layout};
        EXPECT_TRUE(agrees(problem));
      }
    }
  }
}

TEST_P(LargeKnownFaults, OneRowMayHoldAMillionEntries) {
  const Index size = load() == Load::heavy ? 1'000'000 : 150'000;
  const HostMatrix a = inputs.matrix({2, size, 0, 5}, size);
  for (const Summation summation : all_summations) {
    EXPECT_TRUE(agrees(spmv_problem(inputs, a, {Mode::normal, summation})));
  }
}

}  // namespace
}  // namespace reprosparse::test
