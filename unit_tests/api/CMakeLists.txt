reprosparse_add_test(api SOURCES huge_test.cpp instances_test.cpp operations_test.cpp
                                 pressure_test.cpp solvers_test.cpp solves_test.cpp spmv_test.cpp
                                 threads_test.cpp vectors_test.cpp
                     LIBRARIES reprosparse reprosparse_built_backends KOKKOS_MAIN)
reprosparse_add_test(lifetime SOURCES lifetime_test.cpp
                     LIBRARIES reprosparse reprosparse_built_backends)
# These files only pass arguments along, and Kokkos' templates are slow to optimise.
target_compile_options(test_lifetime PRIVATE -O0)
target_compile_options(test_api PRIVATE -O0)
if(REPROSPARSE_SANITIZE)
  target_compile_definitions(test_api PRIVATE REPROSPARSE_SANITIZED)
endif()

# An application with flags of its own, which therefore gets none of ours.
function(add_application name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FLAGS;ARGUMENTS")
  add_executable(application_${name} application.cpp)
  target_include_directories(application_${name} PRIVATE ..)
  target_link_libraries(application_${name} PRIVATE reprosparse)
  target_compile_options(application_${name} PRIVATE ${arg_FLAGS})
  target_link_options(application_${name} PRIVATE ${arg_FLAGS})
  reprosparse_run_test(application_${name} application_${name} ${arg_ARGUMENTS})
endfunction()

add_application(unoptimised FLAGS -O0)
add_application(fast_math FLAGS -O2 -ffast-math ARGUMENTS selftest)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native REPROSPARSE_HAS_MARCH_NATIVE)
if(REPROSPARSE_HAS_MARCH_NATIVE)
  add_application(native FLAGS -O2 -march=native -ffp-contract=fast)
endif()

# The witness objects to loose flags, and StrictMath overrules them.
set(loose_flags -O3 -ffast-math -ffp-contract=fast)
if(REPROSPARSE_HAS_MARCH_NATIVE)
  list(APPEND loose_flags -march=native)
endif()
foreach(kind loose strict)
  add_executable(witness_${kind} witness.cpp)
  target_link_libraries(witness_${kind} PRIVATE reprosparse)
  target_compile_options(witness_${kind} PRIVATE ${loose_flags})
  target_link_options(witness_${kind} PRIVATE -ffast-math)
  # clang-tidy reads the file once, without GCC's own flags.
  set_target_properties(witness_${kind} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  reprosparse_run_test(witness_${kind} witness_${kind})
endforeach()
set_target_properties(witness_loose PROPERTIES
  EXPORT_COMPILE_COMMANDS "${CMAKE_EXPORT_COMPILE_COMMANDS}")
target_link_libraries(witness_strict PRIVATE ReproSparse::StrictMath)
reprosparse_run_test(witness_rounding witness_strict upward)
set_tests_properties(witness_loose PROPERTIES PASS_REGULAR_EXPRESSION
  "sums are reordered.*is approximate.*subnormals are flushed.*NaN or -0.*FAILED")
set_tests_properties(witness_rounding PROPERTIES
  PASS_REGULAR_EXPRESSION "another rounding mode.*FAILED")

# A test that compiles sources.
function(add_compile_test name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  reprosparse_target_defaults(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
  add_test(NAME ${name} COMMAND
           "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --config $<CONFIG> --target ${name})
  set_tests_properties(${name} PROPERTIES RESOURCE_LOCK build_tree LABELS compile)
endfunction()

file(GLOB headers RELATIVE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/src/reprosparse/*.hpp")
set(lone_headers)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  list(APPEND lone_headers "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()
add_compile_test(each_header_alone ${lone_headers})

add_compile_test(coo_as_csr coo_as_csr.cc)
set_tests_properties(coo_as_csr PROPERTIES PASS_REGULAR_EXPRESSION "pass a Coo through assemble")

set(REPROSPARSE_HAS_FLOAT OFF)
configure_file("${PROJECT_SOURCE_DIR}/src/reprosparse/config.hpp.in" no_float/reprosparse/config.hpp)
add_compile_test(unbuilt_type unbuilt_type.cc)
target_include_directories(unbuilt_type BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/no_float")
set_tests_properties(unbuilt_type PROPERTIES
                     PASS_REGULAR_EXPRESSION "add float to the CMake option REPROSPARSE_SCALARS")
