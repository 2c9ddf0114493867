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

function(reprosparse_add_to_library name)
  target_sources(reprosparse PRIVATE $<TARGET_OBJECTS:${name}>)
  set_property(GLOBAL APPEND PROPERTY REPROSPARSE_OBJECTS $<TARGET_OBJECTS:${name}>)
endfunction()

# reprosparse_add_plain_sources(NAME files... [DEFINITIONS definitions...])
# Adds sources that need neither Kokkos nor a device's compiler, as the target reprosparse_NAME.
function(reprosparse_add_plain_sources name)
  reprosparse_add_objects(reprosparse_${ARGV})
  reprosparse_add_to_library(reprosparse_${name})
  set_property(GLOBAL APPEND PROPERTY REPROSPARSE_PLAIN_OBJECTS $<TARGET_OBJECTS:reprosparse_${name}>)
endfunction()

# The same, for sources that need either.
function(reprosparse_add_kokkos_sources name)
  reprosparse_add_objects(reprosparse_${ARGV})
  reprosparse_add_to_library(reprosparse_${name})
  target_link_libraries(reprosparse_${name} PRIVATE Kokkos::kokkos)
  target_include_directories(reprosparse_${name} PRIVATE
    "${PROJECT_SOURCE_DIR}/src/impl/launch/${REPROSPARSE_LAUNCHER}")
endfunction()

# Sets `result` to the files of all folders of kernels that match the pattern.
function(reprosparse_glob_kernels result pattern)
  get_property(folders GLOBAL PROPERTY REPROSPARSE_KERNEL_FOLDERS)
  list(TRANSFORM folders APPEND "/${pattern}")
  file(GLOB files CONFIGURE_DEPENDS ${folders})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Calls `add` like reprosparse_add_plain_sources, on the sources that launch kernels on a device:
# each folder's own and, `with_gpu`, those in its gpu/. There per_type.cpp is compiled for each type.
function(reprosparse_device_sources with_gpu add)
  reprosparse_glob_kernels(sources *.cpp)
  if(with_gpu)
    reprosparse_glob_kernels(gpu_sources gpu/*.cpp)
    reprosparse_glob_kernels(per_type gpu/per_type.cpp)
    list(REMOVE_ITEM gpu_sources ${per_type})
    list(APPEND sources ${gpu_sources})
    foreach(scalar IN LISTS REPROSPARSE_SCALARS)
      string(REPLACE complex_f ComplexF type ${scalar})
      string(REPLACE complex_d ComplexD type ${type})
      cmake_language(CALL ${add} ${scalar} ${per_type} DEFINITIONS REPROSPARSE_SCALAR=${type})
    endforeach()
  endif()
  cmake_language(CALL ${add} kernels ${sources})
endfunction()

# Adds the folders of kernels. In a folder's host/, per_isa.cpp is compiled for each instruction set.
function(reprosparse_add_kernels)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE folders)
  set_property(GLOBAL PROPERTY REPROSPARSE_KERNEL_FOLDERS ${folders})
  string(COMPARE EQUAL ${REPROSPARSE_LAUNCHER} gpu with_gpu)
  reprosparse_device_sources(${with_gpu} reprosparse_add_kokkos_sources)

  reprosparse_glob_kernels(sources host/*.cpp)
  reprosparse_add_plain_sources(host ${sources})
  reprosparse_glob_kernels(per_isa host/per_isa.cpp)
  # Each one switches the instruction set on after its shared headers, and off at its end.
  set_source_files_properties(${per_isa} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(REPROSPARSE_IS_X86)
    foreach(set AVX2 AVX512)
      reprosparse_add_plain_sources(${set} ${per_isa} DEFINITIONS REPROSPARSE_ISA_${set})
    endforeach()
  endif()
endfunction()
