// Y = alpha * op(A) * X + beta * Y over MPI ranks.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>
#include <cstdint>
#include <utility>

#include "reprosparse/spmv.hpp"
#include "reprosparse/tpetra/detail/multiplier.hpp"

namespace reprosparse::tpetra {
namespace detail {
template <class Crs>
class ColumnFunction;
}

struct OperatorOptions {
  Summation summation = Summation::ordered;
  /// `apply` spends one small allreduce on raising any rank's error on all. Without it, only the
  /// rank that has the error throws, and the others may wait for it forever.
  bool collective_errors = true;
};

/// Gives the bits of `reprosparse::spmv` on the whole matrix with rows in global column order.
/// Each call reads the matrix's values of that moment. The constructor, `apply` and `update_values`
/// are collective.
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
      : a_(std::move(a)), multiplier_(options.summation, options.collective_errors) {
    detail::network_of(*detail::not_null(a_, "the matrix"))
        ->agree(nullptr, {"the summation", static_cast<std::int64_t>(options.summation)},
                {"collective_errors", options.collective_errors ? 1 : 0});
    multiplier_.prepare(*a_);
  }

  Teuchos::RCP<const map_type> getDomainMap() const override { return a_->getDomainMap(); }
  Teuchos::RCP<const map_type> getRangeMap() const override { return a_->getRangeMap(); }
  bool hasTransposeApply() const override { return true; }

  /// X may overlap Y. The first transposed call transposes the pattern.
  void apply(const multivector_type& x, multivector_type& y,
             Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Teuchos::ScalarTraits<Scalar>::one(),
             Scalar beta = Teuchos::ScalarTraits<Scalar>::zero()) const override {
    multiplier_.apply(*a_, x, y, mode, alpha, beta, [&] {
      const bool plain = mode == Teuchos::NO_TRANS;
      detail::require_map(x, "X", plain ? *getDomainMap() : *getRangeMap(), "op(A)'s domain map");
      detail::require_map(y, "Y", plain ? *getRangeMap() : *getDomainMap(), "op(A)'s range map");
    });
  }

  /// New values need no call. A new pattern does, but only without `collective_errors`.
  void update_values() { multiplier_.prepare(*a_); }

 private:
  friend class detail::ColumnFunction<crs_matrix_type>;

  Teuchos::RCP<const crs_matrix_type> a_;
  mutable detail::Multiplier<crs_matrix_type> multiplier_;
};

/// Returns an `Operator` with the types of `a`.
template <class Crs>
auto make_operator(const Teuchos::RCP<Crs>& a, const OperatorOptions& options = {}) {
  return Teuchos::rcp(new detail::like<Operator, Crs>(a, options));
}

}  // namespace reprosparse::tpetra
