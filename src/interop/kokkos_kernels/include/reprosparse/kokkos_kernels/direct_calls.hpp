// The hooks for calls that have no struct to redirect. Every header of Kokkos Kernels brings these,
// before anything of its own is declared.
#pragma once

#include "reprosparse/kokkos_kernels/conversions.hpp"
#include "reprosparse/kokkos_kernels/graph.hpp"
#include "reprosparse/kokkos_kernels/in_kernels.hpp"
#include "reprosparse/kokkos_kernels/sorting.hpp"
#include "reprosparse/kokkos_kernels/uncovered.hpp"
