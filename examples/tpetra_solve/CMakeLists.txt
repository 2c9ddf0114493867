find_package(Ifpack2 QUIET HINTS "${Tpetra_DIR}/../Ifpack2")
if(NOT Ifpack2_FOUND OR NOT TARGET ReproSparse::IO)
  message(STATUS "Skipping tpetra_solve, which needs Ifpack2 and ReproSparse::IO")
  return()
endif()

add_executable(tpetra_solve tpetra_solve.cpp)
target_link_libraries(tpetra_solve PRIVATE ReproSparse::Tpetra ReproSparse::IO Ifpack2::all_libs)

add_test(NAME tpetra_solve COMMAND "${CMAKE_COMMAND}"
  "-DLAUNCH=${MPIEXEC_EXECUTABLE};${MPIEXEC_NUMPROC_FLAG}" "-DPROGRAM=$<TARGET_FILE:tpetra_solve>"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/compare_ranks.cmake")
