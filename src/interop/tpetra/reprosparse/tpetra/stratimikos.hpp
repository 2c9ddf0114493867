// Our solvers and preconditioners by name, in Stratimikos. An application that includes this header
// links Stratimikos itself.
#pragma once

#include <Stratimikos_LinearSolverBuilder.hpp>
#include <Teuchos_AbstractFactoryStd.hpp>

#include "reprosparse/tpetra/detail/thyra_preconditioner.hpp"
#include "reprosparse/tpetra/detail/thyra_solver.hpp"

namespace reprosparse::tpetra {

/// Adds "ReproSparse" to the builder's "Linear Solver Types" and "Preconditioner Types".
template <class Matrix = Tpetra::CrsMatrix<>>
void register_in_stratimikos(
    Stratimikos::LinearSolverBuilder<typename Matrix::scalar_type>& builder) {
  using Crs = detail::crs_of<Matrix>;
  using Scalar = typename Crs::scalar_type;
  builder.setLinearSolveStrategyFactory(
      Teuchos::abstractFactoryStd<Thyra::LinearOpWithSolveFactoryBase<Scalar>,
                                  detail::ThyraSolverFactory<Crs>>(),
      "ReproSparse");
  builder.setPreconditioningStrategyFactory(
      Teuchos::abstractFactoryStd<Thyra::PreconditionerFactoryBase<Scalar>,
                                  detail::ThyraPreconditionerFactory<Crs>>(),
      "ReproSparse");
}

}  // namespace reprosparse::tpetra
