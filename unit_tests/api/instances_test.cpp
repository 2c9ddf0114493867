// Work goes to the caller's instance, and a planned SpMV does nothing else.
#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "selftest/reference.hpp"
#include "selftest/spgemm/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::test {

using namespace checking;
using Values1D = Kokkos::View<Usual*>;

/// Copies after a long wait, so that work which is wrongly on another stream overtakes it.
struct SlowCopy {
  Values1D to;
  Values1D from;
  Kokkos::View<int> clock;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int tick = 0; i == 0 && tick < 20'000;) {
      tick = Kokkos::atomic_fetch_add(&clock(), 1);
    }
    to(i) = from(i);
  }
};

namespace {

constexpr ScalarKind kind = detail::scalar_kind<Usual>();
constexpr Index size = 40'000;

class Instances : public testing::Test {
 protected:
  /// A mesh with one row long enough to need workspace.
  HostMatrix make_matrix() {
    HostMatrix matrix = inputs.stencil(size, {-400, -20, -1, 0, 1, 20, 400});
    matrix.rows[7] = inputs.row(3000, 0, size);
    return matrix;
  }

  std::uint64_t product_bits(const SpmvOptions& options) const {
    return reference.fingerprint(reference_result(
        reference.scalar(), SpmvProblem{host_a, host_x, host_x, 1, 0, options, {}}));
  }

  const std::array<SpmvOptions, 4> all_options{{{},
                                                {Mode::transpose},
                                                {Mode::normal, Summation::exact},
                                                {Mode::transpose, Summation::ordered, true}}};
  Reference reference{kind};
  Inputs inputs{kind, 1};
  HostMatrix host_a = make_matrix();
  Vectors host_x = inputs.vectors(size, 1);
  CsrMatrix<Usual> a = csr_of<Usual>(host_a);
  Values1D x = vector_view<Usual>(host_x[0]);
};

TEST_F(Instances, WorkQueuesBehindTheCallersOwn) {
  const Exec second = two_instances()[1];
  const auto late_copy = [&](const Values1D& from) {
    Values1D to("late", from.size());
    const Kokkos::View<int> clock("clock");
    Kokkos::fence();
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(second, 0, from.size()),
                         SlowCopy{to, from, clock});
    return std::pair{to, clock};
  };
  for (const SpmvOptions& options : all_options) {
    SpmvPlan plan(Exec(), a, options);
    for (const bool planned : {false, true}) {
      const Values1D y("y", size);
      const auto late = late_copy(x);
      planned ? plan.apply(second, a, late.first, y) : spmv(second, a, late.first, y, options);
      EXPECT_EQ(fingerprint(second, y), product_bits(options));
    }
  }
  SpgemmPlan plan(Exec(), a, a);
  const auto c = plan.numeric(second, a, a);
  Kokkos::deep_copy(second, c.values, 0);
  const auto late = late_copy(a.values);
  plan.numeric(second, Csr{a.rows, a.cols, a.offsets, a.columns, late.first}, a, c);
  EXPECT_EQ(fingerprint(second, c),
            reference.fingerprint(reference_product(reference, host_a, host_a)));
}

TEST_F(Instances, SeparatePlansRunOnSeparateThreads) {
  const std::array<Exec, 2> instances = two_instances();
  const std::array<Values1D, 2> y{Values1D("y", size), Values1D("y", size)};
  std::array<CsrMatrix<Usual>, 2> c;
  Kokkos::fence();
  const auto work = [&](int k) {
    SpmvPlan plan(instances[k], a, all_options[k]);
    for (int repeat = 0; repeat < 5; ++repeat) {
      plan.apply(instances[k], a, x, y[k]);
      c[k] = spgemm(instances[k], a, a);
    }
    instances[k].fence();
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  for (const int k : {0, 1}) {
    EXPECT_EQ(fingerprint(Exec(), y[k]), product_bits(all_options[k]));
    EXPECT_EQ(fingerprint(Exec(), c[k]),
              reference.fingerprint(reference_product(reference, host_a, host_a)));
  }
}

int allocations = 0;
int fences = 0;

TEST_F(Instances, KokkosToolsSeesNoAllocationOrFenceInAPlannedSpmv) {
  namespace tools = Kokkos::Tools::Experimental;
  const Exec exec;
  const Values1D y("y", size);
  // Kokkos reports 0 bytes of team scratch at each launch on a GPU, which allocates nothing.
  tools::set_allocate_data_callback(
      [](auto, auto, auto, std::uint64_t bytes) { allocations += bytes > 0 ? 1 : 0; });
  tools::set_begin_fence_callback([](auto, auto, auto) { ++fences; });
  for (const SpmvOptions& options : all_options) {
    SpmvPlan plan(exec, a, options);
    allocations = fences = 0;
    plan.apply(exec, a, x, y);
    EXPECT_EQ(allocations, 0);
    EXPECT_EQ(fences, 0);
  }
  // The control: the tool does see both.
  const Values1D control("control", 1);
  Kokkos::fence();
  EXPECT_GT(allocations, 0);
  EXPECT_TRUE(fences > 0 || KOKKOS_VERSION < 30500) << "Kokkos 3.4 reports no fences";
  tools::set_allocate_data_callback(nullptr);
  tools::set_begin_fence_callback(nullptr);
}

TEST_F(Instances, ACudaGraphCapturesAPlannedSpmv) {
#ifdef KOKKOS_ENABLE_CUDA
  const Exec exec = two_instances()[0];
  for (const SpmvOptions& options : all_options) {
    SpmvPlan plan(exec, a, options);
    const Values1D y("y", size);
    Kokkos::fence();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    plan.apply(exec, a, x, y);
    ASSERT_EQ(cudaStreamEndCapture(exec.cuda_stream(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
    for (int replay = 0; replay < 2; ++replay) {
      host_x = inputs.vectors(size, 1);
      Kokkos::deep_copy(x, vector_view<Usual>(host_x[0]));
      ASSERT_EQ(cudaGraphLaunch(runnable, exec.cuda_stream()), cudaSuccess);
      EXPECT_EQ(fingerprint(exec, y), product_bits(options));
    }
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
  }
#else
  GTEST_SKIP() << "needs CUDA";
#endif
}

}  // namespace
}  // namespace reprosparse::test
