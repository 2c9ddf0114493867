// y = alpha * op(A) * x + beta * y, for vectors and multivectors. A may be a `Bsr`, and may have
// single precision where the vectors have double.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "reprosparse/detail/ops/spmv.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/options.hpp"
#include "reprosparse/workspace.hpp"

namespace reprosparse {
namespace detail {

/// The type of a product's factors: A's value type, unless the vectors are wider.
template <class A, class Y>
using factor_of = std::conditional_t<(sizeof(typename Y::value_type) > sizeof(scalar_of<A>)),
                                     typename Y::non_const_value_type, scalar_of<A>>;

template <class Exec, class A, class X, class Y>
SpmvOperands spmv_operands(const factor_of<A, Y>& alpha, const A& a, const X& x,
                           const factor_of<A, Y>& beta, const Y& y) {
  constexpr ScalarKind matrix = scalar_kind<scalar_of<A>>();
  constexpr ScalarKind vectors = scalar_kind<typename Y::value_type>();
  static_assert(is_writable<Y>, "ReproSparse: y must not be const");
  static_assert(
      scalar_kind<typename X::value_type>() == vectors &&
          (matrix == vectors || (matrix == ScalarKind::real32 && vectors == ScalarKind::real64) ||
           (matrix == ScalarKind::complex32 && vectors == ScalarKind::complex64)),
      "ReproSparse: x and y must have one value type, and A that or its single precision");
  return {to_number(alpha), raw_matrix<Exec>(a), raw_dense<Exec>(x), to_number(beta),
          raw_dense<Exec>(y)};
}

template <class Exec, class A, class X, class B, class Y>
SpmvOperands residual_operands(const A& a, const X& x, const B& b, const Y& y) {
  SpmvOperands operands = spmv_operands<Exec>(factor_of<A, Y>(-1), a, x, factor_of<A, Y>(1), y);
  operands.b = raw_dense<Exec>(b);
  return operands;
}

}  // namespace detail

/// y = alpha * op(A) * x + beta * y, with no preparation. Mode N trusts A's indices.
template <class Exec, class A, class X, class Y>
void spmv(const Exec& exec, const detail::factor_of<A, Y>& alpha, const A& a, const X& x,
          const detail::factor_of<A, Y>& beta, const Y& y, const SpmvOptions& options = {}) {
  const detail::ProfilingRegion region("ReproSparse::spmv");
  detail::spmv(detail::space_of(exec), detail::spmv_operands<Exec>(alpha, a, x, beta, y), options);
}

/// y = op(A) * x
template <class Exec, class A, class X, class Y>
void spmv(const Exec& exec, const A& a, const X& x, const Y& y, const SpmvOptions& options = {}) {
  reprosparse::spmv(exec, detail::factor_of<A, Y>(1), a, x, detail::factor_of<A, Y>(0), y, options);
}

/// Repeated products with one pattern, whose values may change between calls.
/// A plan runs one product at a time; separate plans are independent.
class SpmvPlan {
 public:
  SpmvPlan() = default;

  /// Validates and analyses A's pattern.
  template <class Exec, class A>
  SpmvPlan(const Exec& exec, const A& a, const SpmvOptions& options = {}) {
    const detail::ProfilingRegion region("ReproSparse::spmv::plan");
    state_ = detail::plan_spmv(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                               detail::own_patterns(a), options);
  }

  /// y = alpha * op(A) * x + beta * y. On the planned arrays it neither allocates nor fences.
  template <class Exec, class A, class X, class Y>
  void apply(const Exec& exec, const detail::factor_of<A, Y>& alpha, const A& a, const X& x,
             const detail::factor_of<A, Y>& beta, const Y& y) {
    run(exec, "::apply", detail::spmv_operands<Exec>(alpha, a, x, beta, y));
  }

  /// y = op(A) * x
  template <class Exec, class A, class X, class Y>
  void apply(const Exec& exec, const A& a, const X& x, const Y& y) {
    apply(exec, detail::factor_of<A, Y>(1), a, x, detail::factor_of<A, Y>(0), y);
  }

  /// r = b - op(A) * x, in one pass. r may be b.
  template <class Exec, class A, class X, class B, class R>
  void residual(const Exec& exec, const A& a, const X& x, const B& b, const R& r) {
    run(exec, "::residual", detail::residual_operands<Exec>(a, x, b, r));
  }

  /// y = alpha * d .* (b - op(A) * x) + beta * z, in one pass. With z = x, that is a Jacobi step.
  /// y may be b or z, and d may have one column for all.
  template <class Exec, class D, class A, class X, class B, class Z, class Y>
  void scaled_update(const Exec& exec, const detail::factor_of<A, Y>& alpha, const D& d, const A& a,
                     const X& x, const B& b, const detail::factor_of<A, Y>& beta, const Z& z,
                     const Y& y) {
    detail::SpmvOperands operands = detail::residual_operands<Exec>(a, x, b, y);
    operands.update = detail::ScaledUpdate{detail::to_number(alpha), detail::raw_dense<Exec>(d),
                                           detail::to_number(beta), detail::raw_dense<Exec>(z)};
    run(exec, "::scaled_update", operands);
  }

  /// y = op(A) * x, and then `dot(exec, w, y, results, workspace)`, with results on the device.
  template <class Exec, class A, class X, class Y, class W, class Results>
  void apply_dot(const Exec& exec, const A& a, const X& x, const Y& y, const W& w,
                 const Results& results, Workspace& workspace) {
    static_assert(
        detail::is_writable<Results> &&
            Kokkos::SpaceAccessibility<Exec, typename Results::memory_space>::accessible,
        "ReproSparse: the results go to a writable View that the execution space can access");
    detail::SpmvOperands operands = detail::spmv_operands<Exec>(detail::factor_of<A, Y>(1), a, x,
                                                                detail::factor_of<A, Y>(0), y);
    operands.dot = detail::DotWithResult{
        detail::raw_dense<Exec>(w),
        detail::raw_scalars(results, detail::scalar_kind<typename Results::value_type>()),
        detail::WorkspaceRef(workspace).scratch};
    run(exec, "::apply_dot", operands);
  }

  /// Copies A's values anew, if the plan was built with `copy_values`.
  template <class Exec, class A>
  void update_values(const Exec& exec, const A& a) {
    const detail::ProfilingRegion region("ReproSparse::spmv::update_values");
    detail::state_of(state_).update_values(detail::space_of(exec), detail::raw_matrix<Exec>(a));
  }

  /// Bytes that the plan holds in the execution space's memory.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

 private:
  template <class Exec>
  void run(const Exec& exec, const char* phase, const detail::SpmvOperands& operands) {
    const detail::ProfilingRegion region("ReproSparse::spmv", phase);
    detail::state_of(state_).apply(detail::space_of(exec), operands);
  }

  std::unique_ptr<detail::SpmvState> state_;
};

}  // namespace reprosparse
