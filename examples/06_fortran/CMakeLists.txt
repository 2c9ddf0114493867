cmake_minimum_required(VERSION 3.22...3.31)
project(ReproSparseFortranExample LANGUAGES Fortran)

find_package(ReproSparse REQUIRED COMPONENTS Fortran)
add_executable(solve main.f90)
target_link_libraries(solve PRIVATE ReproSparse::Fortran)
