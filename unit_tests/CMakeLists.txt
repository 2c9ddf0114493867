find_package(GTest REQUIRED)

# Most of a test's compile time goes to GoogleTest's templates and ours, which files then share.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 6)
endif()

add_library(reprosparse_test_support INTERFACE)
target_include_directories(reprosparse_test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
reprosparse_define_string(reprosparse_test_support INTERFACE
                          REPROSPARSE_DATA_DIR "${REPROSPARSE_DATA_DIR}")
target_link_libraries(reprosparse_test_support INTERFACE GTest::gmock GTest::gtest)

add_library(reprosparse_kokkos_main STATIC EXCLUDE_FROM_ALL support/kokkos_main.cpp)
target_link_libraries(reprosparse_kokkos_main PRIVATE reprosparse reprosparse_test_support)
reprosparse_target_defaults(reprosparse_kokkos_main)

# For test code that mostly builds inputs: more optimisation costs compile time and gains little.
function(reprosparse_test_defaults target)
  reprosparse_target_defaults(${target})
  target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
endfunction()

add_library(reprosparse_suite_support STATIC EXCLUDE_FROM_ALL support/backend_test.cpp)
reprosparse_test_defaults(reprosparse_suite_support)
target_link_libraries(reprosparse_suite_support PUBLIC reprosparse_test_support)

# reprosparse_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [KOKKOS_MAIN | OWN_MAIN]
#                      [FILTERS <filter>...])
#
# Builds the GoogleTest program test_<name> and registers it with CTest as <name>, or as <name>_1,
# <name>_2 and so on, one for each filter. KOKKOS_MAIN supplies a main() that initialises Kokkos
# with seven threads.
function(reprosparse_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "KOKKOS_MAIN;OWN_MAIN" "" "SOURCES;LIBRARIES;FILTERS")
  set(target test_${name})
  add_executable(${target} ${arg_SOURCES})
  reprosparse_test_defaults(${target})
  if(arg_KOKKOS_MAIN)
    target_link_libraries(${target} PRIVATE reprosparse_kokkos_main)
  elseif(NOT arg_OWN_MAIN)
    target_link_libraries(${target} PRIVATE GTest::gtest_main)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} reprosparse_test_support)
  if(NOT arg_FILTERS)
    reprosparse_run_test(${name} ${target})
  endif()
  set(part 0)
  foreach(filter IN LISTS arg_FILTERS)
    math(EXPR part "${part} + 1")
    reprosparse_run_test(${name}_${part} ${target} "--gtest_filter=${filter}")
  endforeach()
endfunction()

# The tests run more threads than a small machine has cores, so idle ones must not spin.
function(reprosparse_run_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
endfunction()

set(folders backends reference host gpu simulator api c arch io generators)
if(REPROSPARSE_ENABLE_FORTRAN)
  list(APPEND folders fortran)
endif()
if(REPROSPARSE_ENABLE_PROGRAM)
  list(APPEND folders cli)
endif()
if(REPROSPARSE_ENABLE_KOKKOS_KERNELS)
  list(APPEND folders kokkos_kernels)
endif()
if(REPROSPARSE_ENABLE_TPETRA)
  list(APPEND folders tpetra)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
