find_package(OpenMP QUIET COMPONENTS CXX)
reprosparse_add_test(generators
  SOURCES generators_test.cpp tet_test.cpp
  LIBRARIES reprosparse_generators $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
