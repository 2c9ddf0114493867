// The operations that make a matrix. Python allocates it, so it belongs to the caller's library.
#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>

#include <optional>

#include "interop/python/plan.hpp"

namespace reprosparse::python {
namespace {

/// `allocate(rows, cols, entries)` returns a `Matrix` with those sizes.
class Allocation {
 public:
  Allocation(Stream stream, const Matrix& a, nb::callable allocate)
      : call_(a.device(), stream), a_(a), allocate_(std::move(allocate)) {}

  /// `compute(space, allocator, user)` is a function of the C interface.
  template <class Compute>
  void fill(const Compute& compute) {
    call_.run([&](auto space) { return compute(space, provide, this); });
  }

 private:
  static int provide(void* user, reprosparse_arrays* result) {
    Allocation& self = *static_cast<Allocation*>(user);
    return self.call_.call_back([&] {
      // A product tries again with less memory.
      self.call_.forget_failure();
      self.c_ = nb::cast<Matrix>(self.allocate_(result->rows, result->cols, result->entries));
      self.a_.require_alike(*self.c_, "the result");
      *result = self.c_->arrays();
    });
  }

  Call call_;
  const Matrix& a_;
  nb::callable allocate_;
  std::optional<Matrix> c_;
};

void spgemm(Stream stream, const Matrix& a, const Matrix& b, int mode_a, int mode_b,
            nb::callable allocate) {
  a.require_alike(b, "B");
  const reprosparse_spgemm_options options{mode_a, mode_b, 0, 0};
  Allocation(stream, a, std::move(allocate)).fill([&](auto space, auto allocator, auto user) {
    return reprosparse_spgemm(space, a.get(), b.get(), &options, allocator, user);
  });
}

Plan spgemm_plan(Stream stream, const Matrix& a, const Matrix& b, int mode_a, int mode_b,
                 std::optional<std::size_t> budget) {
  a.require_alike(b, "B");
  const reprosparse_spgemm_options options{mode_a, mode_b, static_cast<int>(budget.has_value()),
                                           budget.value_or(0)};
  return {stream, {a, b}, [&](auto space, auto made) {
            return reprosparse_spgemm_plan(space, a.get(), b.get(), &options, made);
          }};
}

void spgemm_numeric(const Plan& plan, Stream stream, const Matrix& a, const Matrix& b,
                    const Matrix& c) {
  a.require_alike(b, "B");
  a.require_alike(c, "out");
  plan.call(stream, a).run([&](auto space) {
    return reprosparse_spgemm_numeric(space, plan.get(), a.get(), b.get(), c.get());
  });
}

void spadd(Stream stream, Factor alpha, const Matrix& a, Factor beta, const Matrix& b, int mode_b,
           nb::callable allocate) {
  a.require_alike(b, "B");
  const reprosparse_spadd_options options{REPROSPARSE_NORMAL, mode_b};
  Allocation(stream, a, std::move(allocate)).fill([&](auto space, auto allocator, auto user) {
    return reprosparse_spadd(space, number_of(alpha), a.get(), number_of(beta), b.get(), &options,
                             allocator, user);
  });
}

Plan spadd_plan(Stream stream, const Matrix& a, const Matrix& b, int mode_b) {
  a.require_alike(b, "B");
  const reprosparse_spadd_options options{REPROSPARSE_NORMAL, mode_b};
  return {stream, {a, b}, [&](auto space, auto made) {
            return reprosparse_spadd_plan(space, a.get(), b.get(), &options, made);
          }};
}

void spadd_numeric(const Plan& plan, Stream stream, Factor alpha, const Matrix& a, Factor beta,
                   const Matrix& b, const Matrix& c) {
  a.require_alike(b, "B");
  a.require_alike(c, "out");
  plan.call(stream, a).run([&](auto space) {
    return reprosparse_spadd_numeric(space, plan.get(), number_of(alpha), a.get(), number_of(beta),
                                     b.get(), c.get());
  });
}

void assemble(Stream stream, const Matrix& coo, bool exact, nb::callable allocate) {
  const reprosparse_assembly_options options{0, static_cast<int>(exact)};
  Allocation(stream, coo, std::move(allocate)).fill([&](auto space, auto allocator, auto user) {
    return reprosparse_assemble(space, coo.get(), &options, allocator, user);
  });
}

Plan assembly_plan(Stream stream, const Matrix& coo, bool exact) {
  const reprosparse_assembly_options options{0, static_cast<int>(exact)};
  return {stream, {coo}, [&](auto space, auto made) {
            return reprosparse_assembly_plan(space, coo.get(), &options, made);
          }};
}

void assembly_numeric(const Plan& plan, Stream stream, const Matrix& coo, const Matrix& c) {
  coo.require_alike(c, "out");
  plan.call(stream, coo).run([&](auto space) {
    return reprosparse_assembly_numeric(space, plan.get(), coo.get(), c.get());
  });
}

void transpose(Stream stream, const Matrix& a, nb::callable allocate) {
  Allocation(stream, a, std::move(allocate)).fill([&](auto space, auto allocator, auto user) {
    return reprosparse_transpose_matrix(space, a.get(), 0, allocator, user);
  });
}

nb::tuple result_sizes(const Plan& plan) {
  reprosparse_arrays result{};
  check(reprosparse_plan_result(plan.get(), &result));
  return nb::make_tuple(result.rows, result.cols, result.entries);
}

}  // namespace

void bind_results(nb::module_& module) {
  module.def("spgemm", spgemm);
  module.def("spgemm_plan", spgemm_plan, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("spgemm_numeric", spgemm_numeric);
  module.def("spadd", spadd);
  module.def("spadd_plan", spadd_plan);
  module.def("spadd_numeric", spadd_numeric);
  module.def("assemble", assemble);
  module.def("assembly_plan", assembly_plan);
  module.def("assembly_numeric", assembly_numeric);
  module.def("transpose", transpose);
  module.def("result_sizes", result_sizes);
}

}  // namespace reprosparse::python
