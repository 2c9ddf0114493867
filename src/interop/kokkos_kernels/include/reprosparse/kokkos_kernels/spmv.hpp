// KokkosSparse::spmv.
//
// These overloads get every call before Kokkos Kernels can choose a vendor, or force a mode or an
// alignment onto its native kernels.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv_handle.hpp>
#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/mixed_types.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/pattern_watch.hpp"
#include "reprosparse/kokkos_kernels/recent_transposes.hpp"
#include "reprosparse/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {

template <class Exec, class A, class X, class Y>
constexpr bool takes_spmv() {
  if constexpr (Kokkos::is_view_v<Y> && takes_space<Exec>) {
    return X::rank() == Y::rank() &&
           takes_types<Exec, typename A::non_const_size_type, typename A::non_const_ordinal_type,
                       widest_of<typename A::non_const_value_type, element_of<X>, element_of<Y>>>;
  } else {
    return false;
  }
}

/// The plans that an `SPMVHandle` owns, one for each mode in use.
template <class Exec>
class SpmvPlans : public KokkosSparse::Impl::TPL_SpMV_Data<Exec> {
 public:
  explicit SpmvPlans(const Exec& instance) : KokkosSparse::Impl::TPL_SpMV_Data<Exec>(instance) {}

  /// The plan for this call, if it is to have one. If `lazy`, there is none until the same call
  /// comes again.
  template <class A>
  SpmvPlan* find(const Exec& instance, const A& a, const SpmvOptions& options, bool lazy) {
    this->set_exec_space(instance);
    Slot& slot = slots_[static_cast<std::size_t>(options.mode)];
    if (key_of(a) != slot.key) {
      slot = {key_of(a), std::nullopt, 0, {}};
      if (lazy) {
        return nullptr;
      }
    }
    // Hashing an unsorted pattern on every call costs more than a plan saves in modes N and C.
    const bool transposed =
        options.mode == Mode::transpose || options.mode == Mode::conjugate_transpose;
    if (!slot.pattern ||
        !(transposed ? slot.pattern->matches(instance, a) : slot.pattern->resembles(a))) {
      slot = {slot.key, PatternWatch(instance, a), 0, {}};
    }
    if (!transposed && !slot.pattern->is_sorted()) {
      return nullptr;
    }
    if (slot.vectors < options.vectors) {
      slot.plan = SpmvPlan(instance, a, options);
      slot.vectors = options.vectors;
      count("spmv_plans");
    }
    return &slot.plan;
  }

 private:
  struct Slot {
    PatternKey key{};
    std::optional<PatternWatch> pattern;
    int vectors = 0;
    SpmvPlan plan;
  };
  std::array<Slot, 4> slots_;
};

/// Runs one product. `with_plan(alpha, a, x, beta, y, options)` does, or else returns false.
template <class Exec, class Alpha, class A, class X, class Beta, class Y, class WithPlan>
void run_spmv(const Exec& exec, const char* mode, const Alpha& alpha, const A& matrix,
              const X& given_x, const Beta& beta, const Y& given_y, const WithPlan& with_plan) {
  using Stored = typename A::non_const_value_type;
  using Scalar = widest_of<Stored, element_of<X>, element_of<Y>>;
  SpmvOptions options;
  options.mode = spmv_mode(mode);
  options.summation = summation();
  options.vectors = Kokkos::max(1, given_x.extent_int(1));
  const auto values = converted<stored_beside<Stored, Scalar>>(exec, matrix.values);
  const auto a = factor(matrix, values);
  const auto x = converted<Scalar>(exec, given_x);
  const auto y = converted<Scalar>(exec, given_y);
  if (!with_plan(static_cast<Scalar>(alpha), a, x, static_cast<Scalar>(beta), y, options)) {
    const core::ProfilingRegion region("ReproSparse::spmv");
    core::SpmvOperands operands =
        core::spmv_operands<Exec>(static_cast<Scalar>(alpha), a, x, static_cast<Scalar>(beta), y);
    operands.expects_short_rows = expects_short_rows(space_of(exec), operands.a);
    core::spmv(space_of(exec), operands, options);
  }
  if constexpr (!std::is_same_v<Scalar, element_of<Y>>) {
    convert(exec, y, given_y);
  }
  count(X::rank() == 1 ? "spmv" : "spmv_multivector");
}

template <class Exec, class Handle, class A>
SpmvPlan* plan_in_handle(const Exec& exec, Handle& handle, const A& a, const SpmvOptions& options,
                         bool multivector) {
  if constexpr (std::is_same_v<Exec, typename Handle::ExecutionSpaceType>) {
    auto*& data = multivector ? handle.tpl_rank2 : handle.tpl_rank1;
    if (data == nullptr) {
      data = new SpmvPlans<Exec>(exec);
    }
    // Code that was compiled without the hook may have put a vendor's data here.
    if (auto* plans = dynamic_cast<SpmvPlans<Exec>*>(data)) {
      return plans->find(exec, a, options, handle.get_algorithm() == KokkosSparse::SPMV_FAST_SETUP);
    }
  }
  return nullptr;
}

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosSparse {

template <class Exec, class Handle, class Alpha, class A, class = void, class Beta, class Y,
          class... P>
void spmv(const Exec& exec, Handle* handle, const char mode[], const Alpha& alpha, const A& a,
          const Kokkos::View<P...>& x, const Beta& beta, const Y& y) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using X = Kokkos::View<P...>;
  if constexpr (hook::takes_spmv<Exec, A, X, Y>()) {
    if (!is_spmv_algorithm_native(handle->get_algorithm())) {
      const auto with_plan = [&](auto of_product, const auto& matrix, const auto& in, auto of_y,
                                 const auto& out, const auto& options) {
        auto* plan = hook::plan_in_handle(exec, *handle, matrix, options, X::rank() == 2);
        if (plan != nullptr) {
          plan->apply(exec, of_product, matrix, in, of_y, out);
        }
        return plan != nullptr;
      };
      return hook::run_spmv(exec, mode, alpha, a, x, beta, y, with_plan);
    }
  }
  const hook::Bypass bypass("KokkosSparse::spmv");
  spmv<Exec, Handle, Alpha, A, X>(exec, handle, mode, alpha, a,
                                  hook::disguised<ReproSparseSparse>(x), beta, y);
}

template <class Exec, class Alpha, class A, class = void, class Beta, class Y, class... P>
std::enable_if_t<reprosparse::kokkos_kernels::detail::takes_spmv<Exec, A, Kokkos::View<P...>, Y>()>
spmv(const Exec& exec, const char mode[], const Alpha& alpha, const A& a,
     const Kokkos::View<P...>& x, const Beta& beta, const Y& y) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  const auto with_plan = [&](auto of_product, const auto& matrix, const auto& in, auto of_y,
                             const auto& out, const auto& options) {
    return (mode[0] == 'T' || mode[0] == 'H') &&
           hook::try_recent_transpose(
               exec, matrix,
               reprosparse::detail::spmv_operands<Exec>(of_product, matrix, in, of_y, out),
               options);
  };
  hook::run_spmv(exec, mode, alpha, a, x, beta, y, with_plan);
}

template <class Alpha, class A, class = void, class Beta, class Y, class... P>
void spmv(const char mode[], const Alpha& alpha, const A& a, const Kokkos::View<P...>& x,
          const Beta& beta, const Y& y) {
  spmv(reprosparse::detail::default_instance<typename A::execution_space>(), mode, alpha, a, x,
       beta, y);
}

}  // namespace KokkosSparse
