reprosparse_add_plain_sources(selftest
  device_data.cpp inputs.cpp pinned.cpp reference.cpp reference_sum.cpp result_checks.cpp
  result_problem.cpp selftest.cpp spmv_checks.cpp spmv_problem.cpp target.cpp witnesses.cpp)
# These files mostly build inputs. More optimisation costs compile time and gains little.
target_compile_options(reprosparse_selftest PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
