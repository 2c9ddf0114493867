add_library(reprosparse_generators STATIC
  aggregation.cpp finite_elements.cpp generators.cpp graphs.cpp matrix.cpp stencils.cpp
  tet_mesh.cpp tiling.cpp)
reprosparse_target_defaults(reprosparse_generators)
# GCC 12's vectoriser fuses some products with their sums in spite of -ffp-contract=off.
target_compile_options(reprosparse_generators PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
target_include_directories(reprosparse_generators INTERFACE "${PROJECT_SOURCE_DIR}/src")

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(reprosparse_generators PRIVATE OpenMP::OpenMP_CXX)
endif()
