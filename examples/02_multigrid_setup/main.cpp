// Multigrid in a time-stepping code, whose matrix keeps its pattern and changes its values. The
// hierarchy is set up once.
//
// Usage: multigrid_setup [points per side of the grid]
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <reprosparse/reprosparse.hpp>

#include "common/grid.hpp"

using Vector = Kokkos::View<double*>;

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int side = grid::side_from(argc, argv, 20);
  const auto a = grid::to_matrix<reprosparse::CsrMatrix<double>>(grid::diffusion(side));
  const auto b = grid::to_view<Vector>(grid::irregular_vector(side * side * side));
  const Vector x("x", b.size());

  reprosparse::Preconditioner multigrid(exec, a, reprosparse::MultigridOptions{});
  for (const reprosparse::LevelSize level : multigrid.levels()) {
    std::printf("%" PRId64 " rows, %" PRId64 " entries\n", level.rows, level.entries);
  }
  for (int step = 1; step <= 3; ++step) {
    Kokkos::deep_copy(a.values, grid::to_view<Vector>(grid::diffusion(side, step).values));
    multigrid.update_values(exec, a);
    const auto result = reprosparse::solve(exec, a, multigrid, b, x);  // From the last x.
    std::printf("step %d: %s in %d iterations, %016" PRIx64 "\n", step, result.message.c_str(),
                result.iterations, reprosparse::fingerprint(exec, x));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
