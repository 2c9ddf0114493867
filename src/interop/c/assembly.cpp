// Assembly and transposition for C.
#include "interop/c/results.hpp"

namespace reprosparse::c {
namespace {

AssemblyOptions options_from(const reprosparse_assembly_options* pointer) {
  const reprosparse_assembly_options options = or_zeros(pointer);
  return {options.skip_negative_indices != 0, summation_from(options.exact)};
}

detail::Triplets triplets(Call& call, const reprosparse_matrix* coo) {
  const Matrix a = call.matrix("A", coo, REPROSPARSE_COO);
  return {a.rows, a.cols, a.offsets, a.columns, {a.values, a.num_values, 1, 1, 0, a.scalar}};
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

int reprosparse_assemble(const reprosparse_space* space, const reprosparse_matrix* coo,
                         const reprosparse_assembly_options* options,
                         reprosparse_allocator allocate, void* user) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const auto in = rc::triplets(call, coo);
    rc::Destination(allocate, user, *coo).compute(call.space(), in, rc::options_from(options));
  });
}

int reprosparse_assembly_plan(const reprosparse_space* space, const reprosparse_matrix* coo,
                              const reprosparse_assembly_options* options,
                              reprosparse_plan** plan) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::create_plan(call.space(), {coo},
                    detail::plan_result(call.space(), rc::triplets(call, coo),
                                        rc::options_from(options), {}, rc::Lifetime::plan),
                    plan);
  });
}

int reprosparse_assembly_numeric(const reprosparse_space* space, reprosparse_plan* plan,
                                 const reprosparse_matrix* coo, reprosparse_matrix* c) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::write_result(call, plan, "an assembly plan", {coo}, rc::triplets(call, coo), c);
  });
}

int reprosparse_transpose_matrix(const reprosparse_space* space, const reprosparse_matrix* a,
                                 int conjugate, reprosparse_allocator allocate, void* user) {
  using reprosparse::Mode;
  return rc::Call::run(space, [&](rc::Call& call) {
    const detail::TransposeOperands in{call.matrix("A", a)};
    rc::Destination(allocate, user, *a)
        .compute(call.space(), in, conjugate != 0 ? Mode::conjugate_transpose : Mode::transpose);
  });
}
