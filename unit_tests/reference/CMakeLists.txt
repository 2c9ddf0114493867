reprosparse_add_test(reference SOURCES reference_test.cpp
                     LIBRARIES reprosparse_built_backends reprosparse_io)
