if(REPROSPARSE_HAS_DOUBLE)
  reprosparse_add_test(ranks SOURCES ranks_test.cpp thread_ranks.cpp
    LIBRARIES reprosparse_link_only reprosparse_generators KOKKOS_MAIN)
endif()
