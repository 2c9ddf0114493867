# These tests run on the built back ends here, and again on the lane simulator.
add_library(reprosparse_suite OBJECT
  bad_input_test.cpp blocks_test.cpp exact_test.cpp known_faults_test.cpp memory_test.cpp
  multigrid_test.cpp pattern_hash_test.cpp primitives_test.cpp property_test.cpp ranks_test.cpp
  selftest_test.cpp solve_errors_test.cpp solve_test.cpp spadd_test.cpp spmv_test.cpp
  sweep_errors_test.cpp sweeps_test.cpp vectors_test.cpp)
reprosparse_test_defaults(reprosparse_suite)
target_link_libraries(reprosparse_suite PUBLIC reprosparse_suite_support reprosparse_io)

add_library(reprosparse_built_backends OBJECT ../support/built_backends.cpp)
reprosparse_test_defaults(reprosparse_built_backends)
target_link_libraries(reprosparse_built_backends PUBLIC reprosparse_suite_support reprosparse_link_only)

reprosparse_add_test(backends LIBRARIES reprosparse_suite reprosparse_built_backends KOKKOS_MAIN)

find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(MPFR_LIBRARY mpfr)
if(MPFR_INCLUDE_DIR AND MPFR_LIBRARY)
  reprosparse_add_test(mpfr SOURCES mpfr_test.cpp
                       LIBRARIES reprosparse_built_backends "${MPFR_LIBRARY}" KOKKOS_MAIN)
  target_include_directories(test_mpfr SYSTEM PRIVATE "${MPFR_INCLUDE_DIR}")
else()
  add_test(NAME mpfr COMMAND "${CMAKE_COMMAND}" -E echo "skipped: MPFR was not found")
  set_tests_properties(mpfr PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
