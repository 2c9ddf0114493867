configure_file(reprosparse/config.hpp.in "${REPROSPARSE_GENERATED_DIR}/reprosparse/config.hpp")

# The folders below add its sources.
add_library(reprosparse)
reprosparse_target_defaults(reprosparse)
reprosparse_export(reprosparse ReproSparse)

if(BUILD_SHARED_LIBS AND REPROSPARSE_KOKKOS_TYPE STREQUAL "STATIC_LIBRARY")
  # A process must hold one Kokkos. So the shared library takes no copy, and uses the application's.
  target_link_libraries(reprosparse
    INTERFACE Kokkos::kokkos
    PRIVATE $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_LINK_LIBRARIES>)
  target_link_options(reprosparse
    PRIVATE $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_LINK_OPTIONS>)
else()
  target_link_libraries(reprosparse PUBLIC Kokkos::kokkos)
endif()

# For our own programs that use the type-erased layer alone: they link the library and Kokkos, but
# get none of Kokkos' compile flags, and so never go through a GPU compiler.
add_library(reprosparse_link_only INTERFACE)
target_link_libraries(reprosparse_link_only INTERFACE $<LINK_ONLY:reprosparse>)

add_subdirectory(impl)
add_subdirectory(interop/c)
if(REPROSPARSE_ENABLE_FORTRAN)
  add_subdirectory(interop/fortran)
endif()
if(REPROSPARSE_ENABLE_PYTHON)
  add_subdirectory(interop/python)
endif()
add_subdirectory(generators)
add_subdirectory(selftest)
if(REPROSPARSE_ENABLE_IO OR REPROSPARSE_ENABLE_PROGRAM OR REPROSPARSE_ENABLE_TESTS OR
   REPROSPARSE_ENABLE_PERF_TESTS)
  add_subdirectory(io)
endif()
if(REPROSPARSE_ENABLE_PROGRAM)
  add_subdirectory(cli)
endif()
if(REPROSPARSE_ENABLE_KOKKOS_KERNELS)
  add_subdirectory(interop/kokkos_kernels)
endif()
if(REPROSPARSE_ENABLE_TPETRA)
  add_subdirectory(interop/tpetra)
endif()
if(REPROSPARSE_ENABLE_TPETRA_OVERRIDE)
  add_subdirectory(interop/tpetra_override)
endif()
