// A plain Kokkos Kernels program, which knows nothing of ReproSparse. It makes the calls that a
// solver makes, and prints a hash of the bits of each result.
//
// Usage: PROGRAM [points per side of the grid]
#include <cstdio>
#include <exception>

#include "products.hpp"
#include "solvers.hpp"
#include "vectors.hpp"

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const grid::Arrays arrays = grid::diffusion(grid::side_from(argc, argv, 12));
  const int n = arrays.rows;
  const Matrix a("A", n, n, arrays.values.size(), grid::to_view<Matrix::values_type>(arrays.values),
                 grid::to_view<Offsets>(arrays.offsets),
                 grid::to_view<Matrix::index_type>(arrays.columns));
  const BlockMatrix blocks("blocks", n, n, a.nnz(), irregular_vector(4 * a.nnz()), a.graph.row_map,
                           a.graph.entries, 2);
  assemble(arrays);
  multiply_vectors(a, blocks);
  multiply_matrices(a, blocks);
  label_graph(a);
  update_and_reduce(n);
  solve(a);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
