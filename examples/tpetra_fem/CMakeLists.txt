foreach(package MueLu Stratimikos)
  find_package(${package} QUIET HINTS "${Tpetra_DIR}/../${package}")
endforeach()
if(NOT MueLu_FOUND OR NOT Stratimikos_FOUND OR NOT TARGET ReproSparse::TpetraOverride)
  message(STATUS "Skipping tpetra_fem, which needs MueLu, Stratimikos and ReproSparse::TpetraOverride")
  return()
endif()

add_executable(fem_by_name by_name.cpp)
target_link_libraries(fem_by_name PRIVATE ReproSparse::Tpetra Stratimikos::all_libs)

# One object file, without and with the override.
add_library(fem_unchanged OBJECT unchanged.cpp)
target_link_libraries(fem_unchanged PUBLIC MueLu::all_libs Belos::all_libs MPI::MPI_CXX)
add_executable(fem_stock)
target_link_libraries(fem_stock PRIVATE fem_unchanged)
add_executable(fem_override)
target_link_libraries(fem_override PRIVATE fem_unchanged ReproSparse::TpetraOverride)

# The elements' own arithmetic must round alike in both programs, for them to give one matrix.
foreach(target fem_by_name fem_unchanged)
  target_compile_options(${target} PRIVATE -ffp-contract=off)
endforeach()

add_custom_target(tpetra_fem DEPENDS fem_by_name fem_stock fem_override)
foreach(equation poisson elasticity)
  add_test(NAME tpetra_fem_${equation} COMMAND "${CMAKE_COMMAND}" -DEQUATION=${equation}
    "-DLAUNCH=${MPIEXEC_EXECUTABLE};${MPIEXEC_NUMPROC_FLAG}" "-DFOLDER=$<TARGET_FILE_DIR:fem_stock>"
    "-DOVERRIDE=$<TARGET_FILE:ReproSparse::TpetraOverride>"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/compare_ranks.cmake")
endforeach()
