find_package(Ifpack2 REQUIRED HINTS "${Kokkos_DIR}/../Ifpack2")
find_package(Stratimikos QUIET HINTS "${Kokkos_DIR}/../Stratimikos")

# Lets Open MPI 4 and 5 start more ranks than there are cores, without idle ones spinning.
set(environment
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OMP_PROC_BIND=false)

function(add_mpi_test name)
  add_executable(test_${name} main.cpp ${ARGN})
  reprosparse_target_defaults(test_${name})
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(test_${name} PRIVATE
    reprosparse_tpetra reprosparse_generators reprosparse_io reprosparse_test_support
    Ifpack2::all_libs)
  # Trilinos' headers take most of the compile time, so they are read once and not optimised. Some
  # include Epetra's, which warn that they are deprecated.
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(test_${name} PRIVATE -O0 -Wno-cpp)
  foreach(ranks 1 2 3 4 7)
    add_test(NAME ${name}_${ranks}_ranks COMMAND
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
      $<TARGET_FILE:test_${name}> ${MPIEXEC_POSTFLAGS})
    set_tests_properties(${name}_${ranks}_ranks PROPERTIES
      ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 600)
  endforeach()
endfunction()

set(traffic_dir "${PROJECT_SOURCE_DIR}/perf_tests/mpi")
add_mpi_test(tpetra assembly_test.cpp belos_test.cpp errors_test.cpp operator_test.cpp
  products_test.cpp reductions_test.cpp solvers_test.cpp "${traffic_dir}/traffic.cpp")
target_include_directories(test_tpetra PRIVATE "${traffic_dir}")
if(Stratimikos_FOUND)
  target_sources(test_tpetra PRIVATE by_name_test.cpp)
  target_link_libraries(test_tpetra PRIVATE Stratimikos::all_libs)
else()
  message(STATUS "ReproSparse: the tests of solvers by name are skipped without Stratimikos")
endif()

if(REPROSPARSE_ENABLE_TPETRA_OVERRIDE)
  find_package(MueLu REQUIRED HINTS "${Kokkos_DIR}/../MueLu")
  add_mpi_test(tpetra_override override_test.cpp)
  target_link_libraries(test_tpetra_override PRIVATE MueLu::all_libs reprosparse_tpetra_override)

  function(expect_stop name preloaded reason)
    add_test(NAME tpetra_override_${name} COMMAND "${CMAKE_COMMAND}" -E env
      "LD_PRELOAD=$<TARGET_FILE:${preloaded}>" $<TARGET_FILE:test_tpetra_override>)
    set_tests_properties(tpetra_override_${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "^ReproSparse::TpetraOverride cannot run: ${reason}")
  endfunction()

  get_target_property(tpetra_libraries TpetraCore::all_libs INTERFACE_LINK_LIBRARIES)
  list(GET tpetra_libraries -1 tpetra_library)
  expect_stop(stops_behind_trilinos ${tpetra_library} "Tpetra::.* comes from .*Link the override")
  add_library(other_trilinos_version MODULE other_version.cpp)
  add_dependencies(test_tpetra_override other_trilinos_version)
  expect_stop(stops_on_another_version other_trilinos_version "it was built for .* 99.0")
endif()
