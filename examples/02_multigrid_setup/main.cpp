// One level of smoothed aggregation, set up again whenever the matrix's values change, as in a
// time-stepping code. The symbolic work is done once.
//
// Usage: multigrid_setup [points per side of the grid]
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <reprosparse/reprosparse.hpp>
#include <vector>

#include "common/grid.hpp"

namespace {

using Matrix = reprosparse::CsrMatrix<double>;
using Vector = Kokkos::View<double*>;

/// Joins each cube of 3 x 3 x 3 points.
grid::Arrays aggregates(int side) {
  const int coarse = (side + 2) / 3;
  return grid::selection(side * side * side, coarse * coarse * coarse, [=](int row) {
    return (row / side / side / 3 * coarse + row / side % side / 3) * coarse + row % side / 3;
  });
}

/// Sets A to the diffusion matrix plus `shift` times the identity, and inverts its diagonal.
void set_values(grid::Arrays arrays, double shift, const Matrix& a,
                const Vector& inverse_diagonal) {
  std::vector<double> inverses;
  for (int row = 0; row < arrays.rows; ++row) {
    for (int k = arrays.offsets[row]; k < arrays.offsets[row + 1]; ++k) {
      if (arrays.columns[k] == row) {
        arrays.values[k] += shift;
        inverses.push_back(1 / arrays.values[k]);
      }
    }
  }
  Kokkos::deep_copy(a.values, grid::to_view<Vector>(arrays.values));
  Kokkos::deep_copy(inverse_diagonal, grid::to_view<Vector>(inverses));
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int side = grid::side_from(argc, argv, 20);
  const grid::Arrays diffusion = grid::diffusion(side);
  const auto a = grid::to_matrix<Matrix>(diffusion);
  const auto tentative = grid::to_matrix<Matrix>(aggregates(side));
  const Vector inverse_diagonal("inverse_diagonal", diffusion.rows);
  const double omega = 2.0 / 3.0;
  set_values(diffusion, 0, a, inverse_diagonal);

  // P = (I - omega * D^-1 * A) * T
  reprosparse::JacobiPlan smoothing(exec, a, tentative);
  const auto p = smoothing.numeric(exec, omega, inverse_diagonal, a, tentative);

  // coarse = P^T * A * P
  reprosparse::SpgemmOptions options;
  options.mode_a = reprosparse::Mode::transpose;
  reprosparse::GalerkinPlan coarsening(exec, p, a, p, options);
  const auto coarse = coarsening.numeric(exec, p, a, p);

  std::printf("%" PRId64 " rows coarsen to %" PRId64 ", with %" PRId64 " entries\n", a.rows,
              coarse.rows, coarsening.nnz());
  for (int step = 1; step <= 3; ++step) {
    set_values(diffusion, step, a, inverse_diagonal);

    // A has new values: recompute those of P and of the coarse matrix in place.
    smoothing.numeric(exec, omega, inverse_diagonal, a, tentative, p);
    coarsening.numeric(exec, p, a, p, coarse);

    std::printf("step %d: %016" PRIx64 "\n", step, reprosparse::fingerprint(exec, coarse));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
