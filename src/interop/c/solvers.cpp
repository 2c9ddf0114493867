// Preconditioners and Krylov solvers for C.
#include <optional>
#include <string>
#include <vector>

#include "interop/c/plan.hpp"

namespace reprosparse::c {
namespace {

static_assert(REPROSPARSE_GMRES == static_cast<int>(Solver::gmres) &&
              REPROSPARSE_FLEXIBLE_GMRES == static_cast<int>(Solver::flexible_gmres));
static_assert(REPROSPARSE_ITERATION_LIMIT == static_cast<int>(StopReason::iteration_limit) &&
              REPROSPARSE_NOT_FINITE == static_cast<int>(StopReason::not_finite) &&
              REPROSPARSE_INDEFINITE == static_cast<int>(StopReason::indefinite) &&
              REPROSPARSE_BREAKDOWN == static_cast<int>(StopReason::breakdown) &&
              REPROSPARSE_STAGNATION == static_cast<int>(StopReason::stagnation));

thread_local std::vector<double> last_history;

detail::MultigridSetup multigrid_from(const Call& call,
                                      const reprosparse_preconditioner_options& options) {
  detail::MultigridSetup setup{};
  if (options.unknowns_per_node != 0) {
    setup.options.unknowns_per_node = options.unknowns_per_node;
  }
  if (options.degree != 0) {
    setup.options.smoother_degree = options.degree;
  }
  setup.options.strength_threshold = options.strength_threshold;
  setup.options.single_precision = options.single_precision != 0;
  if (options.coordinates.scalar != 0 && options.near_null_space.scalar != 0) {
    fail("multigrid takes coordinates or a near-null space, but not both");
  }
  if (options.coordinates.scalar != 0) {
    setup.coordinates = call.dense("the coordinates", options.coordinates);
    const ScalarKind scalar = setup.coordinates->scalar;
    impl::check_scalar("the array of coordinates", scalar, impl::real_kind(scalar));
  }
  if (options.near_null_space.scalar != 0) {
    setup.near_null_space = call.dense("the near-null space", options.near_null_space);
  }
  return setup;
}

detail::PreconditionerSetup setup_from(const Call& call,
                                       const reprosparse_preconditioner_options& options) {
  const Ordering ordering = options.colours != 0 ? Ordering::colours : Ordering::natural;
  switch (options.method) {
    case REPROSPARSE_MULTIGRID:
      return multigrid_from(call, options);
    case REPROSPARSE_JACOBI:
      return JacobiOptions{};
    case REPROSPARSE_CHEBYSHEV:
      return options.degree != 0 ? ChebyshevOptions{options.degree} : ChebyshevOptions{};
    case REPROSPARSE_GAUSS_SEIDEL:
      return GaussSeidelOptions{ordering};
    case REPROSPARSE_ILU:
      return IluOptions{options.level, ordering, options.symmetric != 0};
    default:
      fail("the preconditioner's method is ", options.method, ", which is none of its constants");
  }
}

void check_callback(const char* name, int returned) {
  if (returned != 0) {
    throw Failure(REPROSPARSE_CALLBACK_FAILURE,
                  std::string(name) + " returned " + std::to_string(returned));
  }
}

detail::Callback callback_from(const char* name, reprosparse_operator function, void* user) {
  return [=](const void* x, void* y) { check_callback(name, function(user, x, y)); };
}

SolveOptions options_from(const reprosparse_solve_options& options) {
  SolveOptions how{choice("the solver", options.solver, Solver::bicgstab),
                   options.tolerance < 0 ? std::nullopt : std::optional(options.tolerance),
                   options.max_iterations, options.restart};
  if (options.monitor != nullptr) {
    how.monitor = [&options](const Iteration& iteration) {
      check_callback("the monitor",
                     options.monitor(options.user, iteration.number, iteration.residual));
    };
  }
  return how;
}

SolveResult solve_system(Call& call, const reprosparse_matrix* a, reprosparse_plan* preconditioner,
                         detail::SolveOperands in, const reprosparse_solve_options& options) {
  if ((a != nullptr && options.apply_matrix != nullptr) ||
      (preconditioner != nullptr && options.apply_preconditioner != nullptr)) {
    fail("the matrix or the preconditioner is given both as a handle and as a function");
  }
  if (options.apply_matrix != nullptr) {
    in.a = callback_from("apply_matrix", options.apply_matrix, options.user);
  } else {
    in.a = call.matrix("A", a);
  }
  std::optional<HeldPlan> held;
  if (preconditioner != nullptr) {
    in.preconditioner = &held.emplace(call.space(), preconditioner)
                             .as<detail::PreconditionerState>("a preconditioner", {});
  } else if (options.apply_preconditioner != nullptr) {
    in.preconditioner =
        callback_from("apply_preconditioner", options.apply_preconditioner, options.user);
  }
  return detail::solve(call.space(), in, options_from(options));
}

void report_on(SolveResult result, reprosparse_solve_report* report) {
  if (report != nullptr) {
    last_history = std::move(result.history);
    *report = {static_cast<int>(result.reason), result.iterations, result.residual,
               last_history.data(), static_cast<Index>(last_history.size())};
  }
  if (!result.converged()) {
    throw Failure(REPROSPARSE_NOT_CONVERGED, result.message);
  }
}

}  // namespace
}  // namespace reprosparse::c

namespace rc = reprosparse::c;
namespace detail = reprosparse::detail;

reprosparse_preconditioner_options reprosparse_preconditioner_defaults() {
  constexpr reprosparse::MultigridOptions multigrid;
  reprosparse_preconditioner_options options{};
  options.single_precision = static_cast<int>(multigrid.single_precision);
  options.strength_threshold = multigrid.strength_threshold;
  return options;
}

int reprosparse_preconditioner(const reprosparse_space* space, const reprosparse_matrix* a,
                               const reprosparse_preconditioner_options* options,
                               reprosparse_plan** preconditioner) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const auto setup =
        rc::setup_from(call, options != nullptr ? *options : reprosparse_preconditioner_defaults());
    rc::create_plan(call.space(), {a},
                    detail::plan_preconditioner(call.space(), call.matrix("A", a), {}, {}, setup),
                    preconditioner);
  });
}

int reprosparse_preconditioner_apply(const reprosparse_space* space,
                                     reprosparse_plan* preconditioner, reprosparse_dense b,
                                     reprosparse_dense x) {
  return rc::Call::run(space, [&](rc::Call& call) {
    const rc::HeldPlan held(call.space(), preconditioner);
    held.as<detail::PreconditionerState>("a preconditioner", {})
        .apply(call.space(), call.dense("b", b), call.dense("x", x));
  });
}

reprosparse_solve_options reprosparse_solve_defaults() {
  const reprosparse::SolveOptions usual;
  reprosparse_solve_options options{};
  options.max_iterations = usual.max_iterations;
  options.restart = usual.restart;
  options.tolerance = -1;
  return options;
}

int reprosparse_solve(const reprosparse_space* space, const reprosparse_matrix* a,
                      reprosparse_plan* preconditioner, reprosparse_dense b, reprosparse_dense x,
                      const reprosparse_solve_options* options, reprosparse_solve_report* report) {
  return rc::Call::run(space, [&](rc::Call& call) {
    rc::report_on(
        rc::solve_system(call, a, preconditioner, {{}, {}, call.dense("b", b), call.dense("x", x)},
                         options != nullptr ? *options : reprosparse_solve_defaults()),
        report);
  });
}
