reprosparse_add_test(expected SOURCES expected_test.cpp LIBRARIES reprosparse_commands KOKKOS_MAIN)

reprosparse_add_test(program SOURCES check_test.cpp program_test.cpp solve_test.cpp
  LIBRARIES reprosparse_commands KOKKOS_MAIN)
reprosparse_define_string(test_program PRIVATE
  REPROSPARSE_PROGRAM "$<TARGET_FILE:reprosparse_program>")
add_dependencies(test_program reprosparse_program)
