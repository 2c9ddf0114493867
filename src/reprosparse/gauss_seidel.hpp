// Gauss-Seidel and SOR sweeps on A * x = b, for vectors and multivectors. A may be a `Bsr`.
#pragma once

#include <cstddef>
#include <memory>

#include "reprosparse/detail/ops/gauss_seidel.hpp"
#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse {

/// Sweeps with one pattern, whose values may change between calls.
class GaussSeidelPlan {
 public:
  GaussSeidelPlan() = default;

  /// Validates and analyses A. A missing or zero diagonal entry is an error.
  template <class Exec, class A>
  GaussSeidelPlan(const Exec& exec, const A& a, const GaussSeidelOptions& options = {}) {
    const detail::ProfilingRegion region("ReproSparse::gauss_seidel::plan");
    state_ = detail::plan_gauss_seidel(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                       detail::own_patterns(a), options);
  }

  /// Improves x by `count` sweeps. With an omega other than 1, that is SOR. On the planned arrays
  /// it neither allocates nor fences.
  template <class Exec, class A, class B, class X>
  void apply(const Exec& exec, const A& a, const B& b, const X& x,
             Sweep direction = Sweep::symmetric, int count = 1,
             const detail::scalar_of<A>& omega = 1) {
    const detail::ProfilingRegion region("ReproSparse::gauss_seidel::apply");
    detail::state_of(state_).apply(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                   detail::raw_dense<Exec>(b), detail::raw_solution<Exec>(x),
                                   direction, count, detail::to_number(omega));
  }

  /// Copies A's values anew, if the plan was built with `copy_values`.
  template <class Exec, class A>
  void update_values(const Exec& exec, const A& a) {
    const detail::ProfilingRegion region("ReproSparse::gauss_seidel::update_values");
    detail::state_of(state_).update_values(detail::space_of(exec), detail::raw_matrix<Exec>(a));
  }

  /// Bytes that the plan holds.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

 private:
  std::unique_ptr<detail::GaussSeidelState> state_;
};

}  // namespace reprosparse
