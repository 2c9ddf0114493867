// Stands in front of Kokkos Kernels' header of this name.
#pragma once
#pragma GCC system_header

#include_next <KokkosSparse_spmv_tpl_spec_decl.hpp>

#include "reprosparse/kokkos_kernels/spmv.hpp"
