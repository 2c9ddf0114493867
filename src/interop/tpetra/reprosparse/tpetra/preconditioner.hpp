// The preconditioners of reprosparse/preconditioner.hpp over MPI ranks, with the same bits.
#pragma once

#include <Teuchos_ParameterList.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Operator.hpp>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "reprosparse/preconditioner.hpp"
#include "reprosparse/tpetra/detail/apply_inverse.hpp"
#include "reprosparse/tpetra/detail/parameters.hpp"
#include "reprosparse/tpetra/operator.hpp"

namespace reprosparse::tpetra {

/// An approximate inverse of A as it was at the set-up, or at the last `update_values`. A has the
/// same domain and range maps. All calls but `levels` are collective.
template <class Scalar = Tpetra::CrsMatrix<>::scalar_type,
          class LocalOrdinal = Tpetra::CrsMatrix<>::local_ordinal_type,
          class GlobalOrdinal = Tpetra::CrsMatrix<>::global_ordinal_type,
          class Node = Tpetra::CrsMatrix<>::node_type>
class Preconditioner : public Tpetra::Operator<Scalar, LocalOrdinal, GlobalOrdinal, Node> {
  using Crs = Tpetra::CrsMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using MultiVector = Tpetra::MultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Points = Tpetra::MultiVector<typename Teuchos::ScalarTraits<Scalar>::magnitudeType,
                                     LocalOrdinal, GlobalOrdinal, Node>;
  using Map = typename Crs::map_type;

 public:
  /// The type of the options chooses the method: `MultigridOptions`, `ChebyshevOptions`,
  /// `JacobiOptions`, `GaussSeidelOptions` with `Ordering::colours`, or a `Teuchos::ParameterList`.
  template <class Options>
  Preconditioner(const Teuchos::RCP<const Crs>& a, const Options& options) : Preconditioner(a) {
    network_->together([&] {
      if constexpr (std::is_same_v<Options, Teuchos::ParameterList>) {
        set_up(*a, detail::preconditioner_setup(options),
               listed<Points>(options, detail::coordinates_name),
               listed<MultiVector>(options, detail::near_null_space_name));
      } else if constexpr (std::is_same_v<Options, MultigridOptions>) {
        set_up(*a, detail::core::MultigridSetup{options});
      } else {
        set_up(*a, options);
      }
    });
  }

  /// The multivector has a row for each of the rank's nodes, in the order of their unknowns.
  template <class Vector>
  Preconditioner(const Teuchos::RCP<const Crs>& a, const MultigridOptions& options,
                 const Coordinates<Teuchos::RCP<Vector>>& coordinates)
      : Preconditioner(a) {
    network_->together([&] {
      set_up(*a, detail::core::MultigridSetup{options},
             detail::not_null(coordinates.view, "the multivector of coordinates").get());
    });
  }

  template <class Vector>
  Preconditioner(const Teuchos::RCP<const Crs>& a, const MultigridOptions& options,
                 const NearNullSpace<Teuchos::RCP<Vector>>& modes)
      : Preconditioner(a) {
    network_->together([&] {
      set_up(*a, detail::core::MultigridSetup{options}, nullptr,
             detail::not_null(modes.view, "the near-null space").get());
    });
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return map_; }
  Teuchos::RCP<const Map> getRangeMap() const override { return map_; }

  /// Y = alpha * M * X + beta * Y. X may overlap Y.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Teuchos::ScalarTraits<Scalar>::one(),
             Scalar beta = Teuchos::ScalarTraits<Scalar>::zero()) const override {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::precondition");
    detail::apply_inverse(*map_, x, y, mode, alpha, beta, [&](const auto& b, const auto& result) {
      const Exec exec;
      state_->apply(detail::core::space_of(exec), b, result);
    });
  }

  /// For new values on the same pattern. Multigrid keeps its prolongators.
  void update_values(const Crs& a) {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::update_values");
    network_->together([&] {
      pattern_.require(a);
      const Exec exec;
      state_->update_values(detail::core::space_of(exec), detail::local_matrix(a));
    });
  }

  /// A, and for multigrid each coarser matrix, over all ranks.
  const std::vector<LevelSize>& levels() const { return state_->levels(); }

 private:
  friend class detail::ColumnFunction<Crs>;
  using Exec = typename Node::execution_space;

  explicit Preconditioner(const Teuchos::RCP<const Crs>& a)
      : network_(detail::network_of(*detail::not_null(a, "the matrix"))) {}

  /// The list keeps it alive.
  template <class Vector>
  static const Vector* listed(const Teuchos::ParameterList& list, const char* name) {
    if (!list.isParameter(name)) {
      return nullptr;
    }
    return list.isType<Teuchos::RCP<Vector>>(name)
               ? list.get<Teuchos::RCP<Vector>>(name).get()
               : list.get<Teuchos::RCP<const Vector>>(name).get();
  }

  void set_up(const Crs& a, detail::core::PreconditionerSetup setup,
              const Points* coordinates = nullptr, const MultiVector* modes = nullptr) {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::set_up");
    const detail::core::RankOperand operand = detail::operand_of(*network_, a);
    map_ = a.getDomainMap();
    pattern_ = detail::KnownPattern<Crs>(a);
    std::optional<detail::Input<Points>> xyz;
    std::optional<detail::Input<MultiVector>> vectors;
    if (auto* const multigrid = std::get_if<detail::core::MultigridSetup>(&setup)) {
      if (coordinates != nullptr) {
        multigrid->coordinates = xyz.emplace(*coordinates).dense();
      } else if (modes != nullptr) {
        detail::require_map(*modes, "the near-null space", *map_, "A's domain map");
        multigrid->near_null_space = vectors.emplace(*modes).dense();
      }
    }
    const Exec exec;
    state_ = detail::core::plan_rank_preconditioner(detail::core::space_of(exec), network_, operand,
                                                    setup);
  }

  detail::NetworkPointer network_;
  Teuchos::RCP<const Map> map_;
  detail::KnownPattern<Crs> pattern_;
  std::unique_ptr<detail::core::RankPreconditionerState> state_;
};

/// Returns a `Preconditioner` with the types of `a`.
template <class Crs, class... Arguments>
auto make_preconditioner(const Teuchos::RCP<Crs>& a, const Arguments&... arguments) {
  return Teuchos::rcp(new detail::like<Preconditioner, Crs>(a, arguments...));
}

}  // namespace reprosparse::tpetra
