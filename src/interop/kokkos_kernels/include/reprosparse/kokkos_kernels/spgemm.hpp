// KokkosSparse::spgemm, spgemm_symbolic, spgemm_numeric and spgemm_jacobi on ReproSparse.
//
// As in spmv.hpp, these overloads are more specialised than Kokkos Kernels' own. They take every
// algorithm but SPGEMM_DEBUG: on a host, the handle has turned the default into SPGEMM_SERIAL
// before any product sees it.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "reprosparse/kokkos_kernels/spgemm_phases.hpp"

namespace reprosparse::kokkos_kernels::detail {

template <class... Parameters>
using KernelHandle = KokkosKernels::Experimental::KokkosKernelsHandle<Parameters...>;

template <class... Parameters>
using Extent = typename KernelHandle<Parameters...>::const_nnz_lno_t;

template <class Handle, class... Values>
constexpr bool takes_spgemm =
    takes_types<typename Handle::HandleExecSpace, typename Handle::size_type,
                typename Handle::nnz_lno_t, typename Handle::nnz_scalar_t, element_of<Values>...>;

template <class C, class... Matrices>
constexpr bool takes_one_shot =
    !C::values_type::memory_traits::is_unmanaged &&
    (takes_types<typename C::execution_space, typename Matrices::non_const_size_type,
                 typename Matrices::non_const_ordinal_type, typename Matrices::non_const_value_type,
                 typename C::non_const_value_type> &&
     ...);

/// Kokkos Kernels is left to refuse transposes and a missing handle, in its own words.
template <class Handle>
bool takes_call(Handle& handle, bool transpose_a, bool transpose_b) {
  return !transpose_a && !transpose_b && handle.get_spgemm_handle() != nullptr &&
         handle.get_spgemm_handle()->get_algorithm_type() != KokkosSparse::SPGEMM_DEBUG;
}

/// A bool that leads argument-dependent lookup to the namespace of `Neighbour`. Kokkos Kernels
/// declares its overloads after ours, and no other argument leads to them.
template <class Neighbour>
struct Flag {
  bool value;
  operator bool() const { return value; }
};

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosSparse {

template <class C, class... AParameters, class... BParameters>
C spgemm(const CrsMatrix<AParameters...>& a, const bool transpose_a,
         const CrsMatrix<BParameters...>& b, const bool transpose_b) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using reprosparse::kokkos_kernels::Counters;
  using A = CrsMatrix<AParameters...>;
  using B = CrsMatrix<BParameters...>;
  if constexpr (hook::takes_one_shot<C, A, B, C>) {
    if (transpose_a || transpose_b) {
      throw std::invalid_argument(
          "KokkosSparse::spgemm takes no transposed operands; reprosparse::spgemm does");
    }
    if (static_cast<std::int64_t>(a.numCols()) != static_cast<std::int64_t>(b.numRows())) {
      throw std::invalid_argument("KokkosSparse::spgemm: A has " + std::to_string(a.numCols()) +
                                  " columns, but B has " + std::to_string(b.numRows()) + " rows");
    }
    const auto exec = hook::default_instance<typename C::execution_space>();
    C c = reprosparse::spgemm<C>(exec, hook::factor(a), hook::factor(b));
    exec.fence("ReproSparse::kokkos_kernels::spgemm");
    hook::count(&Counters::spgemm_one_shot);
    return c;
  } else {
    hook::count(&Counters::bypassed);
    return spgemm<C, A, B>(a, transpose_a, b, transpose_b);
  }
}

// Release 4.6 moved the two phases out of this namespace.
#if KOKKOSKERNELS_VERSION < 40600
namespace Experimental {
#endif

struct ReproSparsePhases;

template <class AOffsets, class AColumns, class BOffsets, class BColumns, class COffsets,
          class... Parameters>
void spgemm_symbolic(reprosparse::kokkos_kernels::detail::KernelHandle<Parameters...>* handle,
                     reprosparse::kokkos_kernels::detail::Extent<Parameters...> m,
                     reprosparse::kokkos_kernels::detail::Extent<Parameters...> n,
                     reprosparse::kokkos_kernels::detail::Extent<Parameters...> k,
                     AOffsets a_offsets, AColumns a_columns, bool transpose_a, BOffsets b_offsets,
                     BColumns b_columns, bool transpose_b, COffsets c_offsets,
                     bool compute_offsets = false) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Handle = hook::KernelHandle<Parameters...>;
  if constexpr (hook::takes_spgemm<Handle>) {
    if (hook::takes_call(*handle, transpose_a, transpose_b)) {
      hook::symbolic(*handle->get_spgemm_handle(),
                     hook::pattern<Handle>(m, n, a_offsets, a_columns),
                     hook::pattern<Handle>(n, k, b_offsets, b_columns), c_offsets);
      return;
    }
  }
  // Only Kokkos Kernels' overload fits this template argument.
  spgemm_symbolic<Handle>(handle, m, n, k, a_offsets, a_columns,
                          hook::Flag<ReproSparsePhases>{transpose_a}, b_offsets, b_columns,
                          transpose_b, c_offsets, compute_offsets);
  hook::count(&reprosparse::kokkos_kernels::Counters::bypassed);
}

template <class AOffsets, class AColumns, class AValues, class BOffsets, class BColumns,
          class BValues, class COffsets, class CColumns, class CValues, class... Parameters>
void spgemm_numeric(reprosparse::kokkos_kernels::detail::KernelHandle<Parameters...>* handle,
                    reprosparse::kokkos_kernels::detail::Extent<Parameters...> m,
                    reprosparse::kokkos_kernels::detail::Extent<Parameters...> n,
                    reprosparse::kokkos_kernels::detail::Extent<Parameters...> k,
                    AOffsets a_offsets, AColumns a_columns, AValues a_values, bool transpose_a,
                    BOffsets b_offsets, BColumns b_columns, BValues b_values, bool transpose_b,
                    COffsets c_offsets, CColumns& c_columns, CValues& c_values,
                    reprosparse::kokkos_kernels::detail::Extent<Parameters...> block_size = 1) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Handle = hook::KernelHandle<Parameters...>;
  if constexpr (hook::takes_spgemm<Handle, AValues, BValues, CValues>) {
    if (block_size <= 1 && hook::takes_call(*handle, transpose_a, transpose_b)) {
      auto& state = *handle->get_spgemm_handle();
      hook::numeric(state, hook::factor(m, n, a_offsets, a_columns, a_values),
                    hook::factor(n, k, b_offsets, b_columns, b_values),
                    hook::result(state, m, k, c_offsets, c_columns, c_values));
      return;
    }
  }
  spgemm_numeric<Handle>(handle, m, n, k, a_offsets, a_columns, a_values,
                         hook::Flag<ReproSparsePhases>{transpose_a}, b_offsets, b_columns, b_values,
                         transpose_b, c_offsets, c_columns, c_values, block_size);
  hook::count(&reprosparse::kokkos_kernels::Counters::bypassed);
}

#if KOKKOSKERNELS_VERSION >= 40600
namespace Experimental {
#endif

struct ReproSparseJacobi;

template <class AOffsets, class AColumns, class AValues, class BOffsets, class BColumns,
          class BValues, class COffsets, class CColumns, class CValues, class Diagonal,
          class... Parameters>
void spgemm_jacobi(reprosparse::kokkos_kernels::detail::KernelHandle<Parameters...>* handle,
                   reprosparse::kokkos_kernels::detail::Extent<Parameters...> m,
                   reprosparse::kokkos_kernels::detail::Extent<Parameters...> n,
                   reprosparse::kokkos_kernels::detail::Extent<Parameters...> k, AOffsets a_offsets,
                   AColumns a_columns, AValues a_values, bool transpose_a, BOffsets b_offsets,
                   BColumns b_columns, BValues b_values, bool transpose_b, COffsets c_offsets,
                   CColumns& c_columns, CValues& c_values, typename CValues::const_value_type omega,
                   Diagonal inverse_diagonal) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Handle = hook::KernelHandle<Parameters...>;
  if constexpr (hook::takes_spgemm<Handle, AValues, BValues, CValues, Diagonal>) {
    if (hook::takes_call(*handle, transpose_a, transpose_b)) {
      auto& state = *handle->get_spgemm_handle();
      hook::jacobi(state, omega, hook::first(hook::first_column(inverse_diagonal), m),
                   hook::factor(m, n, a_offsets, a_columns, a_values),
                   hook::factor(n, k, b_offsets, b_columns, b_values),
                   hook::result(state, m, k, c_offsets, c_columns, c_values));
      return;
    }
  }
  spgemm_jacobi<Handle>(handle, m, n, k, a_offsets, a_columns, a_values,
                        hook::Flag<ReproSparseJacobi>{transpose_a}, b_offsets, b_columns, b_values,
                        transpose_b, c_offsets, c_columns, c_values, omega, inverse_diagonal);
  hook::count(&reprosparse::kokkos_kernels::Counters::bypassed);
}

}  // namespace Experimental
}  // namespace KokkosSparse
