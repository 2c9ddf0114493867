// Included by the compiler at the top of each of the application's files. It declares nothing, and
// stops a build in which Kokkos Kernels' headers would hide those in shadow/, and so the hooks.
#pragma once

#define REPROSPARSE_ORDER_UNCHECKED
#include <KokkosKernels_config.h>

#ifdef REPROSPARSE_ORDER_UNCHECKED
#error \
    "ReproSparse: Kokkos Kernels comes before reprosparse/kokkos_kernels/shadow on the include path. Put that folder first, with target_include_directories(... BEFORE ...) in CMake, or pass Kokkos Kernels' with -isystem."
#endif
