// The triangular solve for C.
#include "interop/c/plan.hpp"

namespace reprosparse::c {
namespace {

TriangularOptions options_from(const reprosparse_triangular_options* pointer) {
  const reprosparse_triangular_options options = or_zeros(pointer);
  return {options.upper != 0 ? Triangle::upper : Triangle::lower, options.unit_diagonal != 0,
          mode_from(options.mode), options.copy_values != 0,
          options.vectors == 0 ? 1 : options.vectors};
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_triangular_solve(const reprosparse_space* space, const reprosparse_matrix* a,
                                 reprosparse_dense b, reprosparse_dense x,
                                 const reprosparse_triangular_options* options) {
  return rc::Call::run(space, [&](rc::Call& call) {
    detail::triangular_solve(call.space(), call.matrix("A", a), call.dense("b", b),
                             call.dense("x", x), rc::options_from(options));
  });
}

int reprosparse_triangular_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                                const reprosparse_triangular_options* options,
                                reprosparse_plan** plan) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::create_plan(
        call.space(), {a},
        detail::plan_triangular(call.space(), call.matrix("A", a), {}, rc::options_from(options)),
        plan);
  });
}

int reprosparse_triangular_apply(const reprosparse_space* space, reprosparse_plan* plan,
                                 const reprosparse_matrix* a, reprosparse_dense b,
                                 reprosparse_dense x) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const rc::Matrix matrix = call.matrix("A", a);
    const rc::HeldPlan held(call.space(), plan);
    held.as<detail::TriangularState>("a triangular plan", {a})
        .solve(call.space(), matrix, call.dense("b", b), call.dense("x", x));
  });
}
