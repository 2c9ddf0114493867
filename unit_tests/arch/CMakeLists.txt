reprosparse_add_test(arch SOURCES arch_test.cpp LIBRARIES reprosparse_arch)

find_program(REPROSPARSE_HIP_COMPILER NAMES hipcc amdclang++ HINTS ENV ROCM_PATH PATH_SUFFIXES bin
  DOC "The compiler whose list of AMD processors the architecture test uses")
mark_as_advanced(REPROSPARSE_HIP_COMPILER)
set(compiler "$<$<BOOL:${REPROSPARSE_HIP_COMPILER}>:${REPROSPARSE_HIP_COMPILER}>")
reprosparse_define_string(test_arch PRIVATE REPROSPARSE_HIP_COMPILER "${compiler}")
