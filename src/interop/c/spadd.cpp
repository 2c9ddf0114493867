// SpAdd for C.
#include "interop/c/results.hpp"

namespace reprosparse::c {
namespace {

SpaddOptions options_from(const reprosparse_spadd_options* pointer) {
  const reprosparse_spadd_options options = or_zeros(pointer);
  return {mode_from(options.mode_a), mode_from(options.mode_b)};
}

detail::SpaddOperands terms(Call& call, const reprosparse_number& alpha,
                            const reprosparse_matrix* a, const reprosparse_number& beta,
                            const reprosparse_matrix* b) {
  const Matrix first = call.matrix("A", a);
  return {first, call.matrix("B", b), number_from("alpha", alpha, first.scalar),
          number_from("beta", beta, first.scalar)};
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_spadd(const reprosparse_space* space, reprosparse_number alpha,
                      const reprosparse_matrix* a, reprosparse_number beta,
                      const reprosparse_matrix* b, const reprosparse_spadd_options* options,
                      reprosparse_allocator allocate, void* user) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const auto in = rc::terms(call, alpha, a, beta, b);
    rc::Destination(allocate, user, *a).compute(call.space(), in, rc::options_from(options));
  });
}

int reprosparse_spadd_plan(const reprosparse_space* space, const reprosparse_matrix* a,
                           const reprosparse_matrix* b, const reprosparse_spadd_options* options,
                           reprosparse_plan** plan) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::create_plan(call.space(), {a, b},
                    detail::plan_result(call.space(), rc::terms(call, {}, a, {}, b),
                                        rc::options_from(options), {}, rc::Lifetime::plan),
                    plan);
  });
}

int reprosparse_spadd_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                              reprosparse_number alpha, const reprosparse_matrix* a,
                              reprosparse_number beta, const reprosparse_matrix* b,
                              reprosparse_matrix* c) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::write_result(call, plan, "an SpAdd plan", {a, b}, rc::terms(call, alpha, a, beta, b), c);
  });
}
