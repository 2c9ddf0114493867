! ReproSparse for Fortran: sparse kernels that give the same bits on every CPU and GPU.
! This is the one module to use. docs/fortran.md describes it.
module reprosparse
  use reprosparse_handles, only: reprosparse_destroy, reprosparse_matrix, reprosparse_plan
  use reprosparse_float
  use reprosparse_double
  use reprosparse_complex_float
  use reprosparse_complex_double
  use reprosparse_matrices
  use reprosparse_preconditioners
  use reprosparse_types
  implicit none
  private :: columns_of, coo, create_matrix, csr
end module
