# A peer is built if its library is found. Peers get none of our floating-point flags, which would
# slow them down.

set(REPROSPARSE_PEER_FLAGS "" CACHE STRING "Extra compiler flags for peers, like -march=native")

# add_peer(NAME SOURCES files... LIBRARIES targets...)
function(add_peer name)
  string(TOUPPER ${name} upper)
  option(REPROSPARSE_PEER_${upper} "Measure ${name} beside ReproSparse" ON)
  if(NOT REPROSPARSE_PEER_${upper})
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(peer_${name} STATIC ${arg_SOURCES})
  target_compile_features(peer_${name} PRIVATE cxx_std_17)
  target_compile_options(peer_${name} PRIVATE -Wall -Wextra "SHELL:${REPROSPARSE_PEER_FLAGS}")
  target_include_directories(peer_${name} PRIVATE "${PROJECT_SOURCE_DIR}/perf_tests")
  target_link_libraries(peer_${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(peer_${name} PROPERTIES CXX_EXTENSIONS OFF)
  target_link_libraries(reprosparse_perf PRIVATE peer_${name})
  target_compile_definitions(perf_peers_found INTERFACE REPROSPARSE_PEER_${upper})
  message(STATUS "ReproSparse benchmark peer: ${name}")
endfunction()

# Kokkos Kernels' package loads the Kokkos that it was built with, so look beside ours alone.
if(NOT DEFINED REPROSPARSE_PEER_KOKKOS_KERNELS OR REPROSPARSE_PEER_KOKKOS_KERNELS)
  if(KokkosKernels_ROOT)
    find_package(KokkosKernels QUIET)
  else()
    find_package(KokkosKernels QUIET PATHS "${Kokkos_DIR}/.." NO_DEFAULT_PATH)
  endif()
endif()
if(TARGET Kokkos::kokkoskernels AND Kokkos_VERSION VERSION_GREATER_EQUAL 4.3)
  add_peer(kokkos_kernels
    SOURCES kokkos_kernels_spmv.cpp kokkos_kernels_bsr.cpp kokkos_kernels_spgemm.cpp
      kokkos_kernels_spadd.cpp kokkos_kernels_setup.cpp kokkos_kernels_sweeps.cpp
    LIBRARIES Kokkos::kokkoskernels)
endif()

if(Kokkos_ENABLE_CUDA)
  add_peer(cub SOURCES cub.cpp LIBRARIES Kokkos::kokkos)
  find_package(CUDAToolkit 12.4 QUIET)
  # These sources go to the host compiler, but CMake drops the include paths that nvcc has built in.
  foreach(folder IN LISTS CUDAToolkit_INCLUDE_DIRS)
    add_compile_options("SHELL:-isystem \"${folder}\"")
  endforeach()
  if(TARGET CUDA::cusparse)
    add_peer(cusparse
      SOURCES cusparse_spmv.cpp cusparse_spgemm.cpp cusparse_spadd.cpp cusparse_sweeps.cpp
      LIBRARIES CUDA::cusparse CUDA::cudart)
  endif()
  if(TARGET CUDA::cublas)
    add_peer(cublas SOURCES cublas.cpp LIBRARIES CUDA::cublas CUDA::cudart)
  endif()
elseif(Kokkos_ENABLE_HIP)
  find_package(rocsparse 3.0 QUIET)
  if(TARGET roc::rocsparse)
    add_peer(rocsparse SOURCES rocsparse.cpp LIBRARIES roc::rocsparse)
  endif()
else()
  include(HostPeers.cmake)
endif()

include(Hypre.cmake)
