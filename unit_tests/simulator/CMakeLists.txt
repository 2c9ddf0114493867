add_library(reprosparse_simulator STATIC device.cpp fiber.cpp scheduler.cpp)
reprosparse_target_defaults(reprosparse_simulator)
target_link_libraries(reprosparse_simulator PUBLIC reprosparse_suite_support)

reprosparse_add_test(scheduler SOURCES scheduler_test.cpp LIBRARIES reprosparse_simulator)

foreach(lanes 32 64)
  add_library(reprosparse_lanes${lanes} OBJECT backend.cpp)
  reprosparse_test_defaults(reprosparse_lanes${lanes})
  target_compile_definitions(reprosparse_lanes${lanes} PRIVATE REPROSPARSE_SIMULATED_LANES=${lanes})
  target_link_libraries(reprosparse_lanes${lanes} PRIVATE reprosparse_simulator)
endforeach()

# Selftest.* runs the checks one by one, for debugging. CTest has them all in LaneSimulator.*.
reprosparse_add_test(simulator SOURCES kernels_test.cpp
  LIBRARIES reprosparse_suite reprosparse_lanes32 reprosparse_lanes64 reprosparse_simulator
  FILTERS "*simulator32*-Selftest.*" "*simulator64*-Selftest.*")
