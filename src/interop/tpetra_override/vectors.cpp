// MultiVector's reductions, and those of its updates that a BLAS may fuse in some places only.
#include <algorithm>
#include <vector>

#include "interop/tpetra_override/override.hpp"
#include "reprosparse/tpetra/detail/belos_vector.hpp"

namespace reprosparse::tpetra_override {
namespace {

namespace adapter = tpetra::detail;
using adapter::Reduction;
using HostNumbers = Kokkos::View<double*, Kokkos::HostSpace>;

/// As in Tpetra, each rank reduces a replicated vector on its own, and only lengths must match.
adapter::Scope scope_of(const MultiVector& x) {
  const bool is_shared = !x.getMap().is_null() && x.isDistributed();
  return {is_shared ? adapter::network_of(*x.getMap()) : adapter::lone_network(), true, false};
}

std::vector<double> sums_of(const char* name, Reduction kind, const MultiVector& x,
                            const MultiVector& y,
                            adapter::Pairing pairing = adapter::Pairing::alike) {
  ledger().count(name);
  std::vector<double> values;
  for (const auto& sum : adapter::exact_sums(scope_of(x), kind, x, y, pairing)) {
    values.push_back(sum.value());
  }
  return values;
}

std::vector<double> dots_of(const MultiVector& x, const MultiVector& y) {
  return sums_of("MultiVector::dot", Reduction::dot, x, y);
}
std::vector<double> norms1_of(const MultiVector& x) {
  return sums_of("MultiVector::norm1", Reduction::norm1, x, x);
}
std::vector<double> norms2_of(const MultiVector& x) {
  ledger().count("MultiVector::norm2");
  return adapter::roots_of_squares(scope_of(x), x);
}
std::vector<double> means_of(const MultiVector& x) {
  std::vector<double> means = sums_of("MultiVector::meanValue", Reduction::sum, x, x);
  for (double& mean : means) {
    mean /= static_cast<double>(x.getGlobalLength());
  }
  return means;
}

void store(const std::vector<double>& results, double* out, std::size_t room) {
  adapter::require_count("the number of results", room, std::max(room, results.size()));
  std::copy(results.begin(), results.end(), out);
}

/// c = alpha * a^T * b + beta * c
void inner_products(double alpha, const MultiVector& a, const MultiVector& b, double beta,
                    MultiVector& c) {
  std::vector<double> dots =
      sums_of("MultiVector::multiply", Reduction::dot, a, b, adapter::Pairing::all);
  const std::size_t rows = a.getNumVectors();
  adapter::require_count("the number of the result's rows", c.getLocalLength(), rows);
  adapter::require_count("the number of its columns", c.getNumVectors(), b.getNumVectors());
  const auto out = c.getLocalViewHost(Tpetra::Access::ReadWrite);
  for (std::size_t j = 0; j < b.getNumVectors(); ++j) {
    axpby(detail::SerialOrHost(), alpha, HostNumbers(dots.data() + j * rows, rows), beta,
          adapter::column(c, out, j));
  }
}

/// c = alpha * a * op(b) + beta * c
void combine_columns(double alpha, const MultiVector& a, const MultiVector& b, bool transposes_b,
                     double beta, MultiVector& c) {
  ledger().count("MultiVector::multiply");
  using Strided = Kokkos::View<double**, Kokkos::LayoutStride, Crs::device_type>;
  const auto view_of = [](const detail::Dense& x, bool transposed = false) {
    return Strided(static_cast<double*>(x.data),
                   transposed ? Kokkos::LayoutStride(x.cols, x.col_stride, x.rows, 1)
                              : Kokkos::LayoutStride(x.rows, 1, x.cols, x.col_stride));
  };
  const adapter::Input left(a);
  const adapter::Input right(b);
  const Strided factors = view_of(right.dense(), transposes_b);
  adapter::require_count("the number of the result's columns", c.getNumVectors(),
                         factors.extent(1));
  const auto out = c.getLocalViewDevice(Tpetra::Access::ReadWrite);
  for (std::size_t j = 0; j < c.getNumVectors() && c.getLocalLength() > 0; ++j) {
    gemv(Exec(), alpha, view_of(left.dense()), Kokkos::subview(factors, Kokkos::ALL, j), beta,
         adapter::column(c, out, j));
  }
}

}  // namespace
}  // namespace reprosparse::tpetra_override

namespace Tpetra {

using namespace reprosparse::tpetra_override;

// Trilinos' overloads call each other within one file, so each needs its own override.

template <>
void MultiVector<double>::dot(const MultiVector& y, const HostNumbers& out) const {
  store(dots_of(*this, y), out.data(), out.extent(0));
}
template <>
void MultiVector<double>::dot(const MultiVector& y, const Teuchos::ArrayView<double>& out) const {
  store(dots_of(*this, y), out.data(), out.size());
}
template <>
double Vector<double>::dot(const Vector& y) const {
  return dots_of(*this, y)[0];
}

template <>
void MultiVector<double>::norm1(const HostNumbers& out) const {
  store(norms1_of(*this), out.data(), out.extent(0));
}
template <>
void MultiVector<double>::norm1(const Teuchos::ArrayView<double>& out) const {
  store(norms1_of(*this), out.data(), out.size());
}
template <>
double Vector<double>::norm1() const {
  return norms1_of(*this)[0];
}

template <>
void MultiVector<double>::norm2(const HostNumbers& out) const {
  store(norms2_of(*this), out.data(), out.extent(0));
}
template <>
void MultiVector<double>::norm2(const Teuchos::ArrayView<double>& out) const {
  store(norms2_of(*this), out.data(), out.size());
}
template <>
double Vector<double>::norm2() const {
  return norms2_of(*this)[0];
}

template <>
void MultiVector<double>::meanValue(const Teuchos::ArrayView<double>& out) const {
  store(means_of(*this), out.data(), out.size());
}
template <>
double Vector<double>::meanValue() const {
  return means_of(*this)[0];
}

// The modes choose the sum, since on one rank no vector counts as distributed.
template <>
void MultiVector<double>::multiply(Teuchos::ETransp mode_a, Teuchos::ETransp mode_b,
                                   const double& alpha, const MultiVector& a, const MultiVector& b,
                                   const double& beta) {
  static const auto stock =
      original<void, MultiVector*, Teuchos::ETransp, Teuchos::ETransp, const double&,
               const MultiVector&, const MultiVector&, const double&>(
          "Tpetra::MultiVector::multiply");
  if (mode_a == Teuchos::NO_TRANS && !b.isDistributed()) {
    return combine_columns(alpha, a, b, mode_b != Teuchos::NO_TRANS, beta, *this);
  }
  if (mode_a != Teuchos::NO_TRANS && mode_b == Teuchos::NO_TRANS && !isDistributed()) {
    return inner_products(alpha, a, b, beta, *this);
  }
  const Stock reported("MultiVector::multiply");
  stock(this, mode_a, mode_b, alpha, a, b, beta);
}

template <>
void MultiVector<double>::update(const double& alpha, const MultiVector& x, const double& beta) {
  ledger().count("MultiVector::update");
  adapter::require_count("the number of columns", x.getNumVectors(), getNumVectors());
  const auto in = x.getLocalViewDevice(Access::ReadOnly);
  const auto out = getLocalViewDevice(Access::ReadWrite);
  for (std::size_t j = 0; j < getNumVectors(); ++j) {
    reprosparse::axpby(Exec(), alpha, adapter::column(x, in, j), beta,
                       adapter::column(*this, out, j));
  }
}

template <>
void MultiVector<double>::randomize(const double& least, const double& most) {
  ledger().count("MultiVector::randomize");
  const auto& map = *getMap();
  // Drawing is not collective, so it must not make the communicator's network.
  adapter::randomise(
      *this, adapter::own_numbers(map),
      adapter::draws_of(*map.getComm(), static_cast<std::int64_t>(getGlobalLength())));
  if (least != -1 || most != 1) {
    MultiVector middle(getMap(), getNumVectors(), false);
    middle.putScalar(least / 2 + most / 2);
    update(1, middle, most / 2 - least / 2);
  }
}

template <>
void MultiVector<double>::randomize() {
  randomize(-1, 1);
}

}  // namespace Tpetra
