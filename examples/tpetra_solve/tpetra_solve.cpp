// Solves A x = b with Belos, for a Matrix Market file and b all ones. The iterations and the
// fingerprint of x are the same on any number of ranks, unless --stock is given.
//
//   mpirun -np 4 tpetra_solve A.mtx --solver=cg --jacobi
#include <mpi.h>

#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <Teuchos_CommandLineProcessor.hpp>
#include <Tpetra_Core.hpp>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <reprosparse/io.hpp>
#include <reprosparse/tpetra.hpp>
#include <string>
#include <vector>

namespace {

namespace rt = reprosparse::tpetra;
using Teuchos::RCP;
using Teuchos::rcp;
using Matrix = Tpetra::CrsMatrix<double>;
using MultiVector = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using Map = Matrix::map_type;
using Global = Map::global_ordinal_type;

struct Settings {
  std::string file;
  std::string solver = "cg";
  double tolerance = 1e-8;
  int max_iterations = 20000;
  int restart = 50;
  bool jacobi = false;
  bool scattered = false;
  bool exact = false;
  bool stock = false;
};

struct Outcome {
  bool converged;
  int iterations;
};

/// Blocks of rows, or rows dealt out like cards.
RCP<const Map> make_map(Global rows, bool scattered) {
  const auto comm = Tpetra::getDefaultComm();
  if (!scattered) {
    return rcp(new Map(rows, 0, comm));
  }
  std::vector<Global> mine;
  for (Global row = comm->getRank(); row < rows; row += comm->getSize()) {
    mine.push_back(row);
  }
  return rcp(new Map(rows, mine.data(), static_cast<int>(mine.size()), 0, comm));
}

/// Rank 0 reads the file and hands out the rows.
RCP<const Matrix> read_matrix(const Settings& settings) {
  const auto comm = Tpetra::getDefaultComm();
  reprosparse::io::SparseMatrix<double, std::int64_t> whole;
  if (comm->getRank() == 0) {
    try {
      whole = reprosparse::io::read_sparse<double, std::int64_t>(settings.file);
    } catch (const reprosparse::Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  }
  Global size = whole.rows == whole.cols ? whole.rows : 0;
  Teuchos::broadcast(*comm, 0, &size);
  if (size == 0) {
    throw reprosparse::Error("could not read a square matrix from " + settings.file);
  }

  std::vector<std::size_t> lengths(whole.rows);
  for (Global row = 0; row < whole.rows; ++row) {
    lengths[row] = whole.offsets[row + 1] - whole.offsets[row];
  }
  const RCP<const Map> on_first = rcp(new Map(size, lengths.size(), 0, comm));
  Matrix gathered(on_first, Teuchos::ArrayView<const std::size_t>(lengths));
  const std::vector<Global> columns(whole.columns.begin(), whole.columns.end());
  for (Global row = 0; row < whole.rows; ++row) {
    gathered.insertGlobalValues(row, static_cast<int>(lengths[row]),
                                whole.values.data() + whole.offsets[row],
                                columns.data() + whole.offsets[row]);
  }
  const RCP<const Map> map = make_map(size, settings.scattered);
  const auto a = rcp(new Matrix(map, 0));
  a->doExport(gathered, Matrix::export_type(on_first, map), Tpetra::INSERT);
  a->fillComplete();
  return a;
}

RCP<const Operator> make_jacobi(const RCP<const Matrix>& a) {
  const auto jacobi = rcp(new Ifpack2::Relaxation<Tpetra::RowMatrix<double>>(a));
  jacobi->initialize();
  jacobi->compute();
  return jacobi;
}

/// Ordinary Belos code, for either kind of vector.
template <class MV, class OP>
Outcome solve(const Settings& settings, const RCP<const OP>& a, const RCP<const OP>& preconditioner,
              const RCP<MV>& x, const RCP<const MV>& b) {
  const auto problem = rcp(new Belos::LinearProblem<double, MV, OP>(a, x, b));
  problem->setRightPrec(preconditioner);
  problem->setProblem();
  const auto parameters = Teuchos::parameterList();
  parameters->set("Convergence Tolerance", settings.tolerance);
  parameters->set("Maximum Iterations", settings.max_iterations);
  if (settings.solver == "gmres") {
    parameters->set("Num Blocks", settings.restart);
    parameters->set("Maximum Restarts", settings.max_iterations);
  }
  const auto solver = Belos::SolverFactory<double, MV, OP>().create(
      settings.solver == "cg" ? "Block CG" : "GMRES", parameters);
  solver->setProblem(problem);
  const bool converged = solver->solve() == Belos::Converged;
  return {converged, solver->getNumIters()};
}

Outcome solve_reproducibly(const Settings& settings, const RCP<const Matrix>& a,
                           const RCP<const Operator>& jacobi, const RCP<MultiVector>& x,
                           const RCP<const MultiVector>& b) {
  rt::OperatorOptions options;
  if (settings.exact) {
    options.summation = reprosparse::Summation::exact;
  }
  using MV = Belos::MultiVec<double>;
  using OP = Belos::Operator<double>;
  const RCP<const OP> op = rt::belos_operator(rt::make_operator(a, options));
  const RCP<const OP> preconditioner = settings.jacobi ? rt::belos_operator(jacobi) : Teuchos::null;
  return solve<MV, OP>(settings, op, preconditioner, rt::belos_vector(x), rt::belos_vector(b));
}

int run(const Settings& settings) {
  const RCP<const Matrix> a = read_matrix(settings);
  const auto x = rcp(new MultiVector(a->getDomainMap(), 1));
  const auto b = rcp(new MultiVector(a->getRangeMap(), 1));
  b->putScalar(1);

  const auto start = std::chrono::steady_clock::now();
  const RCP<const Operator> jacobi = settings.jacobi ? make_jacobi(a) : Teuchos::null;
  const Outcome outcome = settings.stock ? solve<MultiVector, Operator>(settings, a, jacobi, x, b)
                                         : solve_reproducibly(settings, a, jacobi, x, b);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  const std::uint64_t fingerprint = rt::fingerprint(*x);
  if (a->getComm()->getRank() == 0) {
    std::printf("ranks: %d\nconverged: %s\niterations: %d\ntime: %.3f s\nfingerprint: %016" PRIx64
                "\n",
                a->getComm()->getSize(), outcome.converged ? "yes" : "no", outcome.iterations,
                time.count(), fingerprint);
  }
  return outcome.converged ? 0 : 2;
}

/// For errors that all ranks have.
int report_once(const std::exception& error) {
  if (Tpetra::getDefaultComm()->getRank() == 0) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  Settings settings;
  Teuchos::CommandLineProcessor options(false);
  options.setDocString("tpetra_solve A.mtx [options]: solves A x = b, for b all ones.\n");
  options.setOption("solver", &settings.solver, "cg or gmres");
  options.setOption("tolerance", &settings.tolerance, "The relative residual to reach");
  options.setOption("max-iterations", &settings.max_iterations, "When to give up");
  options.setOption("restart", &settings.restart, "GMRES's restart length");
  options.setOption("jacobi", "plain", &settings.jacobi, "The preconditioner");
  options.setOption("scattered", "contiguous", &settings.scattered, "The row map");
  options.setOption("exact", "ordered", &settings.exact, "How a row's products are added");
  options.setOption("stock", "reproducible", &settings.stock, "Whose kernels to use");
  // The file takes the place of the program's name, which the parser skips.
  const int skipped = argc > 1 && argv[1][0] != '-' ? 1 : 0;
  settings.file = skipped == 1 ? argv[1] : "";
  try {
    const auto parsed = options.parse(argc - skipped, argv + skipped);
    if (parsed != Teuchos::CommandLineProcessor::PARSE_SUCCESSFUL) {
      return parsed == Teuchos::CommandLineProcessor::PARSE_HELP_PRINTED ? 0 : 1;
    }
    if (settings.file.empty() || (settings.solver != "cg" && settings.solver != "gmres")) {
      throw reprosparse::Error("usage: tpetra_solve A.mtx [--solver=cg|gmres] [--help]");
    }
    return run(settings);
  } catch (const reprosparse::Error& error) {
    return report_once(error);
  } catch (const Belos::BelosError& error) {
    return report_once(error);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}
