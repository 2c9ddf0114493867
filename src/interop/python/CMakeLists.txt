find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(reprosparse_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN reprosparse
  ${sources})
reprosparse_target_defaults(reprosparse_python)
reprosparse_embed(reprosparse_python "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(reprosparse_python PRIVATE ../c/include)
set_target_properties(reprosparse_python PROPERTIES OUTPUT_NAME _core)
install(TARGETS reprosparse_python DESTINATION reprosparse COMPONENT python EXCLUDE_FROM_ALL)
