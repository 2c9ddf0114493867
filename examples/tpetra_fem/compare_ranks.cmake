# Each route must print one result on all rank counts and partitions, and both the same matrix.
# Stock Trilinos must not.

# Lets Open MPI 4 and 5 start more ranks than there are cores, without idle ones spinning.
set(ENV{OMPI_MCA_rmaps_base_oversubscribe} 1)
set(ENV{PRTE_MCA_rmaps_default_mapping_policy} :oversubscribe)
set(ENV{OMPI_MCA_mpi_yield_when_idle} 1)
set(ENV{REPROSPARSE_STRICT} 1)

# Either has three levels.
set(side_poisson 22)
set(side_elasticity 12)

# Sets `system` and `solution`.
function(run ranks partition)
  execute_process(
    COMMAND ${LAUNCH} ${ranks} ${ARGN} --${EQUATION} --side=${side_${EQUATION}} --${partition}
    OUTPUT_VARIABLE output ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(status OR NOT output MATCHES "(matrix: .*load: [0-9a-f]+).(iterations: .*solution: [0-9a-f]+)")
    message(FATAL_ERROR "${ARGN} failed on ${ranks} ranks:\n${output}${errors}")
  endif()
  set(system "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(solution "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

function(require_result ranks partition)
  run(${ARGV})
  if(NOT system STREQUAL expected_system OR NOT solution STREQUAL expected_solution)
    message(FATAL_ERROR "${ARGN} on ${ranks} ranks, ${partition}:\n${system}\n${solution}\n"
      "but it should be:\n${expected_system}\n${expected_solution}")
  endif()
endfunction()

foreach(program fem_by_name fem_override)
  run(1 boxes "${FOLDER}/${program}")
  message(STATUS "${program}:\n${system}\n${solution}")
  if(NOT expected_system)
    set(expected_system "${system}")
  endif()
  set(expected_solution "${solution}")
  foreach(ranks 2 3 4 7)
    require_result(${ranks} boxes "${FOLDER}/${program}")
    require_result(${ranks} scattered "${FOLDER}/${program}")
  endforeach()
endforeach()
require_result(3 scattered env "LD_PRELOAD=${OVERRIDE}" "${FOLDER}/fem_stock")

run(1 boxes "${FOLDER}/fem_stock")
set(stock_system "${system}")
set(stock_solution "${solution}")
run(3 boxes "${FOLDER}/fem_stock")
if(system STREQUAL stock_system OR solution STREQUAL stock_solution)
  message(FATAL_ERROR "The control failed: stock Trilinos gave the same on one rank and on three.")
endif()
