file(GLOB sources CONFIGURE_DEPENDS *.f90)
# In the order of the constants of reprosparse.h.
set(scalar 0)
foreach(name float double complex_float complex_double)
  math(EXPR scalar "${scalar} + 1")
  string(REGEX REPLACE "^(complex_)?(.+)$" "c_\\2" precision ${name})
  set(element real)
  if(name MATCHES complex)
    set(element complex)
  endif()
  configure_file(typed.F90.in ${name}.F90 @ONLY)
  list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/${name}.F90")
endforeach()
add_library(reprosparse_fortran ${sources})
target_include_directories(reprosparse_fortran PRIVATE .)
target_link_libraries(reprosparse_fortran PUBLIC reprosparse_c)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set(installed "${CMAKE_INSTALL_INCLUDEDIR}/reprosparse/fortran")
set_target_properties(reprosparse_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
target_include_directories(reprosparse_fortran INTERFACE
  "$<BUILD_INTERFACE:${modules}>" "$<INSTALL_INTERFACE:${installed}>")
reprosparse_fortran_defaults(reprosparse_fortran)

reprosparse_export(reprosparse_fortran Fortran)
install(DIRECTORY "${modules}/" DESTINATION "${installed}")
reprosparse_install_pkg_config(reprosparse-fortran)
