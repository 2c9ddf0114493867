// Reductions, fingerprints and scaling.
#include "reprosparse/detail/ops/vectors.hpp"

#include <nanobind/stl/complex.h>

#include "interop/c/call.hpp"
#include "interop/python/plan.hpp"

namespace reprosparse::python {
namespace {

int memory_of(const Array& x) {
  return x.device() < 0 ? REPROSPARSE_ON_HOST : REPROSPARSE_ON_DEVICE;
}

/// The package makes `results` itself, with the type and the length that the reduction needs.
void* place_for(const Array& results, const Array& x) {
  results.require_device("x", x.device());
  return results.list();
}

void dot(Stream stream, nb::handle first, nb::handle second, nb::handle out) {
  const Array x = Array::input("x", first);
  const Array y = Array::input("y", second);
  y.require_device("x", x.device());
  y.require_scalar("x", x.scalar());
  const reprosparse_dense dense[] = {x.dense(), y.dense()};
  const Array results = Array::output("the result", out);
  void* const place = place_for(results, x);
  Call(x.device(), stream).run([&](auto space) {
    return reprosparse_dot(space, dense[0], dense[1], place, memory_of(x));
  });
}

void reduce(Stream stream, int reduction, nb::handle vectors, nb::handle out) {
  const Array x = Array::input("x", vectors);
  const reprosparse_dense dense = x.dense();
  const Array results = Array::output("the result", out);
  void* const place = place_for(results, x);
  Call(x.device(), stream).run([&](auto space) {
    return reprosparse_reduce(space, reduction, dense, place, memory_of(x));
  });
}

std::uint64_t dense_fingerprint(Stream stream, nb::handle vectors) {
  const Array x = Array::input("x", vectors);
  const reprosparse_dense dense = x.dense();
  std::uint64_t hash = 0;
  Call(x.device(), stream).run([&](auto space) {
    return reprosparse_dense_fingerprint(space, dense, &hash);
  });
  return hash;
}

std::uint64_t matrix_fingerprint(Stream stream, const Matrix& a) {
  std::uint64_t hash = 0;
  Call(a.device(), stream).run([&](auto space) {
    return reprosparse_matrix_fingerprint(space, a.get(), &hash);
  });
  return hash;
}

}  // namespace

void scale(int device, Stream stream, Factor alpha, const char* name, const reprosparse_dense& x,
           const reprosparse_dense& y) {
  Call(device, stream).run([&](auto space) {
    return c::Call::run(space, [&](c::Call& call) {
      detail::UpdateOperands in;
      in.x = call.dense(name, x);
      in.y = in.z = call.dense("y", y);
      in.alpha.number = c::number_from("alpha", number_of(alpha), in.x.scalar);
      detail::update(call.space(), in);
    });
  });
}

void bind_vectors(nb::module_& module) {
  module.def("dot", dot);
  module.def("reduce", reduce);
  module.def("dense_fingerprint", dense_fingerprint);
  module.def("matrix_fingerprint", matrix_fingerprint);
  module.def("scale", [](Stream stream, Factor alpha, nb::handle x, nb::handle y) {
    const Array from = Array::input("x", x);
    const Array to = Array::output("y", y);
    scale(from.device(), stream, alpha, "x", from.dense(), to.dense());
  });
}

}  // namespace reprosparse::python
