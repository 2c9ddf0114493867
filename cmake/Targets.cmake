# How our targets are compiled and exported.

set(REPROSPARSE_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
set(REPROSPARSE_INSTALL_CMAKEDIR "${CMAKE_INSTALL_LIBDIR}/cmake/ReproSparse")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Kokkos marks the sources that depend on it with a definition; the others need no GPU compiler.
get_target_property(kokkos_definitions Kokkos::kokkoscore INTERFACE_COMPILE_DEFINITIONS)
get_property(kokkos_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
if(kokkos_launcher MATCHES "kokkos_launch_compiler")
  # It would take a second launcher, like ccache, for a foreign compiler, and never call nvcc.
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
elseif(kokkos_definitions MATCHES "KOKKOS_DEPENDENCE")
  set(bypass "${CMAKE_CURRENT_LIST_DIR}/bypass_gpu_compiler")
  if(REPROSPARSE_COMPILER_IS_NVCC)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${bypass}" nvcc ${CMAKE_CXX_COMPILER_LAUNCHER})
  elseif(REPROSPARSE_COMPILER_BANNER MATCHES "HIP version")
    set(CMAKE_CXX_COMPILER_LAUNCHER "${bypass}" hipcc ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endif()

# Installed programs and libraries find each other wherever the package is moved to.
if(NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/${bin_to_lib}")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# A parent project with no build type would have the kernels run five times slower.
get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT is_multi_config AND NOT CMAKE_BUILD_TYPE AND NOT " ${CMAKE_CXX_FLAGS}" MATCHES " -O")
  message(STATUS "ReproSparse: the project has no build type, so the library takes Release's flags")
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
elseif(CMAKE_BUILD_TYPE STREQUAL "Debug")
  message(STATUS "ReproSparse: in a Debug build, the kernels are several times slower")
endif()

# Gives a target our warnings, floating-point flags and include path.
function(reprosparse_target_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/src" "${REPROSPARSE_GENERATED_DIR}")
  # These follow the user's flags, and so overrule them. SHELL: stops CMake from dropping one of
  # them as a duplicate.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra $<$<BOOL:${REPROSPARSE_WERROR}>:-Werror>
    "SHELL:-fno-fast-math -ffp-contract=off -fno-strict-aliasing")

  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    # Link-time optimisation would compile our arithmetic again, under the application's flags.
    set_target_properties(${target} PROPERTIES
      POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()

  if(REPROSPARSE_SANITIZE)
    string(REGEX REPLACE "^(ON|TRUE|YES|1)$" "address,undefined" names "${REPROSPARSE_SANITIZE}")
    string(REPLACE "," ";" flags "${names}")
    list(TRANSFORM flags PREPEND -fsanitize=)
    target_compile_options(${target} PRIVATE
      ${flags} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${flags})
  endif()
endfunction()

# Gives a target a header, named after a macro in lower case, that defines it as a string.
# nvcc_wrapper would mangle the quotes of a -D option.
function(reprosparse_define_string target scope macro text)
  set(folder "${REPROSPARSE_GENERATED_DIR}/$<CONFIG>/${target}")
  string(TOLOWER ${macro} name)
  file(GENERATE OUTPUT "${folder}/${name}.h" CONTENT "#define ${macro} \"${text}\"\n")
  target_include_directories(${target} ${scope} "${folder}")
endfunction()

# Makes a library public as ReproSparse::COMPONENT, in the build tree and in the installed package.
function(reprosparse_export target component)
  add_library(ReproSparse::${component} ALIAS ${target})
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>"
    "$<BUILD_INTERFACE:${REPROSPARSE_GENERATED_DIR}>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${component}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  install(TARGETS ${target} EXPORT ${component}Targets)
  install(EXPORT ${component}Targets
    NAMESPACE ReproSparse:: DESTINATION "${REPROSPARSE_INSTALL_CMAKEDIR}")
  set_property(GLOBAL APPEND PROPERTY REPROSPARSE_COMPONENTS ${component})
endfunction()

# Installs NAME.pc, from NAME.pc.in in the current folder. Its paths are relative to itself.
function(reprosparse_install_pkg_config name)
  file(RELATIVE_PATH REPROSPARSE_PC_TO_INCLUDE
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
