// What solves and preconditioners refuse, what they allocate, and when they wait.
#include "selftest/solvers/systems.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

class SolveErrors : public BackendTest {
 protected:
  SolveErrors() { target.space = space = backend_.space(); }

  Meter& meter() const { return backend_.meter(); }

  testing::AssertionResult is_refused(const SolveProblem& bad,
                                      const std::vector<std::string>& phrases) const {
    return refuses([&] { DeviceSolve(target, bad).run(bad.options); }, phrases);
  }

  /// What the preconditioner makes of b.
  static Vectors applied(Space on, const DeviceSolve& device) {
    device.preconditioner->apply(on, device.b.raw(), device.x.raw());
    return device.x.download();
  }

  SolveProblem problem = diffusion_system(inputs, target.scalar, {15, 12});

 private:
  MeteredBackend backend_{space};
};

INSTANTIATE_TEST_SUITE_P(, SolveErrors, testing::ValuesIn(settings(false)),
                         testing::PrintToStringParamName());

TEST_P(SolveErrors, AMatrixMustBeSquareAndSuitTheVectors) {
  for (const auto& setup : all_preconditioners()) {
    SolveProblem bad = problem;
    bad.preconditioner = setup;
    bad.a.cols = 181;
    EXPECT_TRUE(is_refused(bad, {"180 x 181", "must be square"}));
  }
  problem.b.pop_back();
  EXPECT_TRUE(is_refused(problem, {"180 x 180", "179"}));
}

TEST_P(SolveErrors, VectorsMustBeSingleAndApart) {
  const DeviceSolve device(target, problem);
  const DeviceVectors two(target, inputs.vectors(180, 2));
  EXPECT_TRUE(refuses(
      [&] {
        detail::solve(space, {device.a.raw(), {}, two.raw(), device.x.raw()}, {});
      },
      {"180 x 2", "one column"}));
  EXPECT_TRUE(refuses(
      [&] {
        detail::solve(space, {device.a.raw(), {}, device.x.raw(), device.x.raw()}, {});
      },
      {"overlap"}));
  const DeviceSolve other(target, {{1, {{{0, 1}}}}, {1}, JacobiOptions{}});
  EXPECT_TRUE(refuses(
      [&] {
        detail::solve(space,
                      {device.a.raw(), other.preconditioner.get(), device.b.raw(), device.x.raw()},
                      {});
      },
      {"the preconditioner has 1 rows"}));
}

TEST_P(SolveErrors, OptionsOutOfRangeAreNamed) {
  const auto with = [&](const SolveOptions& options, const detail::PreconditionerSetup& setup) {
    return SolveProblem{problem.a, problem.b, setup, options};
  };
  const JacobiOptions jacobi;
  EXPECT_TRUE(is_refused(with({Solver::cg, -1.0}, jacobi), {"tolerance is -1"}));
  EXPECT_TRUE(is_refused(with({Solver::cg, std::nan("")}, jacobi), {"tolerance is nan"}));
  EXPECT_TRUE(is_refused(with({Solver::cg, {}, -1}, jacobi), {"max_iterations is -1"}));
  EXPECT_TRUE(is_refused(with({Solver::gmres, {}, 5, 0}, jacobi), {"restart is 0"}));
  EXPECT_TRUE(is_refused(with({}, ChebyshevOptions{33}), {"degree is 33"}));
  EXPECT_TRUE(is_refused(with({}, detail::MultigridSetup{{7}}), {"unknowns per node is 7", "180"}));
  EXPECT_TRUE(
      is_refused(with({}, detail::MultigridSetup{{{}, 1.5}}), {"strength_threshold is 1.5"}));
  EXPECT_TRUE(is_refused(with({}, detail::MultigridSetup{{{}, 0, 0}}), {"smoother_degree is 0"}));
}

TEST_P(SolveErrors, CoordinatesAndModesMustSuitTheMatrix) {
  problem.preconditioner = detail::MultigridSetup{};
  problem.coordinates = Vectors(3, Vector(61, 1));
  EXPECT_TRUE(is_refused(problem, {"180 rows", "61 x 3"}));
  problem.coordinates = Vectors(3, Vector(45, 1));
  EXPECT_TRUE(is_refused(problem, {"4 unknowns a node", "no rigid-body modes"}));
  problem.coordinates = Vectors(3, Vector(60, HUGE_VAL));
  EXPECT_TRUE(is_refused(problem, {"coordinates hold a NaN"}));
  problem.coordinates = {};
  problem.near_null_space = inputs.vectors(179, 2);
  EXPECT_TRUE(is_refused(problem, {"180 rows", "179 x 2"}));
  problem.near_null_space = inputs.vectors(180, 2);
  problem.near_null_space[1][9] = std::nan("");
  EXPECT_TRUE(is_refused(problem, {"NaN", "column 1"}));
}

TEST_P(SolveErrors, BadValuesNameTheirFirstRowAndLeaveThePreconditionerUsable) {
  HostMatrix zero = problem.a;
  zero.rows[170][2].value = zero.rows[20][2].value = 0;
  HostMatrix nan = problem.a;
  nan.rows[33][0].value = std::nan("");
  nan.rows[99][2].value = HUGE_VAL;
  for (const auto& setup : all_preconditioners()) {
    if (!setup || std::holds_alternative<IluOptions>(*setup)) {
      continue;
    }
    problem.preconditioner = setup;
    const DeviceSolve device(target, problem);
    const Vectors expected = applied(space, device);
    for (const auto& [bad, phrase] : {std::pair{zero, "zero or missing diagonal entry in row 20 "},
                                      std::pair{nan, "NaN or an infinity in row 33 "}}) {
      EXPECT_TRUE(is_refused({bad, problem.b, setup}, {phrase}));
      const DeviceMatrix other(target, bad);
      EXPECT_TRUE(
          refuses([&] { device.preconditioner->update_values(space, other.raw(), {}); }, {phrase}));
      EXPECT_TRUE(same_bits(applied(space, device), expected));
    }
  }
}

TEST_P(SolveErrors, AnUpdateNeedsTheSamePattern) {
  problem.preconditioner = detail::MultigridSetup{};
  const DeviceSolve device(target, problem);
  problem.a.rows[4].back().column += 2;
  const DeviceMatrix other(target, problem.a);
  EXPECT_TRUE(refuses([&] { device.preconditioner->update_values(space, other.raw(), {}); },
                      {"another pattern"}));
}

TEST_P(SolveErrors, APreconditionerKnowsItsMemoryAndAppliesWithNoMore) {
  std::vector<SolveProblem> problems{truss_system(inputs, target.scalar, 10, 9, 1)};
  problems[0].preconditioner = detail::MultigridSetup{};
  problems.push_back(problems[0]);
  problems[1].earlier = problems[0].a;
  problems.push_back({problem.a, problem.b, JacobiOptions{}});
  problems.push_back({problem.a, problem.b, ChebyshevOptions{}});
  problems.push_back({problem.a, problem.b, detail::MultigridSetup{}});
  for (const SolveProblem& own : problems) {
    DeviceSolve device(target, own);
    const Meter before = meter();
    device.preconditioner->apply(space, device.b.raw(), device.x.raw());
    EXPECT_EQ(meter().allocations, before.allocations);
    EXPECT_EQ(meter().waits, before.waits);
    const std::size_t bytes = device.preconditioner->memory_bytes();
    device.preconditioner.reset();
    EXPECT_EQ(before.bytes - meter().bytes, bytes);
  }
}

TEST_P(SolveErrors, AnUpdateLeavesNoTraceInTheNext) {
  problem = truss_system(inputs, target.scalar, 10, 9, 1);
  problem.preconditioner = detail::MultigridSetup{};
  problem.earlier = truss_system(inputs, target.scalar, 10, 9, 1).a;
  const DeviceSolve device(target, problem);
  const Vectors once = applied(space, device);
  const DeviceMatrix other(target, problem.earlier);
  device.preconditioner->update_values(space, other.raw(), {});
  EXPECT_FALSE(same_bits(applied(space, device), once));
  device.preconditioner->update_values(space, device.a.raw(), {});
  EXPECT_TRUE(same_bits(applied(space, device), once));
}

TEST_P(SolveErrors, EachColumnOfAMultivectorIsPreconditionedAlone) {
  problem.preconditioner = detail::MultigridSetup{};
  const DeviceSolve device(target, problem);
  const Storage by_rows{false, false, false, Layout::padded_right};
  const DeviceVectors b(target, {inputs.vector(180), problem.b}, by_rows);
  const DeviceVectors x(target, inputs.vectors(180, 2), by_rows);
  device.preconditioner->apply(space, b.raw(), x.raw());
  EXPECT_TRUE(same_bits({x.download()[1]}, applied(space, device)));
}

TEST_P(SolveErrors, ADeviceRunsManyIterationsForEachWait) {
  if (space.backend->is_host()) {
    GTEST_SKIP() << "skipped: a host has nothing to wait for";
  }
  const DeviceSolve device(target, problem);
  const int before = meter().waits;
  EXPECT_EQ(device.run({Solver::cg, 0.0, 60}).iterations, 60);
  EXPECT_LT(meter().waits - before, 20);
}

TEST_P(SolveErrors, AStarvedUpdateLeavesTheHierarchyAsItWas) {
  problem.preconditioner = detail::MultigridSetup{};
  const DeviceSolve device(target, problem);
  const Vectors expected = applied(space, device);
  const DeviceMatrix other(target, diffusion_system(inputs, target.scalar, {15, 12}).a);
  for (int granted = 0;; ++granted) {
    meter().refuse = meter().allocations + granted;
    try {
      device.preconditioner->update_values(space, other.raw(), {});
      break;
    } catch (const OutOfMemory&) {
      ASSERT_TRUE(same_bits(applied(space, device), expected)) << granted;
    }
  }
  meter().refuse = -1;
  EXPECT_FALSE(same_bits(applied(space, device), expected));
}

TEST_P(SolveErrors, AStarvedSolveLeavesXAlone) {
  const DeviceSolve device(target, problem);
  for (const Solver solver : all_solvers) {
    const Vectors before = device.x.download();
    for (int granted = 0;; ++granted) {
      meter().refuse = meter().allocations + granted;
      try {
        device.run({solver, {}, 2, 1});
        break;
      } catch (const OutOfMemory&) {
        ASSERT_TRUE(same_bits(device.x.download(), before)) << granted;
      }
    }
    meter().refuse = -1;
  }
}

}  // namespace
}  // namespace reprosparse::test
