reprosparse_add_kokkos_sources(gpu runtime.cpp symbolic.cpp)

set(type_of_float float)
set(type_of_double double)
set(type_of_complex_float ComplexFloat)
set(type_of_complex_double ComplexDouble)
foreach(scalar IN LISTS REPROSPARSE_SCALARS)
  reprosparse_add_kokkos_sources(gpu_${scalar} spmv.cpp spgemm.cpp
    DEFINITIONS REPROSPARSE_SCALAR=${type_of_${scalar}})
endforeach()
