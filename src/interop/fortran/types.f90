! The constants and plain structures of reprosparse.h, each member with its default.
module reprosparse_types
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer(c_int), parameter, public :: &
    reprosparse_success = 0, reprosparse_invalid_argument = 1, reprosparse_out_of_memory = 2, &
    reprosparse_unavailable = 3, reprosparse_device_failure = 4, reprosparse_callback_failure = 5, &
    reprosparse_not_converged = 6, reprosparse_internal_error = 7, &
    reprosparse_on_host = 0, reprosparse_on_device = 1, &
    reprosparse_normal = 0, reprosparse_conjugate = 1, reprosparse_transpose = 2, &
    reprosparse_conjugate_transpose = 3, &
    reprosparse_norm1 = 2, reprosparse_norm2 = 3, reprosparse_norm_inf = 4, &
    reprosparse_multigrid = 0, reprosparse_jacobi = 1, reprosparse_chebyshev = 2, &
    reprosparse_gauss_seidel = 3, reprosparse_ilu = 4, &
    reprosparse_cg = 0, reprosparse_gmres = 1, reprosparse_flexible_gmres = 2, &
    reprosparse_bicgstab = 3, &
    reprosparse_converged = 0, reprosparse_iteration_limit = 1, reprosparse_not_finite = 2, &
    reprosparse_indefinite = 3, reprosparse_breakdown = 4, reprosparse_stagnation = 5, &
    reprosparse_divergence = 6

  type, bind(c), public :: reprosparse_space
    integer(c_int) :: memory = reprosparse_on_host, threads = 0
    type(c_ptr) :: stream = c_null_ptr
  end type

  type, bind(c), public :: reprosparse_number
    real(c_double) :: re = 0, im = 0
  end type

  type, bind(c), public :: reprosparse_dense
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: rows = 0, cols = 0, row_stride = 0, col_stride = 0
    integer(c_int) :: scalar = 0
  end type

  type, bind(c), public :: reprosparse_arrays
    integer(c_int64_t) :: rows = 0, cols = 0, entries = 0
    type(c_ptr) :: offsets = c_null_ptr, columns = c_null_ptr, values = c_null_ptr
    integer(c_int) :: offset_type = 0, column_type = 0, scalar = 0
    integer(c_int) :: base = 1, format = 0, trusted = 0
  end type

  type, bind(c), public :: reprosparse_spmv_options
    integer(c_int) :: mode = reprosparse_normal, exact = 0
    integer(c_int) :: copy_values = 0, compress_values = 0, vectors = 0
    integer(c_size_t) :: memory_budget = 0
  end type

  type, bind(c), public :: reprosparse_triangular_options
    integer(c_int) :: upper = 0, unit_diagonal = 0, mode = reprosparse_normal
    integer(c_int) :: copy_values = 0, vectors = 0
  end type

  type, bind(c), public :: reprosparse_spgemm_options
    integer(c_int) :: mode_a = reprosparse_normal, mode_b = reprosparse_normal
    integer(c_int) :: has_memory_budget = 0
    integer(c_size_t) :: memory_budget = 0
  end type

  type, bind(c), public :: reprosparse_spadd_options
    integer(c_int) :: mode_a = reprosparse_normal, mode_b = reprosparse_normal
  end type

  type, bind(c), public :: reprosparse_assembly_options
    integer(c_int) :: skip_negative_indices = 0, exact = 0
  end type

  type, bind(c), public :: reprosparse_preconditioner_options
    integer(c_int) :: method = reprosparse_multigrid, degree = 0, colours = 0
    integer(c_int) :: level = 0, symmetric = 0, unknowns_per_node = 0, single_precision = 1
    real(c_double) :: strength_threshold = 0.15_c_double
    type(reprosparse_dense) :: coordinates = reprosparse_dense()
    type(reprosparse_dense) :: near_null_space = reprosparse_dense()
  end type

  type, bind(c), public :: reprosparse_solve_options
    integer(c_int) :: solver = reprosparse_cg, max_iterations = 10000, restart = 30
    real(c_double) :: tolerance = -1
    type(c_funptr) :: apply_matrix = c_null_funptr, apply_preconditioner = c_null_funptr
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
  end type

  type, bind(c), public :: reprosparse_solve_report
    integer(c_int) :: reason = 0, iterations = 0
    real(c_double) :: residual = 0
    type(c_ptr) :: history = c_null_ptr
    integer(c_int64_t) :: history_length = 0
  end type
end module
