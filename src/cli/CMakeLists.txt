find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

# The commands, apart from the command line and Kokkos' start, so that tests can call them.
add_library(reprosparse_commands STATIC
  arrays.cpp check.cpp diff.cpp info.cpp input.cpp multiply.cpp products.cpp solve.cpp sweeps.cpp
  system.cpp text.cpp)
reprosparse_target_defaults(reprosparse_commands)
target_link_libraries(reprosparse_commands
  PUBLIC reprosparse_io reprosparse_generators reprosparse_link_only PRIVATE ZLIB::ZLIB)

add_library(reprosparse_runtime STATIC runtime.cpp)
reprosparse_target_defaults(reprosparse_runtime)
target_link_libraries(reprosparse_runtime PRIVATE reprosparse)

add_executable(reprosparse_program arguments.cpp main.cpp table.cpp)
reprosparse_target_defaults(reprosparse_program)
target_link_libraries(reprosparse_program
  PRIVATE reprosparse_commands reprosparse_runtime CLI11::CLI11)
set_target_properties(reprosparse_program PROPERTIES OUTPUT_NAME reprosparse)
# Optimising CLI11 would double the time to compile it, for nothing.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS reprosparse_program)
