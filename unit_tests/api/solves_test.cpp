// Triangular solves, ILU, Gauss-Seidel and the graph algorithms on Views, with cases done by hand,
// and on several instances at once.
#include <gmock/gmock.h>

#include <thread>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "selftest/sweeps/problem.hpp"

namespace reprosparse::test {
namespace {

using checking::HostMatrix;
using Values1D = Kokkos::View<Usual*>;

class SolvesApi : public testing::Test {
 protected:
  testing::AssertionResult is(const Values1D& got, const checking::Vector& expected) const {
    return testing::AssertionResult(fingerprint(exec, got) ==
                                    fingerprint(exec, vector_view<Usual>(expected)));
  }

  Exec exec;
  /// L * U with L = [1 0 0; 2 1 0; 0 4 1] and U = [2 1 0; 0 2 1; 0 0 4].
  CsrMatrix<Usual> a =
      csr_of<Usual>({3, {{{0, 2}, {1, 1}}, {{0, 4}, {1, 4}, {2, 1}}, {{1, 8}, {2, 8}}}});
  Values1D x{"x", 3};
};

TEST_F(SolvesApi, SolvesWithEitherTriangle) {
  triangular_solve(exec, a, vector_view<Usual>({2, 12, 40}), x);
  EXPECT_TRUE(is(x, {1, 2, 3}));
  TriangularPlan plan(exec, a, {Triangle::upper, true, Mode::transpose, true});
  plan.solve(exec, a, Kokkos::View<const Usual*>(vector_view<Usual>({1, 3, 5})), x);
  EXPECT_TRUE(is(x, {1, 2, 3}));
  scale(exec, 2, a.values);
  plan.update_values(exec, a);
  plan.solve(exec, a, vector_view<Usual>({1, 4, 7}), x);
  EXPECT_TRUE(is(x, {1, 2, 3}));
  EXPECT_GT(plan.memory_bytes(), 0U);
}

TEST_F(SolvesApi, SolvesWithBlocks) {
  triangular_solve(exec, to_bsr(exec, a, 3, 1), vector_view<Usual>({2, 12, 40}), x);
  EXPECT_TRUE(is(x, {1, 2, 3}));
}

TEST_F(SolvesApi, FactorsATridiagonalMatrixCompletely) {
  IluPlan plan(exec, a);
  plan.numeric(exec, a);
  EXPECT_EQ(plan.nnz(), 7);
  EXPECT_TRUE(is(plan.factors<CsrMatrix<Usual>>(exec).values, {2, 1, 2, 2, 1, 4, 4}));
  plan.apply(exec, vector_view<Usual>({4, 15, 40}), x);
  EXPECT_TRUE(is(x, {1, 2, 3}));
}

TEST_F(SolvesApi, SweepsInEitherDirection) {
  GaussSeidelPlan plan(exec, a);
  const Values1D b = vector_view<Usual>({2, 12, 40});
  plan.apply(exec, a, b, x, Sweep::forward);
  EXPECT_TRUE(is(x, {1, 2, 3}));
  plan.apply(exec, a, b, x, Sweep::backward, 1, 2);
  EXPECT_TRUE(is(x, {0.5, 0.5, 3}));
}

TEST_F(SolvesApi, ColoursAPathByItsGlobalNumbers) {
  // mix(0) > mix(2) > mix(1) > mix(3)
  const Kokkos::View<int*> labels("labels", 3);
  const auto on_host = [&] {
    const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), labels);
    return std::vector<int>(copy.data(), copy.data() + 3);
  };
  const auto renumbered = view_of<std::int64_t>({1, 0, 2});
  EXPECT_EQ(colour_rows(exec, a, labels), 2);
  EXPECT_THAT(on_host(), testing::ElementsAre(0, 1, 0));
  EXPECT_EQ(colour_rows(exec, a, labels, renumbered), 2);
  EXPECT_THAT(on_host(), testing::ElementsAre(1, 0, 1));
  EXPECT_EQ(distance2_independent_set(exec, a, labels), 1);
  EXPECT_THAT(on_host(), testing::ElementsAre(1, 0, 0));
  EXPECT_EQ(distance2_independent_set(exec, a, labels, renumbered), 1);
  EXPECT_THAT(on_host(), testing::ElementsAre(0, 1, 0));
}

TEST_F(SolvesApi, AnEmptyPlanSaysSo) {
  EXPECT_THROW(TriangularPlan().solve(exec, a, x, x), Error);
  EXPECT_THROW(IluPlan().apply(exec, x, x), Error);
  EXPECT_THROW(GaussSeidelPlan().update_values(exec, a), Error);
}

class SolvesOnInstances : public testing::Test {
 protected:
  static constexpr checking::ScalarKind kind = detail::scalar_kind<Usual>();
  static constexpr checking::Index size = 60'000;

  std::uint64_t solution_bits(int k) const {
    return checking::Reference(kind).fingerprint(
        reference_result(kind, checking::TriangularProblem{host_a, {host_b[k]}}));
  }

  /// Solves on both instances at once, from two threads.
  void expect_both_right(TriangularPlan& first, TriangularPlan& second) {
    Kokkos::fence();
    const auto work = [&](int k, TriangularPlan* plan) {
      for (int repeat = 0; repeat < 10; ++repeat) {
        plan->solve(instances[k], a, b[k], x[k]);
      }
      instances[k].fence();
    };
    std::thread other(work, 1, &second);
    work(0, &first);
    other.join();
    for (const int k : {0, 1}) {
      EXPECT_EQ(fingerprint(Exec(), x[k]), solution_bits(k));
    }
  }

  std::array<Exec, 2> instances = two_instances();
  checking::Inputs inputs{kind, 4};
  HostMatrix host_a = with_strong_diagonal(inputs, kind, inputs.stencil(size, {-9000, -300, 300}));
  checking::Vectors host_b = inputs.vectors(size, 2);
  CsrMatrix<Usual> a = csr_of<Usual>(host_a);
  std::array<Values1D, 2> b{vector_view<Usual>(host_b[0]), vector_view<Usual>(host_b[1])};
  std::array<Values1D, 2> x{Values1D("x", size), Values1D("x", size)};
};

TEST_F(SolvesOnInstances, TwoPlansRunAtOnce) {
  TriangularPlan first(Exec(), a);
  TriangularPlan second(Exec(), a);
  expect_both_right(first, second);
}

TEST_F(SolvesOnInstances, OnePlanTakesItsCallsInTurn) {
  TriangularPlan plan(Exec(), a);
  expect_both_right(plan, plan);
}

TEST_F(SolvesOnInstances, ACudaGraphCapturesAPlannedSolve) {
#ifdef KOKKOS_ENABLE_CUDA
  TriangularPlan plan(Exec(), a);
  plan.solve(Exec(), a, b[0], x[0]);
  Kokkos::fence();
  cudaStream_t stream = instances[1].cuda_stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  plan.solve(instances[1], a, b[1], x[1]);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
  for (int replay = 0; replay < 2; ++replay) {
    Kokkos::deep_copy(x[1], 0);
    ASSERT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
    EXPECT_EQ(fingerprint(instances[1], x[1]), solution_bits(1));
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  expect_both_right(plan, plan);
#else
  GTEST_SKIP() << "needs CUDA";
#endif
}

}  // namespace
}  // namespace reprosparse::test
