reprosparse_add_plain_sources(arch arch.cpp)
