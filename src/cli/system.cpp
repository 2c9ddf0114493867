#include "cli/system.hpp"

namespace reprosparse::cli {

Solver usual_solver(Space space, const Sparse& a) {
  const auto product = [&](Mode mode) {
    return run_spmv(space, a, default_problem(a, {mode})).fingerprint;
  };
  return product(Mode::normal) == product(Mode::conjugate_transpose) ? Solver::cg : Solver::gmres;
}

std::unique_ptr<detail::PreconditionerState> set_up(Space space, const Sparse& a,
                                                    const System& system) {
  const auto plan = [&](const detail::PreconditionerSetup& setup) {
    return detail::plan_preconditioner(space, a, {}, {}, setup);
  };
  switch (system.preconditioner) {
    case Method::none:
      return nullptr;
    case Method::jacobi:
      return plan(JacobiOptions{});
    case Method::chebyshev:
      return plan(ChebyshevOptions{});
    case Method::gauss_seidel:
      return plan(GaussSeidelOptions{Ordering::natural, true});
    case Method::ilu:
      return plan(IluOptions{0, Ordering::natural, system.options.solver == Solver::cg});
    case Method::multigrid:
      break;
  }
  const MultigridOptions options{system.unknowns_per_node};
  if (!system.host_coordinates) {
    return plan(detail::MultigridSetup{options});
  }
  const Dense coordinates = upload(space, *system.host_coordinates);
  return plan(detail::MultigridSetup{options, coordinates});
}

Solved run_solve(Space space, const Sparse& a, const System& system) {
  const Dense b = upload(space, system.host_b);
  Solved x;
  x.value = upload(space, zeros(b.scalar, b.rows, b.cols));
  std::unique_ptr<detail::PreconditionerState> preconditioner;
  x.setup_seconds = seconds_of(space, [&] { preconditioner = set_up(space, a, system); });
  detail::SolveOperands in{a, {}, {}, {}};
  if (preconditioner) {
    in.preconditioner = preconditioner.get();
    x.levels = preconditioner->levels();
  }
  x.seconds = seconds_of(space, [&] {
    for (std::int64_t j = 0; j < b.cols && (j == 0 || x.results.back().converged()); ++j) {
      in.b = impl::columns_of(b, j, 1);
      in.x = impl::columns_of(x.value, j, 1);
      x.results.push_back(detail::solve(space, in, system.options));
    }
  });
  x.fingerprint = detail::fingerprint(space, x.value);
  return x;
}

}  // namespace reprosparse::cli
