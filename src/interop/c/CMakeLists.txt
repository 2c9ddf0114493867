# The C functions are part of the library, for applications that have a Kokkos.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/runtime\\.cpp$")
reprosparse_add_objects(reprosparse_c_calls ${sources})
reprosparse_add_to_library(reprosparse_c_calls)
reprosparse_add_kokkos_sources(c_runtime runtime.cpp DEFINITIONS
  REPROSPARSE_LAUNCHER_GPU=$<STREQUAL:${REPROSPARSE_LAUNCHER},gpu>)
set(include "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(reprosparse_c_calls PRIVATE "${include}")
target_include_directories(reprosparse_c_runtime PRIVATE "${include}")
target_include_directories(reprosparse INTERFACE "${include}")
install(DIRECTORY include/ TYPE INCLUDE)

# Puts the whole library into a shared one, which needs no C++ from its callers. It takes in a
# static Kokkos too, and hides it: the symbols of two copies in one process must not mix.
function(reprosparse_embed target exports)
  get_property(objects GLOBAL PROPERTY REPROSPARSE_OBJECTS)
  target_sources(${target} PRIVATE ${objects})
  find_package(Threads REQUIRED)
  target_link_libraries(${target} PRIVATE $<LINK_ONLY:Kokkos::kokkos> Threads::Threads)
  target_link_options(${target} PRIVATE
    $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_LINK_OPTIONS>
    "LINKER:--version-script=${exports}"
    # Its handlers for exit and fork must stay mapped.
    "LINKER:-z,nodelete")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${exports}")
endfunction()

if(NOT REPROSPARSE_ENABLE_C)
  return()
endif()

add_library(reprosparse_c SHARED)
reprosparse_target_defaults(reprosparse_c)
reprosparse_embed(reprosparse_c "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Its callers may have no C++ compiler.
set_target_properties(reprosparse_c PROPERTIES INTERFACE_COMPILE_FEATURES "")
target_include_directories(reprosparse_c INTERFACE "${include}")
if(Kokkos_ENABLE_CUDA)
  # Kokkos needs the driver's library, which a login node lacks.
  set(caller_link_flags -Wl,--allow-shlib-undefined)
  target_link_options(reprosparse_c INTERFACE "$<HOST_LINK:LINKER:--allow-shlib-undefined>")
endif()
reprosparse_export(reprosparse_c C)
reprosparse_install_pkg_config(reprosparse)
