#include "peers/hypre_system.hpp"

#include <_hypre_utilities.h>

#include <numeric>
#include <stdexcept>
#include <string>

namespace reprosparse::perf::hypre {
namespace {

constexpr int most_iterations = 2000;

void check(HYPRE_Int status) {
  if (status != 0) {
    HYPRE_ClearAllErrors();
    throw std::runtime_error("hypre: error " + std::to_string(status));
  }
}

template <class Object, class Handle>
Object object_of(Handle handle, HYPRE_Int (*get)(Handle, void**)) {
  void* object = nullptr;
  check(get(handle, &object));
  return static_cast<Object>(object);
}

/// Integers in the memory that hypre computes in.
class Placed {
 public:
  explicit Placed(std::vector<int> host)
      : data_(hypre_TAlloc(int, host.size(), HYPRE_MEMORY_DEVICE)) {
    hypre_TMemcpy(data_, host.data(), int, host.size(), HYPRE_MEMORY_DEVICE, HYPRE_MEMORY_HOST);
  }
  ~Placed() { hypre_Free(data_, HYPRE_MEMORY_DEVICE); }
  Placed(const Placed&) = delete;
  Placed& operator=(const Placed&) = delete;

  int* data() const { return data_; }

 private:
  int* data_;
};

}  // namespace

const std::vector<Setting>& settings() {
#ifdef HYPRE_USING_GPU
  static const std::vector<Setting> all = {
      {"hypre", 8, 6, 4, 0.25, 18},
      {"hypre_jacobi", 8, 6, 4, 0.25, 7, 0, false, 0.8},
      {"hypre_ext_e", 8, 18, 4, 0.25, 7, 0, false, 0.85},
      {"hypre_ext", 8, 14, 4, 0.25, 7, 0, false, 0.85},
      {"hypre_filtered", 8, 6, 4, 0.25, 7, 0, true, 0.6},
  };
#else
  static const std::vector<Setting> all = {
      {"hypre", 10, 6, 4, 0.25, 0},
      {"hypre_aggressive", 10, 6, 4, 0.25, 0, 4},
      {"hypre_pmis", 8, 6, 4, 0.25, 0, 4},
      {"hypre_jacobi", 8, 6, 4, 0.25, 7, 4, false, 0.8},
      {"hypre_filtered", 8, 6, 4, 0.25, 0, 4, true},
  };
#endif
  return all;
}

System::System(MPI_Comm ranks, const Sparse& a, int first_row, const double* b,
               int unknowns_per_node)
    : ranks_(ranks),
      first_row_(first_row),
      rows_(a.rows),
      unknowns_per_node_(unknowns_per_node),
      b_(make_vector(b)),
      x_(make_vector(b)) {
  std::vector<int> offsets(a.rows + 1);
  hypre_TMemcpy(offsets.data(), a.offsets, int, offsets.size(), HYPRE_MEMORY_HOST,
                HYPRE_MEMORY_DEVICE);
  std::vector<int> lengths(a.rows);
  std::vector<int> numbers(a.rows);
  for (int i = 0; i < a.rows; ++i) {
    lengths[i] = offsets[i + 1] - offsets[i];
    numbers[i] = first_row + i;
  }
  const int last = first_row + a.rows - 1;
  HYPRE_IJMatrix matrix = nullptr;
  check(HYPRE_IJMatrixCreate(ranks, first_row, last, first_row, last, &matrix));
  a_.reset(matrix);
  check(HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR));
  check(HYPRE_IJMatrixSetRowSizes(matrix, lengths.data()));
  check(HYPRE_IJMatrixInitialize(matrix));
  check(HYPRE_IJMatrixSetValues(matrix, a.rows, Placed(lengths).data(), Placed(numbers).data(),
                                a.columns + offsets[0],
                                static_cast<const double*>(a.values) + offsets[0]));
  check(HYPRE_IJMatrixAssemble(matrix));
}

System::Owned<HYPRE_IJVector> System::make_vector(const double* values) const {
  HYPRE_IJVector vector = nullptr;
  check(HYPRE_IJVectorCreate(ranks_, first_row_, first_row_ + rows_ - 1, &vector));
  Owned<HYPRE_IJVector> owned(vector, HYPRE_IJVectorDestroy);
  check(HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR));
  check(HYPRE_IJVectorInitialize(vector));
  std::vector<int> numbers(rows_);
  std::iota(numbers.begin(), numbers.end(), first_row_);
  check(HYPRE_IJVectorSetValues(vector, rows_, Placed(numbers).data(), values));
  check(HYPRE_IJVectorAssemble(vector));
  return owned;
}

void System::choose(const Setting& setting) const {
  HYPRE_Solver amg = multigrid_.get();
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetCoarsenType(amg, setting.coarsening);
  HYPRE_BoomerAMGSetInterpType(amg, setting.interpolation);
  HYPRE_BoomerAMGSetPMaxElmts(amg, setting.most_weights);
  HYPRE_BoomerAMGSetStrongThreshold(amg, setting.threshold);
  HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
  if (setting.smoother != 0) {
    HYPRE_BoomerAMGSetRelaxType(amg, setting.smoother);
    HYPRE_BoomerAMGSetRelaxWt(amg, setting.weight);
  }
  if (setting.aggressive_interpolation != 0) {
    HYPRE_BoomerAMGSetAggNumLevels(amg, 1);
    HYPRE_BoomerAMGSetAggInterpType(amg, setting.aggressive_interpolation);
    HYPRE_BoomerAMGSetAggPMaxElmts(amg, setting.most_weights);
  }
  HYPRE_BoomerAMGSetNumFunctions(amg, unknowns_per_node_);
  check(HYPRE_BoomerAMGSetFilterFunctions(amg, setting.filters ? 1 : 0));
}

int System::solve(const Setting& setting) {
  HYPRE_Solver created = nullptr;
  check(HYPRE_BoomerAMGCreate(&created));
  multigrid_.reset(created);
  choose(setting);
  check(HYPRE_ParCSRPCGCreate(ranks_, &created));
  cg_.reset(created);
  HYPRE_ParCSRPCGSetTol(created, solve_tolerance);
  HYPRE_ParCSRPCGSetTwoNorm(created, 1);
  HYPRE_ParCSRPCGSetMaxIter(created, most_iterations);
  HYPRE_ParCSRPCGSetPrecond(created, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, multigrid_.get());

  const auto a = object_of<HYPRE_ParCSRMatrix>(a_.get(), HYPRE_IJMatrixGetObject);
  const auto b = object_of<HYPRE_ParVector>(b_.get(), HYPRE_IJVectorGetObject);
  const auto x = object_of<HYPRE_ParVector>(x_.get(), HYPRE_IJVectorGetObject);
  check(HYPRE_ParVectorSetConstantValues(x, 0));
  check(HYPRE_ParCSRPCGSetup(created, a, b, x));
  check(HYPRE_ParCSRPCGSolve(created, a, b, x));
  HYPRE_Int iterations = 0;
  check(HYPRE_ParCSRPCGGetNumIterations(created, &iterations));
  return iterations;
}

void System::read_solution(double* x) const {
  check(HYPRE_IJVectorGetValues(x_.get(), rows_, nullptr, x));
}

}  // namespace reprosparse::perf::hypre
