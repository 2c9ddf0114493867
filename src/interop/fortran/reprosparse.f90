! ReproSparse for Fortran: sparse kernels that give the same bits on every CPU and GPU.
! This is the one module to use. docs/fortran.md describes it.
module reprosparse
  use reprosparse_handles, only: reprosparse_destroy, reprosparse_matrix, reprosparse_plan
  use reprosparse_matrices
  use reprosparse_products
  use reprosparse_reductions
  use reprosparse_solvers
  use reprosparse_types
  implicit none
end module
