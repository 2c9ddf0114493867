// The C interface's plans.
#pragma once

#include <initializer_list>
#include <memory>
#include <mutex>
#include <variant>
#include <vector>

#include "interop/c/call.hpp"
#include "reprosparse/detail/ops/assembly.hpp"
#include "reprosparse/detail/ops/solvers.hpp"
#include "reprosparse/detail/ops/spadd.hpp"
#include "reprosparse/detail/ops/spgemm.hpp"
#include "reprosparse/detail/ops/spmv.hpp"
#include "reprosparse/detail/ops/triangular.hpp"

struct reprosparse_plan {
  /// A plan does one thing at a time. A solve's callback may use its preconditioner again.
  std::recursive_mutex mutex;
  int device = -1;
  /// The operands' patterns. They outlive the state, which knows their addresses.
  std::vector<std::shared_ptr<reprosparse::c::Pattern>> patterns;
  /// Of the matrix that it wrote last.
  std::shared_ptr<reprosparse::c::Pattern> result;
  std::variant<std::unique_ptr<reprosparse::detail::SpmvState>,
               std::unique_ptr<reprosparse::detail::TriangularState>,
               std::unique_ptr<reprosparse::detail::PreconditionerState>,
               reprosparse::detail::ResultPointer<reprosparse::detail::SpgemmOperands>,
               reprosparse::detail::ResultPointer<reprosparse::detail::SpaddOperands>,
               reprosparse::detail::ResultPointer<reprosparse::detail::Triplets>>
      state;
};

namespace reprosparse::c {

using Operands = std::initializer_list<const reprosparse_matrix*>;

std::unique_ptr<reprosparse_plan> plan_for(Space space, Operands operands);

/// The operands have been through `Call::matrix`.
template <class State>
void create_plan(Space space, Operands operands, std::unique_ptr<State> state,
                 reprosparse_plan** place) {
  reprosparse_plan*& made = required("the place for the plan", place);
  std::unique_ptr<reprosparse_plan> plan = plan_for(space, operands);
  plan->state = std::move(state);
  made = plan.release();
}

/// Holds a plan for one call.
class HeldPlan {
 public:
  HeldPlan(Space space, reprosparse_plan* plan);

  /// Throws unless the plan is of this kind, and the operands may have its patterns.
  template <class State>
  State& as(const char* wanted, Operands operands) const {
    const auto* const state = std::get_if<std::unique_ptr<State>>(&plan_.state);
    if (state == nullptr) {
      fail_kind(wanted);
    }
    check_patterns(operands);
    return **state;
  }

 private:
  [[noreturn]] void fail_kind(const char* wanted) const;
  void check_patterns(Operands operands) const;

  Space space_;
  reprosparse_plan& plan_;
  std::lock_guard<std::recursive_mutex> lock_;
};

}  // namespace reprosparse::c
