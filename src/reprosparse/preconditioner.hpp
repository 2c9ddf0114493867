// Preconditioners, for `solve` or for a solver of the caller's. A may be a `Bsr`.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "reprosparse/detail/ops/solvers.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {
namespace detail {
struct SolverAccess;
}

/// A real View with a row for each node and 2 or 3 columns. Multigrid forms the rigid-body modes.
template <class View>
struct Coordinates {
  View view;
};
template <class View>
Coordinates(View) -> Coordinates<View>;

/// A View with a column for each vector that A maps to nearly 0.
template <class View>
struct NearNullSpace {
  View view;
};
template <class View>
NearNullSpace(View) -> NearNullSpace<View>;

/// An approximate inverse of A. It holds on to A's arrays, and reads them when it is applied.
class Preconditioner {
 public:
  Preconditioner() = default;

  /// The type of the options chooses the method: `MultigridOptions`, `JacobiOptions`,
  /// `ChebyshevOptions`, `GaussSeidelOptions` or `IluOptions`.
  template <class Exec, class A, class Options>
  Preconditioner(const Exec& exec, const A& a, const Options& options) {
    if constexpr (std::is_same_v<Options, MultigridOptions>) {
      set_up(exec, a, detail::MultigridSetup{options});
    } else {
      set_up(exec, a, options);
    }
  }

  template <class Exec, class A, class View>
  Preconditioner(const Exec& exec, const A& a, const MultigridOptions& options,
                 const Coordinates<View>& coordinates) {
    using Real = typename View::non_const_value_type;
    static_assert(std::is_floating_point_v<Real> && sizeof(Real) <= sizeof(double),
                  "ReproSparse: coordinates are float or double");
    set_up(exec, a,
           detail::MultigridSetup{
               options, detail::raw_dense<Exec>(coordinates.view, detail::real_kind<Real>())});
  }

  template <class Exec, class A, class View>
  Preconditioner(const Exec& exec, const A& a, const MultigridOptions& options,
                 const NearNullSpace<View>& modes) {
    set_up(exec, a, detail::MultigridSetup{options, {}, detail::raw_dense<Exec>(modes.view)});
  }

  /// Sets x to about A^-1 * b, for vectors or multivectors. It neither allocates nor fences.
  template <class Exec, class B, class X>
  void apply(const Exec& exec, const B& b, const X& x) {
    const detail::ProfilingRegion region("ReproSparse::preconditioner::apply");
    detail::state_of(state_).apply(detail::space_of(exec), detail::raw_dense<Exec>(b),
                                   detail::raw_solution<Exec>(x));
  }

  /// For new values on the same pattern. Multigrid keeps its prolongators.
  template <class Exec, class A>
  void update_values(const Exec& exec, const A& a) {
    const detail::ProfilingRegion region("ReproSparse::preconditioner::update_values");
    detail::state_of(state_).update_values(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                           detail::own(detail::as_csr(a).values));
  }

  /// A, and for multigrid each coarser matrix.
  std::vector<LevelSize> levels() const { return detail::state_of(state_).levels(); }
  /// Bytes that it holds, beside A.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

 private:
  friend struct detail::SolverAccess;

  template <class Exec, class A>
  void set_up(const Exec& exec, const A& a, const detail::PreconditionerSetup& setup) {
    const detail::ProfilingRegion region("ReproSparse::preconditioner::set_up");
    state_ = detail::plan_preconditioner(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                         detail::own_patterns(a),
                                         detail::own(detail::as_csr(a).values), setup);
  }

  std::unique_ptr<detail::PreconditionerState> state_;
};

}  // namespace reprosparse
