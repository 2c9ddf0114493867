// Exact summation against the reference, which mpfr_test.cpp holds to MPFR.
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "impl/ops/spmv/gpu/tuning.hpp"
#include "selftest/reference.hpp"
#include "selftest/vectors/problem.hpp"
#include "support/backend_test.hpp"
#include "support/hard_sums.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND_AND_TYPE(Exact);

TEST_P(Exact, SpmvRoundsHardSumsOnce) {
  const std::vector<Terms> sums = hard_sums(target.scalar);
  EXPECT_TRUE(agrees(as_rows(sums)));
  EXPECT_TRUE(agrees(as_rows({sums.begin(), sums.begin() + 100})));
}

// A GPU adds each of these rows again, with one team or with all. With so many columns, a one-shot
// product takes tiles too.
TEST_P(Exact, VeryLongRowsMayCancelOrHoldInfinities) {
  constexpr Index limit = impl::gpu::tuning::longest_exact_team_row;
  constexpr Index cols = impl::gpu::tuning::direct_spmv_entries + 1;
  Inputs spread(target.scalar, 3, Values::spread);
  HostMatrix a{cols, {}};
  for (const Index size : {limit, limit + 1, Index{3}, limit + 1, 2 * limit + 7, 11 * limit}) {
    Row& row = a.rows.emplace_back(inputs.row(2 - size % 2, 0, cols));
    for (const Entry& entry : spread.row((size - 1) / 2, 0, cols)) {
      const Value opposite{-entry.value.re, is_complex(target.scalar) ? -entry.value.im : 0};
      row.insert(row.end(), {entry, {entry.column, opposite}});
    }
    inputs.shuffle(row);
  }
  a.rows[3].back().value = HUGE_VAL;
  a.rows.push_back(a.rows[3]);
  a.rows.back()[5] = {a.rows[3].back().column, -HUGE_VAL};
  SpmvProblem problem = spmv_problem(inputs, a, {Mode::normal, Summation::exact, false, 2},
                                     load() == Load::simulated ? 1 : 3);
  problem.alpha = inputs.value();
  problem.beta = inputs.value();
  EXPECT_TRUE(agrees(problem));
}

TEST_P(Exact, DotRoundsHardSumsOnce) {
  for (const Terms& terms : is_single(target.scalar) ? edge_sums<float>() : edge_sums<double>()) {
    EXPECT_TRUE(succeeds([&] {
      verify_reductions(target, {Vector(terms.begin(), terms.end())}, {Vector(terms.size(), 1)});
    })) << testing::PrintToString(terms);
  }
}

TEST_P(Exact, GemvMayHaveADotForEachWaveOfAGpu) {
  if (target.space.backend->is_host() || load() < Load::heavy) {
    GTEST_SKIP() << "it is sized for a GPU; the self-test has it for the others";
  }
  EXPECT_TRUE(agrees(GemvProblem{Mode::conjugate_transpose,
                                 {},
                                 inputs.vectors(1030, 2200),
                                 inputs.vectors(1030, 1),
                                 inputs.vectors(2200, 1),
                                 {false, false, false, Layout::left}}));
}

TEST_P(Exact, NormsAreRightWhereTheSquaresLeaveTheRange) {
  // The roots come from a Python model of the contract.
  using Case = std::pair<Vector, double>;
  const std::vector<Case> doubles{{{3e200, 4e200}, 4.9999999999999995e+200},
                                  {{3e-200, 4e-200}, 5e-200},
                                  {{1e154, 1e154, 1e154, 1e154}, 2e154},
                                  {{0x3p-1074, -0x4p-1074}, 0x5p-1074},
                                  {{0, -0.0}, 0},
                                  {{1, HUGE_VAL}, HUGE_VAL}};
  const std::vector<Case> floats{{{3e-23F, 4e-23F}, 5.00000016e-23F},
                                 {{0x3p100, 0x4p100}, 0x5p100}};
  for (const auto& [x, norm] : is_single(target.scalar) ? floats : doubles) {
    EXPECT_EQ(device_norm2(target, x), norm);
  }
}

TEST_P(Exact, ShufflingARowKeepsItsBits) {
  Inputs spread(target.scalar, 1, Values::spread);
  SpmvProblem problem = spmv_problem(inputs, spread.matrix({5, 40, 256, 257, 3000}, 3000),
                                     {Mode::normal, Summation::exact});
  const Vector expected = reference_result(target.scalar, problem)[0];
  for (int trial = 0; trial < 3; ++trial) {
    for (Row& row : problem.a.rows) {
      inputs.shuffle(row);
    }
    EXPECT_TRUE(gives(problem, expected));
  }
}

TEST_P(Exact, ALaplacianCancelsANearlyConstantVector) {
  SpmvProblem problem = spmv_problem(inputs, inputs.stencil(15'000, {-99, -1, 0, 1, 99}),
                                     {Mode::normal, Summation::exact});
  for (Index i = 0; i < length(problem.a.rows); ++i) {
    for (Entry& entry : problem.a.rows[i]) {
      entry.value = entry.column == i ? 4 : -1;
    }
    const double step = is_single(target.scalar) ? 0x1p-23 : 0x1p-52;
    problem.x[0][i] = 1 + step * static_cast<double>(inputs.below(3));
  }
  EXPECT_TRUE(agrees(problem));
}

TEST_P(Exact, PartialDotsAddUpWordByWord) {
  Inputs spread(target.scalar, 2, Values::spread);
  const Vector x = spread.vector(3000);
  const Vector y = inputs.vector(3000);
  std::array<std::int64_t, detail::exact_sum_words> total{};
  for (const auto& [first, end] : {std::pair{0, 1}, {1, 1}, {1, 2222}, {2222, 3000}}) {
    const DeviceVectors left(target, {Vector(x.begin() + first, x.begin() + end)});
    const DeviceVectors right(target, {Vector(y.begin() + first, y.begin() + end)});
    std::array<std::int64_t, detail::exact_sum_words> part{};
    detail::partial_dot(space, left.raw(), right.raw(), part.data());
    for (std::size_t k = 0; k < total.size(); ++k) {
      total[k] += part[k];
    }
  }
  const Value sum =
      from_number(target.scalar, detail::round_exact_sum(total.data(), target.scalar));
  EXPECT_TRUE(same_bits(Vectors{{sum}}, Vectors{{reference_dot(target.scalar, x, y)}}));
}

}  // namespace
}  // namespace reprosparse::test
