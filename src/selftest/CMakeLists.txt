file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
reprosparse_add_plain_sources(selftest ${sources})
# Threads stand in for MPI's ranks.
find_package(Threads REQUIRED)
target_link_libraries(reprosparse PRIVATE ${CMAKE_THREAD_LIBS_INIT})
# These files mostly build inputs. More optimisation costs compile time and gains little.
target_compile_options(reprosparse_selftest PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
reprosparse_define_string(reprosparse_selftest PRIVATE
  REPROSPARSE_COMPILER "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
