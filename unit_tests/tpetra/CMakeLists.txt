find_package(Ifpack2 REQUIRED HINTS "${Kokkos_DIR}/../Ifpack2")

set(traffic_dir "${PROJECT_SOURCE_DIR}/perf_tests/mpi")
add_executable(test_tpetra
  main.cpp operator_test.cpp products_test.cpp reductions_test.cpp belos_test.cpp errors_test.cpp
  "${traffic_dir}/traffic.cpp")
reprosparse_target_defaults(test_tpetra)
target_include_directories(test_tpetra PRIVATE "${traffic_dir}")
target_link_libraries(test_tpetra PRIVATE
  reprosparse_tpetra reprosparse_generators reprosparse_io reprosparse_test_support
  Ifpack2::all_libs)
# Trilinos' headers take most of the compile time, so they are read once and not optimised.
set_target_properties(test_tpetra PROPERTIES UNITY_BUILD ON)
target_compile_options(test_tpetra PRIVATE -O0)

# Lets Open MPI 4 and 5 start more ranks than there are cores, without idle ones spinning.
set(environment
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
foreach(ranks 1 2 3 4 7)
  add_test(NAME tpetra_${ranks}_ranks COMMAND
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
    $<TARGET_FILE:test_tpetra> ${MPIEXEC_POSTFLAGS})
  set_tests_properties(tpetra_${ranks}_ranks PROPERTIES
    ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 600)
endforeach()
