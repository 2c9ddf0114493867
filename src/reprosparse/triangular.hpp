// Solves op(T) * x = b, where T is a triangle of A, for vectors and multivectors. x may be b. A may
// be a `Bsr`, its rows may be unsorted, and it may hold the other triangle too.
#pragma once

#include <cstddef>
#include <memory>

#include "reprosparse/detail/ops/triangular.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse {

/// With no preparation. It validates A, and a missing or zero diagonal entry is an error.
template <class Exec, class A, class B, class X>
void triangular_solve(const Exec& exec, const A& a, const B& b, const X& x,
                      const TriangularOptions& options = {}) {
  const detail::ProfilingRegion region("ReproSparse::triangular_solve");
  detail::triangular_solve(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                           detail::raw_dense<Exec>(b), detail::raw_solution<Exec>(x), options);
}

/// Repeated solves with one pattern, whose values may change between calls.
class TriangularPlan {
 public:
  TriangularPlan() = default;

  /// Validates and analyses A. A missing or zero diagonal entry is an error.
  template <class Exec, class A>
  TriangularPlan(const Exec& exec, const A& a, const TriangularOptions& options = {}) {
    const detail::ProfilingRegion region("ReproSparse::triangular_solve::plan");
    state_ = detail::plan_triangular(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                     detail::own_patterns(a), options);
  }

  /// On the planned arrays it neither allocates nor fences, so a zero on the diagonal follows IEEE
  /// arithmetic.
  template <class Exec, class A, class B, class X>
  void solve(const Exec& exec, const A& a, const B& b, const X& x) {
    const detail::ProfilingRegion region("ReproSparse::triangular_solve::solve");
    detail::state_of(state_).solve(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                   detail::raw_dense<Exec>(b), detail::raw_solution<Exec>(x));
  }

  /// Copies A's values anew, if the plan was built with `copy_values`.
  template <class Exec, class A>
  void update_values(const Exec& exec, const A& a) {
    const detail::ProfilingRegion region("ReproSparse::triangular_solve::update_values");
    detail::state_of(state_).update_values(detail::space_of(exec), detail::raw_matrix<Exec>(a));
  }

  /// Bytes that the plan holds.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

 private:
  std::unique_ptr<detail::TriangularState> state_;
};

}  // namespace reprosparse
