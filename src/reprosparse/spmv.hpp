// y = alpha * op(A) * x + beta * y, for vectors and multivectors.
#pragma once

#include <cstddef>
#include <memory>

#include "reprosparse/detail/ops/spmv.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse {
namespace detail {

template <class Exec, class A, class X, class Y>
SpmvOperands spmv_operands(const scalar_of<A>& alpha, const A& a, const X& x,
                           const scalar_of<A>& beta, const Y& y) {
  static_assert(is_writable<Y>, "ReproSparse: y must not be const");
  static_assert(scalar_kind<typename X::value_type>() == scalar_kind<scalar_of<A>>() &&
                    scalar_kind<typename Y::value_type>() == scalar_kind<scalar_of<A>>(),
                "ReproSparse: A, x and y must have one value type");
  return {to_number(alpha), raw_matrix<Exec>(a), raw_dense<Exec>(x), to_number(beta),
          raw_dense<Exec>(y)};
}

}  // namespace detail

/// y = alpha * op(A) * x + beta * y, with no preparation. Mode N trusts A's indices.
template <class Exec, class A, class X, class Y>
void spmv(const Exec& exec, const detail::scalar_of<A>& alpha, const A& a, const X& x,
          const detail::scalar_of<A>& beta, const Y& y, const SpmvOptions& options = {}) {
  const detail::ProfilingRegion region("ReproSparse::spmv");
  detail::spmv(detail::space_of(exec), detail::spmv_operands<Exec>(alpha, a, x, beta, y), options);
}

/// y = op(A) * x
template <class Exec, class A, class X, class Y>
void spmv(const Exec& exec, const A& a, const X& x, const Y& y, const SpmvOptions& options = {}) {
  reprosparse::spmv(exec, detail::scalar_of<A>(1), a, x, detail::scalar_of<A>(0), y, options);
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
  void apply(const Exec& exec, const detail::scalar_of<A>& alpha, const A& a, const X& x,
             const detail::scalar_of<A>& beta, const Y& y) {
    const detail::ProfilingRegion region("ReproSparse::spmv::apply");
    detail::state_of(state_).apply(detail::space_of(exec),
                                   detail::spmv_operands<Exec>(alpha, a, x, beta, y));
  }

  /// y = op(A) * x
  template <class Exec, class A, class X, class Y>
  void apply(const Exec& exec, const A& a, const X& x, const Y& y) {
    apply(exec, detail::scalar_of<A>(1), a, x, detail::scalar_of<A>(0), y);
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
  std::unique_ptr<detail::SpmvState> state_;
};

}  // namespace reprosparse
