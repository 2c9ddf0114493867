// Calls that Trilinos keeps, and whose bits depend on the partition. Each is reported.
#include <Amesos2_KLU2.hpp>
#include <Ifpack2_AdditiveSchwarz.hpp>
#include <Ifpack2_BlockRelaxation.hpp>
#include <Ifpack2_Experimental_RBILUK.hpp>
#include <Ifpack2_Hiptmair.hpp>
#include <Ifpack2_ILUT.hpp>
#include <Ifpack2_LocalSparseTriangularSolver.hpp>
#include <Ifpack2_MDF.hpp>
#include <Ifpack2_RILUK.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <TpetraExt_MatrixMatrix.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_Details_Behavior.hpp>
#include <Tpetra_Details_iallreduce.hpp>
#include <Tpetra_RowMatrixTransposer.hpp>
#include <Tpetra_computeRowAndColumnOneNorms.hpp>
#include <optional>

#include "interop/tpetra_override/override.hpp"
#include "reprosparse/tpetra/detail/maps.hpp"

namespace reprosparse::tpetra_override {
namespace {

using tpetra::detail::overlaps;
using RowMatrix = Tpetra::RowMatrix<double>;
using Equilibration = Tpetra::Details::EquilibrationInfo<double, Crs::device_type>;
using Transfer = Tpetra::Details::Transfer<Local, Global, Node>;

/// `name` is null for a call that needs no report.
template <class Function, class... Arguments>
decltype(auto) report_and_call(const char* name, Function stock, Arguments&&... arguments) {
  std::optional<Stock> reported;
  if (name != nullptr) {
    reported.emplace(name);
  }
  return stock(std::forward<Arguments>(arguments)...);
}

/// Collective. A matrix also adds up the entries that it inserts twice.
bool adds(Tpetra::CombineMode mode, const Tpetra::SrcDistObject& source) {
  const auto* const matrix = dynamic_cast<const RowMatrix*>(&source);
  return mode == Tpetra::ADD || mode == Tpetra::ADD_ASSIGN ||
         (mode == Tpetra::INSERT && !Stock::is_running() && matrix != nullptr &&
          overlaps(*matrix->getRowMap()));
}

constexpr const char* merged_rows = "Import or Export that adds (a matrix, or its non-local rows)";

}  // namespace
}  // namespace reprosparse::tpetra_override

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name classes
#define REPROSPARSE_REPORT_COMPUTE(Class)                                         \
  template <>                                                                     \
  void Class<reprosparse::tpetra_override::RowMatrix>::compute() {                \
    using namespace reprosparse::tpetra_override;                                 \
    static const auto stock = original<void, decltype(this)>(#Class "::compute"); \
    report_and_call(#Class, stock, this);                                         \
  }

#define REPROSPARSE_REPORT_ADDING_TRANSFER(Packet, name)                                      \
  template <>                                                                                 \
  void Tpetra::DistObject<Packet, Local, Global, Node>::beginTransfer(                        \
      const SrcDistObject& source, const Transfer& transfer, const char* kind,                \
      const ReverseOption direction, const CombineMode mode, const bool is_restricted) {      \
    static const auto stock =                                                                 \
        original<void, decltype(this), const SrcDistObject&, const Transfer&, const char*,    \
                 ReverseOption, CombineMode, bool>("Tpetra::DistObject::beginTransfer",       \
                                                   "DistObject<" #Packet ",");                \
    report_and_call(adds(mode, source) ? name : nullptr, stock, this, source, transfer, kind, \
                    direction, mode, is_restricted);                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

REPROSPARSE_REPORT_COMPUTE(Ifpack2::AdditiveSchwarz)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::BlockRelaxation)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::Experimental::RBILUK)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::Hiptmair)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::ILUT)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::LocalSparseTriangularSolver)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::MDF)
REPROSPARSE_REPORT_COMPUTE(Ifpack2::RILUK)

template <>
void Ifpack2::Relaxation<reprosparse::tpetra_override::RowMatrix>::compute() {
  using namespace reprosparse::tpetra_override;
  static const auto stock = original<void, decltype(this)>("Ifpack2::Relaxation::compute");
  const bool is_entrywise =
      (PrecType_ == Details::JACOBI || PrecType_ == Details::RICHARDSON) && !DoL1Method_;
  report_and_call(is_entrywise ? nullptr : "Ifpack2::Relaxation (not plain Jacobi)", stock, this);
}

template <>
Amesos2::Solver<Tpetra::CrsMatrix<double>, Tpetra::MultiVector<double>>& Amesos2::SolverCore<
    Amesos2::KLU2, Tpetra::CrsMatrix<double>, Tpetra::MultiVector<double>>::numericFactorization() {
  using namespace reprosparse::tpetra_override;
  static const auto stock =
      original<super_type&, decltype(this)>("Amesos2::SolverCore::numericFactorization");
  return report_and_call("Amesos2::KLU2", stock, this);
}

namespace Tpetra {

using namespace reprosparse::tpetra_override;

REPROSPARSE_REPORT_ADDING_TRANSFER(double, "Import or Export with ADD (vectors)")
REPROSPARSE_REPORT_ADDING_TRANSFER(char, merged_rows)

template <>
void Crs::transferAndFillComplete(Teuchos::RCP<Crs>& result, const Transfer& of_rows,
                                  const Teuchos::RCP<const Transfer>& of_domain,
                                  const Teuchos::RCP<const map_type>& domain,
                                  const Teuchos::RCP<const map_type>& range,
                                  const Teuchos::RCP<Teuchos::ParameterList>& parameters) const {
  static const auto stock =
      original<void, const Crs*, Teuchos::RCP<Crs>&, const Transfer&, decltype(of_domain),
               decltype(domain), decltype(range), decltype(parameters)>(
          "Tpetra::CrsMatrix::transferAndFillComplete");
  report_and_call(!Stock::is_running() && overlaps(*getRowMap()) ? merged_rows : nullptr, stock,
                  this, result, of_rows, of_domain, domain, range, parameters);
}

// It merges rows too, but no entry twice unless the matrix's own rows overlap.
template <>
Teuchos::RCP<Crs> RowMatrixTransposer<double>::createTranspose(
    const Teuchos::RCP<Teuchos::ParameterList>& params) {
  static const auto stock = original<Teuchos::RCP<Crs>, decltype(this), decltype(params)>(
      "Tpetra::RowMatrixTransposer::createTranspose");
  std::optional<Stock> unreported;
  if (!overlaps(*origMatrix_->getRowMap())) {
    unreported.emplace();
  }
  return stock(this, params);
}

template <>
void Crs::localApply(const MultiVector<double>& x, MultiVector<double>& y,
                     const Teuchos::ETransp mode, const double& alpha, const double& beta) const {
  static const auto stock = original<void, const Crs*, decltype(x), decltype(y), Teuchos::ETransp,
                                     const double&, const double&>("Tpetra::CrsMatrix::localApply");
  report_and_call("CrsMatrix::localApply", stock, this, x, y, mode, alpha, beta);
}

template <>
Equilibration computeRowOneNorms(const RowMatrix<double>& A) {
  static const auto stock = original<Equilibration, decltype(A)>("Tpetra::computeRowOneNorms");
  return report_and_call("computeRowOneNorms", stock, A);
}

template <>
Equilibration computeRowAndColumnOneNorms(const RowMatrix<double>& A, const bool assumeSymmetric) {
  static const auto stock =
      original<Equilibration, decltype(A), bool>("Tpetra::computeRowAndColumnOneNorms");
  return report_and_call("computeRowAndColumnOneNorms", stock, A, assumeSymmetric);
}

// A program that has compiled its own copy of `residual` keeps it. Nothing else calls this.
bool Details::Behavior::overlapCommunicationAndComputation() {
  static const auto stock =
      original<bool>("Tpetra::Details::Behavior::overlapCommunicationAndComputation");
  return report_and_call("Details::residual (a copy that the program has compiled)", stock);
}

template <>
void MultiVector<double>::reduce() {
  static const auto stock = original<void, MultiVector*>("Tpetra::MultiVector::reduce");
  report_and_call("MultiVector::reduce", stock, this);
}

template <>
void BlockCrsMatrix<double, Local, Global, Node>::apply(const mv_type& x, mv_type& y,
                                                        Teuchos::ETransp mode, double alpha,
                                                        double beta) const {
  static const auto stock =
      original<void, decltype(this), const mv_type&, mv_type&, Teuchos::ETransp, double, double>(
          "Tpetra::BlockCrsMatrix::apply");
  report_and_call("BlockCrsMatrix::apply", stock, this, x, y, mode, alpha, beta);
}

template <>
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void MatrixMatrix::Jacobi(double omega, const Vector<double>& inverse_diagonal, const Crs& a,
                          const Crs& b, Crs& c, bool completes, const std::string& label,
                          const Teuchos::RCP<Teuchos::ParameterList>& parameters) {
  static const auto stock =
      original<void, double, const Vector<double>&, const Crs&, const Crs&, Crs&, bool,
               const std::string&, const Teuchos::RCP<Teuchos::ParameterList>&>(
          "Tpetra::MatrixMatrix::Jacobi");
  report_and_call("MatrixMatrix::Jacobi", stock, omega, inverse_diagonal, a, b, c, completes, label,
                  parameters);
}

// `idot` is a template that its callers compile. This is the part that they do not.
MPI_Request Details::Impl::iallreduceRaw(const void* sendbuf, void* recvbuf, const int count,
                                         MPI_Datatype mpiDatatype, const Teuchos::EReductionType op,
                                         MPI_Comm comm) {
  static const auto stock =
      original<MPI_Request, const void*, void*, int, MPI_Datatype, Teuchos::EReductionType,
               MPI_Comm>("Tpetra::Details::Impl::iallreduceRaw");
  const bool rounds = mpiDatatype == MPI_DOUBLE && op == Teuchos::REDUCE_SUM;
  return report_and_call(rounds ? "Tpetra::idot (as in pipelined solvers)" : nullptr, stock,
                         sendbuf, recvbuf, count, mpiDatatype, op, comm);
}

}  // namespace Tpetra
