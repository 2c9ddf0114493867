# ReproSparse::StrictMath: the flags under which an application's own arithmetic rounds each
# operation on its own, as IEEE 754 says. They follow its other flags, and so overrule them.

set(strict_host "-fno-fast-math -ffp-contract=off")
# GCC 12's vectoriser fuses complex products in spite of those. GCC 16's does not.
set(strict_old_gcc "-fno-tree-loop-vectorize -fno-tree-slp-vectorize")
set(strict_nvcc "--fmad=false --ftz=false --prec-div=true --prec-sqrt=true")
set(strict_clang_cuda "-fno-gpu-flush-denormals-to-zero")
set(strict_hipcc "-fno-gpu-flush-denormals-to-zero -fhip-fp32-correctly-rounded-divide-sqrt")

add_library(reprosparse_strict_math INTERFACE)
# With Kokkos' flags, every C++ source of the application goes to the GPU compiler.
target_link_libraries(reprosparse_strict_math INTERFACE reprosparse)
add_library(ReproSparse::StrictMath ALIAS reprosparse_strict_math)
set_target_properties(reprosparse_strict_math PROPERTIES EXPORT_NAME StrictMath)
install(TARGETS reprosparse_strict_math EXPORT ReproSparseTargets)

# SHELL: stops CMake from dropping a flag that the application has given earlier.
function(reprosparse_strict_flags condition flags)
  target_compile_options(reprosparse_strict_math INTERFACE "$<${condition}:SHELL:${flags}>")
endfunction()

reprosparse_strict_flags("$<COMPILE_LANGUAGE:C,CXX>" "${strict_host}")
reprosparse_strict_flags("$<COMPILE_LANG_AND_ID:Fortran,GNU>" "${strict_host}")
foreach(language C CXX Fortran)
  set(is_old "$<VERSION_LESS:$<${language}_COMPILER_VERSION>,16>")
  reprosparse_strict_flags("$<AND:$<COMPILE_LANG_AND_ID:${language},GNU>,${is_old}>"
    "${strict_old_gcc}")
endforeach()

reprosparse_strict_flags("$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>"
  "${strict_nvcc} -Xcompiler=-fno-fast-math -Xcompiler=-ffp-contract=off")
reprosparse_strict_flags("$<COMPILE_LANG_AND_ID:CUDA,Clang>" "${strict_host} ${strict_clang_cuda}")
reprosparse_strict_flags("$<COMPILE_LANGUAGE:HIP>" "${strict_host} ${strict_hipcc}")
if(Kokkos_ENABLE_HIP)
  reprosparse_strict_flags("$<COMPILE_LANGUAGE:CXX>" "${strict_hipcc}")
elseif(Kokkos_ENABLE_CUDA AND "${Kokkos_CXX_COMPILER_ID}${KOKKOS_CXX_COMPILER_ID}" MATCHES Clang)
  reprosparse_strict_flags("$<COMPILE_LANGUAGE:CXX>" "${strict_clang_cuda}")
elseif(Kokkos_ENABLE_CUDA)
  reprosparse_strict_flags("$<COMPILE_LANGUAGE:CXX>" "${strict_nvcc}")
endif()

# Linking with -ffast-math makes a program start with subnormals flushed.
target_link_options(reprosparse_strict_math INTERFACE
  "$<$<LINK_LANGUAGE:C,CXX>:SHELL:-fno-fast-math -fno-unsafe-math-optimizations>")
