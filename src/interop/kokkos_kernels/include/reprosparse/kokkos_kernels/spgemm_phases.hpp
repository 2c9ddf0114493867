// The phases of Kokkos Kernels' SpGEMM, in terms of ReproSparse's plans.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/pattern_watch.hpp"
#include "reprosparse/kokkos_kernels/runtime.hpp"
#include "reprosparse/multigrid.hpp"
#include "reprosparse/spgemm.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// What an SpGEMM handle keeps.
struct SpgemmPlans {
  std::optional<SpgemmPlan> product;
  std::optional<JacobiPlan> jacobi;
  /// The factors that the plan in use was built for.
  PatternWatch a;
  PatternWatch b;
  /// The columns of C that the plan in use wrote last, and still shares.
  const void* written_columns = nullptr;

  /// Drops the plans, for one that was just built for these factors.
  template <class Exec, class A, class B>
  void restart(const Exec& exec, const A& left, const B& right) {
    const PatternWatch first(exec, left);
    *this = {std::nullopt, std::nullopt, first,
             first.has_arrays_of(right) ? first : PatternWatch(exec, right), nullptr};
  }

  /// Whether the planned arrays hold another pattern by now. The plan itself checks other arrays.
  template <class Exec, class A, class B>
  bool are_stale(const Exec& exec, const A& left, const B& right) const {
    return (a.has_arrays_of(left) && !a.matches(exec, left)) ||
           (b.has_arrays_of(right) && !b.matches(exec, right));
  }
};

/// A factor of the symbolic phase, which has no values. Building a plan reads none.
template <class Handle, class Offsets, class Columns>
auto pattern(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Columns& columns) {
  using Scalar = const typename Handle::nnz_scalar_t;
  const Kokkos::View<Scalar*, typename Columns::device_type, Kokkos::MemoryUnmanaged> values(
      static_cast<Scalar*>(nullptr), columns.extent(0));
  return factor(rows, cols, offsets, columns, values);
}

/// C, cut to the product's size. Kokkos Kernels hands its offsets to the numeric phase as const.
template <class Handle, class Offsets, class Columns, class Values>
auto result(Handle& handle, std::int64_t rows, std::int64_t cols, const Offsets& offsets,
            const Columns& columns, const Values& values) {
  using Offset = element_of<Offsets>;
  const Kokkos::View<Offset*, typename Offsets::device_type, Kokkos::MemoryUnmanaged> writable(
      const_cast<Offset*>(offsets.data()), offsets.extent(0));
  const auto nnz = static_cast<std::int64_t>(handle.get_c_nnz());
  return Csr{rows, cols, first(writable, rows + 1), first(columns, nnz), first(values, nnz)};
}

/// Whether C's columns are those that the plan wrote last. Unmanaged ones might have been freed
/// and allocated anew at the same address.
template <class C>
bool has_columns(const SpgemmPlans& plans, const C& c) {
  return c.columns.use_count() > 0 && c.columns.data() == plans.written_columns;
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
  return attachment<SpgemmPlans>(handle);
}

/// Builds `kept`, one of `plans`, if it is missing or stale. The caller has sized C by the symbolic
/// phase of A * B, so a result of another size is refused.
template <class Plan, class Handle, class Exec, class A, class B>
void keep_current(std::optional<Plan>& kept, SpgemmPlans& plans, Handle& handle, const Exec& exec,
                  const A& a, const B& b, const char* call, const char* advice) {
  if (kept && !plans.are_stale(exec, a, b)) {
    return;
  }
  Plan plan(exec, a, b);
  if (plan.nnz() != static_cast<std::int64_t>(handle.get_c_nnz())) {
    throw Error(std::string(call) + ": the result has " + std::to_string(plan.nnz()) +
                " entries, but the symbolic phase found " + std::to_string(handle.get_c_nnz()) +
                "; " + advice);
  }
  plans.restart(exec, a, b);
  kept = std::move(plan);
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
  auto& plans = attachment<SpgemmPlans>(handle);
  const auto offsets = first(c_offsets, a.rows + 1);
  if (plans.product && plans.a.matches(exec, a) && plans.b.matches(exec, b)) {
    plans.product->write_offsets(exec, offsets);
  } else {
    SpgemmPlan plan(exec, a, b);
    plan.write_offsets(exec, offsets);
    plans.restart(exec, a, b);
    plans.product = std::move(plan);
  }
  exec.fence("ReproSparse::kokkos_kernels::symbolic");
  handle.set_c_nnz(static_cast<typename Handle::size_type>(plans.product->nnz()));
  handle.set_computed_rowptrs();
  handle.set_call_symbolic();
  count(&Counters::spgemm_symbolic);
}

template <class Handle, class A, class B, class C>
void numeric(Handle& handle, const A& a, const B& b, const C& c) {
  SpgemmPlans& plans = plans_after_symbolic(handle);
  require_same_patterns(
      handle.checkMatrixIdentitiesNumeric(a.offsets, a.columns, b.offsets, b.columns));
  const auto exec = default_instance<typename Handle::HandleExecSpace>();
  keep_current(plans.product, plans, handle, exec, a, b, "KokkosSparse::spgemm_numeric",
               "the factors' patterns have changed since");
  if (has_columns(plans, c)) {
    plans.product->numeric(exec, a, b, c);
    count(&Counters::spgemm_repeated_numeric);
  } else {
    plans.product->numeric_into(exec, a, b, c);
    plans.written_columns = c.columns.data();
    count(&Counters::spgemm_numeric);
  }
  finish_numeric(handle);
}

template <class Handle, class D, class A, class B, class C>
void jacobi(Handle& handle, const typename Handle::nnz_scalar_t& omega, const D& inverse_diagonal,
            const A& a, const B& b, const C& c) {
  SpgemmPlans& plans = plans_after_symbolic(handle);
  const auto exec = default_instance<typename Handle::HandleExecSpace>();
  keep_current(plans.jacobi, plans, handle, exec, a, b, "KokkosSparse::spgemm_jacobi",
               "the patterns must be the same, and every row of A must store its diagonal");
  if (has_columns(plans, c)) {
    plans.jacobi->numeric(exec, omega, inverse_diagonal, a, b, c);
  } else {
    plans.jacobi->numeric_into(exec, omega, inverse_diagonal, a, b, c);
    plans.written_columns = c.columns.data();
  }
  count(&Counters::spgemm_jacobi);
  finish_numeric(handle);
}

}  // namespace reprosparse::kokkos_kernels::detail
