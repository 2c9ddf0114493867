#include "interop/c/plan.hpp"

#include <iterator>

#include "impl/checks/known_pattern.hpp"

namespace reprosparse::c {
namespace {

constexpr const char* operand_names[] = {"A", "B"};
constexpr const char* plan_kinds[] = {"an SpMV plan",   "a triangular plan", "a preconditioner",
                                      "an SpGEMM plan", "an SpAdd plan",     "an assembly plan"};
static_assert(std::size(plan_kinds) == std::variant_size_v<decltype(reprosparse_plan::state)>);

bool is_csr(const Pattern& pattern) { return pattern.arrays().format == REPROSPARSE_CSR; }

}  // namespace

std::unique_ptr<reprosparse_plan> plan_for(Space space, Operands operands) {
  auto plan = std::make_unique<reprosparse_plan>();
  plan->device = space.device;
  for (const reprosparse_matrix* const operand : operands) {
    if (is_csr(*operand->pattern)) {
      operand->pattern->hash(space, operand_names[plan->patterns.size()]);
    }
    plan->patterns.push_back(operand->pattern);
  }
  return plan;
}

HeldPlan::HeldPlan(Space space, reprosparse_plan* plan)
    : space_(space), plan_(required("the plan", plan)), lock_(plan_.mutex) {
  if (space.device >= 0 && plan_.device >= 0 && space.device != plan_.device) {
    fail("the plan was built on GPU ", plan_.device, ", but the current one is ", space.device);
  }
}

void HeldPlan::fail_kind(const char* wanted) const {
  fail("the plan is ", plan_kinds[plan_.state.index()], ", where ", wanted, " is needed");
}

/// The library trusts the arrays that it knows. But a new matrix on them says that they may have
/// changed, as when their rows were sorted.
void HeldPlan::check_patterns(Operands operands) const {
  std::size_t position = 0;
  for (const reprosparse_matrix* const operand : operands) {
    const char* const name = operand_names[position];
    Pattern& planned = *plan_.patterns[position++];
    Pattern& given = *operand->pattern;
    if (&given != &planned && is_csr(given) &&
        impl::same_pattern_arrays(given.given(), planned.given())) {
      const impl::Shape shape = impl::pattern_of(given.given()).shape();
      impl::check_planned(name, shape, shape,
                          given.hash(space_, name) == planned.hash(space_, name), true);
    }
  }
}

}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_plan_update_values(const reprosparse_space* space, reprosparse_plan* plan,
                                   const reprosparse_matrix* a) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const rc::Matrix matrix = call.matrix("A", a);
    const rc::HeldPlan held(call.space(), plan);
    const char* const wanted = "one that keeps values";
    if (std::holds_alternative<std::unique_ptr<detail::SpmvState>>(plan->state)) {
      held.as<detail::SpmvState>(wanted, {a}).update_values(call.space(), matrix);
    } else if (std::holds_alternative<std::unique_ptr<detail::TriangularState>>(plan->state)) {
      held.as<detail::TriangularState>(wanted, {a}).update_values(call.space(), matrix);
    } else {
      held.as<detail::PreconditionerState>(wanted, {a}).update_values(call.space(), matrix, {});
    }
  });
}

int reprosparse_plan_memory_bytes(reprosparse_plan* plan, size_t* bytes) {
  return rc::guarded([&] {
    const std::lock_guard lock(rc::required("the plan", plan).mutex);
    rc::required("the place for the bytes", bytes) =
        std::visit([](const auto& state) { return state->memory_bytes(); }, plan->state);
  });
}

void reprosparse_plan_destroy(reprosparse_plan* plan) {
  if (plan != nullptr) {
    rc::destroy_on(plan->device, plan);
  }
}
