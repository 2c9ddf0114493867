// Our options and results, as the factories of Belos and Stratimikos have them.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "reprosparse/detail/ops/solvers.hpp"

namespace reprosparse::tpetra::detail {

inline constexpr std::array<std::pair<const char*, Solver>, 4> solver_names{
    {{"CG", Solver::cg},
     {"GMRES", Solver::gmres},
     {"Flexible GMRES", Solver::flexible_gmres},
     {"BiCGStab", Solver::bicgstab}}};

/// These two hold multivectors, and so are not among the valid parameters.
inline constexpr const char* coordinates_name = "Coordinates";
inline constexpr const char* near_null_space_name = "Near Null Space";

/// Only `with_type` does the list choose the method.
Teuchos::RCP<Teuchos::ParameterList> valid_solver_parameters(bool with_type);
Teuchos::RCP<Teuchos::ParameterList> valid_preconditioner_parameters();

// These throw for an unknown parameter.

SolveOptions solve_options(const Teuchos::ParameterList& given, std::optional<Solver> solver,
                           bool prints);
/// With no coordinates or near-null space yet.
reprosparse::detail::PreconditionerSetup preconditioner_setup(Teuchos::ParameterList given);

/// Of several columns: the most iterations, the largest residual, and the first reason for failing.
SolveResult summary_of(const std::vector<SolveResult>& results);

}  // namespace reprosparse::tpetra::detail
