if(NOT REPROSPARSE_SCALARS MATCHES "^float;double;complex_float;complex_double$")
  add_test(NAME fortran COMMAND "${CMAKE_COMMAND}" -E echo "skipped: it needs all value types")
  set_tests_properties(fortran PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

add_executable(test_fortran fortran_test.f90)
target_link_libraries(test_fortran PRIVATE reprosparse_fortran)
reprosparse_fortran_defaults(test_fortran)
target_compile_options(test_fortran PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-Wno-compare-reals>)
reprosparse_run_test(fortran test_fortran)
reprosparse_run_test(fortran_without_stat test_fortran stop)
set_tests_properties(fortran_without_stat PROPERTIES
  PASS_REGULAR_EXPRESSION "ReproSparse: A is a null pointer" FAIL_REGULAR_EXPRESSION "went on")
