reprosparse_add_test(host
  SOURCES bands_test.cpp paths_test.cpp repeats_test.cpp spmv_paths_test.cpp
  LIBRARIES reprosparse_built_backends KOKKOS_MAIN)
