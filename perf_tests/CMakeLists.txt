find_package(benchmark 1.7 REQUIRED)
find_package(OpenMP QUIET COMPONENTS CXX)

# The few sources that need Kokkos, and with it the GPU compiler.
add_library(perf_kokkos OBJECT
  ours.cpp ours_spmv.cpp ours_sweeps.cpp ours_systems.cpp harness/device.cpp
  harness/tolerance.cpp)
target_link_libraries(perf_kokkos PRIVATE reprosparse)
# GCC warns of these files' private types when it meets them in an included file.
set_target_properties(perf_kokkos PROPERTIES UNITY_BUILD OFF)

add_library(perf_harness STATIC
  harness/formats.cpp harness/inputs.cpp harness/measure.cpp harness/operands.cpp
  harness/output.cpp harness/schedule.cpp harness/settings.cpp harness/stage.cpp harness/suite.cpp
  $<TARGET_OBJECTS:perf_kokkos>)
target_link_libraries(perf_harness
  PUBLIC reprosparse_link_only reprosparse_generators benchmark::benchmark
  PRIVATE reprosparse_io $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
reprosparse_define_string(perf_harness PRIVATE REPROSPARSE_DATA_DIR "${REPROSPARSE_DATA_DIR}")

add_library(perf_peers_found INTERFACE)
add_executable(reprosparse_perf main.cpp libraries.cpp)
target_link_libraries(reprosparse_perf PRIVATE perf_harness perf_peers_found)

foreach(target perf_kokkos perf_harness reprosparse_perf)
  reprosparse_target_defaults(${target})
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()

if(REPROSPARSE_HAS_DOUBLE)
  add_executable(reprosparse_cliffs cliffs/main.cpp cliffs/shapes.cpp)
  reprosparse_target_defaults(reprosparse_cliffs)
  target_include_directories(reprosparse_cliffs PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(reprosparse_cliffs PRIVATE reprosparse)

  add_executable(reprosparse_planned_call languages/planned_call.cpp)
  reprosparse_target_defaults(reprosparse_planned_call)
  target_include_directories(reprosparse_planned_call PRIVATE .)
  target_link_libraries(reprosparse_planned_call PRIVATE reprosparse)
endif()

add_subdirectory(peers)
if(REPROSPARSE_ENABLE_KOKKOS_KERNELS AND REPROSPARSE_HAS_DOUBLE)
  add_subdirectory(kokkos_kernels)
endif()
if(REPROSPARSE_ENABLE_TPETRA)
  add_subdirectory(mpi)
endif()

if(REPROSPARSE_ENABLE_TESTS AND REPROSPARSE_HAS_DOUBLE)
  find_package(GTest REQUIRED)
  add_executable(test_perf_harness formats_test.cpp harness_test.cpp)
  reprosparse_target_defaults(test_perf_harness)
  target_link_libraries(test_perf_harness PRIVATE perf_harness GTest::gtest)
  add_test(NAME perf_harness COMMAND test_perf_harness)

  # One checked run of each case on tiny matrices, whose output then goes through the report.
  set(json "${CMAKE_CURRENT_BINARY_DIR}/smoke.json")
  add_test(NAME perf_smoke COMMAND reprosparse_perf --scale=0.0002 --max_seconds=0
    "--benchmark_filter=-tiled_|_100k|_1m" "--benchmark_out=${json}")
  set_tests_properties(perf_smoke PROPERTIES FIXTURES_SETUP perf_json)
  add_test(NAME perf_cliffs COMMAND reprosparse_cliffs --size=20000)
  add_test(NAME perf_planned_call COMMAND reprosparse_planned_call)
  set_tests_properties(perf_harness perf_smoke perf_cliffs perf_planned_call PROPERTIES
    ENVIRONMENT "OMP_NUM_THREADS=2;OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")

  find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
  if(Python3_FOUND)
    set(scripts "${PROJECT_SOURCE_DIR}/scripts")
    add_test(NAME perf_report COMMAND Python3::Interpreter -B "${scripts}/report_test.py")
    add_test(NAME perf_smoke_report COMMAND Python3::Interpreter -B "${scripts}/report.py" "${json}")
    set_tests_properties(perf_smoke_report PROPERTIES FIXTURES_REQUIRED perf_json)
  else()
    message(STATUS "ReproSparse: the benchmark report's tests are skipped without Python 3.9")
  endif()
endif()
