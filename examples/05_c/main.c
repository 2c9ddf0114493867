/* The solve of 04_conjugate_gradient, from C, with the same bits.
 *
 *   cc main.c $(pkg-config --cflags --libs reprosparse) */
#include <inttypes.h>
#include <reprosparse.h>
#include <stdio.h>
#include <stdlib.h>

enum { side = 20, rows = side * side * side };

static int32_t offsets[rows + 1], columns[27 * rows];
static double values[27 * rows], b[rows], x[rows];

static void check(int status) {
  if (status != REPROSPARSE_SUCCESS) {
    fprintf(stderr, "%s\n", reprosparse_last_error());
    exit(EXIT_FAILURE);
  }
}

/* A number in [1, 2) with 40 scrambled bits, so that sums of a few are exact. */
static double irregular(uint64_t seed) {
  uint64_t bits = (seed + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U;
  return 1.0 + (double)(bits >> 24) * 0x1p-40;
}

static int is_inside(int coordinate) { return coordinate >= 0 && coordinate < side; }

/* A row of a 27-point stencil with varying conductivities. */
static void add_row(int row) {
  int32_t end = offsets[row];
  int32_t diagonal_at = 0;
  double diagonal = 0;
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const int i = row % side + neighbour % 3 - 1;
    const int j = row / side % side + neighbour / 3 % 3 - 1;
    const int k = row / side / side + neighbour / 9 - 1;
    if (!is_inside(i) || !is_inside(j) || !is_inside(k)) {
      diagonal += 1;
      continue;
    }
    columns[end] = (k * side + j) * side + i;
    values[end] = -irregular((uint64_t)row + columns[end]);
    if (columns[end] == row) {
      diagonal_at = end;
    } else {
      diagonal -= values[end];
    }
    ++end;
  }
  values[diagonal_at] = diagonal;
  offsets[row + 1] = end;
}

int main(void) {
  for (int row = 0; row < rows; ++row) {
    add_row(row);
    b[row] = irregular(row);
  }
  const reprosparse_arrays arrays = {.rows = rows,
                                     .cols = rows,
                                     .entries = offsets[rows],
                                     .offsets = offsets,
                                     .columns = columns,
                                     .values = values,
                                     .offset_type = REPROSPARSE_INT32,
                                     .column_type = REPROSPARSE_INT32,
                                     .scalar = REPROSPARSE_DOUBLE};
  const reprosparse_dense right = reprosparse_vector(REPROSPARSE_DOUBLE, rows, b);
  const reprosparse_dense solution = reprosparse_vector(REPROSPARSE_DOUBLE, rows, x);

  reprosparse_matrix* a = NULL;
  reprosparse_plan* multigrid = NULL;
  reprosparse_solve_report report;
  uint64_t fingerprint = 0;
  check(reprosparse_matrix_create(&arrays, &a));
  check(reprosparse_preconditioner(NULL, a, NULL, &multigrid));
  check(reprosparse_solve(NULL, a, multigrid, right, solution, NULL, &report)); /* CG to 1e-8. */
  check(reprosparse_dense_fingerprint(NULL, solution, &fingerprint));
  printf("iterations: %d\nfingerprint: %016" PRIx64 "\n", report.iterations, fingerprint);

  reprosparse_plan_destroy(multigrid);
  reprosparse_matrix_destroy(a);
  return EXIT_SUCCESS;
}
