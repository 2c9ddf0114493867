// Stands in front of Kokkos Kernels' header of this name, and answers order_check.hpp.
#pragma GCC system_header

#ifdef REPROSPARSE_ORDER_UNCHECKED
#undef REPROSPARSE_ORDER_UNCHECKED
#else
#include_next <KokkosSparse_spgemm_jacobi_tpl_spec_decl.hpp>

#include "reprosparse/kokkos_kernels/spgemm.hpp"
#endif
