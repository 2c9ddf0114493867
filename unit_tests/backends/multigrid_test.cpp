#include <algorithm>
#include <cmath>
#include <map>

#include "support/backend_test.hpp"
#include "support/read_matrix.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(Multigrid);

/// The largest difference within a row, over that row's largest entry.
double distance(const Row& a, const Row& b) {
  std::map<Index, double> differences;
  double scale = 0;
  for (const Entry& entry : a) {
    differences[entry.column] += entry.value.re;
    scale = std::max(scale, std::abs(entry.value.re));
  }
  for (const Entry& entry : b) {
    differences[entry.column] -= entry.value.re;
  }
  double largest = 0;
  for (const auto& [column, difference] : differences) {
    largest = std::max(largest, std::abs(difference));
  }
  return largest / scale;
}

TEST_P(Multigrid, TheGalerkinProductOfALaplacianIsItsPublishedCoarseOperator) {
  if (!has_data() || target.scalar != ScalarKind::real64) {
    GTEST_SKIP() << "needs double, and the matrices of REPROSPARSE_DATA_DIR";
  }
  static const HostMatrix p = read_matrix("amg_rss_laplace_P0.mtx.gz");
  static const HostMatrix published = read_matrix("amg_rss_laplace_A1.mtx.gz");
  static const GalerkinProblem problem{
      p, read_matrix("amg_rss_laplace_A0.mtx.gz"), p, {Mode::transpose, Mode::normal, {}}};
  static const HostMatrix expected = reference_result(target.scalar, problem);
  const DeviceOperands in(target, problem);
  const HostMatrix coarse = in.fill(*in.plan(Lifetime::call)).download();
  ASSERT_TRUE(same_bits(coarse, expected));
  // The file was computed in another order, so here alone there is a tolerance.
  ASSERT_EQ(coarse.rows.size(), published.rows.size());
  for (std::size_t i = 0; i < coarse.rows.size(); ++i) {
    ASSERT_LE(distance(coarse.rows[i], published.rows[i]), 1e-14) << "row " << i;
  }
}

TEST_P(Multigrid, AJacobiPlanTakesANewOmegaAndDiagonal) {
  const HostMatrix a = random_matrix(50, 50, 6);
  const HostMatrix b = random_matrix(50, 9, 3);
  const DeviceOperands first(target, jacobi_problem(inputs, a, b));
  const auto plan = first.plan();
  const DeviceMatrix c = first.fill(*plan);
  const JacobiProblem second = jacobi_problem(inputs, a, b);
  DeviceOperands(target, second).refresh(*plan, c);
  EXPECT_TRUE(same_bits(c.download(), reference_result(target.scalar, second)));
}

}  // namespace
}  // namespace reprosparse::test
