if(NOT REPROSPARSE_HAS_DOUBLE)
  message(STATUS "ReproSparse: the Kokkos Kernels tests need double, and are skipped")
  return()
endif()

# Kokkos Kernels is named first on purpose: the order must not matter.
reprosparse_add_test(kokkos_kernels KOKKOS_MAIN
  SOURCES blas_test.cpp factors_test.cpp gauss_seidel_test.cpp matrices_test.cpp reports_test.cpp
    shadow_test.cpp spgemm_test.cpp spmv_test.cpp
  LIBRARIES KokkosKernels::all_libs ReproSparse::KokkosKernelsTPL)
# In a debug build, Kokkos Kernels itself refuses a factor that has been sorted since.
target_compile_definitions(test_kokkos_kernels PRIVATE NDEBUG)
# Optimising Kokkos Kernels' native kernels would take most of the build's time.
if(NOT REPROSPARSE_COMPILER_IS_NVCC)
  target_compile_options(test_kokkos_kernels PRIVATE -O0)
endif()

# Runs the tests that match `filter` under the given environment variables.
function(add_environment_test name filter)
  add_test(NAME kokkos_kernels_${name}
    COMMAND test_kokkos_kernels --gtest_also_run_disabled_tests --gtest_filter=${filter})
  set_tests_properties(kokkos_kernels_${name} PROPERTIES
    ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive;${ARGN}")
endfunction()

add_environment_test(exact *.ExactSummation* REPROSPARSE_SUMMATION=exact)
add_environment_test(unknown_summation *.AnUnknownSummation* REPROSPARSE_SUMMATION=kahan)
add_environment_test(verbose *.KokkosKernelsOwnHeaders* REPROSPARSE_VERBOSE=1)
add_environment_test(verbose_without_calls *.ATeamsCall* REPROSPARSE_VERBOSE=1)
add_environment_test(in_kernels none)
add_environment_test(quiet *.KokkosKernelsOwnHeaders* REPROSPARSE_VERBOSE=0)
set_tests_properties(kokkos_kernels_exact kokkos_kernels_unknown_summation PROPERTIES
  PASS_REGULAR_EXPRESSION "PASSED  . 1 test")
set_tests_properties(kokkos_kernels_verbose PROPERTIES
  PASS_REGULAR_EXPRESSION "behind Kokkos Kernels:\n  spmv: 1\n  spgemm_one_shot: 1\n$")
set_tests_properties(kokkos_kernels_verbose_without_calls PROPERTIES
  PASS_REGULAR_EXPRESSION "behind Kokkos Kernels: no calls")
set_tests_properties(kokkos_kernels_in_kernels PROPERTIES
  PASS_REGULAR_EXPRESSION "warning: KokkosBlas::Experimental::dot is left")
set_tests_properties(kokkos_kernels_quiet PROPERTIES FAIL_REGULAR_EXPRESSION "behind Kokkos")

foreach(minor 4 6 8)
  add_test(NAME kokkos_kernels_version_4.${minor}
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}/version_warning" -B version_4.${minor}
      -G "${CMAKE_GENERATOR}" -DMAJOR=4 -DMINOR=${minor})
endforeach()
set_tests_properties(kokkos_kernels_version_4.4 kokkos_kernels_version_4.8 PROPERTIES
  PASS_REGULAR_EXPRESSION "CMake Warning.*found[ \n]+Kokkos[ \n]+Kernels[ \n]+4\\.[48]")
set_tests_properties(kokkos_kernels_version_4.6 PROPERTIES FAIL_REGULAR_EXPRESSION "Warning")

set(hooks "${PROJECT_SOURCE_DIR}/src/interop/kokkos_kernels/include/reprosparse/kokkos_kernels")
set(shadows "${PROJECT_BINARY_DIR}/src/interop/kokkos_kernels/shadow")

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  reprosparse_describe_kokkos_kernels(folders version)
  add_test(NAME kokkos_kernels_entry_points
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/entry_points.py" "${shadows}" ${folders})
  # The control: a later release, with a new function, a new signature and a new struct.
  file(CONFIGURE OUTPUT later/KokkosSparse_spsv_spec.hpp CONTENT [[
namespace KokkosSparse {
template <class A> void spsv(const A& a) {}
template <class C, class A> C spgemm(int algorithm, const A& a, const A& b) { return {}; }
namespace Impl { template <class A, bool eti_spec_avail = false> struct SPSV {}; }
}]])
  add_test(NAME kokkos_kernels_new_entry_points
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/entry_points.py" "${shadows}" later ${folders})
  set_tests_properties(kokkos_kernels_new_entry_points PROPERTIES PASS_REGULAR_EXPRESSION
    "spgemm has 2 signatures.*spsv is neither.*spsv_spec.hpp are not redirected")
else()
  message(STATUS "ReproSparse: kokkos_kernels_entry_points is skipped without Python 3.9")
endif()

# A stand-in for Kokkos Kernels, ahead of the hooks on the include path.
file(CONFIGURE OUTPUT ahead/KokkosKernels_config.h CONTENT "")
file(CONFIGURE OUTPUT ahead/application.cpp CONTENT "")
add_test(NAME kokkos_kernels_hidden_hooks_stop_the_build
  COMMAND "${CMAKE_CXX_COMPILER}" -E -Iahead "-I${shadows}" -include "${hooks}/order_check.hpp"
    ahead/application.cpp)
set_tests_properties(kokkos_kernels_hidden_hooks_stop_the_build PROPERTIES
  PASS_REGULAR_EXPRESSION "error.*Kokkos Kernels comes before")

add_test(NAME kokkos_kernels_snippets
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/snippets.cmake")
