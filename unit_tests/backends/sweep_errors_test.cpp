// What triangular solves, Gauss-Seidel, ILU and the graph algorithms refuse, and what they
// allocate.
#include "reprosparse/detail/ops/graph.hpp"
#include "selftest/sweeps/problem.hpp"
#include "support/backend_test.hpp"
#include "support/metered_backend.hpp"

namespace reprosparse::test {
namespace {

class SweepErrors : public BackendTest {
 protected:
  static constexpr Index rows = 30;

  using Call = std::function<void(const detail::Matrix&)>;

  /// All calls that check a diagonal's values.
  std::vector<Call> solves() const {
    std::vector<Call> calls;
    for (const TriangularOptions& options :
         {TriangularOptions{}, TriangularOptions{Triangle::upper},
          TriangularOptions{Triangle::lower, false, Mode::transpose}}) {
      calls.emplace_back([this, options](const detail::Matrix& m) {
        detail::triangular_solve(space, m, b.raw(), x.raw(), options);
      });
      calls.emplace_back([this, options](const detail::Matrix& m) {
        detail::plan_triangular(space, m, {}, options);
      });
    }
    for (const Ordering ordering : {Ordering::natural, Ordering::colours}) {
      calls.emplace_back([this, ordering](const detail::Matrix& m) {
        detail::plan_gauss_seidel(space, m, {}, {ordering});
      });
    }
    return calls;
  }

  std::vector<Call> solves_and_factorisations() const {
    std::vector<Call> calls = solves();
    for (const IluOptions& options : {IluOptions{}, IluOptions{3, Ordering::colours}}) {
      calls.emplace_back(
          [this, options](const detail::Matrix& m) { detail::plan_ilu(space, m, {}, options); });
    }
    return calls;
  }

  void expect_refusals(const std::vector<Call>& calls, const HostMatrix& bad,
                       const std::vector<std::string>& phrases) const {
    const DeviceMatrix matrix(target, bad);
    for (const Call& call : calls) {
      EXPECT_TRUE(refuses([&] { call(matrix.raw()); }, phrases));
    }
    EXPECT_TRUE(same_bits(x.download(), untouched));
  }

  HostMatrix a = with_strong_diagonal(inputs, target.scalar, inputs.stencil(rows, {-1, 1}));
  Vectors rhs = inputs.vectors(rows, 1);
  Vectors untouched = inputs.vectors(rows, 1);
  DeviceVectors b{target, rhs};
  DeviceVectors x{target, untouched};
  detail::Number one = to_number(target.scalar, 1);
};

INSTANTIATE_TEST_SUITE_P(, SweepErrors, testing::ValuesIn(settings(false)),
                         testing::PrintToStringParamName());

TEST_P(SweepErrors, AMissingDiagonalNamesItsFirstRow) {
  a.rows[17].erase(a.rows[17].begin() + 1);
  a.rows[23].clear();
  expect_refusals(solves_and_factorisations(), a, {"no diagonal entry in row 17"});
  std::swap(a.rows[3][0], a.rows[3][2]);
  expect_refusals(solves_and_factorisations(), a, {"no diagonal entry in row 17"});
  expect_refusals(solves_and_factorisations(), {rows, std::vector<Row>(rows)}, {"in row 0"});
}

TEST_P(SweepErrors, AZeroDiagonalNamesItsFirstRow) {
  a.rows[17][1].value = -0.0;
  a.rows[23][1].value = 0;
  expect_refusals(solves(), a, {"zero diagonal entry in row 17"});
  a.rows[9] = {{9, 2}, {9, -2}};
  expect_refusals(solves(), a, {"zero diagonal entry in row 9"});
}

TEST_P(SweepErrors, TheMatrixMustBeSquareAndValid) {
  a.cols = rows + 1;
  expect_refusals(solves_and_factorisations(), a, {"30 x 31", "square"});
  a.cols = rows;
  a.rows[4][2].column = rows;
  expect_refusals(solves_and_factorisations(), a, {"row 4", "out of range"});
}

TEST_P(SweepErrors, APlannedSolveDividesByZero) {
  const DeviceMatrix matrix(target, a);
  const auto plan = detail::plan_triangular(space, matrix.raw(), {}, {});
  a.rows[17][1].value = 0;
  matrix.set_values(a);
  plan->solve(space, matrix.raw(), b.raw(), x.raw());
  EXPECT_TRUE(same_bits(x.download(), reference_result(target.scalar, TriangularProblem{a, rhs})));
}

TEST_P(SweepErrors, AZeroPivotLeavesTheEarlierFactors) {
  const DeviceMatrix matrix(target, a);
  const auto plan = detail::plan_ilu(space, matrix.raw(), {}, {});
  EXPECT_TRUE(refuses([&] { plan->apply(space, b.raw(), x.raw()); }, {"call numeric first"}));
  plan->numeric(space, matrix.raw());
  HostMatrix singular = a;
  singular.rows[6] = {{5, 0}, {6, 2}, {7, 4}};
  singular.rows[7] = {{6, 1}, {7, 2}, {8, 1}};
  matrix.set_values(singular);
  EXPECT_TRUE(refuses([&] { plan->numeric(space, matrix.raw()); }, {"zero pivot in row 7"}));
  EXPECT_TRUE(refuses([&] { plan->require_factors(matrix.raw()); }, {"numeric failed"}));
  plan->apply(space, b.raw(), x.raw());
  EXPECT_TRUE(same_bits(x.download(), reference_result(target.scalar, IluProblem{a, rhs}).x));
  matrix.set_values(a);
  plan->numeric(space, matrix.raw());
  EXPECT_TRUE(succeeds([&] { plan->require_factors(matrix.raw()); }));
}

TEST_P(SweepErrors, AZeroPivotInColourOrderNamesTheCallersRow) {
  a.rows[17] = {{17, 0}};
  const IluProblem problem{a, rhs, {0, Ordering::colours}};
  ASSERT_EQ(reference_result(target.scalar, problem).zero_pivot, 17);
  EXPECT_TRUE(agrees(problem));
}

TEST_P(SweepErrors, AZeroDiagonalNeedNotBeAZeroPivot) {
  a.rows[17][1].value = 0;
  ASSERT_EQ(reference_result(target.scalar, IluProblem{a, rhs}).zero_pivot, -1);
  EXPECT_TRUE(agrees(IluProblem{a, rhs}));
}

TEST_P(SweepErrors, PlansCheckTheirPatternAndVectors) {
  const DeviceMatrix matrix(target, a);
  const detail::Matrix& m = matrix.raw();
  const auto solve = detail::plan_triangular(space, m, {}, {});
  const auto sweeps = detail::plan_gauss_seidel(space, m, {}, {});
  const auto ilu = detail::plan_ilu(space, m, {}, {});
  ilu->numeric(space, m);
  const auto sweep = [&](const detail::Matrix& of, const detail::Dense& in, int count = 1) {
    sweeps->apply(space, of, in, x.raw(), Sweep::forward, count, one);
  };
  HostMatrix moved = a;
  moved.rows[9][0].column = 2;
  expect_refusals({[&](const detail::Matrix& of) { solve->solve(space, of, b.raw(), x.raw()); },
                   [&](const detail::Matrix& of) { solve->update_values(space, of); },
                   [&](const detail::Matrix& of) { sweep(of, b.raw()); },
                   [&](const detail::Matrix& of) { ilu->numeric(space, of); }},
                  moved, {"another pattern"});

  detail::Dense shorter = b.raw();
  --shorter.rows;
  detail::Dense backwards = x.raw();
  backwards.row_stride = 0;
  for (const auto& [in, phrase] :
       {std::pair{shorter, "b is 29 x 1"}, std::pair{backwards, "x overlaps b"}}) {
    const detail::Dense bad = in;
    expect_refusals({[&](const detail::Matrix& of) { solve->solve(space, of, bad, x.raw()); },
                     [&](const detail::Matrix& of) { sweep(of, bad); },
                     [&](const detail::Matrix& /*of*/) { ilu->apply(space, bad, x.raw()); }},
                    a, {phrase});
  }
  EXPECT_TRUE(refuses([&] { sweep(m, x.raw()); }, {"x overlaps b"}));
  EXPECT_TRUE(refuses([&] { sweep(m, b.raw(), -1); }, {"sweeps is -1"}));
  const detail::Dense values{m.values, rows, 1, 1, 0, target.scalar};
  EXPECT_TRUE(refuses([&] { solve->solve(space, m, b.raw(), values); }, {"x overlaps A"}));
  EXPECT_TRUE(refuses([&] { detail::plan_ilu(space, m, {}, {-1}); }, {"level is -1"}));
  EXPECT_TRUE(refuses(
      [&] {
        detail::plan_gauss_seidel(space, m, {}, {{}, false, 0});
      },
      {"vectors is 0"}));

  const DeviceMatrix twin(target, a, {true, true});
  solve->solve(space, twin.raw(), b.raw(), x.raw());
  EXPECT_TRUE(same_bits(x.download(), reference_result(target.scalar, TriangularProblem{a, rhs})));
}

TEST_P(SweepErrors, GlobalRowsMustBeDistinctAndNotNegative) {
  const DeviceMatrix matrix(target, filled(3, 3, 1));
  const DeviceMatrix arrays(target, 2, 2, 3);
  const detail::IndexArray& labels = arrays.raw().columns;
  const detail::IndexArray& numbers = arrays.raw().offsets;
  const std::vector<Index> before = read_indices(space, labels);
  const auto colour = [&] { detail::colour_rows(space, matrix.raw(), labels, numbers); };
  write_indices(space, numbers, {7, 4, 7});
  EXPECT_TRUE(refuses(colour, {"same number in rows 0 and 2"}));
  write_indices(space, numbers, {7, -4, 5});
  EXPECT_TRUE(refuses(colour, {"negative in row 1"}));
  EXPECT_TRUE(refuses(
      [&] { detail::distance2_independent_set(space, DeviceMatrix(target, a).raw(), labels, {}); },
      {"30 rows", "members has 3"}));
  EXPECT_EQ(read_indices(space, labels), before);
}

TEST_P(SweepErrors, PlannedCallsNeitherAllocateNorFence) {
  const MeteredBackend metered(space);
  const Space on = metered.space();
  a.rows[4].push_back({4, 1});
  const DeviceMatrix matrix(target, a);
  const detail::Matrix& m = matrix.raw();
  const DeviceVectors wide_b(target, inputs.vectors(rows, 3));
  const DeviceVectors wide_x(target, inputs.vectors(rows, 3));
  for (const bool variant : {false, true}) {
    const Ordering ordering = variant ? Ordering::colours : Ordering::natural;
    const auto solve = detail::plan_triangular(on, m, {}, {{}, false, Mode::transpose, variant});
    const auto sweeps = detail::plan_gauss_seidel(on, m, {}, {ordering, variant});
    const auto ilu = detail::plan_ilu(on, m, {}, {1, ordering, variant});
    ilu->numeric(on, m);
    EXPECT_GE(solve->memory_bytes() + sweeps->memory_bytes() + ilu->memory_bytes(),
              metered.meter().bytes);
    const Meter before = metered.meter();
    solve->update_values(on, m);
    solve->solve(on, m, wide_b.raw(), wide_x.raw());
    sweeps->update_values(on, m);
    sweeps->apply(on, m, wide_b.raw(), wide_x.raw(), Sweep::symmetric, 2, one);
    ilu->apply(on, wide_b.raw(), wide_x.raw());
    EXPECT_EQ(metered.meter().allocations, before.allocations);
    EXPECT_EQ(metered.meter().waits, before.waits);
  }
}

TEST_P(SweepErrors, AStarvedSolveLeavesXAloneAndLeaksNothing) {
  const MeteredBackend metered(space);
  const DeviceMatrix matrix(target, a);
  const TriangularOptions options{Triangle::lower, false, Mode::transpose};
  for (int granted = 0;; ++granted) {
    metered.meter().refuse = metered.meter().allocations + granted;
    try {
      detail::triangular_solve(metered.space(), matrix.raw(), b.raw(), x.raw(), options);
      break;
    } catch (const OutOfMemory&) {
      ASSERT_TRUE(same_bits(x.download(), untouched));
      ASSERT_EQ(metered.meter().bytes, 0U);
    }
  }
  EXPECT_TRUE(
      same_bits(x.download(), reference_result(target.scalar, TriangularProblem{a, rhs, options})));
}

TEST_P(SweepErrors, APlanTakesAtMostOneAndAHalfTimesItsTriangle) {
  const Index size = load() == Load::simulated ? 200 : 20'000;
  for (const std::vector<Index>& diagonals :
       {std::vector<Index>{0}, {-1, 0}, {-90, -9, -1, 0}, {-95, -94, -93, -92, -91, -90, -9, 0}}) {
    const DeviceMatrix lower(
        target, with_strong_diagonal(inputs, target.scalar, inputs.stencil(size, diagonals)));
    const detail::Matrix& m = lower.raw();
    const std::size_t bytes = impl::bytes_of(m.offsets) + impl::bytes_of(m.columns) +
                              m.num_values * impl::size_of(m.scalar);
    for (const Mode mode : {Mode::normal, Mode::transpose}) {
      EXPECT_LE(2 * detail::plan_triangular(space, m, {}, {{}, false, mode})->memory_bytes(),
                3 * bytes);
    }
  }
}

}  // namespace
}  // namespace reprosparse::test
