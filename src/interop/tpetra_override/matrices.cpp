// CrsMatrix's products with vectors and with matrices, and Ifpack2's kernels that fuse the first.
#include <Ifpack2_Details_ChebyshevKernel.hpp>
#include <Ifpack2_Details_ScaledDampedResidual.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <TpetraExt_MatrixMatrix.hpp>
#include <TpetraExt_TripleMatrixMultiply.hpp>
#include <Tpetra_Details_residual.hpp>
#include <optional>
#include <string>

#include "interop/tpetra_override/override.hpp"
#include "reprosparse/tpetra/detail/chain.hpp"
#include "reprosparse/tpetra/detail/multiplier.hpp"
#include "reprosparse/tpetra/reductions.hpp"

namespace reprosparse::tpetra_override {
namespace {

using Multiplier = tpetra::detail::Multiplier<Crs>;
using Parameters = Teuchos::RCP<Teuchos::ParameterList>;

/// Collective. The plan lives with the matrix's graph. There is none for a matrix that we refuse,
/// such as one whose maps overlap.
Multiplier* multiplier_of(const Crs& a) {
  using Slot = Teuchos::RCP<Multiplier>;
  static const std::string key = "ReproSparse::TpetraOverride";
  auto graph = a.getCrsGraph();
  if (const auto slot = Teuchos::get_optional_extra_data<Slot>(graph, key);
      !Teuchos::is_null(slot)) {
    return slot->get();
  }
  Slot slot = Teuchos::rcp(new Multiplier);
  if (!is_accepted([&] { slot->prepare(a); })) {
    slot = Teuchos::null;
  }
  Teuchos::set_extra_data(slot, key, Teuchos::inOutArg(graph), Teuchos::PRE_DESTROY);
  return slot.get();
}

/// r = b - a * x, where r is apart from x.
void find_residual(const Operator& a, const MultiVector& x, const MultiVector& b, MultiVector& r) {
  Tpetra::deep_copy(r, b);
  a.apply(x, r, Teuchos::NO_TRANS, -1, 1);
}

Mode mode_of(bool transposes) { return transposes ? Mode::transpose : Mode::normal; }

/// Gives c the result, which has its row map.
void store_product(const Crs& result, Crs& c, const Parameters& parameters) {
  const auto graph = c.getCrsGraph();
  const bool has_pattern = graph->isLocallyIndexed() || graph->isGloballyIndexed();
  if (!tpetra::detail::network_of(c)->agree(nullptr, {}, {}, has_pattern)) {
    c.replaceColMap(result.getColMap());
    c.setAllValues(result.getLocalMatrixDevice());
    return c.expertStaticFillComplete(result.getDomainMap(), result.getRangeMap(),
                                      result.getCrsGraph()->getImporter(), Teuchos::null,
                                      parameters);
  }
  tpetra::detail::network_of(c)->together([&] {
    c.setAllToScalar(0);
    Crs::nonconst_global_inds_host_view_type columns("columns", result.getLocalMaxNumRowEntries());
    Crs::nonconst_values_host_view_type values("values", columns.extent(0));
    for (const Global row : result.getRowMap()->getLocalElementList()) {
      std::size_t length = 0;
      result.getGlobalRowCopy(row, columns, values, length);
      const auto count = static_cast<Local>(length);
      if (count > 0 && c.replaceGlobalValues(row, count, values.data(), columns.data()) != count) {
        throw Error("the product has an entry in row " + std::to_string(row) + " that C lacks");
      }
    }
  });
  c.fillComplete(result.getDomainMap(), result.getRangeMap(), parameters);
}

/// Collective. Returns false, having changed nothing, for a call that we do not cover.
bool try_product(const char* name, const std::vector<const Crs*>& factors,
                 const SpgemmOptions& options, Crs& c, bool completes,
                 const Parameters& parameters) {
  const Crs& a = *factors[0];
  if (Stock::is_running() || !completes || c.isFillComplete() || !a.isFillComplete() ||
      !c.getRowMap()->isSameAs(options.mode_a == Mode::normal ? *a.getRangeMap()
                                                              : *a.getDomainMap())) {
    return false;
  }
  Teuchos::RCP<Crs> result;
  if (!is_accepted([&] {
        result = tpetra::detail::Chain<Crs>(factors, options, detail::Lifetime::call).result();
      })) {
    return false;
  }
  ledger().count(name);
  store_product(*result, c, parameters);
  return true;
}

}  // namespace
}  // namespace reprosparse::tpetra_override

namespace Tpetra {

using namespace reprosparse::tpetra_override;

template <>
void Crs::apply(const MultiVector<double>& x, MultiVector<double>& y, Teuchos::ETransp mode,
                double alpha, double beta) const {
  static const auto stock =
      original<void, const Crs*, const MultiVector<double>&, MultiVector<double>&, Teuchos::ETransp,
               double, double>("Tpetra::CrsMatrix::apply");
  if (!isFillComplete()) {
    return stock(this, x, y, mode, alpha, beta);
  }
  Multiplier* const multiplier = Stock::is_running() ? nullptr : multiplier_of(*this);
  if (multiplier == nullptr) {
    const Stock reported("CrsMatrix::apply on maps that overlap");
    return stock(this, x, y, mode, alpha, beta);
  }
  ledger().count("CrsMatrix::apply");
  multiplier->apply(*this, x, y, mode, alpha, beta, [&] {
    using reprosparse::tpetra::detail::require_count;
    const bool plain = mode == Teuchos::NO_TRANS;
    require_count("X's local length", x.getLocalLength(),
                  (plain ? getDomainMap() : getRangeMap())->getLocalNumElements());
    require_count("Y's local length", y.getLocalLength(),
                  (plain ? getRangeMap() : getDomainMap())->getLocalNumElements());
  });
}

template <>
double Crs::getFrobeniusNorm() const {
  static const auto stock = original<double, const Crs*>("Tpetra::CrsMatrix::getFrobeniusNorm");
  if (!isFillComplete()) {
    const Stock reported("CrsMatrix::getFrobeniusNorm before fillComplete");
    return stock(this);
  }
  const auto map = Teuchos::rcp(new map_type(Teuchos::OrdinalTraits<global_size_t>::invalid(),
                                             getLocalNumEntries(), 0, getComm()));
  Vector<double> entries(map, false);
  Kokkos::deep_copy(
      Kokkos::subview(entries.getLocalViewDevice(Access::OverwriteAll), Kokkos::ALL, 0),
      Kokkos::subview(getLocalValuesDevice(Access::ReadOnly),
                      std::pair<std::size_t, std::size_t>(0, getLocalNumEntries())));
  ledger().count("CrsMatrix::getFrobeniusNorm");
  return reprosparse::tpetra::norm2(entries);
}

template <>
void Details::residual(const Operator<double>& a, const MultiVector<double>& x,
                       const MultiVector<double>& b, MultiVector<double>& r) {
  if (r.aliases(x)) {
    return find_residual(a, MultiVector<double>(x, Teuchos::Copy), b, r);
  }
  find_residual(a, x, b, r);
}

template <>
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void MatrixMatrix::Multiply(const Crs& a, bool transposes_a, const Crs& b, bool transposes_b,
                            Crs& c, bool completes, const std::string& label,
                            const Parameters& parameters) {
  static const auto stock =
      original<void, const Crs&, bool, const Crs&, bool, Crs&, bool, const std::string&,
               const Parameters&>("Tpetra::MatrixMatrix::Multiply");
  constexpr const char* name = "MatrixMatrix::Multiply";
  if (!try_product(name, {&a, &b}, {mode_of(transposes_a), mode_of(transposes_b), {}}, c, completes,
                   parameters)) {
    const Stock reported(name);
    stock(a, transposes_a, b, transposes_b, c, completes, label, parameters);
  }
}

template <>
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void TripleMatrixMultiply::MultiplyRAP(const Crs& r, bool transposes_r, const Crs& a,
                                       bool transposes_a, const Crs& p, bool transposes_p, Crs& c,
                                       bool completes, const std::string& label,
                                       const Parameters& parameters) {
  static const auto stock =
      original<void, const Crs&, bool, const Crs&, bool, const Crs&, bool, Crs&, bool,
               const std::string&, const Parameters&>("Tpetra::TripleMatrixMultiply::MultiplyRAP");
  constexpr const char* name = "TripleMatrixMultiply::MultiplyRAP";
  if (transposes_a || transposes_p ||
      !try_product(name, {&r, &a, &p}, {mode_of(transposes_r), reprosparse::Mode::normal, {}}, c,
                   completes, parameters)) {
    const Stock reported(name);
    stock(r, transposes_r, a, transposes_a, p, transposes_p, c, completes, label, parameters);
  }
}

}  // namespace Tpetra

// Trilinos' own calls `residual`, of which the program may have a copy.
template <>
void Ifpack2::Relaxation<Tpetra::RowMatrix<double>>::ApplyInverseJacobi(
    const Tpetra::MultiVector<double>& b, Tpetra::MultiVector<double>& x) const {
  if (hasBlockCrsMatrix_) {
    const reprosparse::tpetra_override::Stock reported("Ifpack2::Relaxation (on a BlockCrsMatrix)");
    return ApplyInverseJacobi_BlockCrsMatrix(b, x);
  }
  reprosparse::tpetra_override::ledger().count("Ifpack2 Jacobi");
  for (int sweep = 0; sweep < NumSweeps_; ++sweep) {
    if (sweep == 0 && ZeroStartingSolution_) {
      x.elementWiseMultiply(DampingFactor_, *Diagonal_, b, 0);
      continue;
    }
    updateCachedMultiVector(x.getMap(), x.getNumVectors());
    reprosparse::tpetra_override::find_residual(*A_, x, b, *cachedMV_);
    x.elementWiseMultiply(DampingFactor_, *Diagonal_, *cachedMV_, 1);
  }
}

// Their unfused forms call `apply`, and then work entry by entry.
namespace Ifpack2::Details {

template <>
void ChebyshevKernel<Tpetra::Operator<double>>::compute(multivector_type& w, const double& alpha,
                                                        vector_type& inverse_diagonal,
                                                        multivector_type& b, multivector_type& x,
                                                        const double& beta) {
  reprosparse::tpetra_override::ledger().count("Ifpack2 Chebyshev step");
  if (V1_ && V1_->getNumVectors() != b.getNumVectors()) {
    V1_.reset();
  }
  unfusedCase(w, alpha, inverse_diagonal, b, *A_op_, x, beta);
}

template <>
void ScaledDampedResidual<Tpetra::Operator<double>>::compute(
    multivector_type& w, const double& alpha, vector_type& inverse_diagonal, multivector_type& b,
    multivector_type& x, const double& beta) {
  reprosparse::tpetra_override::ledger().count("Ifpack2 scaled residual");
  if (V1_ && V1_->getNumVectors() != b.getNumVectors()) {
    V1_.reset();
  }
  unfusedCase(w, alpha, inverse_diagonal, b, *A_op_, x, beta);
}

}  // namespace Ifpack2::Details
