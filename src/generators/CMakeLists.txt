add_library(reprosparse_generators STATIC generators.cpp graphs.cpp matrix.cpp stencils.cpp)
reprosparse_target_defaults(reprosparse_generators)
target_include_directories(reprosparse_generators INTERFACE "${PROJECT_SOURCE_DIR}/src")

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(reprosparse_generators PRIVATE OpenMP::OpenMP_CXX)
endif()
