find_package(ZLIB REQUIRED)

add_library(reprosparse_io byte_source.cpp descriptors.cpp header.cpp lines.cpp memory.cpp numbers.cpp
                           output_file.cpp reader.cpp writer.cpp)
reprosparse_target_defaults(reprosparse_io)
target_link_libraries(reprosparse_io PRIVATE ZLIB::ZLIB -pthread)
reprosparse_export(reprosparse_io IO)
