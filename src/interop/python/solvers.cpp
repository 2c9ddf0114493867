// Triangular solves, preconditioners and Krylov solvers.
#include <nanobind/stl/vector.h>

#include <chrono>
#include <type_traits>
#include <vector>

#include "interop/python/plan.hpp"

namespace reprosparse::python {
namespace {

using Clock = std::chrono::steady_clock;
/// How often a solve takes the GIL, so that Ctrl-C can end it.
constexpr std::chrono::milliseconds signal_interval{100};

void triangular_solve(Stream stream, const Matrix& a, nb::handle b, nb::handle x, bool upper,
                      bool unit_diagonal, int mode) {
  const auto v = Vectors::of_system(a, b, x);
  const reprosparse_triangular_options options{static_cast<int>(upper),
                                               static_cast<int>(unit_diagonal), mode, 0, 0};
  Call(a.device(), stream).run([&](auto space) {
    return reprosparse_triangular_solve(space, a.get(), v.input, v.output, &options);
  });
}

Plan triangular_plan(Stream stream, const Matrix& a, bool upper, bool unit_diagonal, int mode) {
  const reprosparse_triangular_options options{static_cast<int>(upper),
                                               static_cast<int>(unit_diagonal), mode, 0, 0};
  return {stream, {a}, [&](auto space, auto made) {
            return reprosparse_triangular_plan(space, a.get(), &options, made);
          }};
}

void triangular_apply(const Plan& plan, Stream stream, const Matrix& a, nb::handle b,
                      nb::handle x) {
  const auto v = Vectors::of_system(a, b, x);
  plan.call(stream, a).run([&](auto space) {
    return reprosparse_triangular_apply(space, plan.get(), a.get(), v.input, v.output);
  });
}

/// Sets an option from the keyword of its name, if there is one.
template <class Option>
void read_option(const nb::dict& keywords, const char* name, Option& option) {
  if (keywords.contains(name) && !nb::try_cast(keywords[name], option)) {
    raise(PyExc_TypeError, name,
          std::is_integral_v<Option> ? " must be a 32-bit integer" : " must be a number", ", not ",
          nb::repr(keywords[name]).c_str());
  }
}

Plan preconditioner(Stream stream, const Matrix& a, int method, const nb::dict& keywords) {
  reprosparse_preconditioner_options options = reprosparse_preconditioner_defaults();
  options.method = method;
  read_option(keywords, "degree", options.degree);
  read_option(keywords, "colours", options.colours);
  read_option(keywords, "level", options.level);
  read_option(keywords, "symmetric", options.symmetric);
  read_option(keywords, "unknowns_per_node", options.unknowns_per_node);
  read_option(keywords, "single_precision", options.single_precision);
  read_option(keywords, "strength_threshold", options.strength_threshold);
  std::vector<Array> held;
  if (keywords.contains("coordinates")) {
    held.push_back(Array::input("coordinates", keywords["coordinates"]));
    held.back().require_device("A", a.device());
    options.coordinates = held.back().dense();
  }
  if (keywords.contains("near_null_space")) {
    held.push_back(Array::input("near_null_space", keywords["near_null_space"]));
    options.near_null_space = vectors_for(a, held.back(), false);
  }
  return {stream, {a}, [&](auto space, auto made) {
            return reprosparse_preconditioner(space, a.get(), &options, made);
          }};
}

void precondition(const Plan& plan, Stream stream, nb::handle b, nb::handle x) {
  const auto v = Vectors::of_system(plan.a(), b, x);
  Call(plan.a().device(), stream).run([&](auto space) {
    return reprosparse_preconditioner_apply(space, plan.get(), v.input, v.output);
  });
}

/// A solve's functions. The solver's own vectors never reach Python, which could keep them too
/// long: a function finds its argument in `argument`, and its result is copied back.
struct Functions {
  Call& call;
  Stream stream;
  nb::handle matrix;
  nb::handle preconditioner;
  nb::handle monitor;
  const Array& argument;
  Clock::time_point next_look = Clock::now() + signal_interval;

  int apply(nb::handle function, const char* name, const void* x, void* y) const {
    return call.call_back([&] {
      const reprosparse_dense to = argument.dense();
      scale(argument.device(), stream, 1, "x", reprosparse_vector(to.scalar, to.rows, x), to);
      const Array result = Array::input(name, function());
      result.require_device("b", argument.device());
      result.require_scalar("b", to.scalar);
      if (result.dense().rows != to.rows || result.dense().cols != 1) {
        raise(PyExc_ValueError, name, " must be one vector of b's length, ", to.rows);
      }
      scale(argument.device(), stream, 1, name, result.dense(),
            reprosparse_vector(to.scalar, to.rows, y));
    });
  }

  int look_for_signals() {
    if (Clock::now() < next_look) {
      return 0;
    }
    next_look = Clock::now() + signal_interval;
    return call.call_back([] {
      const RunningCall unless_exiting;
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
    });
  }

  void join(reprosparse_solve_options& options) {
    options.user = this;
    if (!nb::isinstance<Matrix>(matrix)) {
      options.apply_matrix = [](void* user, const void* x, void* y) {
        const auto& self = *static_cast<Functions*>(user);
        return self.apply(self.matrix, "A's result", x, y);
      };
    }
    if (!preconditioner.is_none() && !nb::isinstance<Plan>(preconditioner)) {
      options.apply_preconditioner = [](void* user, const void* x, void* y) {
        const auto& self = *static_cast<Functions*>(user);
        return self.apply(self.preconditioner, "M's result", x, y);
      };
    }
    if (!monitor.is_none()) {
      options.monitor = [](void* user, int iteration, double residual) {
        const auto& self = *static_cast<Functions*>(user);
        return self.call.call_back([&] { self.monitor(iteration, residual); });
      };
    } else if (argument.device() < 0) {
      // A GPU would have to wait for each iteration.
      options.monitor = [](void* user, int /*iteration*/, double /*residual*/) {
        return static_cast<Functions*>(user)->look_for_signals();
      };
    }
  }
};

/// Returns the reason, the message, the iterations, the residual and its history.
nb::tuple solve(Stream stream, nb::handle a, nb::handle m, nb::handle right, nb::handle guess,
                nb::handle argument, nb::handle monitor, const nb::dict& keywords) {
  const Array b = Array::input("b", right);
  const Array x = Array::output("x0", guess);
  x.require_device("b", b.device());
  x.require_scalar("b", b.scalar());
  const reprosparse_dense dense[] = {b.dense(), x.dense()};
  const Matrix* const matrix = nb::isinstance<Matrix>(a) ? nb::inst_ptr<Matrix>(a) : nullptr;
  const Plan* const plan = nb::isinstance<Plan>(m) ? nb::inst_ptr<Plan>(m) : nullptr;
  if (matrix != nullptr) {
    vectors_for(*matrix, b, true);
  }
  if (plan != nullptr) {
    b.require_device("M", plan->a().device());
    b.require_scalar("M", plan->a().arrays().scalar);
  }
  reprosparse_solve_options options = reprosparse_solve_defaults();
  read_option(keywords, "method", options.solver);
  read_option(keywords, "rtol", options.tolerance);
  read_option(keywords, "maxiter", options.max_iterations);
  read_option(keywords, "restart", options.restart);

  Call call(b.device(), stream);
  const Array held = Array::output("b", argument);
  Functions functions{call, stream, a, m, monitor, held};
  functions.join(options);
  reprosparse_solve_report report{};
  const bool converged = call.run([&](auto space) {
    return reprosparse_solve(space, matrix != nullptr ? matrix->get() : nullptr,
                             plan != nullptr ? plan->get() : nullptr, dense[0], dense[1], &options,
                             &report);
  });
  return nb::make_tuple(report.reason, converged ? "converged" : reprosparse_last_error(),
                        report.iterations, report.residual,
                        std::vector(report.history, report.history + report.history_length));
}

}  // namespace

void bind_solvers(nb::module_& module) {
  module.def("triangular_solve", triangular_solve);
  module.def("triangular_plan", triangular_plan);
  module.def("triangular_apply", triangular_apply);
  module.def("preconditioner", preconditioner);
  module.def("precondition", precondition);
  module.def("solve", solve, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace reprosparse::python
