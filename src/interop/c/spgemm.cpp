// SpGEMM for C.
#include "interop/c/results.hpp"
#include "reprosparse/detail/retry.hpp"

namespace reprosparse::c {
namespace {

SpgemmOptions options_from(const reprosparse_spgemm_options* pointer) {
  const reprosparse_spgemm_options options = or_zeros(pointer);
  return {mode_from(options.mode_a), mode_from(options.mode_b),
          options.has_memory_budget != 0 ? std::optional(options.memory_budget) : std::nullopt};
}

detail::SpgemmOperands factors(Call& call, const reprosparse_matrix* a,
                               const reprosparse_matrix* b) {
  return {call.matrix("A", a), call.matrix("B", b)};
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_spgemm(const reprosparse_space* space, const reprosparse_matrix* a,
                       const reprosparse_matrix* b, const reprosparse_spgemm_options* options,
                       reprosparse_allocator allocate, void* user) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const auto in = rc::factors(call, a, b);
    rc::Destination result(allocate, user, *a);
    detail::with_less_memory_if_needed(
        rc::options_from(options), [&](const auto& how) { result.compute(call.space(), in, how); });
  });
}

int reprosparse_spgemm_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                            const reprosparse_matrix* b, const reprosparse_spgemm_options* options,
                            reprosparse_plan** plan) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::create_plan(call.space(), {a, b},
                    detail::plan_result(call.space(), rc::factors(call, a, b),
                                        rc::options_from(options), {}, rc::Lifetime::plan),
                    plan);
  });
}

int reprosparse_spgemm_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                               const reprosparse_matrix* a, const reprosparse_matrix* b,
                               reprosparse_matrix* c) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::write_result(call, plan, "an SpGEMM plan", {a, b}, rc::factors(call, a, b), c);
  });
}
