// Bad input gets an error that names the cause. Outputs stay untouched and plans usable.
#include <numeric>

#include "reprosparse/detail/ops/entries.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"
#include "support/scoped_variable.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(BadInput);

/// Every call that must find a broken pattern.
testing::AssertionResult all_refuse(Space space, const detail::Matrix& a,
                                    const std::vector<std::string>& phrases) {
  const auto plan = [&](const auto& in, const auto& options) {
    plan_result(space, in, options, {}, Lifetime::call);
  };
  const std::vector<std::function<void()>> calls{
      [&] { detail::validate(space, a); },
      [&] { detail::summarise(space, a); },
      [&] { detail::plan_spmv(space, a, {}, {}); },
      [&] { detail::plan_spmv(space, a, {}, {Mode::transpose}); },
      [&] {
        plan(detail::SpgemmOperands{a, a}, SpgemmOptions{});
      },
      [&] {
        plan(detail::GalerkinOperands{a, a, a}, SpgemmOptions{});
      },
      [&] {
        plan(detail::JacobiOperands{a, a}, SpgemmOptions{});
      },
      [&] { plan(detail::TransposeOperands{a}, Mode::transpose); },
      [&] {
        plan(detail::SpaddOperands{a, a}, SpaddOptions{});
      },
      [&] { detail::diagonal(space, a, {}); },
      [&] { detail::scale_rows(space, {}, a); },
      [&] { detail::scale_columns(space, a, {}); },
      [&] { detail::sort_rows(space, a); }};
  for (std::size_t k = 0; k < calls.size(); ++k) {
    if (testing::AssertionResult result = refuses(calls[k], phrases); !result) {
      return result << " in call " << k;
    }
  }
  return testing::AssertionSuccess();
}

void move_one_column(HostCoo& a) { a.entries[7].column = (a.entries[7].column + 1) % a.cols; }
void move_one_column(HostMatrix& a) { a.rows[0][1].column = (a.rows[0][1].column + 1) % a.cols; }

TEST_P(BadInput, BrokenOffsetsNameTheRow) {
  for (const bool wide : {false, true}) {
    const DeviceMatrix a(target, filled(3, 3, 1), {wide});
    const auto refused = [&](const std::vector<Index>& offsets, const std::string& phrase) {
      write_indices(space, a.raw().offsets, offsets);
      return all_refuse(space, a.raw(), {phrase});
    };
    EXPECT_TRUE(refused({0, 6, 3, 9}, "row 1 has decreasing offsets"));
    EXPECT_TRUE(refused({0, -4, 6, 9}, "row 0 has decreasing offsets"));
    EXPECT_TRUE(refused({-1, 3, 6, 9}, "row 0 starts at the negative offset -1"));
    EXPECT_TRUE(refused({0, 3, 6, 10}, "row 2 ends at offset 10"));
    EXPECT_TRUE(refused({1, 4, 7, 10}, "one-based"));
    EXPECT_TRUE(refused({10, 10, 10, 10}, "row 0 ends at offset 10"));
    EXPECT_TRUE(refused({0, 3, 2'000'000'000, 9}, "row 1"));
    // In 32 bits, these rise by less than 2^31 at each step.
    EXPECT_TRUE(refused({0, 2'000'000'000, -2'000'000'000, 9}, "row 0 ends at offset 2000000000"));
  }
}

TEST_P(BadInput, TheFirstOfManyRowsWithBrokenOffsetsIsNamed) {
  const DeviceMatrix a(target, filled(300, 1, 1));
  for (const Index row : {5, 37, 70, 133, 260}) {
    std::vector<Index> offsets(301);
    std::iota(offsets.begin(), offsets.end(), 0);
    offsets[row + 1] = offsets[row + 33] = 1;
    write_indices(space, a.raw().offsets, offsets);
    EXPECT_TRUE(all_refuse(space, a.raw(), {"row " + std::to_string(row) + " has decreasing"}));
  }
}

TEST_P(BadInput, OneBasedArraysAreRecognisedWhereThatCostsNoFence) {
  for (const Index spare : {0, 4}) {
    SpmvProblem problem = spmv_problem(inputs, {2, {{{1, 1}, {2, 1}}, {{2, 1}}}});
    problem.storage.spare = spare;
    const DeviceSpmv in(target, problem);
    write_indices(space, in.a.raw().offsets, {1, 3, 4});
    EXPECT_TRUE(all_refuse(space, in.a.raw(), {"one-based"}));
    EXPECT_TRUE(
        refuses([&] { detail::spmv(space, in.operands, {Mode::transpose}); }, {"one-based"}));
    if (space.backend->is_host()) {
      EXPECT_TRUE(refuses([&] { detail::spmv(space, in.operands, {}); }, {"one-based"}));
    }
    EXPECT_TRUE(same_bits(in.y.download(), problem.y));
  }
}

TEST_P(BadInput, TheCheckingModeValidatesEveryCall) {
  const SpmvProblem problem = spmv_problem(inputs, {3, {{{0, 1}, {1, 2}}, {{2, 3}}}});
  const DeviceSpmv in(target, problem);
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, {});
  const ScopedVariable checking("REPROSPARSE_CHECK", "1");
  write_indices(space, in.a.raw().columns, {1, 0, 2});
  EXPECT_TRUE(refuses([&] { plan->apply(space, in.operands); }, {"arrays have changed"}));
  write_indices(space, in.a.raw().columns, {0, 1, 7});
  EXPECT_TRUE(refuses([&] { detail::spmv(space, in.operands, {}); }, {"row 1 has column 7"}));
  EXPECT_TRUE(same_bits(in.y.download(), problem.y));
  write_indices(space, in.a.raw().columns, {0, 1, 2});
  plan->apply(space, in.operands);
  EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
}

TEST_P(BadInput, TheCheckingModeSeesAnOperandOrAResultChangeInPlace) {
  const ScopedVariable checking("REPROSPARSE_CHECK", "1");
  for_each_small_problem([&](const auto& problem) {
    const DeviceOperands in(target, problem);
    const auto plan = in.plan();
    const DeviceMatrix c = in.fill(*plan);
    for (const detail::Matrix& changed : {in.matrices().front().raw(), c.raw()}) {
      const std::vector<Index> columns = read_indices(space, changed.columns);
      write_indices(space, changed.columns, {(columns[0] + 1) % changed.cols});
      EXPECT_TRUE(refuses([&] { in.refresh(*plan, c); }, {"arrays have changed"}));
      write_indices(space, changed.columns, columns);
    }
    c.spoil_values();
    in.refresh(*plan, c);
    EXPECT_TRUE(same_bits(c.download(), reference_result(target.scalar, problem)));
  });
}

TEST_P(BadInput, AColumnOutOfRangeNamesTheFirstSuchRow) {
  for (const Index column : {Index{-1}, Index{5000}, Index{1} << 32}) {
    HostMatrix a = inputs.stencil(5000, {-1, 0, 1});
    a.rows[1234][2].column = column;
    a.rows[4000][0].column = column;
    const DeviceMatrix broken(target, a, {false, column > 5000});
    EXPECT_TRUE(all_refuse(space, broken.raw(), {"row 1234", "column " + std::to_string(column)}));
  }
}

TEST_P(BadInput, ArraysOfTheWrongLengthAreRefused) {
  const DeviceMatrix good(target, filled(3, 3, 1));
  detail::Matrix a = good.raw();
  a.num_values = 8;
  EXPECT_TRUE(all_refuse(space, a, {"row 2 ends at offset 9", "hold 8 entries"}));
  a = good.raw();
  a.offsets.size = 3;
  EXPECT_TRUE(all_refuse(space, a, {"3 rows", "3 row offsets"}));
  a = good.raw();
  a.cols = -3;
  EXPECT_TRUE(all_refuse(space, a, {"negative size"}));
}

TEST_P(BadInput, CoordinatesOutOfRangeNameTheEntry) {
  const auto assemble = [&](const Triplet& bad) {
    DeviceOperands(target, AssemblyProblem{{2, 3, {{0, 0, 1}, bad}}}).plan();
  };
  EXPECT_TRUE(refuses([&] { assemble({2, 0, 1}); }, {"entry 1", "row 2"}));
  EXPECT_TRUE(refuses(
      [&] {
        assemble({0, -1, 1});
      },
      {"entry 1", "column -1", "skip_negative_indices"}));
}

TEST_P(BadInput, BadVectorsAreRefusedAndYIsUntouched) {
  const SpmvProblem problem = spmv_problem(inputs, filled(3, 4, 1), {}, 2);
  const DeviceSpmv in(target, problem);
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, {});
  const auto expect_refusal = [&](const std::vector<std::string>& phrases, const auto& spoil) {
    detail::SpmvOperands bad = in.operands;
    spoil(bad);
    EXPECT_TRUE(refuses([&] { detail::spmv(space, bad, {}); }, phrases));
    EXPECT_TRUE(refuses([&] { plan->apply(space, bad); }, phrases));
  };
  expect_refusal({"A is 3 x 4", "x is 3 x 2"}, [](auto& bad) { bad.x.rows = 3; });
  expect_refusal({"A is 3 x 4", "y is 2 x 2"}, [](auto& bad) { bad.y.rows = 2; });
  expect_refusal({"x is 4 x 1", "y is 3 x 2"}, [](auto& bad) { bad.x.cols = 1; });
  expect_refusal({"y overlaps x"}, [](auto& bad) { bad.y.data = bad.x.data; });
  expect_refusal({"y overlaps A"}, [](auto& bad) { bad.y.data = bad.a.values; });
  expect_refusal({"y overlaps itself"}, [](auto& bad) { bad.y.col_stride = 0; });
  expect_refusal({"y overlaps itself"}, [](auto& bad) { bad.y.row_stride = bad.y.col_stride = 1; });
  EXPECT_TRUE(same_bits(in.y.download(), problem.y));
  plan->apply(space, in.operands);
  EXPECT_TRUE(same_bits(in.y.download(), reference_result(target.scalar, problem)));
}

// x and y are random strided parts of one array. They overlap just if they share an element.
TEST_P(BadInput, OverlapIsJudgedElementByElement) {
  const DeviceMatrix a(target, filled(3, 3, 0));
  const DeviceVectors pool(target, Vectors{Vector(100)});
  for (int trial = 0; trial < 300; ++trial) {
    const Index cols = 1 + inputs.below(3);
    std::vector<int> users(100);
    const auto random_part = [&] {
      const Index first = inputs.below(12);
      detail::Dense part{static_cast<char*>(pool.raw().data) + first * impl::size_of(target.scalar),
                         3,
                         cols,
                         1 + inputs.below(3),
                         0,
                         target.scalar};
      part.col_stride = 3 * part.row_stride + inputs.below(4);
      if (inputs.below(2) == 0) {
        std::swap(part.row_stride, part.col_stride);
      }
      for (Index k = 0; k < 3 * cols; ++k) {
        ++users[first + k % 3 * part.row_stride + k / 3 * part.col_stride];
      }
      return part;
    };
    const detail::SpmvOperands in{{}, a.raw(), random_part(), {}, random_part()};
    const auto multiply = [&] { detail::spmv(space, in, {}); };
    const bool shared = std::count(users.begin(), users.end(), 2) > 0;
    ASSERT_TRUE(shared ? refuses(multiply, {"overlaps"}) : succeeds(multiply)) << "trial " << trial;
  }
}

TEST_P(BadInput, AnSpmvPlanRefusesAnotherPattern) {
  for (const Mode mode : {Mode::normal, Mode::transpose}) {
    const HostMatrix a{3, {{{0, 1}, {1, 1}}, {{2, 1}}, {}}};
    const DeviceMatrix planned(target, a);
    const auto plan = detail::plan_spmv(space, planned.raw(), planned.owner(), {mode});
    for (const HostMatrix& other :
         {HostMatrix{3, {{{0, 1}, {2, 1}}, {{2, 1}}, {}}},
          HostMatrix{3, {{{1, 1}, {0, 1}}, {{2, 1}}, {}}},
          HostMatrix{3, {{{0, 1}}, {{1, 1}, {2, 1}}, {}}}, filled(3, 3, 1)}) {
      const SpmvProblem problem = spmv_problem(inputs, other);
      const DeviceSpmv in(target, problem);
      EXPECT_TRUE(refuses([&] { plan->apply(space, in.operands); }, {"another pattern"}));
      EXPECT_TRUE(refuses([&] { plan->update_values(space, in.a.raw()); }, {"another pattern"}));
      EXPECT_TRUE(same_bits(in.y.download(), problem.y));
    }
  }
}

TEST_P(BadInput, AResultPlanRefusesAnotherPatternAndStaysUsable) {
  for_each_small_problem([&](auto problem) {
    const HostMatrix expected = reference_result(target.scalar, problem);
    const DeviceOperands in(target, problem);
    const auto plan = in.plan();
    const DeviceMatrix c = in.fill(*plan);
    c.spoil_values();
    const auto before = c.bytes();
    move_one_column(problem.a);
    const DeviceOperands other(target, problem);
    EXPECT_TRUE(refuses([&] { other.refresh(*plan, c); }, {"another pattern"}));
    EXPECT_TRUE(refuses([&] { plan->fill(space, other.raw(), c.raw(), {}); }, {"another pattern"}));
    EXPECT_EQ(c.bytes(), before);
    in.refresh(*plan, c);
    EXPECT_TRUE(same_bits(c.download(), expected));
  });
}

TEST_P(BadInput, OnlyAResultOfThePlanCanBeRefreshed) {
  const DeviceOperands in(target, SpgemmProblem{filled(1, 1, 1), {3, {{{0, 1}, {1, 1}}}}});
  const auto plan = in.plan();
  const DeviceMatrix other(target, HostMatrix{3, {{{0, 5}, {2, 5}}}});
  const auto before = other.bytes();
  EXPECT_TRUE(refuses([&] { in.refresh(*plan, other); }, {"no result yet"}));
  in.fill(*plan);
  EXPECT_TRUE(refuses([&] { in.refresh(*plan, other); }, {"another pattern", "the result"}));
  EXPECT_EQ(other.bytes(), before);
}

TEST_P(BadInput, AResultMustHaveThePlannedSizeAndArraysOfItsOwn) {
  const DeviceOperands in(target, SpgemmProblem{filled(2, 2, 1), filled(2, 2, 1)});
  const auto plan = in.plan();
  const auto fill = [&](const detail::Matrix& c) { plan->fill(space, in.raw(), c, {}); };
  EXPECT_TRUE(refuses([&] { fill(DeviceMatrix(target, 2, 2, 3).raw()); }, {"4 entries", "with 3"}));
  EXPECT_TRUE(refuses([&] { fill(in.raw().b); }, {"overlaps B"}));
}

TEST_P(BadInput, WideColumnsDoNotFitANarrowResult) {
  SpgemmProblem problem{filled(1, 1, 1), {Index{1} << 33, {{{5, 1}}}}};
  problem.storage.wide_columns = true;
  const auto plan = DeviceOperands(target, problem).plan();
  EXPECT_TRUE(refuses([&] { plan->require_fits({nullptr, 0, true}, {}); }, {"use 64-bit columns"}));
}

TEST_P(BadInput, ASizeInBytesThatWouldWrapAroundIsOutOfMemory) {
  TransposeProblem problem{{(Index{1} << 62) - 1, {{{5, 1}}}}, Mode::transpose};
  problem.storage.wide_columns = true;
  EXPECT_THROW(DeviceOperands(target, problem).plan(), OutOfMemory);
}

TEST_P(BadInput, ShapesThatDoNotMatchAreNamed) {
  const auto run = [&](const auto& problem) {
    return [this, problem] { verify(target, problem, HostMatrix{}); };
  };
  const HostMatrix wide = filled(2, 3, 1);
  const HostMatrix square = filled(2, 2, 1);
  EXPECT_TRUE(refuses(run(SpgemmProblem{wide, wide}), {"2 x 3 by 2 x 3"}));
  EXPECT_TRUE(refuses(run(GalerkinProblem{wide, square, wide}), {"2 x 3 by 2 x 3"}));
  EXPECT_TRUE(refuses(run(jacobi_problem(inputs, filled(3, 2, 1), wide)), {"3 x 2"}));
  EXPECT_TRUE(refuses(run(TransposeProblem{wide, Mode::normal}), {"Mode::transpose"}));
  EXPECT_TRUE(refuses(run(SpaddProblem{wide, square}), {"cannot add 2 x 3 and 2 x 2"}));
  EXPECT_TRUE(refuses(run(SpaddProblem{wide, wide, 1, 1, {Mode::transpose}}), {"3 x 2 and 2 x 3"}));
  JacobiProblem short_diagonal = jacobi_problem(inputs, square, wide);
  short_diagonal.inverse_diagonal.pop_back();
  EXPECT_TRUE(refuses(run(short_diagonal), {"inverse diagonal is 1 x 1"}));
  EXPECT_TRUE(refuses([&] { device_dot(target, Vector(2), Vector(3)); }, {"2 x 1", "3 x 1"}));
}

TEST_P(BadInput, APlanBelongsToItsBackEndAndValueType) {
  DeviceSpmv in(target, spmv_problem(inputs, filled(2, 2, 1)));
  const auto plan = detail::plan_spmv(space, in.a.raw(), {}, {});
  const MeteredBackend other(space);
  EXPECT_TRUE(refuses([&] { plan->apply(other.space(), in.operands); }, {"back end"}));
  in.operands.a.scalar = is_single(target.scalar) ? ScalarKind::real64 : ScalarKind::real32;
  EXPECT_TRUE(refuses([&] { plan->apply(space, in.operands); }, {"values of type"}));
}

}  // namespace
}  // namespace reprosparse::test
