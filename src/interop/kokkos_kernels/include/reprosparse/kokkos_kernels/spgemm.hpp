// KokkosSparse::spgemm, spgemm_symbolic, spgemm_numeric and spgemm_jacobi.
//
// These are overloads, since the serial algorithm avoids the structs. They take every algorithm but
// SPGEMM_DEBUG: on a host, the handle has turned the default into SPGEMM_SERIAL before any product
// sees it.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/spgemm_phases.hpp"

namespace reprosparse::kokkos_kernels::detail {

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

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosSparse {

template <class C, class = void, class B, class... P>
C spgemm(const CrsMatrix<P...>& a, const bool transpose_a, const B& b, const bool transpose_b) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using A = CrsMatrix<P...>;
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
    C c = reprosparse::spgemm<C>(exec, hook::factor(a, a.values), hook::factor(b, b.values));
    exec.fence("ReproSparse::kokkos_kernels::spgemm");
    hook::count("spgemm_one_shot");
    return c;
  } else {
    const hook::Bypass bypass("KokkosSparse::spgemm");
    return spgemm<C, A, B>(hook::disguised<ReproSparseSparse>(a), transpose_a, b, transpose_b);
  }
}

// Release 4.6 moved the two phases out of this namespace.
#if KOKKOSKERNELS_VERSION < 40600
namespace Experimental {
#endif

struct ReproSparsePhases;

template <class Handle, class = void, class AColumns, class BOffsets, class BColumns,
          class COffsets, class... P>
void spgemm_symbolic(Handle* handle, typename Handle::const_nnz_lno_t m,
                     typename Handle::const_nnz_lno_t n, typename Handle::const_nnz_lno_t k,
                     Kokkos::View<P...> a_offsets, AColumns a_columns, bool transpose_a,
                     BOffsets b_offsets, BColumns b_columns, bool transpose_b, COffsets c_offsets,
                     bool compute_offsets = false) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_handle<Handle>) {
    using Scalar = typename Handle::nnz_scalar_t;
    if (hook::takes_call(*handle, transpose_a, transpose_b)) {
      return hook::symbolic(*handle->get_spgemm_handle(),
                            hook::pattern<Scalar>(m, n, a_offsets, a_columns),
                            hook::pattern<Scalar>(n, k, b_offsets, b_columns), c_offsets);
    }
  }
  const hook::Bypass bypass("KokkosSparse::spgemm_symbolic");
  spgemm_symbolic<Handle, Kokkos::View<P...>>(
      handle, m, n, k, hook::disguised<ReproSparsePhases>(a_offsets), a_columns, transpose_a,
      b_offsets, b_columns, transpose_b, c_offsets, compute_offsets);
}

template <class Handle, class = void, class AColumns, class AValues, class BOffsets, class BColumns,
          class BValues, class COffsets, class CColumns, class CValues, class... P>
void spgemm_numeric(Handle* handle, typename Handle::const_nnz_lno_t m,
                    typename Handle::const_nnz_lno_t n, typename Handle::const_nnz_lno_t k,
                    Kokkos::View<P...> a_offsets, AColumns a_columns, AValues a_values,
                    bool transpose_a, BOffsets b_offsets, BColumns b_columns, BValues b_values,
                    bool transpose_b, COffsets c_offsets, CColumns& c_columns, CValues& c_values,
                    typename Handle::const_nnz_lno_t block_size = 1) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_handle<Handle, AValues, BValues, CValues>) {
    if (hook::takes_call(*handle, transpose_a, transpose_b)) {
      auto& state = *handle->get_spgemm_handle();
      const int block = Kokkos::max(1, static_cast<int>(block_size));
      return hook::numeric(state, hook::factor(m, n, a_offsets, a_columns, a_values, block),
                           hook::factor(n, k, b_offsets, b_columns, b_values, block),
                           hook::result(state, m, k, c_offsets, c_columns, c_values, block));
    }
  }
  const hook::Bypass bypass("KokkosSparse::spgemm_numeric");
  spgemm_numeric<Handle, Kokkos::View<P...>>(
      handle, m, n, k, hook::disguised<ReproSparsePhases>(a_offsets), a_columns, a_values,
      transpose_a, b_offsets, b_columns, b_values, transpose_b, c_offsets, c_columns, c_values,
      block_size);
}

#if KOKKOSKERNELS_VERSION >= 40600
namespace Experimental {
#endif

template <class Handle, class = void, class AColumns, class AValues, class BOffsets, class BColumns,
          class BValues, class COffsets, class CColumns, class CValues, class Diagonal, class... P>
void spgemm_jacobi(Handle* handle, typename Handle::const_nnz_lno_t m,
                   typename Handle::const_nnz_lno_t n, typename Handle::const_nnz_lno_t k,
                   Kokkos::View<P...> a_offsets, AColumns a_columns, AValues a_values,
                   bool transpose_a, BOffsets b_offsets, BColumns b_columns, BValues b_values,
                   bool transpose_b, COffsets c_offsets, CColumns& c_columns, CValues& c_values,
                   typename CValues::const_value_type omega, Diagonal inverse_diagonal) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_handle<Handle, AValues, BValues, CValues, Diagonal>) {
    if (hook::takes_call(*handle, transpose_a, transpose_b)) {
      auto& state = *handle->get_spgemm_handle();
      return hook::jacobi(state, omega, hook::first(hook::first_column(inverse_diagonal), m),
                          hook::factor(m, n, a_offsets, a_columns, a_values),
                          hook::factor(n, k, b_offsets, b_columns, b_values),
                          hook::result(state, m, k, c_offsets, c_columns, c_values));
    }
  }
  const hook::Bypass bypass("KokkosSparse::spgemm_jacobi");
  spgemm_jacobi<Handle, Kokkos::View<P...>>(
      handle, m, n, k, hook::disguised<ReproSparseExperimental>(a_offsets), a_columns, a_values,
      transpose_a, b_offsets, b_columns, b_values, transpose_b, c_offsets, c_columns, c_values,
      omega, inverse_diagonal);
}

}  // namespace Experimental
}  // namespace KokkosSparse
