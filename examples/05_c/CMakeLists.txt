cmake_minimum_required(VERSION 3.22...3.31)
project(ReproSparseCExample LANGUAGES C)

find_package(ReproSparse REQUIRED COMPONENTS C)
add_executable(solve main.c)
target_link_libraries(solve PRIVATE ReproSparse::C)
