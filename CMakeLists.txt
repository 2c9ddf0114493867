cmake_minimum_required(VERSION 3.22...3.31)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

project(ReproSparse
  VERSION 0.3.0
  DESCRIPTION "Sparse kernels on Kokkos that give the same bits on every CPU and GPU"
  LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Languages.cmake)
include(cmake/Targets.cmake)
include(cmake/Kernels.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

add_subdirectory(src)
include(cmake/StrictMath.cmake)
if(REPROSPARSE_ENABLE_TESTS)
  enable_testing()
  add_subdirectory(unit_tests)
endif()
if(REPROSPARSE_ENABLE_PERF_TESTS)
  add_subdirectory(perf_tests)
endif()

include(cmake/Package.cmake)
