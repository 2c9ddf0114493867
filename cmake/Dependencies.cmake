# Finds Kokkos and the packages of the optional components, and refuses those we cannot work with.

set(REPROSPARSE_MINIMUM_KOKKOS 3.4)
set(REPROSPARSE_MINIMUM_GPU_KOKKOS 4.2)
set(REPROSPARSE_MINIMUM_CUDA 12.0)
set(REPROSPARSE_MINIMUM_ROCM 6.0)

function(reprosparse_require_version what found minimum)
  if(found AND found VERSION_LESS minimum)
    message(FATAL_ERROR "ReproSparse needs ${what} ${minimum} or newer, but found ${found}.")
  endif()
endfunction()

# Kokkos warns about GNU extensions, and nvcc has none.
set(CMAKE_CXX_EXTENSIONS OFF)

# A parent project may build Kokkos itself.
if(NOT TARGET kokkoscore)
  find_package(Kokkos CONFIG)
  if(NOT Kokkos_FOUND OR NOT TARGET Kokkos::kokkos)
    message(FATAL_ERROR "ReproSparse needs Kokkos. Pass -DKokkos_ROOT=<its prefix>, or get one "
      "with 'spack install kokkos +openmp +serial' or 'conda install -c conda-forge kokkos'. "
      "On Debian, scripts/run sets one up.")
  endif()
  foreach(backend IN LISTS Kokkos_DEVICES)
    set(Kokkos_ENABLE_${backend} ON)
  endforeach()
  message(STATUS "ReproSparse: Kokkos ${Kokkos_VERSION} (${Kokkos_DEVICES}) from ${Kokkos_DIR}")
endif()

reprosparse_require_version(Kokkos "${Kokkos_VERSION}" ${REPROSPARSE_MINIMUM_KOKKOS})
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  reprosparse_require_version("GPU support from Kokkos" "${Kokkos_VERSION}"
    ${REPROSPARSE_MINIMUM_GPU_KOKKOS})
endif()
string(TOUPPER "${REPROSPARSE_REQUIRE_BACKEND}" backend)
if(backend AND NOT Kokkos_ENABLE_${backend})
  message(FATAL_ERROR "This build asks for ${backend}, but the Kokkos in ${Kokkos_DIR} has only "
    "${Kokkos_DEVICES}. Set Kokkos_ROOT to another, and start from an empty build folder.")
endif()
if(Kokkos_COMPILE_LANGUAGE MATCHES "CUDA|HIP")
  message(FATAL_ERROR "ReproSparse needs a Kokkos that was built without "
    "Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE.")
endif()

execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version
  OUTPUT_VARIABLE REPROSPARSE_COMPILER_BANNER ERROR_QUIET)
string(REGEX MATCH "nvcc" REPROSPARSE_COMPILER_IS_NVCC "${REPROSPARSE_COMPILER_BANNER}")

if(Kokkos_ENABLE_CUDA)
  if(NOT CUDAToolkit_VERSION)
    find_package(CUDAToolkit REQUIRED)
  endif()
  reprosparse_require_version(CUDA "${CUDAToolkit_VERSION}" ${REPROSPARSE_MINIMUM_CUDA})
elseif(Kokkos_ENABLE_HIP)
  if(REPROSPARSE_COMPILER_BANNER MATCHES "HIP version: ([0-9]+\\.[0-9]+)")
    set(hip_VERSION ${CMAKE_MATCH_1})
  elseif(NOT hip_VERSION)
    find_package(hip REQUIRED HINTS ENV ROCM_PATH PATHS /opt/rocm)
  endif()
  reprosparse_require_version(ROCm "${hip_VERSION}" ${REPROSPARSE_MINIMUM_ROCM})
endif()

if(REPROSPARSE_ENABLE_KOKKOS_KERNELS AND NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels REQUIRED HINTS "${Kokkos_DIR}/../KokkosKernels")
endif()
