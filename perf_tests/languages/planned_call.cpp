// The host's time for a planned SpMV of next to no work, from C++ and from C. frameworks.py times
// the same product from Python.
#include <reprosparse.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <vector>

#include "cliffs/bench.hpp"

namespace reprosparse::perf {
namespace {

constexpr int rows = 16;
constexpr int calls = 500;
constexpr int batches = 101;

/// The median over batches, each of which ends with a fence.
template <class Call>
double microseconds(const Call& call) {
  std::vector<double> times;
  for (int batch = 0; batch < batches; ++batch) {
    const Kokkos::Timer timer;
    for (int k = 0; k < calls; ++k) {
      call();
    }
    Kokkos::fence();
    times.push_back(timer.seconds() * 1e6 / calls);
  }
  std::nth_element(times.begin(), times.begin() + batches / 2, times.end());
  return times[batches / 2];
}

void check(int status) {
  if (status != REPROSPARSE_SUCCESS) {
    throw Error(reprosparse_last_error());
  }
}

template <class Exec>
void measure(int memory) {
  const Bench<Exec> bench{};
  HostCsr identity;
  for (int row = 0; row < rows; ++row) {
    identity.columns.push_back(row);
    identity.values.push_back(1);
    identity.offsets.push_back(row + 1);
  }
  const auto a = bench.upload(identity, rows);
  const auto x = bench.upload(std::vector<double>(rows, 0.3));
  const auto y = bench.upload(std::vector<double>(rows));
  const auto z = bench.upload(std::vector<double>(rows));
  SpmvPlan plan(bench.exec, a);
  const double from_cxx = microseconds([&] { plan.apply(bench.exec, a, x, y); });

  const reprosparse_space space{memory, 0, nullptr};
  const reprosparse_arrays arrays{rows,
                                  rows,
                                  rows,
                                  a.offsets.data(),
                                  a.columns.data(),
                                  a.values.data(),
                                  REPROSPARSE_INT32,
                                  REPROSPARSE_INT32,
                                  REPROSPARSE_DOUBLE,
                                  0,
                                  REPROSPARSE_CSR,
                                  0};
  reprosparse_matrix* matrix = nullptr;
  reprosparse_plan* c_plan = nullptr;
  check(reprosparse_matrix_create(&arrays, &matrix));
  check(reprosparse_spmv_plan(&space, matrix, nullptr, &c_plan));
  const double from_c = microseconds([&] {
    check(reprosparse_spmv_apply(&space, c_plan, {1, 0}, matrix,
                                 reprosparse_vector(REPROSPARSE_DOUBLE, rows, x.data()), {0, 0},
                                 reprosparse_vector(REPROSPARSE_DOUBLE, rows, z.data())));
  });
  reprosparse_plan_destroy(c_plan);
  reprosparse_matrix_destroy(matrix);
  bench.require_bits(y, fingerprint(bench.exec, x));
  bench.require_bits(z, fingerprint(bench.exec, x));
  std::printf("%s\t%.2f\t%.2f\n", Exec::name(), from_cxx, from_c);
}

}  // namespace
}  // namespace reprosparse::perf

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::puts("space\tcxx_us\tc_us");
  reprosparse::perf::measure<Kokkos::DefaultHostExecutionSpace>(REPROSPARSE_ON_HOST);
  if (*reprosparse_device_backend() != '\0') {
    reprosparse::perf::measure<Kokkos::DefaultExecutionSpace>(REPROSPARSE_ON_DEVICE);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
