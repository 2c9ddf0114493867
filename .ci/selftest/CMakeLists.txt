# The self-test with no dependency but Kokkos, which is all that a cross build has.
cmake_minimum_required(VERSION 3.22)
project(selftest LANGUAGES CXX)

set(REPROSPARSE_ENABLE_IO OFF)
add_subdirectory(../.. reprosparse)
add_executable(selftest main.cpp)
target_link_libraries(selftest PRIVATE ReproSparse::ReproSparse)
