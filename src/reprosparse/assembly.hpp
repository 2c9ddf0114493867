// Transposition, and assembly from COO. Results and plans work as in spgemm.hpp.
#pragma once

#include <memory>

#include "reprosparse/detail/result_plan.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse {
namespace detail {

inline SpgemmOptions with_mode(Mode mode) {
  SpgemmOptions options;
  options.mode_a = mode;
  return options;
}

template <class Exec, class... Views>
std::unique_ptr<ResultState> plan_assembly(const Exec& exec, const Coo<Views...>& a,
                                           const AssemblyOptions& options, Lifetime lifetime) {
  Operands in = operands<Exec>(bundle(a));
  in.assembly = options;
  return plan_result(space_of(exec), Operation::assembly, in, own_patterns(bundle(a)), {},
                     lifetime);
}

}  // namespace detail

/// Returns A^T, or A^H for `Mode::conjugate_transpose`. Duplicates stay apart.
template <class Result = void, class Exec, class A>
detail::result_or<Result, A> transpose(const Exec& exec, const A& a, Mode mode = Mode::transpose) {
  return detail::one_shot<detail::result_or<Result, A>>(exec, detail::Operation::transpose,
                                                        detail::with_mode(mode), a);
}

class TransposePlan : public detail::ResultPlan {
 public:
  TransposePlan() = default;

  template <class Exec, class A>
  TransposePlan(const Exec& exec, const A& a, Mode mode = Mode::transpose)
      : ResultPlan(detail::symbolic(exec, detail::Operation::transpose, detail::with_mode(mode),
                                    detail::Lifetime::plan, a)) {}

  template <class Result = void, class Exec, class A>
  detail::result_or<Result, A> numeric(const Exec& exec, const A& a) {
    return create<detail::result_or<Result, A>>(exec, detail::operands<Exec>(a));
  }

  template <class Exec, class A, class C>
  void numeric_into(const Exec& exec, const A& a, const C& c) {
    fill(exec, detail::operands<Exec>(a), c);
  }

  template <class Exec, class A, class C>
  void numeric(const Exec& exec, const A& a, const C& c) {
    refresh(exec, detail::operands<Exec>(a), c);
  }
};

/// Returns a `Coo` as CSR: rows sorted, duplicates added in input order.
template <class Result = void, class Exec, class... Views>
detail::result_or<Result, Csr<Views...>> assemble(const Exec& exec, const Coo<Views...>& a,
                                                  const AssemblyOptions& options = {}) {
  return detail::OneShot(detail::plan_assembly(exec, a, options, detail::Lifetime::call))
      .create<detail::result_or<Result, Csr<Views...>>>(exec,
                                                        detail::operands<Exec>(detail::bundle(a)));
}

class AssemblyPlan : public detail::ResultPlan {
 public:
  AssemblyPlan() = default;

  template <class Exec, class... Views>
  AssemblyPlan(const Exec& exec, const Coo<Views...>& a, const AssemblyOptions& options = {})
      : ResultPlan(detail::plan_assembly(exec, a, options, detail::Lifetime::plan)) {}

  template <class Result = void, class Exec, class... Views>
  detail::result_or<Result, Csr<Views...>> numeric(const Exec& exec, const Coo<Views...>& a) {
    return create<detail::result_or<Result, Csr<Views...>>>(
        exec, detail::operands<Exec>(detail::bundle(a)));
  }

  template <class Exec, class C, class... Views>
  void numeric_into(const Exec& exec, const Coo<Views...>& a, const C& c) {
    fill(exec, detail::operands<Exec>(detail::bundle(a)), c);
  }

  template <class Exec, class C, class... Views>
  void numeric(const Exec& exec, const Coo<Views...>& a, const C& c) {
    refresh(exec, detail::operands<Exec>(detail::bundle(a)), c);
  }
};

}  // namespace reprosparse
