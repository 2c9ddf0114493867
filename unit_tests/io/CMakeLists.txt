find_package(ZLIB REQUIRED)
reprosparse_add_test(io SOURCES reader_test.cpp writer_test.cpp LIBRARIES reprosparse_io ZLIB::ZLIB)

# The fuzzer needs Clang. It has its own instrumented copy of the reader.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  get_target_property(sources reprosparse_io SOURCES)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/io/")
  add_executable(fuzz_reader EXCLUDE_FROM_ALL fuzz_reader.cpp ${sources})
  reprosparse_target_defaults(fuzz_reader)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_reader PRIVATE ${flags})
  target_link_options(fuzz_reader PRIVATE ${flags})
  target_link_libraries(fuzz_reader PRIVATE ZLIB::ZLIB)
endif()
