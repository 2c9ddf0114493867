reprosparse_add_plain_sources(arch runtime/arch.cpp runtime/ledger.cpp)
reprosparse_add_kokkos_sources(spaces runtime/spaces.cpp runtime/start.cpp DEFINITIONS
  REPROSPARSE_LAUNCHER_GPU=$<STREQUAL:${REPROSPARSE_LAUNCHER},gpu>
  REPROSPARSE_LAUNCHER_KOKKOS=$<STREQUAL:${REPROSPARSE_LAUNCHER},kokkos>)
if(REPROSPARSE_LAUNCHER STREQUAL "gpu")
  target_sources(reprosparse_spaces PRIVATE runtime/gpu_backend.cpp)
endif()

reprosparse_add_kernels(
  launch checks
  ops/assembly
  ops/blocks
  ops/entries
  ops/galerkin
  ops/gauss_seidel
  ops/gemv
  ops/gradient
  ops/graph
  ops/ilu
  ops/inspect
  ops/jacobi
  ops/parts
  ops/reductions
  ops/reorder
  ops/sort_rows
  ops/spadd
  ops/spgemm
  ops/spmv
  ops/sweep
  ops/transpose
  ops/triangular
  ops/vectors
  solvers solvers/krylov solvers/multigrid solvers/smoothers
  distributed)
