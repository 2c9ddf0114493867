# Runs the version check on a stand-in for Kokkos Kernels MAJOR.MINOR.
cmake_minimum_required(VERSION 3.22...3.31)
project(VersionWarning NONE)

file(WRITE "${PROJECT_BINARY_DIR}/KokkosKernels_config.h"
  "#define KOKKOSKERNELS_VERSION_MAJOR ${MAJOR}\n#define KOKKOSKERNELS_VERSION_MINOR ${MINOR}\n")
add_library(KokkosKernels::all_libs INTERFACE IMPORTED)
# One that a parent project builds names its folders in this way.
set(folder "${PROJECT_BINARY_DIR}")
if(MINOR GREATER 4)
  set(folder "$<BUILD_INTERFACE:${folder}>")
endif()
target_include_directories(KokkosKernels::all_libs INTERFACE "${folder}")
include(../../../src/interop/kokkos_kernels/KokkosKernelsTPLSetup.cmake)
