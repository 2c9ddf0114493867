# Warns if the hooks meet a Kokkos Kernels that they were not tested with. Both ReproSparse's own
# build and find_package(ReproSparse) run this.

function(reprosparse_check_kokkos_kernels_version)
  # The version is read from the headers, for the package in Trilinos does not state one.
  set(targets KokkosKernels::all_libs)
  set(version "of unknown version")
  while(targets)
    list(POP_FRONT targets target)
    if(NOT TARGET "${target}")
      continue()
    endif()
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    foreach(folder IN LISTS folders)
      string(REGEX REPLACE "^\\$<BUILD_INTERFACE:|>$" "" folder "${folder}")
      if(EXISTS "${folder}/KokkosKernels_config.h")
        file(READ "${folder}/KokkosKernels_config.h" config)
        if(config MATCHES "VERSION_MAJOR ([0-9]+).*VERSION_MINOR ([0-9]+)")
          set(version "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
        endif()
      endif()
    endforeach()
    get_target_property(linked ${target} INTERFACE_LINK_LIBRARIES)
    list(FILTER linked INCLUDE REGEX "kokkoskernels")
    list(APPEND targets ${linked})
  endwhile()

  if(NOT version MATCHES "^4\\.[5-7]$")
    message(WARNING
      "ReproSparse::KokkosKernelsTPL is tested with Kokkos Kernels 4.5 to 4.7, but found Kokkos "
      "Kernels ${version}. Run with REPROSPARSE_VERBOSE=1 to see which calls reach it.")
  endif()
endfunction()

reprosparse_check_kokkos_kernels_version()
