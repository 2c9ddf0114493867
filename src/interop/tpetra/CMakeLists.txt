# Trilinos' packages sit beside the Kokkos that it was built with.
find_package(Tpetra REQUIRED HINTS "${Kokkos_DIR}/../Tpetra")
find_package(Belos REQUIRED HINTS "${Kokkos_DIR}/../Belos")
include(TpetraSetup.cmake)

add_library(reprosparse_tpetra mpi_transport.cpp parameters.cpp)
reprosparse_target_defaults(reprosparse_tpetra)
reprosparse_export(reprosparse_tpetra Tpetra)
target_link_libraries(reprosparse_tpetra PUBLIC
  reprosparse Tpetra::all_libs Belos::all_libs MPI::MPI_CXX)
target_include_directories(reprosparse_tpetra PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
install(DIRECTORY reprosparse TYPE INCLUDE)
install(FILES TpetraSetup.cmake DESTINATION "${REPROSPARSE_INSTALL_CMAKEDIR}")
