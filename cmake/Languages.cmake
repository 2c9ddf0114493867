# The options for C, Fortran and Python, whose defaults depend on the Kokkos that was found.

# A shared library can take in a static Kokkos only if that is position-independent, which its
# package does not say. The one that the scripts build is.
get_target_property(REPROSPARSE_KOKKOS_TYPE Kokkos::kokkoscore TYPE)
set(default OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND
   (REPROSPARSE_KOKKOS_TYPE STREQUAL "SHARED_LIBRARY" OR REPROSPARSE_BUNDLE_KOKKOS))
  set(default ON)
endif()
option(REPROSPARSE_ENABLE_C "Build ReproSparse::C" ${default})
option(REPROSPARSE_ENABLE_FORTRAN "Build ReproSparse::Fortran" OFF)
option(REPROSPARSE_ENABLE_PYTHON "Build the Python package; pip sets this" OFF)
if(REPROSPARSE_ENABLE_FORTRAN)
  set(REPROSPARSE_ENABLE_C ON)
  enable_language(Fortran)
endif()

function(reprosparse_fortran_defaults target)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE
      -std=f2018 -Wall -Wextra $<$<BOOL:${REPROSPARSE_WERROR}>:-Werror>)
  endif()
endfunction()
