// The phases of Kokkos Kernels' SpGEMM, in terms of ReproSparse's plans.
#pragma once

#include <stdexcept>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/result_plans.hpp"
#include "reprosparse/kokkos_kernels/runtime.hpp"
#include "reprosparse/multigrid.hpp"
#include "reprosparse/spgemm.hpp"

namespace reprosparse::kokkos_kernels::detail {

using SpgemmPlans = ResultPlans<SpgemmPlan, JacobiPlan>;

/// Kokkos Kernels never uses this View.
template <class Handle>
SpgemmPlans& spgemm_plans(Handle& handle) {
  return attachment<SpgemmPlans>(handle.persistent_c_xadj);
}

/// The test of Kokkos Kernels' debug builds, with its exception.
inline void require_same_patterns(bool same) {
  if (!same) {
    throw std::invalid_argument(
        "KokkosSparse::spgemm: this handle was first used on other sparsity patterns");
  }
}

template <class Handle>
SpgemmPlans& plans_after_symbolic(Handle& handle) {
  if (!handle.is_symbolic_called()) {
    throw Error("KokkosSparse::spgemm: call spgemm_symbolic with this handle first");
  }
  return spgemm_plans(handle);
}

template <class Handle>
void finish_numeric(Handle& handle) {
  typename Handle::HandleExecSpace().fence("ReproSparse::kokkos_kernels::numeric");
  handle.set_computed_entries();
  handle.set_call_numeric();
}

template <class Handle, class A, class B, class Offsets>
void symbolic(Handle& handle, const A& a, const B& b, const Offsets& c_offsets) {
  require_same_patterns(
      handle.checkMatrixIdentitiesSymbolic(a.offsets, a.columns, b.offsets, b.columns));
  const auto exec = default_instance<typename Handle::HandleExecSpace>();
  handle.set_c_nnz(static_cast<typename Handle::size_type>(
      spgemm_plans(handle).symbolic(exec, a, b, c_offsets)));
  handle.set_computed_rowptrs();
  handle.set_call_symbolic();
  count("spgemm_symbolic");
}

template <class Handle, class A, class B, class C>
void numeric(Handle& handle, const A& a, const B& b, const C& c) {
  SpgemmPlans& plans = plans_after_symbolic(handle);
  require_same_patterns(
      handle.checkMatrixIdentitiesNumeric(a.offsets, a.columns, b.offsets, b.columns));
  const bool is_repeated = plans.numeric<SpgemmPlan>(
      {"KokkosSparse::spgemm_numeric", "the factors' patterns have changed since"},
      default_instance<typename Handle::HandleExecSpace>(), a, b, c, handle.get_c_nnz(), a, b);
  count(is_repeated ? "spgemm_repeated_numeric" : "spgemm_numeric");
  finish_numeric(handle);
}

template <class Handle, class D, class A, class B, class C>
void jacobi(Handle& handle, const typename Handle::nnz_scalar_t& omega, const D& inverse_diagonal,
            const A& a, const B& b, const C& c) {
  plans_after_symbolic(handle).template numeric<JacobiPlan>(
      {"KokkosSparse::spgemm_jacobi",
       "the patterns must be the same, and every row of A must store its diagonal"},
      default_instance<typename Handle::HandleExecSpace>(), a, b, c, handle.get_c_nnz(), omega,
      inverse_diagonal, a, b);
  count("spgemm_jacobi");
  finish_numeric(handle);
}

}  // namespace reprosparse::kokkos_kernels::detail
