// OpenMP may grant fewer threads than Kokkos asks for. The bits stay the same.
#include <gtest/gtest.h>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "selftest/sweeps/problem.hpp"
#include "support/backend_test.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>

namespace reprosparse::test {
namespace {

/// Runs every kind of kernel under `limit`, on enough work for all threads.
template <class Limit>
void expect_right_bits(const Limit& limit) {
  const Kokkos::OpenMP exec;
  const Target target{detail::space_of(exec), usual_scalar()};
  Inputs inputs(target.scalar, 1);
  constexpr Index size = 17'000;
  HostMatrix a = inputs.stencil(size, {-200, -1, 0, 1, 200});
  a.rows[9] = inputs.row(size, 0, size, Columns::shuffled);
  const HostMatrix b = inputs.stencil(size, {0, 3});
  const Vector x = inputs.vector(10 * size);
  const HostMatrix solvable =
      with_strong_diagonal(inputs, target.scalar, inputs.stencil(3 * size, {-9001, -4000, 5000}));
  const Vectors rhs = inputs.vectors(3 * size, 1);
  limit([&] {
    EXPECT_TRUE(succeeds([&] {
      verify(target, TriangularProblem{solvable, rhs});
      verify(target, GaussSeidelProblem{solvable, rhs, rhs});
      verify(target, IluProblem{solvable, rhs});
    }));
    for (const Mode mode : {Mode::normal, Mode::transpose}) {
      EXPECT_TRUE(succeeds([&] { verify(target, spmv_problem(inputs, a, {mode})); }));
    }
    for_each_operation(inputs, a, b, [&](const auto& problem) {
      EXPECT_TRUE(succeeds([&] { verify(target, problem); }));
    });
    EXPECT_TRUE(succeeds([&] { verify_reductions(target, {x}, {x}); }));
  });
}

int granted_threads() {
  const int asked = Kokkos::OpenMP().concurrency();
  int granted = 0;
#pragma omp parallel num_threads(asked) reduction(+ : granted)
  ++granted;
  return granted;
}

TEST(FewerThreads, DynamicAdjustmentChangesNoBit) {
  const int all = granted_threads();
  expect_right_bits([&](const auto& run) {
    // With this, GCC's runtime grants no more than the default number of threads.
    const int usual = omp_get_max_threads();
    omp_set_dynamic(1);
    omp_set_num_threads(3);
    const bool are_fewer = granted_threads() < all;
    run();
    omp_set_num_threads(usual);
    omp_set_dynamic(0);
    if (!are_fewer) {
      GTEST_SKIP() << "the runtime granted all " << all << " threads";
    }
  });
}

TEST(FewerThreads, ARuntimeThatGrantsOneThreadChangesNoBit) {
  expect_right_bits([](const auto& run) {
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    EXPECT_EQ(granted_threads(), 1);
    run();
    omp_set_max_active_levels(levels);
  });
}

}  // namespace
}  // namespace reprosparse::test

#else

TEST(FewerThreads, ChangeNoBit) { GTEST_SKIP() << "needs OpenMP"; }

#endif
