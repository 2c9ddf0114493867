# Warns if the hooks meet a Kokkos Kernels that they were not tested with. Both ReproSparse's own
# build and find_package(ReproSparse) run this.

# Sets the include folders of Kokkos Kernels, and its MAJOR.MINOR. That is read from the headers,
# for the package in Trilinos does not state one.
function(reprosparse_describe_kokkos_kernels folders_variable version_variable)
  set(targets KokkosKernels::all_libs)
  set(version "of unknown version")
  set(all_folders "")
  while(targets)
    list(POP_FRONT targets target)
    if(NOT TARGET "${target}")
      continue()
    endif()
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:|>$" "")
    list(APPEND all_folders ${folders})
    get_target_property(linked ${target} INTERFACE_LINK_LIBRARIES)
    list(FILTER linked INCLUDE REGEX "kokkoskernels")
    list(APPEND targets ${linked})
  endwhile()
  list(REMOVE_DUPLICATES all_folders)
  foreach(folder IN LISTS all_folders)
    if(EXISTS "${folder}/KokkosKernels_config.h")
      file(READ "${folder}/KokkosKernels_config.h" config)
      if(config MATCHES "VERSION_MAJOR ([0-9]+).*VERSION_MINOR ([0-9]+)")
        set(version "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
      endif()
    endif()
  endforeach()
  set(${folders_variable} "${all_folders}" PARENT_SCOPE)
  set(${version_variable} "${version}" PARENT_SCOPE)
endfunction()

function(reprosparse_check_kokkos_kernels_version)
  reprosparse_describe_kokkos_kernels(folders version)
  if(NOT version MATCHES "^4\\.[5-7]$")
    message(WARNING
      "ReproSparse::KokkosKernelsTPL is tested with Kokkos Kernels 4.5 to 4.7, but found Kokkos "
      "Kernels ${version}. Run the test kokkos_kernels_entry_points to see if it has calls that "
      "ReproSparse does not know.")
  endif()
endfunction()

reprosparse_check_kokkos_kernels_version()
