// `Tpetra::Operator::apply` for a preconditioner or a solver.
#pragma once

#include <Tpetra_MultiVector.hpp>
#include <cstdint>
#include <exception>
#include <optional>

#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/detail/network.hpp"
#include "reprosparse/vectors.hpp"

namespace reprosparse::tpetra::detail {

/// Collective. Y = alpha * f(X) + beta * Y, where `f(x, y)` takes raw vectors that are apart.
template <class MultiVector, class Scalar, class Function>
void apply_inverse(const typename MultiVector::map_type& map, const MultiVector& x, MultiVector& y,
                   Teuchos::ETransp mode, Scalar alpha, Scalar beta, const Function& f) {
  using Value = typename MultiVector::impl_scalar_type;
  std::optional<MultiVector> room;
  std::optional<Input<MultiVector>> in;
  std::optional<Output<MultiVector>> out;
  const std::exception_ptr failure = attempt([&] {
    if (mode != Teuchos::NO_TRANS) {
      throw Error("a preconditioner or solver cannot be applied transposed");
    }
    require_map(x, "X", map, "A's range map");
    require_map(y, "Y", map, "A's domain map");
    require_count("the number of Y's columns", y.getNumVectors(), x.getNumVectors());
    if (alpha != Scalar(1) || beta != Scalar(0) || x.aliases(y)) {
      room.emplace(y.getMap(), y.getNumVectors(), false);
    }
    in.emplace(x);
    out.emplace(room ? *room : y);
  });
  network_of(map)->agree(
      failure, {"the number of X's columns", static_cast<std::int64_t>(x.getNumVectors())});
  f(in->dense(), out->dense());
  out->finish();
  if (room) {
    const auto result = room->getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto local = y.getLocalViewDevice(Tpetra::Access::ReadWrite);
    for (std::size_t j = 0; j < y.getNumVectors(); ++j) {
      axpby(typename MultiVector::execution_space(), Value(alpha), column(*room, result, j),
            Value(beta), column(y, local, j));
    }
  }
}

}  // namespace reprosparse::tpetra::detail
