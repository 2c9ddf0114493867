// The Krylov methods of reprosparse/solve.hpp over MPI ranks, with the same bits.
#pragma once

#include <Tpetra_Operator.hpp>
#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "reprosparse/solver_options.hpp"
#include "reprosparse/tpetra/detail/column_function.hpp"

namespace reprosparse::tpetra {

/// The inverse of A, up to a tolerance. `solve` and `apply` are collective.
template <class Scalar = Tpetra::CrsMatrix<>::scalar_type,
          class LocalOrdinal = Tpetra::CrsMatrix<>::local_ordinal_type,
          class GlobalOrdinal = Tpetra::CrsMatrix<>::global_ordinal_type,
          class Node = Tpetra::CrsMatrix<>::node_type>
class KrylovSolver : public Tpetra::Operator<Scalar, LocalOrdinal, GlobalOrdinal, Node> {
  using Base = Tpetra::Operator<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Crs = Tpetra::CrsMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using MultiVector = Tpetra::MultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Map = typename Crs::map_type;

 public:
  /// A `CrsMatrix` is multiplied by ReproSparse. Any other operator must be reproducible itself.
  /// The preconditioner may be null.
  KrylovSolver(const Teuchos::RCP<const Base>& a, const Teuchos::RCP<const Base>& preconditioner,
               SolveOptions solve_options = {})
      : options(std::move(solve_options)),
        operators_{detail::not_null(a, "the operator"), preconditioner},
        a_(a),
        preconditioner_(preconditioner) {}

  Teuchos::RCP<const Map> getDomainMap() const override { return operators_[0]->getRangeMap(); }
  Teuchos::RCP<const Map> getRangeMap() const override { return operators_[0]->getDomainMap(); }

  /// Improves each column of X, which holds the first guess. Returns the result of each.
  std::vector<SolveResult> solve(const MultiVector& b, MultiVector& x) const {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::solve");
    std::optional<detail::Input<MultiVector>> in;
    std::optional<detail::Output<MultiVector>> out;
    const std::exception_ptr failure = detail::attempt([&] {
      detail::require_map(b, "B", *getDomainMap(), "A's range map");
      detail::require_map(x, "X", *getRangeMap(), "A's domain map");
      detail::require_count("the number of X's columns", x.getNumVectors(), b.getNumVectors());
      in.emplace(b);
      out.emplace(x);
    });
    detail::network_of(*getDomainMap())
        ->agree(failure,
                {"the number of B's columns", static_cast<std::int64_t>(b.getNumVectors())});
    std::vector<SolveResult> results = solve_columns(in->dense(), out->dense(), false);
    out->finish();
    return results;
  }

  /// Y = alpha * A^-1 * X + beta * Y, from a first guess of 0. As in an inner solve, stopping short
  /// of the tolerance is no error.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Teuchos::ScalarTraits<Scalar>::one(),
             Scalar beta = Teuchos::ScalarTraits<Scalar>::zero()) const override {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::solve");
    detail::apply_inverse(
        *getDomainMap(), x, y, mode, alpha, beta,
        [&](const auto& b, const auto& result) { solve_columns(b, result, true); });
  }

  /// They may change between solves.
  SolveOptions options;

 private:
  std::vector<SolveResult> solve_columns(const detail::core::Dense& b, const detail::core::Dense& x,
                                         bool from_zero) const {
    const Map& map = *getDomainMap();
    const detail::NetworkPointer network = detail::network_of(map);
    const typename Node::execution_space exec;
    std::vector<SolveResult> results;
    network->together([&] {
      for (const auto& op : operators_) {
        if (!op.is_null() &&
            !(op->getDomainMap()->locallySameAs(map) && op->getRangeMap()->locallySameAs(map))) {
          throw Error("A and the preconditioner must have one map as their domain and range");
        }
      }
      if (!detail::is_one_to_one(*network, map)) {
        throw Error("a solver's map must be one-to-one");
      }
      detail::core::RankSystem system{a_.prepare(), preconditioner_.prepare(), b, x, from_zero};
      if (options.fingerprints) {
        system.numbers = detail::own_numbers(map);
      }
      results =
          detail::core::solve_over_ranks(detail::core::space_of(exec), network, system, options);
    });
    return results;
  }

  std::array<Teuchos::RCP<const Base>, 2> operators_;
  mutable detail::ColumnFunction<Crs> a_;
  mutable detail::ColumnFunction<Crs> preconditioner_;
};

/// Returns a `KrylovSolver` with the types of `a`.
template <class Op>
auto make_solver(const Teuchos::RCP<Op>& a,
                 const Teuchos::RCP<const detail::like<Tpetra::Operator, Op>>& preconditioner,
                 const SolveOptions& options = {}) {
  return Teuchos::rcp(new detail::like<KrylovSolver, Op>(a, preconditioner, options));
}

}  // namespace reprosparse::tpetra
