// Solves have the reference's bits, converge, and end for the right reason.
#include "selftest/solvers/systems.hpp"
#include "support/backend_test.hpp"
#include "support/hostile_modes.hpp"

namespace reprosparse::test {
namespace {

class Solves : public BackendTest {
 protected:
  SolveProblem diffusion(const Diffusion& grid) {
    return diffusion_system(inputs, target.scalar, grid);
  }

  /// The iterations to converge with multigrid.
  int iterations_of(SolveProblem problem, const MultigridOptions& options = {}) const {
    problem.preconditioner = detail::MultigridSetup{options};
    problem.options.tolerance = is_single(target.scalar) ? 1e-3 : 1e-8;
    const SolveResult result = verify(target, problem);
    EXPECT_TRUE(result.converged()) << result.message;
    return result.iterations;
  }

  SolveResult solved(const HostMatrix& a, const Vector& b, const SolveOptions& options) const {
    return verify(target, SolveProblem{a, b, {}, options});
  }

  /// Splits some entries in two, and shuffles each row.
  void disorder(HostMatrix& a) {
    for (Row& row : a.rows) {
      Entry& entry = row[inputs.below(length(row))];
      entry.value = {entry.value.re / 2, entry.value.im / 2};
      row.push_back(entry);
      inputs.shuffle(row);
    }
  }

  detail::PreconditionerSetup random_options(detail::PreconditionerSetup setup) {
    const auto ordering = inputs.below(2) == 0 ? Ordering::natural : Ordering::colours;
    const auto degree = static_cast<int>(1 + inputs.below(5));
    if (auto* const multigrid = std::get_if<detail::MultigridSetup>(&setup)) {
      multigrid->options = {
          {}, static_cast<double>(inputs.below(5)) / 4, degree, inputs.below(2) == 0};
    } else if (std::holds_alternative<ChebyshevOptions>(setup)) {
      setup = ChebyshevOptions{degree};
    } else if (std::holds_alternative<GaussSeidelOptions>(setup)) {
      setup = GaussSeidelOptions{ordering, inputs.below(2) == 0};
    } else if (std::holds_alternative<IluOptions>(setup)) {
      setup = IluOptions{degree / 3, ordering, inputs.below(2) == 0};
    }
    return setup;
  }
};

using SolvesOfEachType = Solves;
INSTANTIATE_TEST_SUITE_P(, Solves, testing::ValuesIn(settings(false)),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, SolvesOfEachType, testing::ValuesIn(settings(true)),
                         testing::PrintToStringParamName());

TEST_P(SolvesOfEachType, RandomSystemsHaveTheBitsOfTheReference) {
  const auto preconditioners = all_preconditioners();
  const Index rounds = load() == Load::simulated ? 6 : 48;
  for (Index round = 0; round < rounds; ++round) {
    const Diffusion grid{1 + inputs.below(30), 1 + inputs.below(20), round % 5 == 0 ? 0.01 : 1,
                         true, static_cast<double>(inputs.below(3))};
    SolveProblem problem = diffusion(grid);
    if (const auto& setup = preconditioners[round % 6]) {
      problem.preconditioner = random_options(*setup);
    }
    if (inputs.below(2) == 0) {
      disorder(problem.a);
    } else if (problem.preconditioner && inputs.below(2) == 0) {
      problem.earlier = diffusion(grid).a;
    }
    problem.first_guess = inputs.below(2) == 0 ? inputs.vector(problem.a.cols) : Vector();
    problem.options = {all_solvers[(round / 6 + round) % 4], 1e-4,
                       load() == Load::simulated ? 4 : 12, static_cast<int>(1 + inputs.below(8))};
    problem.storage = {inputs.below(2) == 0,         inputs.below(2) == 0, inputs.below(2) == 0,
                       all_layouts[inputs.below(5)], inputs.below(3),      inputs.below(3)};
    EXPECT_TRUE(agrees(problem)) << "round " << round;
  }
}

TEST_P(Solves, ASystemLargeEnoughForThreadsAndTilesHasTheBitsOfTheReference) {
  if (load() == Load::simulated) {
    GTEST_SKIP() << "skipped: too large to simulate";
  }
  SolveProblem problem = diffusion({260, 220});
  problem.preconditioner = detail::MultigridSetup{};
  problem.options.max_iterations = 2;
  EXPECT_TRUE(agrees(problem));
  problem = truss_system(inputs, target.scalar, 10, 9, 8);
  problem.preconditioner = detail::MultigridSetup{};
  problem.options.max_iterations = 2;
  EXPECT_TRUE(agrees(problem));
}

TEST_P(Solves, BlocksHaveTheBitsOfTheirScalars) {
  SolveProblem problem = truss_system(inputs, target.scalar, 10, 9, 1);
  problem.storage.block_rows = problem.storage.block_cols = 2;
  problem.options.max_iterations = 2;
  for (const auto& setup : all_preconditioners()) {
    problem.preconditioner = setup;
    problem.earlier = setup ? truss_system(inputs, target.scalar, 10, 9, 1).a : HostMatrix{};
    EXPECT_TRUE(agrees(problem));
  }
}

TEST_P(Solves, TheCallersFloatingPointModesChangeNothing) {
  SolveProblem problem = diffusion({17, 12});
  problem.options = {Solver::gmres, {}, 3};
  for (const detail::PreconditionerSetup& setup :
       {detail::PreconditionerSetup(detail::MultigridSetup{}), {ChebyshevOptions{7}}}) {
    problem.preconditioner = setup;
    EXPECT_TRUE(succeeds([&] { verify({space, target.scalar, hostile_modes()}, problem); }));
  }
}

TEST_P(Solves, VeryLargeAndVerySmallNumbersConverge) {
  const Algebra rules(target.scalar);
  const double factor = is_single(target.scalar) ? 0x1p70 : 0x1p600;
  const SolveProblem plain = diffusion({15, 12});
  const int iterations = iterations_of(plain, {{}, 0.15, 2, false});
  for (const double scale : {factor, 1 / factor}) {
    SolveProblem problem = plain;
    problem.b = rules.scaled(scale, problem.b);
    EXPECT_EQ(iterations_of(problem, {{}, 0.15, 2, false}), iterations);
    for (Row& row : problem.a.rows) {
      for (Entry& entry : row) {
        entry.value = rules.multiply(scale, entry.value);
      }
    }
    EXPECT_EQ(iterations_of(problem), iterations);
  }
}

class MultigridConverges : public Solves {
 protected:
  void SetUp() override {
    if (load() != Load::heavy) {
      GTEST_SKIP() << "skipped: other back ends have the same bits";
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, MultigridConverges, testing::ValuesIn(settings(true)),
                         testing::PrintToStringParamName());

TEST_P(MultigridConverges, OnAnisotropicDiffusion) {
  EXPECT_LE(iterations_of(diffusion({50, 50, 0x1p-10})), 20);
}

TEST_P(MultigridConverges, WithConstrainedAndPenalisedRows) {
  SolveProblem problem = diffusion({40, 40});
  for (Index row = 0; row < problem.a.cols; row += 37) {
    constrain(problem, row, true);
  }
  problem.a.rows[500].push_back({500, 0x1p90});
  EXPECT_LE(iterations_of(problem), 20);
  constrain(problem, 801, false);
  problem.options.solver = Solver::gmres;
  EXPECT_LE(iterations_of(problem), 20);
}

TEST_P(MultigridConverges, WithRowsOfTheIdentityInAStiffMatrix) {
  SolveProblem problem = diffusion({60, 60});
  for (Row& row : problem.a.rows) {
    for (Entry& entry : row) {
      entry.value.re *= 0x1p36;
      entry.value.im *= 0x1p36;
    }
  }
  for (Index row = 0; row < problem.a.cols; row += 60) {
    constrain(problem, row, false);
    problem.b[row] = 0;
  }
  problem.options.solver = Solver::gmres;
  EXPECT_LE(iterations_of(problem), 20);
}

TEST_P(MultigridConverges, OnADiagonalMatrix) {
  SolveProblem problem = diffusion({20, 20});
  for (Index row = 0; row < problem.a.cols; ++row) {
    constrain(problem, row, false);
  }
  EXPECT_EQ(iterations_of(problem), 1);
}

// The small ones shrink to single unknowns, whose diagonals are rounding errors.
TEST_P(MultigridConverges, OnSeparateFloatingPieces) {
  SolveProblem problem = diffusion({60, 50, 0.3, false});
  for (int piece = 0; piece < 12; ++piece) {
    SolveProblem small = diffusion({2 + piece / 2, 2, 0.7, false});
    for (Row& row : small.a.rows) {
      for (Entry& entry : row) {
        entry.column += problem.a.cols;
      }
      problem.a.rows.push_back(row);
    }
    problem.a.cols += small.a.cols;
    problem.b.insert(problem.b.end(), small.b.begin(), small.b.end());
  }
  EXPECT_LE(iterations_of(problem), 20);
  EXPECT_LE(iterations_of(diffusion({300, 100, 0.3, false})), 20);
}

TEST_P(MultigridConverges, OnANegativeDefiniteMatrix) {
  SolveProblem problem = diffusion({30, 30, 0.3, false});
  for (Row& row : problem.a.rows) {
    for (Entry& entry : row) {
      entry.value = Algebra(target.scalar).negative(entry.value);
    }
  }
  EXPECT_LE(iterations_of(problem), 20);
}

TEST_P(MultigridConverges, WithConvection) {
  for (const auto& [flow, most] : {std::pair{0.1, 20}, {2.0, 30}, {50.0, 70}}) {
    SolveProblem problem = diffusion({90, 60, 1, true, flow});
    problem.options.solver = Solver::gmres;
    EXPECT_LE(iterations_of(problem), most) << flow;
  }
}

TEST_P(MultigridConverges, SoonerWithRigidBodyModes) {
  // A longer beam bends too far for float to reach the tolerance.
  const Index width = is_single(target.scalar) ? 30 : 60;
  for (SolveProblem problem : {truss_system(inputs, target.scalar, width, 10, 1),
                               truss_system(inputs, target.scalar, 24, 5, 4)}) {
    const int with_modes = iterations_of(problem);
    const auto per_node = static_cast<int>(std::exchange(problem.coordinates, {}).size());
    EXPECT_LT(3 * with_modes, 2 * iterations_of(problem, {per_node}));
  }
}

// S * A * S has the near-null vector 1 / S.
TEST_P(MultigridConverges, SoonerWithItsNearNullSpace) {
  const Algebra rules(target.scalar);
  SolveProblem problem = diffusion({40, 40});
  Vector signs;
  for (Index row = 0; row < problem.a.cols; ++row) {
    signs.emplace_back(inputs.below(2) == 0 ? 1 : -1);
  }
  for (Index row = 0; row < problem.a.cols; ++row) {
    for (Entry& entry : problem.a.rows[row]) {
      entry.value = rules.multiply(signs[row].re * signs[entry.column].re, entry.value);
    }
  }
  const int without = iterations_of(problem);
  // The second depends on the first.
  problem.near_null_space = {signs, rules.scaled(3, signs)};
  EXPECT_LT(3 * iterations_of(problem), without);
}

TEST_P(Solves, CgSolvesATwoByTwoSystemInTwoSteps) {
  const DeviceSolve device(target, {{2, {{{0, 2}}, {{1, 6}}}}, {4, 4}});
  const SolveResult first = device.run({Solver::cg, {}, 1});
  EXPECT_EQ(first.reason, StopReason::iteration_limit);
  EXPECT_TRUE(same_bits(device.x.download(), {{1, 1}}));
  EXPECT_EQ(first.history, (std::vector<double>{1, 0.5}));
  EXPECT_EQ(first.residual, 0.5);
  EXPECT_EQ(solved({2, {{{0, 2}}, {{1, 6}}}}, {4, 4}, {}).iterations, 2);
}

TEST_P(Solves, CgEndsOnAnIndefiniteMatrix) {
  for (const Vector& b : {Vector{1, 1}, Vector{1, 0.5}}) {
    const SolveResult result = solved({2, {{{0, 1}}, {{1, -1}}}}, b, {});
    EXPECT_EQ(result.reason, StopReason::indefinite);
    EXPECT_EQ(result.message.find("A is indefinite"), 0U);
  }
}

TEST_P(Solves, ARotationBreaksBicgstabDownAndStallsShortGmres) {
  const HostMatrix rotation{2, {{{1, 1}}, {{0, -1}}}};
  EXPECT_EQ(solved(rotation, {1, 0}, {Solver::bicgstab}).reason, StopReason::breakdown);
  EXPECT_EQ(solved(rotation, {1, 0}, {Solver::gmres, {}, 100, 1}).reason, StopReason::stagnation);
  EXPECT_EQ(solved(rotation, {1, 0}, {Solver::gmres}).reason, StopReason::converged);
}

TEST_P(Solves, ASingularSystemWithNoSolutionNeverConverges) {
  SolveProblem problem = diffusion({4, 3, 1, false});
  problem.b = inputs.vector(12);
  for (const Solver solver : all_solvers) {
    EXPECT_FALSE(solved(problem.a, problem.b, {solver, {}, 60}).converged());
    EXPECT_FALSE(solved({2, {{}, {}}}, {1, 1}, {solver}).converged());
  }
}

TEST_P(Solves, AToleranceBelowRoundingEndsInStagnation) {
  const SolveProblem problem = diffusion({4, 3});
  for (const Solver solver : all_solvers) {
    const SolveResult result = solved(problem.a, problem.b, {solver, 1e-30});
    EXPECT_EQ(result.reason, StopReason::stagnation);
    EXPECT_LT(result.iterations, 200);
  }
}

TEST_P(Solves, BOfZeroGivesXOfZero) {
  SolveProblem problem = diffusion({4, 3});
  problem.b = Vector(12);
  problem.first_guess = Vector(12, std::nan(""));
  for (const Solver solver : all_solvers) {
    const DeviceSolve device(target, problem);
    const SolveResult result = device.run({solver});
    EXPECT_TRUE(result.converged() && result.iterations == 0 && result.residual == 0);
    EXPECT_TRUE(same_bits(device.x.download(), {problem.b}));
  }
}

TEST_P(Solves, ASystemWithNoRowsIsSolved) {
  for (const auto& setup : all_preconditioners()) {
    for (const Solver solver : all_solvers) {
      EXPECT_TRUE(DeviceSolve(target, {{}, {}, setup}).run({solver}).converged());
    }
  }
}

TEST_P(Solves, ANanEndsASolveAndLeavesXAlone) {
  const SolveProblem sound = diffusion({4, 3});
  std::vector<SolveProblem> problems(4, sound);
  problems[0].b[5] = HUGE_VAL;
  problems[1].first_guess = Vector(12, std::nan(""));
  problems[2].a.rows[7][1].value = std::nan("");
  problems[3].b = Vector(12, is_single(target.scalar) ? 0x1p127 : 0x1p1023);
  const char* const causes[] = {"b holds", "first guess", "from A", "norm of b overflows"};
  for (std::size_t k = 0; k < problems.size(); ++k) {
    for (const Solver solver : all_solvers) {
      const DeviceSolve device(target, problems[k]);
      const Vectors before = device.x.download();
      const SolveResult result = device.run({solver});
      EXPECT_EQ(result.reason, StopReason::not_finite);
      EXPECT_NE(result.message.find(causes[k]), std::string::npos) << result.message;
      EXPECT_TRUE(same_bits(device.x.download(), before));
    }
  }
}

TEST_P(Solves, AMonitorSeesEachIterateAndChangesNothing) {
  SolveProblem problem = diffusion({5, 4});
  problem.preconditioner = JacobiOptions{};
  for (const Solver solver : all_solvers) {
    std::vector<Iteration> seen;
    problem.options = {solver, {}, 5, 3, [&](const Iteration& it) { seen.push_back(it); }, true};
    const SolveResult result = verify(target, problem);
    ASSERT_EQ(seen.size(), 6U);
    for (int k = 0; k < 6; ++k) {
      problem.options.max_iterations = k;
      EXPECT_EQ(seen[k].number, k);
      EXPECT_EQ(seen[k].residual, result.history[k]);
      EXPECT_EQ(seen[k].fingerprint,
                Reference(target.scalar).fingerprint({reference_result(target.scalar, problem).x}));
    }
  }
}

}  // namespace
}  // namespace reprosparse::test
