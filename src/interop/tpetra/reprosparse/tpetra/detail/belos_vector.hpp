// A Tpetra::MultiVector as Belos sees it, with exact reductions and updates in a fixed order.
// Belos already has traits for Tpetra::MultiVector, so ours needs a type of its own.
#pragma once

#include <BelosMultiVec.hpp>
#include <Tpetra_MultiVector.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/reductions.hpp"
#include "reprosparse/vectors.hpp"

namespace reprosparse::tpetra::detail {

/// Entries in [-1, 1) that depend on the rows' numbers and on the columns drawn so far.
template <class MultiVector>
void randomise(MultiVector& x, const std::vector<std::int64_t>& numbers, std::int64_t& draws) {
  const typename MultiVector::execution_space exec;
  Output<MultiVector> out(x);
  core::fill_randomly(core::space_of(exec), out.dense(), numbers, draws);
  out.finish();
  draws += out.dense().cols;
}

template <class MultiVector>
class BelosVector : public Belos::MultiVec<typename MultiVector::scalar_type> {
 public:
  using Scalar = typename MultiVector::scalar_type;
  using Real = typename MultiVector::mag_type;
  using Base = Belos::MultiVec<Scalar>;
  using Dense = Teuchos::SerialDenseMatrix<int, Scalar>;

  explicit BelosVector(Teuchos::RCP<MultiVector> x,
                       std::shared_ptr<std::int64_t> draws = std::make_shared<std::int64_t>(0))
      : x_(std::move(x)), draws_(std::move(draws)) {}

  static MultiVector& unwrap(const Base& vector) {
    const auto* ours = dynamic_cast<const BelosVector*>(&vector);
    if (ours == nullptr) {
      throw Error("Belos was given a vector that does not come from belos_vector()");
    }
    return *ours->x_;
  }

  Base* Clone(int columns) const override {
    return wrap(Teuchos::rcp(new MultiVector(x_->getMap(), columns)));
  }

  Base* CloneCopy() const override { return copy_of(*x_); }
  Base* CloneCopy(const std::vector<int>& index) const override { return copy_of(*view(index)); }
  Base* CloneViewNonConst(const std::vector<int>& index) override { return wrap(view(index)); }
  const Base* CloneView(const std::vector<int>& index) const override { return wrap(view(index)); }

  std::ptrdiff_t GetGlobalLength() const override {
    return static_cast<std::ptrdiff_t>(x_->getGlobalLength());
  }

  int GetNumberVecs() const override { return static_cast<int>(x_->getNumVectors()); }

  /// this = beta * this + A * (alpha * B)
  void MvTimesMatAddMv(Scalar alpha, const Base& a, const Dense& b, Scalar beta) override {
    require_count("the number of B's rows", b.numRows(), a.GetNumberVecs());
    require_count("the number of B's columns", b.numCols(), GetNumberVecs());
    const Input in(*this, a);
    update([&](int j, const auto& y) {
      if (b.numRows() == 0) {
        scale(Exec(), beta, y);
      }
      // One term after another. `gemv` would add them in another order.
      for (int k = 0; k < b.numRows(); ++k) {
        axpby(Exec(), scaled(alpha, b(k, j)), in.column(k), k == 0 ? Value(beta) : Value(1), y);
      }
    });
  }

  /// this = alpha * A + beta * B
  void MvAddMv(Scalar alpha, const Base& a, Scalar beta, const Base& b) override {
    require_count("the number of A's columns", a.GetNumberVecs(), GetNumberVecs());
    require_count("the number of B's columns", b.GetNumberVecs(), GetNumberVecs());
    const Input first(*this, a);
    const Input second(*this, b);
    update([&](int j, const auto& y) {
      axpby(Exec(), alpha, first.column(j), beta, second.column(j), y);
    });
  }

  void MvScale(Scalar alpha) override { MvScale(std::vector<Scalar>(GetNumberVecs(), alpha)); }

  void MvScale(const std::vector<Scalar>& alpha) override {
    require_count("the number of factors", alpha.size(), GetNumberVecs());
    update([&](int j, const auto& y) { scale(Exec(), alpha[j], y); });
  }

  /// B = alpha * A^H * this
  void MvTransMv(Scalar alpha, const Base& a, Dense& b) const override {
    const auto sums =
        exact_sums(Scope::of(*unwrap(a).getMap()), Reduction::dot, unwrap(a), *x_, Pairing::all);
    const int rows = a.GetNumberVecs();
    require_count("the number of B's rows", b.numRows(), rows);
    require_count("the number of B's columns", b.numCols(), GetNumberVecs());
    for (int k = 0; k < static_cast<int>(sums.size()); ++k) {
      b(k % rows, k / rows) = scaled(alpha, sums[k].value());
    }
  }

  /// b[j] = A[j]^H * this[j]
  void MvDot(const Base& a, std::vector<Scalar>& b) const override {
    store(tpetra::dots(unwrap(a), *x_), b);
  }

  void MvNorm(std::vector<Real>& norms, Belos::NormType type = Belos::TwoNorm) const override {
    if (type == Belos::TwoNorm) {
      store(tpetra::norms2(*x_), norms);
    } else if (type == Belos::OneNorm) {
      store(norms1(), norms);
    } else if (type == Belos::InfNorm) {
      store(norms_inf(), norms);
    } else {
      throw Error("only the one, two and infinity norms are known");
    }
  }

  /// Column `index[j]` of this becomes column j of A.
  void SetBlock(const Base& a, const std::vector<int>& index) override {
    require_columns(index);
    if (static_cast<int>(index.size()) > a.GetNumberVecs()) {
      require_count("the number of A's columns", a.GetNumberVecs(), index.size());
    }
    const Input in(*this, a);
    const auto out = x_->getLocalViewDevice(Tpetra::Access::ReadWrite);
    for (std::size_t j = 0; j < index.size(); ++j) {
      const auto to = column(*x_, out, index[j]);
      if (to.data() != in.column(j).data()) {
        Kokkos::deep_copy(Exec(), to, in.column(j));
      }
    }
  }

  void MvRandom() override { randomise(*x_, global_indices(*x_->getMap()), *draws_); }

  void MvInit(Scalar alpha) override { x_->putScalar(alpha); }

  void MvPrint(std::ostream& out) const override {
    x_->describe(*Teuchos::getFancyOStream(Teuchos::rcpFromRef(out)), Teuchos::VERB_EXTREME);
  }

 private:
  using Exec = typename MultiVector::execution_space;
  using Value = typename MultiVector::impl_scalar_type;

  /// The columns of a vector that an update reads.
  class Input {
   public:
    Input(const BelosVector& output, const Base& input)
        : x_(unwrap(input)), local_(x_.getLocalViewDevice(Tpetra::Access::ReadOnly)) {
      require_count("a vector's local length", x_.getLocalLength(), output.x_->getLocalLength());
    }

    auto column(std::size_t j) const { return detail::column(x_, local_, j); }

   private:
    const MultiVector& x_;
    typename MultiVector::dual_view_type::t_dev::const_type local_;
  };

  /// Calls `change(j, y)` for each column y.
  template <class Change>
  void update(const Change& change) {
    const auto out = x_->getLocalViewDevice(Tpetra::Access::ReadWrite);
    for (int j = 0; j < GetNumberVecs(); ++j) {
      change(j, column(*x_, out, j));
    }
  }

  /// a * b, out of reach of the application's flags and modes.
  static Value scaled(const Value& a, Value b) {
    using Host = reprosparse::detail::SerialOrHost;
    scale(Host(), a, Kokkos::View<Value*, Kokkos::HostSpace>(&b, 1));
    return b;
  }

  std::vector<Real> norms1() const {
    std::vector<Real> norms;
    for (const auto& sum : exact_sums(Scope::of(*x_->getMap()), Reduction::norm1, *x_, *x_)) {
      norms.push_back(Teuchos::ScalarTraits<Scalar>::real(Scalar(sum.value())));
    }
    return norms;
  }

  /// The bits of magnitudes order like the magnitudes, with NaN above all.
  std::vector<Real> norms_inf() const {
    using Bits = std::conditional_t<sizeof(Real) == 8, std::int64_t, std::int32_t>;
    std::vector<std::int64_t> largest(x_->getNumVectors());
    const std::exception_ptr failure = attempt([&] {
      const Input in(*this, *this);
      for (std::size_t j = 0; j < largest.size(); ++j) {
        largest[j] = Kokkos::bit_cast<Bits>(norm_inf(Exec(), in.column(j)));
      }
    });
    std::vector<Real> norms;
    for (const std::int64_t bits : network_of(*x_->getMap())->maximum(largest, failure)) {
      norms.push_back(Kokkos::bit_cast<Real>(static_cast<Bits>(bits)));
    }
    return norms;
  }

  /// Belos may pass more room than it needs.
  template <class Number>
  static void store(const std::vector<Number>& from, std::vector<Number>& to) {
    to.resize(std::max(to.size(), from.size()));
    std::copy(from.begin(), from.end(), to.begin());
  }

  void require_columns(const std::vector<int>& index) const {
    for (const int j : index) {
      if (j < 0 || j >= GetNumberVecs()) {
        throw Error("there is no column " + std::to_string(j) + " among " +
                    std::to_string(GetNumberVecs()));
      }
    }
  }

  Teuchos::RCP<MultiVector> view(const std::vector<int>& index) const {
    require_columns(index);
    const std::vector<std::size_t> columns(index.begin(), index.end());
    return x_->subViewNonConst(Teuchos::arrayViewFromVector(columns));
  }

  Base* wrap(Teuchos::RCP<MultiVector> x) const { return new BelosVector(std::move(x), draws_); }

  Base* copy_of(const MultiVector& x) const {
    auto copy = Teuchos::rcp(new MultiVector(x.getMap(), x.getNumVectors(), false));
    Tpetra::deep_copy(*copy, x);
    return wrap(copy);
  }

  Teuchos::RCP<MultiVector> x_;
  /// Random columns drawn by this vector and its clones.
  std::shared_ptr<std::int64_t> draws_;
};

}  // namespace reprosparse::tpetra::detail
