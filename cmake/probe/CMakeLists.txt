# Configures if a usable Kokkos is installed, and leaves its folder in the cache as Kokkos_DIR.
cmake_minimum_required(VERSION 3.22...3.31)
project(KokkosProbe LANGUAGES CXX)

find_package(Kokkos REQUIRED)
if(NOT TARGET Kokkos::kokkos OR Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} is older than 3.4, or has no Kokkos::kokkos")
endif()
