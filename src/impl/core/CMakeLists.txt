reprosparse_add_plain_sources(core checks.cpp inspect.cpp known_pattern.cpp product.cpp recipes.cpp
                              reductions.cpp reorder.cpp result_plan.cpp spmv.cpp survey.cpp)
