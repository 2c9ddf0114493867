// KokkosSparse::spadd_symbolic and spadd_numeric, whose unsorted inputs avoid their structs.
#pragma once

#include <KokkosKernels_config.h>

#include <cstdint>
#include <optional>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/result_plans.hpp"
#include "reprosparse/spadd.hpp"

namespace reprosparse::kokkos_kernels::detail {

using SpaddPlans = ResultPlans<SpaddPlan>;

template <class Handle>
SpaddPlans& spadd_plans(Handle& handle) {
  auto slot = handle.get_a_pos();
  auto& plans = attachment<SpaddPlans>(slot);
  handle.set_a_b_pos(slot, {});
  return plans;
}

}  // namespace reprosparse::kokkos_kernels::detail

// Release 4.6 moved these out of Experimental.
#if KOKKOSKERNELS_VERSION < 40600
namespace KokkosSparse::Experimental {
#else
namespace KokkosSparse {
#endif

struct ReproSparseSpadd;

template <class Exec, class Handle, class = void, class AColumns, class BOffsets, class BColumns,
          class COffsets, class... P>
void spadd_symbolic(const Exec& exec, Handle* handle, typename Handle::const_nnz_lno_t m,
                    typename Handle::const_nnz_lno_t n, const Kokkos::View<P...>& a_offsets,
                    const AColumns& a_columns, const BOffsets& b_offsets, const BColumns& b_columns,
                    const COffsets& c_offsets) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_space<Exec> && hook::takes_handle<Handle>) {
    using Scalar = typename Handle::nnz_scalar_t;
    auto& settings = *handle->get_spadd_handle();
    settings.set_c_nnz(static_cast<typename Handle::size_type>(hook::spadd_plans(settings).symbolic(
        exec, hook::pattern<Scalar>(m, n, a_offsets, a_columns),
        hook::pattern<Scalar>(m, n, b_offsets, b_columns), c_offsets)));
    settings.set_call_symbolic();
    settings.set_call_numeric(false);
    hook::count("spadd_symbolic");
  } else {
    const hook::Bypass bypass("KokkosSparse::spadd_symbolic");
    spadd_symbolic<Exec, Handle, Kokkos::View<P...>, AColumns, BOffsets, BColumns, COffsets>(
        exec, handle, m, n, hook::disguised<ReproSparseSpadd>(a_offsets), a_columns, b_offsets,
        b_columns, c_offsets);
  }
}

template <class Exec, class Handle, class = void, class AColumns, class Alpha, class AValues,
          class BOffsets, class BColumns, class Beta, class BValues, class COffsets, class CColumns,
          class CValues, class... P>
void spadd_numeric(const Exec& exec, Handle* handle, typename Handle::const_nnz_lno_t m,
                   typename Handle::const_nnz_lno_t n, const Kokkos::View<P...>& a_offsets,
                   const AColumns& a_columns, const AValues& a_values, const Alpha alpha,
                   const BOffsets& b_offsets, const BColumns& b_columns, const BValues& b_values,
                   const Beta beta, const COffsets& c_offsets, const CColumns& c_columns,
                   const CValues& c_values) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  if constexpr (hook::takes_space<Exec> && hook::takes_handle<Handle>) {
    using Scalar = typename Handle::nnz_scalar_t;
    auto& settings = *handle->get_spadd_handle();
    const auto a = hook::factor(m, n, a_offsets, a_columns, a_values);
    const auto b = hook::factor(m, n, b_offsets, b_columns, b_values);
    hook::spadd_plans(settings).template numeric<reprosparse::SpaddPlan>(
        {"KokkosSparse::spadd_numeric", "the patterns have changed since", false}, exec, a, b,
        hook::result(settings, m, n, c_offsets, c_columns, c_values), settings.get_c_nnz(),
        static_cast<Scalar>(alpha), a, static_cast<Scalar>(beta), b);
    settings.set_call_numeric();
    hook::count("spadd_numeric");
  } else {
    const hook::Bypass bypass("KokkosSparse::spadd_numeric");
    spadd_numeric<Exec, Handle, Kokkos::View<P...>, AColumns, Alpha, AValues, BOffsets, BColumns,
                  Beta, BValues, COffsets, CColumns, CValues>(
        exec, handle, m, n, hook::disguised<ReproSparseSpadd>(a_offsets), a_columns, a_values,
        alpha, b_offsets, b_columns, b_values, beta, c_offsets, c_columns, c_values);
  }
}

}  // namespace KokkosSparse
