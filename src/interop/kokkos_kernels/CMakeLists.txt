include(KokkosKernelsTPLSetup.cmake)
include(Shadows.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reprosparse_kokkos_kernels ${sources})
reprosparse_target_defaults(reprosparse_kokkos_kernels)
target_include_directories(reprosparse_kokkos_kernels PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(reprosparse_kokkos_kernels INTERFACE reprosparse KokkosKernels::all_libs)
reprosparse_export(reprosparse_kokkos_kernels KokkosKernelsTPL)

set(shadows "${CMAKE_CURRENT_BINARY_DIR}/shadow")
reprosparse_describe_kokkos_kernels(folders version)
reprosparse_write_shadows("${shadows}" "${version}" ${folders})

# The shadows must be searched before Kokkos Kernels, whatever the order of the application's
# libraries. So they are a plain -I among the options, and Kokkos Kernels' folders are -isystem even
# where a parent project builds it.
set_target_properties(reprosparse_kokkos_kernels PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
  "$<TARGET_PROPERTY:KokkosKernels::all_libs,INTERFACE_INCLUDE_DIRECTORIES>")
set(hooks "${CMAKE_INSTALL_INCLUDEDIR}/reprosparse/kokkos_kernels")
set(installed "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${hooks}>")
set(built "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/reprosparse/kokkos_kernels>")
set(is_cxx "$<COMPILE_LANGUAGE:CXX,CUDA,HIP>")
target_compile_options(reprosparse_kokkos_kernels INTERFACE
  "$<${is_cxx}:-I$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>${installed}/shadow>"
  "$<${is_cxx}:SHELL:-include \"${built}${installed}/order_check.hpp\">")

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY "${shadows}" DESTINATION "${hooks}")
install(FILES KokkosKernelsTPLSetup.cmake DESTINATION "${REPROSPARSE_INSTALL_CMAKEDIR}")
reprosparse_install_pkg_config(reprosparse-kokkos-kernels)
