# hypre, if it was built for the kind of device that Kokkos uses. Its package may stop the
# configuration over its own dependencies, so it is only loaded on request.

if(NOT HYPRE_ROOT OR Kokkos_ENABLE_HIP)
  return()
endif()
enable_language(C)
find_package(HYPRE CONFIG REQUIRED)
get_target_property(folders HYPRE::HYPRE INTERFACE_INCLUDE_DIRECTORIES)
find_file(hypre_config HYPRE_config.h HINTS ${folders} NO_CACHE REQUIRED)
file(STRINGS "${hypre_config}" hypre_has_cuda REGEX "^#define HYPRE_USING_CUDA ")
file(STRINGS "${hypre_config}" hypre_has_mpi REGEX "^#define HYPRE_HAVE_MPI ")
if((hypre_has_cuda AND NOT Kokkos_ENABLE_CUDA) OR (Kokkos_ENABLE_CUDA AND NOT hypre_has_cuda))
  message(STATUS "ReproSparse: hypre is left out, since it and Kokkos use different devices")
  return()
endif()

add_peer(hypre SOURCES hypre.cpp hypre_system.cpp LIBRARIES HYPRE::HYPRE)
if(TARGET peer_hypre)
  # hypre links MPI's C library alone, and mpi.h would otherwise ask for the C++ one.
  target_compile_definitions(peer_hypre PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
if(TARGET peer_hypre AND hypre_has_mpi AND NOT hypre_has_cuda)
  add_executable(reprosparse_hypre_ranks hypre_ranks.cpp)
  reprosparse_target_defaults(reprosparse_hypre_ranks)
  target_include_directories(reprosparse_hypre_ranks PRIVATE "${PROJECT_SOURCE_DIR}/perf_tests")
  target_link_libraries(reprosparse_hypre_ranks PRIVATE peer_hypre HYPRE::HYPRE reprosparse_generators)
endif()
