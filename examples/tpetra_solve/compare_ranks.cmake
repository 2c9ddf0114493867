# Solves a small system on one rank and on three, and compares what tpetra_solve prints.

# Lets Open MPI 4 and 5 start more ranks than there are cores.
set(ENV{OMPI_MCA_rmaps_base_oversubscribe} 1)
set(ENV{PRTE_MCA_rmaps_default_mapping_policy} :oversubscribe)

set(text "%%MatrixMarket matrix coordinate real symmetric\n50 50 99\n1 1 3\n")
foreach(row RANGE 2 50)
  math(EXPR previous "${row} - 1")
  string(APPEND text "${row} ${previous} -1.1\n${row} ${row} 3.${row}\n")
endforeach()
file(WRITE chain.mtx "${text}")

function(solve outcome ranks)
  execute_process(COMMAND ${LAUNCH} ${ranks} "${PROGRAM}" chain.mtx ${ARGN}
    OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "iterations: ([0-9]+).*fingerprint: ([0-9a-f]+)")
    message(FATAL_ERROR "Unexpected output:\n${output}")
  endif()
  set(${outcome} "${CMAKE_MATCH_1} iterations, ${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

foreach(solver cg gmres)
  solve(one 1 --solver=${solver} --jacobi)
  solve(three 3 --solver=${solver} --jacobi --scattered)
  if(NOT one STREQUAL three)
    message(FATAL_ERROR "${solver}: ${one} on one rank, but ${three} on three")
  endif()
endforeach()
