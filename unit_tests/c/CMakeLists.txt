# The C functions within the library, on the Kokkos that the test has started.
reprosparse_add_test(c SOURCES errors_test.cpp operations_test.cpp
                     LIBRARIES reprosparse_built_backends KOKKOS_MAIN)
target_include_directories(test_c PRIVATE "${PROJECT_SOURCE_DIR}/src/interop/c/include")

if(NOT REPROSPARSE_ENABLE_C OR NOT REPROSPARSE_HAS_DOUBLE)
  return()
endif()

# The shared library, beside an application's Kokkos and with none.
add_executable(c_beside_kokkos beside_kokkos.cpp)
reprosparse_test_defaults(c_beside_kokkos)
target_link_libraries(c_beside_kokkos PRIVATE reprosparse_c Kokkos::kokkos)
reprosparse_run_test(c_beside_kokkos c_beside_kokkos ${REPROSPARSE_KOKKOS_TYPE})

enable_language(C)
add_executable(c_example "${PROJECT_SOURCE_DIR}/examples/05_c/main.c")
target_link_libraries(c_example PRIVATE reprosparse_c)
target_compile_options(c_example PRIVATE
  -std=c99 -pedantic -Wall -Wextra $<$<BOOL:${REPROSPARSE_WERROR}>:-Werror>)
reprosparse_run_test(c_example c_example)
add_test(NAME c_example_with_few_threads COMMAND c_example)
set_tests_properties(c_example_with_few_threads PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=8;OMP_THREAD_LIMIT=3;OMP_DYNAMIC=true;OMP_WAIT_POLICY=passive")
set_tests_properties(c_example c_example_with_few_threads PROPERTIES
  PASS_REGULAR_EXPRESSION "^iterations: 8\nfingerprint: ab8fcb22e32a9baf\n$")
