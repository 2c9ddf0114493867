/* ReproSparse for C: sparse kernels that give the same bits on every CPU and GPU.
 *
 * A function that returns `int` returns a status. After a failure its outputs are untouched, its
 * handles stay usable, and `reprosparse_last_error` names the cause. A null `space` is the host,
 * and null `options` are the defaults. docs/c.md has the rules, and docs/api.md each option. */
#ifndef REPROSPARSE_H
#define REPROSPARSE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using) */

/* ---- Status ---- */

enum {
  REPROSPARSE_SUCCESS = 0,
  REPROSPARSE_INVALID_ARGUMENT = 1,
  REPROSPARSE_OUT_OF_MEMORY = 2,
  /* This build lacks a GPU back end, or Kokkos has been finalised. */
  REPROSPARSE_UNAVAILABLE = 3,
  REPROSPARSE_DEVICE_FAILURE = 4,
  /* A function of the caller's returned something other than 0. */
  REPROSPARSE_CALLBACK_FAILURE = 5,
  /* From `reprosparse_solve`, which has written x and its report. */
  REPROSPARSE_NOT_CONVERGED = 6,
  REPROSPARSE_INTERNAL_ERROR = 7
};

/* Of this thread's last failure, and valid until its next. Never null. */
const char* reprosparse_last_error(void);
const char* reprosparse_version(void);
/* "cuda", "hip" or another of Kokkos' spaces in lower case, or "" if the build has no device. */
const char* reprosparse_device_backend(void);

/* ---- Operands ---- */

enum { REPROSPARSE_ON_HOST = 0, REPROSPARSE_ON_DEVICE = 1 };

/* Where a call runs, and so where its arrays are. */
typedef struct reprosparse_space {
  int memory;
  /* On the host, the most threads to give work to. 0 means all. */
  int threads;
  /* A cudaStream_t or hipStream_t of the current device. Null is its default stream. */
  void* stream;
} reprosparse_space;

enum {
  REPROSPARSE_FLOAT = 1,
  REPROSPARSE_DOUBLE = 2,
  REPROSPARSE_COMPLEX_FLOAT = 3,
  REPROSPARSE_COMPLEX_DOUBLE = 4
};
enum { REPROSPARSE_INT32 = 32, REPROSPARSE_INT64 = 64 };

/* A factor. It is rounded to the type of what it multiplies. */
typedef struct reprosparse_number {
  double re, im;
} reprosparse_number;

/* A vector, or several as columns. Strides count elements, and are not negative. */
typedef struct reprosparse_dense {
  void* data;
  int64_t rows, cols, row_stride, col_stride;
  int scalar;
} reprosparse_dense;

/* One contiguous vector. */
reprosparse_dense reprosparse_vector(int scalar, int64_t rows, const void* data);

enum { REPROSPARSE_CSR = 0, REPROSPARSE_COO = 1 };

/* The caller's arrays of a sparse matrix. Only assembly takes COO. */
typedef struct reprosparse_arrays {
  int64_t rows, cols;
  /* The length of `columns` and of `values`. */
  int64_t entries;
  /* rows + 1 offsets. In COO, the row of each entry. */
  void* offsets;
  void* columns;
  void* values;
  int offset_type, column_type, scalar;
  /* What the offsets and the indices count from: 0 or 1. */
  int base;
  int format;
  /* If not 0, `reprosparse_spmv` and the fingerprint do not validate the indices. */
  int trusted;
} reprosparse_arrays;

/* Refers to arrays, which must outlive it and its plans. Only their values may change. */
typedef struct reprosparse_matrix reprosparse_matrix;

/* Reads no array. */
int reprosparse_matrix_create(const reprosparse_arrays* arrays, reprosparse_matrix** matrix);
/* Refers to another array of values, of the same type and length. */
int reprosparse_matrix_set_values(reprosparse_matrix* matrix, void* values);
void reprosparse_matrix_destroy(reprosparse_matrix* matrix);

int reprosparse_validate(const reprosparse_space* space, const reprosparse_matrix* a);
int reprosparse_matrix_fingerprint(const reprosparse_space* space, const reprosparse_matrix* a,
                                   uint64_t* fingerprint);
int reprosparse_dense_fingerprint(const reprosparse_space* space, reprosparse_dense x,
                                  uint64_t* fingerprint);

/* ---- Plans ---- */

/* What an operation has learnt of a pattern, or a preconditioner. */
typedef struct reprosparse_plan reprosparse_plan;

/* Takes new values: for a preconditioner, or a plan with `copy_values`. */
int reprosparse_plan_update_values(const reprosparse_space* space, reprosparse_plan* plan,
                                   const reprosparse_matrix* a);
int reprosparse_plan_memory_bytes(reprosparse_plan* plan, size_t* bytes);
void reprosparse_plan_destroy(reprosparse_plan* plan);

/* ---- y = alpha * op(A) * x + beta * y ---- */

enum {
  REPROSPARSE_NORMAL = 0,
  REPROSPARSE_CONJUGATE = 1,
  REPROSPARSE_TRANSPOSE = 2,
  REPROSPARSE_CONJUGATE_TRANSPOSE = 3
};

/* All zeros are the defaults, here and in the options of every other kernel. */
typedef struct reprosparse_spmv_options {
  int mode;
  int exact;
  /* For plans alone. */
  int copy_values, compress_values, vectors;
  size_t memory_budget;
} reprosparse_spmv_options;

int reprosparse_spmv(const reprosparse_space* space, reprosparse_number alpha,
                     const reprosparse_matrix* a, reprosparse_dense x, reprosparse_number beta,
                     reprosparse_dense y, const reprosparse_spmv_options* options);
int reprosparse_spmv_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                          const reprosparse_spmv_options* options, reprosparse_plan** plan);
int reprosparse_spmv_apply(const reprosparse_space* space, reprosparse_plan* plan,
                           reprosparse_number alpha, const reprosparse_matrix* a,
                           reprosparse_dense x, reprosparse_number beta, reprosparse_dense y);

/* ---- op(T) * x = b, where T is a triangle of A. x may be b. ---- */

typedef struct reprosparse_triangular_options {
  int upper, unit_diagonal, mode;
  /* For plans alone. */
  int copy_values, vectors;
} reprosparse_triangular_options;

int reprosparse_triangular_solve(const reprosparse_space* space, const reprosparse_matrix* a,
                                 reprosparse_dense b, reprosparse_dense x,
                                 const reprosparse_triangular_options* options);
int reprosparse_triangular_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                                const reprosparse_triangular_options* options,
                                reprosparse_plan** plan);
int reprosparse_triangular_apply(const reprosparse_space* space, reprosparse_plan* plan,
                                 const reprosparse_matrix* a, reprosparse_dense b,
                                 reprosparse_dense x);

/* ---- Operations that make a CSR matrix, in the caller's memory ---- */

/* Gets a result's sizes, types and base, and sets its three pointers. It may change the index types
 * and the base. It returns 0, or anything else if it has no memory. */
typedef int (*reprosparse_allocator)(void* user, reprosparse_arrays* result);

/* What the allocator would get. Allocate those arrays, and pass their matrix to `..._numeric`. That
 * writes all three, or the values alone if it is the matrix that the plan wrote last. */
int reprosparse_plan_result(reprosparse_plan* plan, reprosparse_arrays* result);

typedef struct reprosparse_spgemm_options {
  int mode_a, mode_b;
  /* If 0, the budget is the default one. */
  int has_memory_budget;
  size_t memory_budget;
} reprosparse_spgemm_options;

/* C = op(A) * op(B) */
int reprosparse_spgemm(const reprosparse_space* space, const reprosparse_matrix* a,
                       const reprosparse_matrix* b, const reprosparse_spgemm_options* options,
                       reprosparse_allocator allocate, void* user);
int reprosparse_spgemm_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                            const reprosparse_matrix* b, const reprosparse_spgemm_options* options,
                            reprosparse_plan** plan);
int reprosparse_spgemm_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                               const reprosparse_matrix* a, const reprosparse_matrix* b,
                               reprosparse_matrix* c);

typedef struct reprosparse_spadd_options {
  int mode_a, mode_b;
} reprosparse_spadd_options;

/* C = alpha * op(A) + beta * op(B) */
int reprosparse_spadd(const reprosparse_space* space, reprosparse_number alpha,
                      const reprosparse_matrix* a, reprosparse_number beta,
                      const reprosparse_matrix* b, const reprosparse_spadd_options* options,
                      reprosparse_allocator allocate, void* user);
int reprosparse_spadd_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                           const reprosparse_matrix* b, const reprosparse_spadd_options* options,
                           reprosparse_plan** plan);
int reprosparse_spadd_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                              reprosparse_number alpha, const reprosparse_matrix* a,
                              reprosparse_number beta, const reprosparse_matrix* b,
                              reprosparse_matrix* c);

typedef struct reprosparse_assembly_options {
  /* Leave out each entry whose row or column is below the base. */
  int skip_negative_indices;
  int exact;
} reprosparse_assembly_options;

/* C from COO, with sorted rows and duplicates added. */
int reprosparse_assemble(const reprosparse_space* space, const reprosparse_matrix* coo,
                         const reprosparse_assembly_options* options,
                         reprosparse_allocator allocate, void* user);
int reprosparse_assembly_plan(const reprosparse_space* space, const reprosparse_matrix* coo,
                              const reprosparse_assembly_options* options, reprosparse_plan** plan);
int reprosparse_assembly_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                                 const reprosparse_matrix* coo, reprosparse_matrix* c);

/* C = A^T, or A^H if `conjugate` is not 0. The first turns CSC into CSR, and back. */
int reprosparse_transpose_matrix(const reprosparse_space* space, const reprosparse_matrix* a,
                                 int conjugate, reprosparse_allocator allocate, void* user);

/* ---- Reductions ---- */

enum {
  REPROSPARSE_SUM = 1,
  REPROSPARSE_NORM1 = 2,
  REPROSPARSE_NORM2 = 3,
  REPROSPARSE_NORM_INF = 4
};

/* These write a result for each of x's columns. It has x's type, but a norm's is real.
 * `results_memory` says where they go. */
int reprosparse_dot(const reprosparse_space* space, reprosparse_dense x, reprosparse_dense y,
                    void* results, int results_memory);
int reprosparse_reduce(const reprosparse_space* space, int reduction, reprosparse_dense x,
                       void* results, int results_memory);

/* ---- Solvers ---- */

enum {
  REPROSPARSE_MULTIGRID = 0,
  REPROSPARSE_JACOBI = 1,
  REPROSPARSE_CHEBYSHEV = 2,
  REPROSPARSE_GAUSS_SEIDEL = 3,
  REPROSPARSE_ILU = 4
};

/* Start from `reprosparse_preconditioner_defaults()`. A method reads only its own members. */
typedef struct reprosparse_preconditioner_options {
  int method;
  /* Of Chebyshev's polynomial or multigrid's smoother. 0 is the method's default. */
  int degree;
  /* Gauss-Seidel and ILU: take the rows by colours. */
  int colours;
  /* ILU */
  int level, symmetric;
  /* Multigrid. 0 unknowns are as many as the coordinates imply, or else 1. */
  int unknowns_per_node, single_precision;
  double strength_threshold;
  /* Multigrid takes one of these at most. They are absent while their `scalar` is 0. */
  reprosparse_dense coordinates, near_null_space;
} reprosparse_preconditioner_options;

reprosparse_preconditioner_options reprosparse_preconditioner_defaults(void);

/* Whenever it is applied, it reads the arrays that A had here or in the last update of its values.
 */
int reprosparse_preconditioner(const reprosparse_space* space, const reprosparse_matrix* a,
                               const reprosparse_preconditioner_options* options,
                               reprosparse_plan** preconditioner);
int reprosparse_preconditioner_apply(const reprosparse_space* space,
                                     reprosparse_plan* preconditioner, reprosparse_dense b,
                                     reprosparse_dense x);

enum {
  REPROSPARSE_CG = 0,
  REPROSPARSE_GMRES = 1,
  REPROSPARSE_FLEXIBLE_GMRES = 2,
  REPROSPARSE_BICGSTAB = 3
};

/* Sets y = f(x), on contiguous vectors in the space's memory. It finishes its work, or queues it on
 * the space's stream, and returns 0. */
typedef int (*reprosparse_operator)(void* user, const void* x, void* y);
/* Sees each iteration's relative residual, and returns 0 to go on. */
typedef int (*reprosparse_monitor)(void* user, int iteration, double residual);

/* Start from `reprosparse_solve_defaults()`. */
typedef struct reprosparse_solve_options {
  int solver, max_iterations, restart;
  /* If negative, 1e-8, or 1e-5 in single precision. */
  double tolerance;
  /* These stand in for a null matrix and for a null preconditioner. */
  reprosparse_operator apply_matrix, apply_preconditioner;
  reprosparse_monitor monitor;
  void* user;
} reprosparse_solve_options;

reprosparse_solve_options reprosparse_solve_defaults(void);

enum {
  REPROSPARSE_CONVERGED = 0,
  REPROSPARSE_ITERATION_LIMIT = 1,
  REPROSPARSE_NOT_FINITE = 2,
  REPROSPARSE_INDEFINITE = 3,
  REPROSPARSE_BREAKDOWN = 4,
  REPROSPARSE_STAGNATION = 5,
  REPROSPARSE_DIVERGENCE = 6
};

typedef struct reprosparse_solve_report {
  int reason, iterations;
  /* |b - A x| / |b| */
  double residual;
  /* That ratio for the first guess and for each iteration. Valid until this thread's next solve. */
  const double* history;
  int64_t history_length;
} reprosparse_solve_report;

/* Improves the first guess x. The preconditioner and the report may be null. */
int reprosparse_solve(const reprosparse_space* space, const reprosparse_matrix* a,
                      reprosparse_plan* preconditioner, reprosparse_dense b, reprosparse_dense x,
                      const reprosparse_solve_options* options, reprosparse_solve_report* report);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif
