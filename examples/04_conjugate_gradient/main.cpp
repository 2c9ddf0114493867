// Conjugate gradients on one device. The iteration count and the solution's bits are the same on
// every CPU and GPU, whatever flags this file is compiled with.
//
// Usage: conjugate_gradient [points per side of the grid]
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <reprosparse/reprosparse.hpp>
#include <stdexcept>
#include <utility>

#include "common/grid.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = reprosparse::CsrMatrix<double>;
using Vector = Kokkos::View<double*>;

/// Solves A * x = b, from x = 0. Returns the number of iterations.
///
/// All arithmetic is the library's, even on single numbers. In a loop of our own, a compiler might
/// fuse a multiplication with an addition on one machine and not on the next. The numbers stay on
/// the device, so the host waits once an iteration: to test for convergence.
int solve(const Exec& exec, const Matrix& a, const Vector& b, const Vector& x) {
  constexpr double squared_tolerance = 1e-20;
  constexpr int most_iterations = 10000;
  const int n = b.extent_int(0);
  reprosparse::SpmvPlan plan(exec, a);
  reprosparse::Workspace workspace(exec);
  const Vector r("r", n);
  const Vector p("p", n);
  const Vector ap("ap", n);
  const Vector factor("factor", 1);
  Vector rr("r . r", 1);
  Vector next_rr("next r . r", 1);
  const auto on_host = [](const Vector& number) {
    double value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(number, 0));
    return value;
  };
  Kokkos::deep_copy(r, b);
  Kokkos::deep_copy(p, b);

  reprosparse::dot(exec, r, r, rr, workspace);
  reprosparse::scale(exec, squared_tolerance, rr, factor);
  const double goal = on_host(factor);
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    plan.apply(exec, a, p, ap);
    reprosparse::dot(exec, p, ap, factor, workspace);
    reprosparse::divide_entries(exec, rr, factor, factor);
    reprosparse::axpby(exec, factor, p, 1, x);
    reprosparse::scale(exec, -1, factor);
    reprosparse::axpby(exec, factor, ap, 1, r);
    reprosparse::dot(exec, r, r, next_rr, workspace);
    if (on_host(next_rr) <= goal) {
      return iteration;
    }
    reprosparse::divide_entries(exec, next_rr, rr, factor);
    reprosparse::axpby(exec, 1, r, factor, p);
    std::swap(rr, next_rr);
  }
  throw std::runtime_error("no convergence");
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const grid::Arrays arrays = grid::diffusion(grid::side_from(argc, argv, 20));
  const auto a = grid::to_matrix<Matrix>(arrays);
  const auto b = grid::to_view<Vector>(grid::irregular_vector(arrays.rows));
  const Vector x("x", arrays.rows);

  const int iterations = solve(exec, a, b, x);

  const double b_norm = reprosparse::norm2(exec, b);
  reprosparse::spmv(exec, -1.0, a, x, 1.0, b);
  std::printf("%s, %d rows\nnorm of b: %.1e\nnorm of the residual: %.1e\n", Exec::name(),
              arrays.rows, b_norm, reprosparse::norm2(exec, b));
  std::printf("iterations: %d\nfingerprint: %016" PRIx64 "\n", iterations,
              reprosparse::fingerprint(exec, x));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
