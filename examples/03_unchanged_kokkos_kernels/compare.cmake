# cmake -DPROGRAM=<path> [-DIS_CONTROL=ON] -P compare.cmake
# Runs the program in strict mode on 1, 2 and 3 threads. Each run must print expected.txt, which is
# the same on every machine. The control, built without ReproSparse, must not.

file(READ "${CMAKE_CURRENT_LIST_DIR}/expected.txt" expected)
foreach(threads 1 2 3)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env REPROSPARSE_STRICT=1 OMP_NUM_THREADS=${threads}
      OMP_PROC_BIND=false "${PROGRAM}"
    OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(COMPARE EQUAL "${output}" "${expected}" is_same)
  if(IS_CONTROL AND is_same)
    message(FATAL_ERROR "Kokkos Kernels alone gave the same bits, so this test shows nothing.")
  elseif(NOT IS_CONTROL AND NOT is_same)
    message(FATAL_ERROR "On ${threads} threads the program printed\n${output}and not\n${expected}")
  endif()
  string(SHA1 hash "${output}")
  message(STATUS "${threads} threads: ${hash}")
endforeach()
