# Finds Kokkos and the packages of the optional components.

find_package(Kokkos REQUIRED)
foreach(backend SERIAL OPENMP CUDA HIP)
  if(backend IN_LIST Kokkos_DEVICES)
    set(Kokkos_ENABLE_${backend} ON)
  endif()
endforeach()
message(STATUS "ReproSparse: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")

if(REPROSPARSE_ENABLE_KOKKOS_KERNELS)
  find_package(KokkosKernels REQUIRED HINTS "${Kokkos_DIR}/../KokkosKernels")
endif()
