add_library(perf_mpi OBJECT measure.cpp traffic.cpp)
reprosparse_target_defaults(perf_mpi)
target_link_libraries(perf_mpi PUBLIC reprosparse_tpetra)

add_executable(reprosparse_scaling scaling.cpp)
reprosparse_target_defaults(reprosparse_scaling)
target_link_libraries(reprosparse_scaling PRIVATE perf_mpi)

find_package(MueLu QUIET HINTS "${Kokkos_DIR}/../MueLu")
if(MueLu_FOUND)
  add_executable(reprosparse_fem fem.cpp)
  reprosparse_target_defaults(reprosparse_fem)
  target_include_directories(reprosparse_fem PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  # MueLu includes Epetra's headers, which warn that they are deprecated.
  target_compile_options(reprosparse_fem PRIVATE -Wno-cpp)
  target_link_libraries(reprosparse_fem PRIVATE perf_mpi MueLu::all_libs)
else()
  message(STATUS "ReproSparse: reprosparse_fem is skipped without MueLu")
endif()
