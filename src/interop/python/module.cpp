// The compiled part of the Python package. reprosparse/_core.pyi describes it.
#include <pthread.h>

#include "interop/c/call.hpp"
#include "interop/python/lending.hpp"
#include "interop/python/plan.hpp"

namespace reprosparse::python {
namespace {

Matrix make_matrix(std::int64_t rows, std::int64_t cols, nb::handle offsets, nb::handle columns,
                   nb::handle values, bool is_coo, bool is_trusted, bool is_written) {
  reprosparse_arrays arrays{};
  arrays.rows = rows;
  arrays.cols = cols;
  arrays.format = is_coo ? REPROSPARSE_COO : REPROSPARSE_CSR;
  arrays.trusted = static_cast<int>(is_trusted);
  const auto hold = is_written ? Array::output : Array::input;
  return {arrays, hold("an array of indices", offsets), hold("an array of indices", columns),
          hold("the matrix", values)};
}

std::uint64_t pattern_hash(const Matrix& a, Stream stream) {
  std::uint64_t hash = 0;
  Call(a.device(), stream).run([&](auto space) {
    return c::Call::run(space,
                        [&](c::Call& call) { hash = a.get()->pattern->hash(call.space(), "A"); });
  });
  return hash;
}

void update_values(Plan& plan, Stream stream, const Matrix& a) {
  plan.call(stream, a).run(
      [&](auto space) { return reprosparse_plan_update_values(space, plan.get(), a.get()); });
  plan.keep(a);
}

std::size_t memory_bytes(const Plan& plan) {
  std::size_t bytes = 0;
  Call(-1, 0).run(
      [&](auto /*space*/) { return reprosparse_plan_memory_bytes(plan.get(), &bytes); });
  return bytes;
}

}  // namespace
}  // namespace reprosparse::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's signature
NB_MODULE(_core, module) {
  using namespace reprosparse::python;
  // A daemon thread's objects are never freed, which is no fault of the binding.
  nb::set_leak_warnings(false);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(RunningCall::close));
  pthread_atfork(nullptr, nullptr, RunningCall::forget_after_fork);
  reprosparse::c::checks_addresses = false;

  module.attr("version") = reprosparse_version();
  module.attr("device_backend") = reprosparse_device_backend();
  module.def("limit_threads", [](int threads) { thread_limit = threads; });
  module.def("borrow_from", borrow_from);
  nb::class_<Matrix>(module, "Matrix")
      .def("with_values", &Matrix::with_values)
      .def("pattern_hash", pattern_hash);
  module.def("matrix", make_matrix);
  nb::class_<Plan>(module, "Plan")
      .def("update_values", update_values)
      .def("memory_bytes", memory_bytes);

  bind_products(module);
  bind_results(module);
  bind_solvers(module);
  bind_vectors(module);
}
