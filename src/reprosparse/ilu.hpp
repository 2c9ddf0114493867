// Incomplete LU factorisation with levels of fill. A may be a `Bsr`, and its rows may be unsorted
// and may hold duplicates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "reprosparse/detail/ops/ilu.hpp"
#include "reprosparse/detail/result_plan.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse {

class IluPlan {
 public:
  IluPlan() = default;

  /// The symbolic phase, which reads no values. A missing diagonal entry is an error.
  template <class Exec, class A>
  IluPlan(const Exec& exec, const A& a, const IluOptions& options = {}) {
    const detail::ProfilingRegion region("ReproSparse::ilu::symbolic");
    state_ = detail::plan_ilu(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                              detail::own_patterns(a), options);
  }

  /// Factors A, and fences. A zero pivot is an error, after which `apply` has the earlier factors.
  template <class Exec, class A>
  void numeric(const Exec& exec, const A& a) {
    const detail::ProfilingRegion region("ReproSparse::ilu::numeric");
    detail::state_of(state_).numeric(detail::space_of(exec), detail::raw_matrix<Exec>(a));
  }

  /// Solves L * U * x = b, for vectors or multivectors. x may be b. It neither allocates nor
  /// fences.
  template <class Exec, class B, class X>
  void apply(const Exec& exec, const B& b, const X& x) {
    const detail::ProfilingRegion region("ReproSparse::ilu::apply");
    detail::state_of(state_).apply(detail::space_of(exec), detail::raw_dense<Exec>(b),
                                   detail::raw_solution<Exec>(x));
  }

  /// A copy of L and U in one `CsrMatrix` with sorted rows, without L's ones. Its rows and columns
  /// are in the plan's `ordering`.
  template <class Result, class Exec>
  Result factors(const Exec& exec) {
    static_assert(std::is_same_v<Result, detail::csr_of<Result>>,
                  "ReproSparse: the factors are a CsrMatrix");
    const detail::ProfilingRegion region("ReproSparse::ilu::factors");
    detail::IluState& state = detail::state_of(state_);
    Result lu{state.rows(), state.rows(), {}, {}, {}};
    state.require_factors(detail::raw_matrix<Exec>(lu));
    detail::allocate_view(exec, lu.offsets, "ReproSparse::result::offsets", lu.rows + 1);
    detail::allocate_view(exec, lu.columns, "ReproSparse::result::columns", state.nnz());
    detail::allocate_view(exec, lu.values, "ReproSparse::result::values", state.nnz());
    state.write_factors(detail::space_of(exec), detail::raw_matrix<Exec>(lu));
    return lu;
  }

  /// The entries of L and U together.
  std::int64_t nnz() const { return detail::state_of(state_).nnz(); }
  /// Bytes that the plan holds.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

 private:
  std::unique_ptr<detail::IluState> state_;
};

}  // namespace reprosparse
