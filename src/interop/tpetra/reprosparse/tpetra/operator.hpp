// Y = alpha * op(A) * X + beta * Y over MPI ranks.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Import.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "reprosparse/spmv.hpp"
#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/detail/local_rows.hpp"

namespace reprosparse::tpetra {

struct OperatorOptions {
  Summation summation = Summation::ordered;
  /// `apply` spends one small allreduce on raising any rank's error on all. Without it, only the
  /// rank that has the error throws, and the others may wait for it forever.
  bool collective_errors = true;
};

/// Gives the bits of `reprosparse::spmv` on the whole matrix with rows in global column order.
/// It works on its own copy of the entries. The constructor, `apply` and `update_values` are
/// collective.
template <class Scalar = Tpetra::CrsMatrix<>::scalar_type,
          class LocalOrdinal = Tpetra::CrsMatrix<>::local_ordinal_type,
          class GlobalOrdinal = Tpetra::CrsMatrix<>::global_ordinal_type,
          class Node = Tpetra::CrsMatrix<>::node_type>
class Operator : public Tpetra::Operator<Scalar, LocalOrdinal, GlobalOrdinal, Node> {
 public:
  using crs_matrix_type = Tpetra::CrsMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using multivector_type = Tpetra::MultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using map_type = Tpetra::Map<LocalOrdinal, GlobalOrdinal, Node>;

  explicit Operator(Teuchos::RCP<const crs_matrix_type> a, const OperatorOptions& options = {})
      : a_(std::move(a)), options_(options) {
    if (a_.is_null()) {
      throw Error("the matrix is null");
    }
    detail::agree(*a_->getComm(), nullptr,
                  {{"the summation", static_cast<std::int64_t>(options.summation)},
                   {"collective_errors", options.collective_errors ? 1 : 0}});
    detail::require_operand(*a_);
    domain_ = a_->getDomainMap();
    range_ = a_->getRangeMap();
    sides_[0] = make_side(Rows(*a_, false, *range_, detail::ColumnOrder::global), domain_);
  }

  Teuchos::RCP<const map_type> getDomainMap() const override { return domain_; }
  Teuchos::RCP<const map_type> getRangeMap() const override { return range_; }
  bool hasTransposeApply() const override { return true; }

  /// X may overlap Y. The first transposed call transposes the operator's copy.
  void apply(const multivector_type& x, multivector_type& y,
             Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Teuchos::ScalarTraits<Scalar>::one(),
             Scalar beta = Teuchos::ScalarTraits<Scalar>::zero()) const override {
    const bool transposed = mode != Teuchos::NO_TRANS;
    if (transposed && !sides_[1]) {
      agree_on_call(nullptr, x, mode);
      sides_[1] = make_side(Rows(sides_[0]->rows, *range_, *domain_), range_);
    }
    Side& side = *sides_[transposed ? 1 : 0];
    const bool conjugate = mode == Teuchos::CONJ_TRANS && Teuchos::ScalarTraits<Scalar>::isComplex;
    std::optional<SpmvPlan>& plan = side.plans[conjugate ? 1 : 0];
    const bool buffered = side.has_halo || !x.isConstantStride() || x.aliases(y);
    const auto prepare = [&] {
      detail::require_map(x, "X", transposed ? *range_ : *domain_, "op(A)'s domain map");
      detail::require_map(y, "Y", transposed ? *domain_ : *range_, "op(A)'s range map");
      detail::require_count("the number of Y's columns", y.getNumVectors(), x.getNumVectors());
      if (!plan) {
        plan = make_plan(side, conjugate);
      }
      if (buffered && (!side.buffer || side.buffer->getNumVectors() != x.getNumVectors())) {
        side.buffer = std::make_unique<multivector_type>(side.rows.column_map(), x.getNumVectors());
      }
    };
    agree_on_call(detail::attempt(prepare), x, mode);

    if (side.has_halo) {
      side.buffer->doImport(x, *side.importer, Tpetra::INSERT);
    } else if (buffered) {
      Tpetra::deep_copy(*side.buffer, x);
    }
    multiply(*plan, side.rows.matrix(), alpha, buffered ? *side.buffer : x, beta, y);
  }

  /// Copies the matrix's values anew. Call it whenever they have changed.
  void update_values() {
    detail::together(*a_->getComm(), [&] { sides_[0]->rows.require_pattern(*a_); });
    sides_[0]->rows.copy_values(*a_);
    if (sides_[1]) {
      sides_[1]->rows.copy_values(sides_[0]->rows);
    }
  }

 private:
  using Exec = typename Node::execution_space;
  using Value = typename crs_matrix_type::impl_scalar_type;
  using Rows = detail::LocalRows<crs_matrix_type>;
  using Import = Tpetra::Import<LocalOrdinal, GlobalOrdinal, Node>;

  /// The matrix or its transpose, with each row on the rank that owns that row of Y.
  struct Side {
    Rows rows;
    std::unique_ptr<Import> importer;
    /// Whether any rank reads another's part of X.
    bool has_halo = false;
    /// X on the column map.
    std::unique_ptr<multivector_type> buffer;
    /// Plain, then conjugated.
    std::array<std::optional<SpmvPlan>, 2> plans;
  };

  std::unique_ptr<Side> make_side(Rows rows, const Teuchos::RCP<const map_type>& source) const {
    auto side = std::make_unique<Side>();
    side->rows = std::move(rows);
    side->importer = std::make_unique<Import>(source, side->rows.column_map());
    side->has_halo =
        side->rows.column_map()->getGlobalNumElements() > source->getGlobalNumElements();
    detail::together(*a_->getComm(), [&] { side->plans[0] = make_plan(*side, false); });
    return side;
  }

  SpmvPlan make_plan(const Side& side, bool conjugate) const {
    SpmvOptions options;
    options.mode = conjugate ? Mode::conjugate : Mode::normal;
    options.summation = options_.summation;
    return SpmvPlan(Exec(), side.rows.matrix(), options);
  }

  void agree_on_call(const std::exception_ptr& failure, const multivector_type& x,
                     Teuchos::ETransp mode) const {
    if (options_.collective_errors) {
      detail::agree(*domain_->getComm(), failure,
                    {{"the mode", mode},
                     {"the number of X's columns", static_cast<std::int64_t>(x.getNumVectors())}});
    } else if (failure) {
      std::rethrow_exception(failure);
    }
  }

  static void multiply(SpmvPlan& plan, const typename Rows::Local& a, const Value& alpha,
                       const multivector_type& x, const Value& beta, multivector_type& y) {
    if (a.rows == 0) {
      return;
    }
    const auto in = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto out = y.getLocalViewDevice(Tpetra::Access::ReadWrite);
    if (y.isConstantStride() && a.cols > 0) {
      plan.apply(Exec(), alpha, a, in, beta, out);
      return;
    }
    for (std::size_t j = 0; j < y.getNumVectors(); ++j) {
      plan.apply(Exec(), alpha, a, detail::column(x, in, j), beta, detail::column(y, out, j));
    }
  }

  Teuchos::RCP<const crs_matrix_type> a_;
  OperatorOptions options_;
  Teuchos::RCP<const map_type> domain_;
  Teuchos::RCP<const map_type> range_;
  mutable std::array<std::unique_ptr<Side>, 2> sides_;
};

/// Returns an `Operator` with the types of `a`.
template <class Crs>
auto make_operator(const Teuchos::RCP<Crs>& a, const OperatorOptions& options = {}) {
  return Teuchos::rcp(
      new Operator<typename Crs::scalar_type, typename Crs::local_ordinal_type,
                   typename Crs::global_ordinal_type, typename Crs::node_type>(a, options));
}

}  // namespace reprosparse::tpetra
