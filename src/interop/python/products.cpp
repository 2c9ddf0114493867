// SpMV and its gradient.
#include <nanobind/stl/complex.h>

#include "interop/c/call.hpp"
#include "interop/python/plan.hpp"
#include "reprosparse/detail/ops/gradient.hpp"

namespace reprosparse::python {
namespace {

void spmv(Stream stream, const Matrix& a, Factor alpha, nb::handle x, Factor beta, nb::handle y,
          int mode, bool exact) {
  const auto v = Vectors::of_product(a, x, y);
  const reprosparse_spmv_options options{mode, static_cast<int>(exact), 0, 0, 0, 0};
  Call(a.device(), stream).run([&](auto space) {
    return reprosparse_spmv(space, number_of(alpha), a.get(), v.input, number_of(beta), v.output,
                            &options);
  });
}

Plan spmv_plan(Stream stream, const Matrix& a, int mode, bool exact, bool copy_values,
               int vectors) {
  const reprosparse_spmv_options options{
      mode, static_cast<int>(exact), static_cast<int>(copy_values), 0, vectors, 0};
  return {stream, {a}, [&](auto space, auto made) {
            return reprosparse_spmv_plan(space, a.get(), &options, made);
          }};
}

void spmv_apply(const Plan& plan, Stream stream, const Matrix& a, Factor alpha, nb::handle x,
                Factor beta, nb::handle y) {
  const auto v = Vectors::of_product(a, x, y);
  plan.call(stream, a).run([&](auto space) {
    return reprosparse_spmv_apply(space, plan.get(), number_of(alpha), a.get(), v.input,
                                  number_of(beta), v.output);
  });
}

void spmv_gradient(Stream stream, const Matrix& a, int mode, nb::handle x, nb::handle g,
                   nb::handle out) {
  const Array held[] = {Array::input("x", x), Array::input("the gradient", g),
                        Array::output("out", out)};
  const reprosparse_dense dense[] = {vectors_for(a, held[0], true), vectors_for(a, held[1], true),
                                     vectors_for(a, held[2], true)};
  Call(a.device(), stream).run([&](auto space) {
    return c::Call::run(space, [&](c::Call& call) {
      detail::spmv_gradient(call.space(), call.matrix("A", a.get()), c::mode_from(mode),
                            call.dense("x", dense[0]), call.dense("the gradient", dense[1]),
                            call.dense("out", dense[2]));
    });
  });
}

}  // namespace

void bind_products(nb::module_& module) {
  module.def("spmv", spmv);
  module.def("spmv_plan", spmv_plan);
  module.def("spmv_apply", spmv_apply);
  module.def("spmv_gradient", spmv_gradient);
}

}  // namespace reprosparse::python
