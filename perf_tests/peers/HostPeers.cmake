# MKL and SuiteSparse:GraphBLAS, which run on the same OpenMP threads as Kokkos.

find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT Kokkos_ENABLE_OPENMP OR NOT OpenMP_CXX_FOUND)
  return()
endif()

# MKL's own CMake package defaults to 64-bit indices and a second OpenMP runtime, and a
# distribution's MKL comes without it.
set(mkl_hints "${MKL_ROOT}" ENV MKLROOT)
set(mkl_threads intel)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(mkl_threads gnu)
endif()
find_path(MKL_INCLUDE_DIR mkl_spblas.h HINTS ${mkl_hints} PATH_SUFFIXES include mkl)
set(mkl_libraries "")
foreach(part intel_lp64 ${mkl_threads}_thread core)
  find_library(MKL_${part}_LIBRARY mkl_${part} HINTS ${mkl_hints} PATH_SUFFIXES lib lib/intel64)
  list(APPEND mkl_libraries "${MKL_${part}_LIBRARY}")
endforeach()
if(MKL_INCLUDE_DIR AND NOT mkl_libraries MATCHES "NOTFOUND")
  add_library(perf_mkl INTERFACE)
  target_include_directories(perf_mkl SYSTEM INTERFACE "${MKL_INCLUDE_DIR}")
  list(JOIN mkl_libraries "," group)
  target_link_libraries(perf_mkl INTERFACE
    "-Wl,--push-state,--no-as-needed,--start-group,${group},--end-group,--pop-state"
    OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
  cmake_path(GET MKL_core_LIBRARY PARENT_PATH mkl_folder)
  set_property(TARGET reprosparse_perf APPEND PROPERTY BUILD_RPATH "${mkl_folder}")
  add_peer(mkl SOURCES mkl.cpp mkl_sweeps.cpp LIBRARIES perf_mkl)
endif()

find_path(GraphBLAS_INCLUDE_DIR GraphBLAS.h
  HINTS "${GraphBLAS_ROOT}" PATH_SUFFIXES include include/suitesparse suitesparse)
find_library(GraphBLAS_LIBRARY graphblas HINTS "${GraphBLAS_ROOT}" PATH_SUFFIXES lib lib64)
if(GraphBLAS_INCLUDE_DIR AND GraphBLAS_LIBRARY)
  add_library(perf_graphblas INTERFACE)
  target_include_directories(perf_graphblas SYSTEM INTERFACE "${GraphBLAS_INCLUDE_DIR}")
  target_link_libraries(perf_graphblas INTERFACE "${GraphBLAS_LIBRARY}" OpenMP::OpenMP_CXX)
  add_peer(graphblas SOURCES graphblas.cpp LIBRARIES perf_graphblas)
endif()
