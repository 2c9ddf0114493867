include(KokkosKernelsTPLSetup.cmake)

add_library(reprosparse_kokkos_kernels runtime.cpp)
reprosparse_target_defaults(reprosparse_kokkos_kernels)
target_include_directories(reprosparse_kokkos_kernels PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(reprosparse_kokkos_kernels INTERFACE reprosparse KokkosKernels::all_libs)
reprosparse_export(reprosparse_kokkos_kernels KokkosKernelsTPL)

# shadow/ must be searched before Kokkos Kernels, whatever the order of the application's libraries.
# So it is a plain -I among the options, and Kokkos Kernels' folders are -isystem even where a
# parent project builds it.
set_target_properties(reprosparse_kokkos_kernels PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
  "$<TARGET_PROPERTY:KokkosKernels::all_libs,INTERFACE_INCLUDE_DIRECTORIES>")
string(CONCAT hooks
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}>"
  "/reprosparse/kokkos_kernels")
target_compile_options(reprosparse_kokkos_kernels INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX,CUDA,HIP>:-I${hooks}/shadow>"
  "$<$<COMPILE_LANGUAGE:CXX,CUDA,HIP>:SHELL:-include \"${hooks}/order_check.hpp\">")

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES KokkosKernelsTPLSetup.cmake DESTINATION "${REPROSPARSE_INSTALL_CMAKEDIR}")
