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

#include "common/grid.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = reprosparse::CsrMatrix<double>;
using Vector = Kokkos::View<double*>;

/// y = alpha * x + beta * y, as a product with the identity. In a loop of our own, a compiler might
/// fuse a multiplication with the addition on one machine and not on the next.
class VectorUpdate {
 public:
  VectorUpdate(const Exec& exec, int size)
      : identity_(grid::to_matrix<Matrix>(grid::selection(size, size, [](int i) { return i; }))),
        plan_(exec, identity_) {}

  void operator()(const Exec& exec, double alpha, const Vector& x, double beta, const Vector& y) {
    plan_.apply(exec, alpha, identity_, x, beta, y);
  }

 private:
  Matrix identity_;
  reprosparse::SpmvPlan plan_;
};

/// Solves A * x = b, from x = 0. Returns the number of iterations.
int solve(const Exec& exec, const Matrix& a, const Vector& b, const Vector& x) {
  constexpr double squared_tolerance = 1e-20;
  constexpr int most_iterations = 10000;
  const int n = b.extent_int(0);
  reprosparse::SpmvPlan plan(exec, a);
  VectorUpdate update(exec, n);
  const Vector r("r", n);
  const Vector p("p", n);
  const Vector ap("ap", n);
  Kokkos::deep_copy(r, b);
  Kokkos::deep_copy(p, b);

  // The host only multiplies or divides two numbers at a time, which leaves a compiler no choice.
  double rr = reprosparse::dot(exec, r, r);
  const double goal = squared_tolerance * rr;
  for (int iteration = 1; iteration <= most_iterations; ++iteration) {
    plan.apply(exec, a, p, ap);
    const double step = rr / reprosparse::dot(exec, p, ap);
    update(exec, step, p, 1, x);
    update(exec, -step, ap, 1, r);
    const double next_rr = reprosparse::dot(exec, r, r);
    if (next_rr <= goal) {
      return iteration;
    }
    update(exec, 1, r, next_rr / rr, p);
    rr = next_rr;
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
  std::printf("%s, %d rows\nrelative residual: %.1e\n", Exec::name(), arrays.rows,
              reprosparse::norm2(exec, b) / b_norm);
  std::printf("iterations: %d\nfingerprint: %016" PRIx64 "\n", iterations,
              reprosparse::fingerprint(exec, x));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
