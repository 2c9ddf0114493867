// Any Tpetra::Operator as a function of one raw column, for a Krylov method.
#pragma once

#include <Tpetra_Operator.hpp>
#include <optional>

#include "reprosparse/tpetra/preconditioner.hpp"

namespace reprosparse::tpetra::detail {

/// A `CrsMatrix` gets our product. That, and our own operators, work on the method's vectors and
/// check nothing. Any other gets copies.
template <class Crs>
class ColumnFunction {
 public:
  using Base = like<Tpetra::Operator, Crs>;

  explicit ColumnFunction(const Teuchos::RCP<const Base>& op) : op_(op) {}

  /// Collective, within `together`. The function is empty if there is no operator.
  core::RankMap prepare() {
    if (op_.is_null()) {
      return {};
    }
    if (const auto* const ours = dynamic_cast<const like<Preconditioner, Crs>*>(op_.get())) {
      return [ours](const core::Dense& b, const core::Dense& x) {
        const Exec exec;
        ours->state_->apply(core::space_of(exec), b, x);
      };
    }
    if (const auto* const ours = dynamic_cast<const like<Operator, Crs>*>(op_.get())) {
      return product(ours->multiplier_, *ours->a_);
    }
    if (const auto* const matrix = dynamic_cast<const Crs*>(op_.get())) {
      return product(multiplier_, *matrix);
    }
    if (!x_) {
      y_.emplace(op_->getRangeMap(), 1);
      x_.emplace(op_->getDomainMap(), 1);
    }
    return [this](const core::Dense& x, const core::Dense& y) {
      Kokkos::deep_copy(
          Exec(), column(*x_, x_->getLocalViewDevice(Tpetra::Access::OverwriteAll), 0), view_of(x));
      op_->apply(*x_, *y_, Teuchos::NO_TRANS, Value(1), Value(0));
      Kokkos::deep_copy(Exec(), view_of(y),
                        column(*y_, y_->getLocalViewDevice(Tpetra::Access::ReadOnly), 0));
    };
  }

 private:
  using Exec = typename Crs::execution_space;
  using Value = typename Crs::impl_scalar_type;

  static core::RankMap product(Multiplier<Crs>& multiplier, const Crs& a) {
    multiplier.prepare(a);
    return [&multiplier, &a](const core::Dense& x, const core::Dense& y) {
      multiplier.multiply(a, Mode::normal, Value(1), x, Value(0), y);
    };
  }

  static auto view_of(const core::Dense& x) {
    return Kokkos::View<Value*, typename Crs::device_type, Kokkos::MemoryUnmanaged>(
        static_cast<Value*>(x.data), x.rows);
  }

  Teuchos::RCP<const Base> op_;
  Multiplier<Crs> multiplier_;
  std::optional<like<Tpetra::MultiVector, Crs>> x_;
  std::optional<like<Tpetra::MultiVector, Crs>> y_;
};

}  // namespace reprosparse::tpetra::detail
