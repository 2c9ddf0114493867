# One plain Kokkos Kernels program, without and with the hook.
foreach(target reprosparse_hook_stock reprosparse_hook)
  add_executable(${target} main.cpp)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${REPROSPARSE_WERROR}>:-Werror>)
  target_link_libraries(${target} PRIVATE KokkosKernels::all_libs reprosparse_generators)
endforeach()
target_link_libraries(reprosparse_hook PRIVATE ReproSparse::KokkosKernelsTPL)

if(REPROSPARSE_ENABLE_TESTS)
  add_test(NAME kokkos_kernels_perf_spmv COMMAND reprosparse_hook spmv brick27:4)
  add_test(NAME kokkos_kernels_perf_ilu_cg COMMAND reprosparse_hook ilu_cg poisson7:6)
  set_tests_properties(kokkos_kernels_perf_spmv kokkos_kernels_perf_ilu_cg PROPERTIES
    ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
endif()
