// Conjugate gradients with multigrid. The iteration count and the solution's bits are the same on
// every CPU and GPU, whatever flags this file is compiled with.
//
// Usage: conjugate_gradient [points per side of the grid]
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <reprosparse/reprosparse.hpp>

#include "common/grid.hpp"

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const grid::Arrays arrays = grid::diffusion(grid::side_from(argc, argv, 20));
  const auto a = grid::to_matrix<reprosparse::CsrMatrix<double>>(arrays);
  const auto b = grid::to_view<Kokkos::View<double*>>(grid::irregular_vector(arrays.rows));
  const Kokkos::View<double*> x("x", arrays.rows);

  reprosparse::Preconditioner multigrid(exec, a, reprosparse::MultigridOptions{});
  const auto result = reprosparse::solve(exec, a, multigrid, b, x);  // CG to 1e-8, from x.

  std::printf("%s\nresidual: %.1e\niterations: %d\nfingerprint: %016" PRIx64 "\n",
              result.message.c_str(), result.residual, result.iterations,
              reprosparse::fingerprint(exec, x));
  return result.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
