#include "reprosparse/tpetra/detail/parameters.hpp"

#include <Teuchos_StandardParameterEntryValidators.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {
namespace {

Teuchos::RCP<const Teuchos::ParameterEntryValidator> one_of(
    const Teuchos::Array<std::string>& names) {
  return Teuchos::rcp(new Teuchos::StringValidator(names));
}

/// With the defaults. It throws Teuchos' own error for an unknown name, type or choice.
Teuchos::ParameterList completed(Teuchos::ParameterList given,
                                 const Teuchos::ParameterList& valid) {
  given.validateParametersAndSetDefaults(valid);
  return given;
}

}  // namespace

Teuchos::RCP<Teuchos::ParameterList> valid_solver_parameters(bool with_type) {
  const SolveOptions defaults;
  const auto list = Teuchos::parameterList("ReproSparse");
  if (with_type) {
    Teuchos::Array<std::string> names;
    for (const auto& solver : solver_names) {
      names.push_back(solver.first);
    }
    list->set("Solver Type", names[0], "The Krylov method", one_of(names));
  }
  list->set("Convergence Tolerance", -1.0,
            "The largest |b - A x| / |b| to accept. -1 is 1e-8, or 1e-5 in single precision",
            Teuchos::rcp(new Teuchos::AnyNumberParameterEntryValidator()));
  list->set("Maximum Iterations", defaults.max_iterations, "Over all restarts");
  list->set("Num Blocks", defaults.restart, "GMRES starts again after this many iterations");
  list->set("Output Frequency", -1, "Rank 0 prints the residual after so many iterations");
  return list;
}

SolveOptions solve_options(const Teuchos::ParameterList& given, std::optional<Solver> solver,
                           bool prints) {
  const Teuchos::ParameterList list = completed(given, *valid_solver_parameters(!solver));
  SolveOptions options;
  for (const auto& [name, method] : solver_names) {
    if (solver ? method == *solver : list.get<std::string>("Solver Type") == name) {
      options.solver = method;
    }
  }
  if (const auto tolerance = list.get<double>("Convergence Tolerance"); tolerance != -1) {
    options.tolerance = tolerance;
  }
  options.max_iterations = list.get<int>("Maximum Iterations");
  options.restart = list.get<int>("Num Blocks");
  if (const int period = list.get<int>("Output Frequency"); period > 0 && prints) {
    options.monitor = [period](const Iteration& iteration) {
      if (iteration.number % period == 0) {
        std::printf("ReproSparse: iteration %d, residual %.6e\n", iteration.number,
                    iteration.residual);
      }
    };
  }
  return options;
}

Teuchos::RCP<Teuchos::ParameterList> valid_preconditioner_parameters() {
  const MultigridOptions defaults;
  const auto list = Teuchos::parameterList("ReproSparse");
  list->set(
      "Type", "Multigrid", "The method",
      one_of(Teuchos::tuple<std::string>("Multigrid", "Chebyshev", "Gauss-Seidel", "Jacobi")));
  list->set("Degree", ChebyshevOptions().degree, "Chebyshev: of the polynomial");
  list->set("Smoother Degree", defaults.smoother_degree, "Multigrid: of the Chebyshev smoother");
  list->set("Strength Threshold", defaults.strength_threshold,
            "Multigrid: a coupling is weak below this fraction of the strongest in its row");
  list->set("Single Precision", defaults.single_precision, "Multigrid: keep the levels in float");
  list->set("Unknowns Per Node", 0, "Multigrid: 0 takes it from the coordinates, or else is 1");
  return list;
}

reprosparse::detail::PreconditionerSetup preconditioner_setup(Teuchos::ParameterList given) {
  const bool has_coordinates = given.remove(coordinates_name, false);
  const bool has_modes = given.remove(near_null_space_name, false);
  if (has_coordinates && has_modes) {
    throw Error(std::string("give \"") + coordinates_name + "\" or \"" + near_null_space_name +
                "\", but not both");
  }
  const Teuchos::ParameterList list = completed(given, *valid_preconditioner_parameters());
  const auto& type = list.get<std::string>("Type");
  if (type == "Jacobi") {
    return JacobiOptions{};
  }
  if (type == "Gauss-Seidel") {
    return GaussSeidelOptions{Ordering::colours};
  }
  if (type == "Chebyshev") {
    return ChebyshevOptions{list.get<int>("Degree")};
  }
  MultigridOptions options{{},
                           list.get<double>("Strength Threshold"),
                           list.get<int>("Smoother Degree"),
                           list.get<bool>("Single Precision")};
  if (const int unknowns = list.get<int>("Unknowns Per Node"); unknowns != 0) {
    options.unknowns_per_node = unknowns;
  }
  return reprosparse::detail::MultigridSetup{options};
}

SolveResult summary_of(const std::vector<SolveResult>& results) {
  SolveResult all;
  for (const SolveResult& result : results) {
    if (all.converged()) {
      all.reason = result.reason;
      all.message = result.message;
    }
    all.iterations = std::max(all.iterations, result.iterations);
    all.residual =
        std::isnan(all.residual) ? all.residual : std::max(result.residual, all.residual);
  }
  return all;
}

}  // namespace reprosparse::tpetra::detail
