reprosparse_add_test(reference SOURCES reference_test.cpp
                     LIBRARIES reprosparse_suite_support reprosparse_io)
