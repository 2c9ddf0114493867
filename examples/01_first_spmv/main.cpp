// y = A * x, once with no preparation and once with a plan.
//
// Usage: first_spmv [points per side of the grid]
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <reprosparse/reprosparse.hpp>

#include "common/grid.hpp"

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const grid::Arrays arrays = grid::diffusion(grid::side_from(argc, argv, 20));
  const int n = arrays.rows;
  const auto offsets = grid::to_view<Kokkos::View<int*>>(arrays.offsets);
  const auto columns = grid::to_view<Kokkos::View<int*>>(arrays.columns);
  const auto values = grid::to_view<Kokkos::View<double*>>(arrays.values);
  const auto x = grid::to_view<Kokkos::View<double*>>(grid::irregular_vector(n));
  const Kokkos::View<double*> y("y", n);

  const Kokkos::DefaultExecutionSpace exec;
  const reprosparse::Csr a{n, n, offsets, columns, values};  // Copies no entries.
  reprosparse::spmv(exec, a, x, y);                          // y = A * x
  std::printf("one call: %016" PRIx64 "\n", reprosparse::fingerprint(exec, y));

  reprosparse::SpmvPlan plan(exec, a);  // For many products with one pattern.
  plan.apply(exec, 1.0, a, x, 0.0, y);  // y = 1 * A * x + 0 * y
  std::printf("planned:  %016" PRIx64 "\n", reprosparse::fingerprint(exec, y));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
