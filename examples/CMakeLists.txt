# Builds against an installed ReproSparse:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build build-examples && ctest --test-dir build-examples
# The examples in C and Fortran are projects of their own, which need no C++.
cmake_minimum_required(VERSION 3.22...3.31)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
endif()
project(ReproSparseExamples LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(ReproSparse REQUIRED OPTIONAL_COMPONENTS IO KokkosKernelsTPL Tpetra TpetraOverride)
enable_testing()

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native has_march_native)
if(has_march_native)
  set(march_native -march=native)
endif()

function(add_example name folder)
  add_executable(${name} ${folder}/main.cpp)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
endfunction()

# The fingerprints below are the same on every machine.
function(expect_output name pattern)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${pattern}" ENVIRONMENT "OMP_PROC_BIND=false;${ARGN}")
endfunction()

add_example(first_spmv 01_first_spmv)
target_link_libraries(first_spmv PRIVATE ReproSparse::ReproSparse)
expect_output(first_spmv "one call: a796a7237ea96693\nplanned:  a796a7237ea96693")

add_example(multigrid_setup 02_multigrid_setup)
target_link_libraries(multigrid_setup PRIVATE ReproSparse::ReproSparse)
expect_output(multigrid_setup "step 3: converged in 6 iterations, 7a73b214d974c06a")

if(TARGET ReproSparse::KokkosKernelsTPL)
  # One program, without and with the line.
  add_example(kokkos_kernels_stock 03_unchanged_kokkos_kernels)
  target_link_libraries(kokkos_kernels_stock PRIVATE KokkosKernels::all_libs)

  add_example(kokkos_kernels_app 03_unchanged_kokkos_kernels)
  target_link_libraries(kokkos_kernels_app PRIVATE KokkosKernels::all_libs)
  target_link_libraries(kokkos_kernels_app PRIVATE ReproSparse::KokkosKernelsTPL)

  # With the line again, on other offsets and under flags that let the compiler fuse arithmetic.
  add_example(kokkos_kernels_app_native 03_unchanged_kokkos_kernels)
  target_link_libraries(kokkos_kernels_app_native PRIVATE ReproSparse::KokkosKernelsTPL)
  target_compile_definitions(kokkos_kernels_app_native PRIVATE EXAMPLE_WIDE_OFFSETS)
  target_compile_options(kokkos_kernels_app_native PRIVATE -O3 ${march_native})

  foreach(name kokkos_kernels_stock kokkos_kernels_app kokkos_kernels_app_native)
    string(COMPARE EQUAL ${name} kokkos_kernels_stock is_control)
    add_test(NAME ${name}
      COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${name}>" -DIS_CONTROL=${is_control}
        -P "${PROJECT_SOURCE_DIR}/03_unchanged_kokkos_kernels/compare.cmake")
  endforeach()
else()
  message(STATUS "Skipping 03_unchanged_kokkos_kernels: ReproSparse has no KokkosKernelsTPL")
endif()

set(solution "iterations: 8\nfingerprint: ab8fcb22e32a9baf")
add_example(conjugate_gradient 04_conjugate_gradient)
target_link_libraries(conjugate_gradient PRIVATE ReproSparse::ReproSparse)
expect_output(conjugate_gradient "${solution}")

# The same bits under flags that let the compiler fuse and reorder arithmetic.
add_example(conjugate_gradient_fast_math 04_conjugate_gradient)
target_link_libraries(conjugate_gradient_fast_math PRIVATE ReproSparse::ReproSparse)
target_compile_options(conjugate_gradient_fast_math PRIVATE -O3 -ffast-math ${march_native})
target_link_options(conjugate_gradient_fast_math PRIVATE -ffast-math)
expect_output(conjugate_gradient_fast_math "${solution}")

if(TARGET ReproSparse::Tpetra)
  add_subdirectory(tpetra_solve)
  add_subdirectory(tpetra_fem)
endif()
