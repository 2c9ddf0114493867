// Krylov solvers for A * x = b.
//
// A is a matrix, or a function `f(x, y)` that sets y = A * x. A preconditioner is a
// `Preconditioner`, or such a function. Functions get contiguous Views of rank 1 in x's memory
// space, and must finish their work or queue it on the same instance.
#pragma once

#include <type_traits>

#include "reprosparse/preconditioner.hpp"

namespace reprosparse {
namespace detail {

struct SolverAccess {
  static PreconditionerState* state(Preconditioner& m) { return &state_of(m.state_); }
};

/// The Views that a caller's function gets, in a solve for an X.
template <class X>
struct CallbackViews {
  using Scalar = typename X::non_const_value_type;
  using In = Kokkos::View<const Scalar*, typename X::memory_space, Kokkos::MemoryUnmanaged>;
  using Out = Kokkos::View<Scalar*, typename X::memory_space, Kokkos::MemoryUnmanaged>;

  template <class F>
  static constexpr bool suit = std::is_invocable_v<F&, In, Out>;

  template <class F>
  static Callback wrap(F& f, std::size_t rows) {
    return [&f, rows](const void* x, void* y) {
      f(In(static_cast<const Scalar*>(x), rows), Out(static_cast<Scalar*>(y), rows));
    };
  }
};

template <class Exec, class A, class B, class X>
SolveOperands solve_operands(A& a, const B& b, const X& x) {
  SolveOperands in{{}, {}, raw_dense<Exec>(b), raw_solution<Exec>(x)};
  if constexpr (CallbackViews<X>::template suit<A>) {
    in.a = CallbackViews<X>::wrap(a, x.extent(0));
  } else {
    in.a = raw_matrix<Exec>(a);
  }
  return in;
}

}  // namespace detail

/// Improves the first guess x, with no preconditioner. It fences.
template <class Exec, class A, class B, class X>
[[nodiscard]] SolveResult solve(const Exec& exec, A&& a, const B& b, const X& x,
                                const SolveOptions& options = {}) {
  const detail::ProfilingRegion region("ReproSparse::solve");
  return detail::solve(detail::space_of(exec), detail::solve_operands<Exec>(a, b, x), options);
}

/// The same with the preconditioner M.
template <class Exec, class A, class M, class B, class X,
          class = std::enable_if_t<Kokkos::is_view<X>::value>>
[[nodiscard]] SolveResult solve(const Exec& exec, A&& a, M&& m, const B& b, const X& x,
                                const SolveOptions& options = {}) {
  const detail::ProfilingRegion region("ReproSparse::solve");
  detail::SolveOperands in = detail::solve_operands<Exec>(a, b, x);
  if constexpr (std::is_same_v<std::decay_t<M>, Preconditioner>) {
    in.preconditioner = detail::SolverAccess::state(m);
  } else {
    static_assert(detail::CallbackViews<X>::template suit<M>,
                  "ReproSparse: M is a Preconditioner, or a function of two Views");
    in.preconditioner = detail::CallbackViews<X>::wrap(m, x.extent(0));
  }
  return detail::solve(detail::space_of(exec), in, options);
}

}  // namespace reprosparse
