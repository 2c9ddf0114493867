// Assembly and a solve in plain Trilinos: FECrsMatrix, MueLu and Belos.
#pragma once

#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Tpetra_FECrsGraph.hpp>
#include <Tpetra_FECrsMatrix.hpp>
#include <Tpetra_FEMultiVector.hpp>
#include <unordered_set>
#include <vector>

#include "program.hpp"

namespace fem {

using Operator = Tpetra::Operator<double>;

class StockAssembly {
 public:
  StockAssembly(const Mesh& mesh, const Elements& elements) : mesh_(mesh) {
    const auto own = mesh.unknowns()->getLocalElementList();
    std::vector<Global> rows(own.begin(), own.end());
    std::unordered_set<Global> shared;
    for (std::size_t k = 0; k < elements.unknowns.size(); ++k) {
      const Global row = elements.unknowns.data()[k];
      if (row >= 0 && !mesh.unknowns()->isNodeGlobalElement(row) && shared.insert(row).second) {
        rows.push_back(row);
      }
    }
    const auto touched = Mesh::map_of(rows, mesh.unknowns()->getComm());
    const auto graph =
        Teuchos::rcp(new Tpetra::FECrsGraph<>(mesh.unknowns(), touched, 27 * mesh.per_node()));
    graph->beginAssembly();
    for_each_row(elements, [&](std::size_t /*e*/, int /*i*/, Global row, const Free& free) {
      graph->insertGlobalIndices(row, free.count, free.numbers.data());
    });
    for (const Global row : own) {
      if (mesh.is_held(row)) {
        graph->insertGlobalIndices(row, 1, &row);
      }
    }
    graph->endAssembly();
    a_ = Teuchos::rcp(new Tpetra::FECrsMatrix<double>(graph));
    b_ = Teuchos::rcp(new Tpetra::FEMultiVector<double>(
        mesh.unknowns(), Teuchos::rcp(new Tpetra::Import<>(mesh.unknowns(), touched)), 1));
  }

  System fill(const Elements& elements) const {
    a_->beginAssembly();
    b_->beginAssembly();
    a_->setAllToScalar(0);
    b_->putScalar(0);
    for_each_row(elements, [&](std::size_t e, int i, Global row, const Free& free) {
      std::array<double, 24> values;
      for (int k = 0; k < free.count; ++k) {
        values[k] = elements.matrices(e, i, free.places[k]);
      }
      a_->sumIntoGlobalValues(row, free.count, values.data(), free.numbers.data());
      b_->sumIntoGlobalValue(row, 0, elements.loads(e, i));
    });
    a_->endAssembly();
    b_->endAssembly();

    a_->beginModify();
    const Map& columns = *a_->getColMap();
    for (int i = 0; i < static_cast<int>(a_->getLocalNumRows()); ++i) {
      if (const Global row = mesh_.unknowns()->getGlobalElement(i); mesh_.is_held(row)) {
        const int column = columns.getLocalElement(row);
        const double one = 1;
        a_->replaceLocalValues(i, 1, &one, &column);
      }
    }
    a_->endModify();
    return {a_, b_};
  }

 private:
  /// The unknowns of an element that are not held.
  struct Free {
    int count = 0;
    std::array<int, 24> places{};
    std::array<Global, 24> numbers{};
  };

  /// Calls `visit(element, its row, the global row, free)` for each row that is not held.
  template <class Visit>
  void for_each_row(const Elements& elements, const Visit& visit) const {
    for (std::size_t e = 0; e < mesh_.elements(); ++e) {
      Free free;
      for (int i = 0; i < mesh_.width(); ++i) {
        if (elements.unknowns(e, i) >= 0) {
          free.places[free.count] = i;
          free.numbers[free.count++] = elements.unknowns(e, i);
        }
      }
      for (int k = 0; k < free.count; ++k) {
        visit(e, free.places[k], free.numbers[k], free);
      }
    }
  }

  const Mesh& mesh_;
  Teuchos::RCP<Tpetra::FECrsMatrix<double>> a_;
  Teuchos::RCP<Tpetra::FEMultiVector<double>> b_;
};

inline Teuchos::ParameterList muelu_parameters(const Mesh& mesh) {
  Teuchos::ParameterList list;
  list.set("verbosity", "none").set("number of equations", mesh.per_node());
  list.set("smoother: type", "CHEBYSHEV").sublist("smoother: params").set("chebyshev: degree", 2);
  // The default estimate of the largest eigenvalue is too low for elasticity, and CG breaks down.
  if (mesh.per_node() > 1) {
    list.sublist("smoother: params").set("eigen-analysis: type", "cg");
  }
  list.set("nullspace: calculate rotations", mesh.per_node() > 1);
  list.sublist("user data").set("Coordinates", mesh.coordinates());
  return list;
}

/// Returns the iterations to 1e-8, or -1.
inline int solve_with_belos(const char* method, const System& system,
                            const Teuchos::RCP<const Operator>& preconditioner,
                            const Teuchos::RCP<MultiVector>& x, int most_iterations = 1000) {
  const auto problem =
      Teuchos::rcp(new Belos::LinearProblem<double, MultiVector, Operator>(system.a, x, system.b));
  problem->setRightPrec(preconditioner);
  problem->setProblem();
  const auto list = Teuchos::parameterList();
  list->set("Convergence Tolerance", 1e-8).set("Maximum Iterations", most_iterations);
  const auto solver = Belos::SolverFactory<double, MultiVector, Operator>().create(method, list);
  solver->setProblem(problem);
  return solver->solve() == Belos::Converged ? solver->getNumIters() : -1;
}

}  // namespace fem
