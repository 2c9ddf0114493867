# How the library's sources are compiled.

# The folder of src/impl/launch that serves Kokkos' default execution space.
if(REPROSPARSE_PORTABLE_KERNELS OR Kokkos_ENABLE_SYCL OR Kokkos_ENABLE_OPENACC OR
   Kokkos_ENABLE_OPENMPTARGET OR Kokkos_ENABLE_NEXTSILICON)
  set(REPROSPARSE_LAUNCHER kokkos)
elseif(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  set(REPROSPARSE_LAUNCHER gpu)
else()
  set(REPROSPARSE_LAUNCHER host)
endif()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" REPROSPARSE_IS_X86)

function(reprosparse_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEFINITIONS)
  add_library(${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
  reprosparse_target_defaults(${name})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
endfunction()

# reprosparse_add_plain_sources(NAME files... [DEFINITIONS definitions...])
# Adds sources that need neither Kokkos nor a device's compiler, as the target reprosparse_NAME.
function(reprosparse_add_plain_sources name)
  reprosparse_add_objects(reprosparse_${ARGV})
  target_sources(reprosparse PRIVATE $<TARGET_OBJECTS:reprosparse_${name}>)
  set_property(GLOBAL APPEND PROPERTY REPROSPARSE_PLAIN_OBJECTS $<TARGET_OBJECTS:reprosparse_${name}>)
endfunction()

# The same, for sources that need either.
function(reprosparse_add_kokkos_sources name)
  reprosparse_add_objects(reprosparse_${ARGV})
  target_sources(reprosparse PRIVATE $<TARGET_OBJECTS:reprosparse_${name}>)
  target_link_libraries(reprosparse_${name} PRIVATE Kokkos::kokkos)
  target_include_directories(reprosparse_${name} PRIVATE
    "${PROJECT_SOURCE_DIR}/src/impl/launch/${REPROSPARSE_LAUNCHER}")
endfunction()

# Calls `add` like reprosparse_add_plain_sources, on the sources of a folder that launch kernels on
# a device: its own and, `with_gpu`, those in gpu/. There per_type.cpp is compiled for each type.
function(reprosparse_device_sources folder with_gpu add)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(with_gpu)
    file(GLOB gpu_sources CONFIGURE_DEPENDS "${folder}/gpu/*.cpp")
    list(APPEND sources ${gpu_sources})
  endif()
  if("${folder}/gpu/per_type.cpp" IN_LIST sources)
    list(REMOVE_ITEM sources "${folder}/gpu/per_type.cpp")
    foreach(scalar IN LISTS REPROSPARSE_SCALARS)
      string(REPLACE complex_f ComplexF type ${scalar})
      string(REPLACE complex_d ComplexD type ${type})
      cmake_language(CALL ${add} ${name}_${scalar} "${folder}/gpu/per_type.cpp"
        DEFINITIONS REPROSPARSE_SCALAR=${type})
    endforeach()
  endif()
  cmake_language(CALL ${add} ${name} ${sources})
endfunction()

# Adds a folder of kernels. In its host/, per_isa.cpp is compiled for each instruction set.
function(reprosparse_add_kernels folder)
  cmake_path(GET folder FILENAME name)
  cmake_path(ABSOLUTE_PATH folder)
  set_property(GLOBAL APPEND PROPERTY REPROSPARSE_KERNEL_FOLDERS "${folder}")
  string(COMPARE EQUAL ${REPROSPARSE_LAUNCHER} gpu with_gpu)
  reprosparse_device_sources("${folder}" ${with_gpu} reprosparse_add_kokkos_sources)

  file(GLOB sources CONFIGURE_DEPENDS "${folder}/host/*.cpp")
  if(sources)
    reprosparse_add_plain_sources(${name}_host ${sources})
  endif()
  if(REPROSPARSE_IS_X86 AND "${folder}/host/per_isa.cpp" IN_LIST sources)
    foreach(set AVX2 AVX512)
      reprosparse_add_plain_sources(${name}_${set} "${folder}/host/per_isa.cpp"
        DEFINITIONS REPROSPARSE_ISA_${set})
    endforeach()
  endif()
endfunction()
