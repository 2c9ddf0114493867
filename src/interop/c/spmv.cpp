// SpMV for C.
#include "interop/c/plan.hpp"

namespace reprosparse::c {
namespace {

SpmvOptions options_from(const reprosparse_spmv_options* pointer) {
  const reprosparse_spmv_options options = or_zeros(pointer);
  return {mode_from(options.mode),  summation_from(options.exact),
          options.copy_values != 0, options.vectors == 0 ? 1 : options.vectors,
          options.memory_budget,    options.compress_values != 0};
}

detail::SpmvOperands spmv_operands(const Call& call, const reprosparse_number& alpha,
                                   const Matrix& a, const reprosparse_dense& x,
                                   const reprosparse_number& beta, const reprosparse_dense& y) {
  const Dense out = call.dense("y", y);
  return {number_from("alpha", alpha, out.scalar), a, call.dense("x", x),
          number_from("beta", beta, out.scalar), out};
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_spmv(const reprosparse_space* space, reprosparse_number alpha,
                     const reprosparse_matrix* a, reprosparse_dense x, reprosparse_number beta,
                     reprosparse_dense y, const reprosparse_spmv_options* options) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const reprosparse::SpmvOptions how = rc::options_from(options);
    // A transposed product validates A itself.
    const rc::Matrix matrix =
        reprosparse::impl::transposes(how.mode) ? call.matrix("A", a) : call.valid_matrix("A", a);
    detail::spmv(call.space(), rc::spmv_operands(call, alpha, matrix, x, beta, y), how);
  });
}

int reprosparse_spmv_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                          const reprosparse_spmv_options* options, reprosparse_plan** plan) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::create_plan(
        call.space(), {a},
        detail::plan_spmv(call.space(), call.matrix("A", a), {}, rc::options_from(options)), plan);
  });
}

int reprosparse_spmv_apply(const reprosparse_space* space, reprosparse_plan* plan,
                           reprosparse_number alpha, const reprosparse_matrix* a,
                           reprosparse_dense x, reprosparse_number beta, reprosparse_dense y) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const auto in = rc::spmv_operands(call, alpha, call.matrix("A", a), x, beta, y);
    const rc::HeldPlan held(call.space(), plan);
    held.as<detail::SpmvState>("an SpMV plan", {a}).apply(call.space(), in);
  });
}
