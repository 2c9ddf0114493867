// MKL's triangular solve, which needs `mkl_sparse_optimize` to use threads, and its serial ILU(0).
#include <mkl_rci.h>

#include <algorithm>
#include <array>

#include "peers/mkl.hpp"

namespace reprosparse::perf::mkl {
namespace {

constexpr matrix_descr lower = {SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER,
                                SPARSE_DIAG_NON_UNIT};

class Trsv {
 public:
  Trsv(const Problem& problem, bool optimize) : problem_(problem), optimize_(optimize) {}

  void analyse() {
    a_ = describe(problem_.a);
    if (optimize_) {
      check(mkl_sparse_set_sv_hint(a_.get(), plain, lower, expected_calls));
      check(mkl_sparse_optimize(a_.get()));
    }
  }

  void solve() {
    check(mkl_sparse_d_trsv(plain, 1, a_.get(), lower, static_cast<double*>(problem_.rhs.data),
                            static_cast<double*>(problem_.z.data)));
  }

  void forget() { a_.reset(); }

 private:
  Problem problem_;
  bool optimize_;
  Matrix a_;
};

std::vector<int> one_based(const int* indices, int count) {
  std::vector<int> shifted(count);
  std::transform(indices, indices + count, shifted.begin(), [](int i) { return i + 1; });
  return shifted;
}

class Ilu : public Solver {
 public:
  explicit Ilu(const Problem& problem)
      : problem_(problem),
        offsets_(one_based(problem.a.offsets, problem.a.rows + 1)),
        columns_(one_based(problem.a.columns, problem.a.nnz)) {}

  void run() override {
    // All zeros ask for no messages and no replacement of small pivots.
    const std::array<int, 128> integer_settings{};
    const std::array<double, 128> real_settings{};
    int status = 0;
    dcsrilu0(&problem_.a.rows, static_cast<double*>(problem_.a.values), offsets_.data(),
             columns_.data(), static_cast<double*>(problem_.z.data), integer_settings.data(),
             real_settings.data(), &status);
    if (status != 0) {
      throw std::runtime_error("MKL: dcsrilu0 returns " + std::to_string(status));
    }
  }

 private:
  Problem problem_;
  std::vector<int> offsets_;
  std::vector<int> columns_;
};

}  // namespace

std::vector<Variant> sweep_variants() {
  return {{"mkl", {Operation::sptrsv}, solver<Triangular<Trsv>>(false)},
          {"mkl_optimized",
           {Operation::sptrsv, Operation::sptrsv_analysis},
           solver<Triangular<Trsv>>(true)},
          {"mkl", {Operation::ilu}, solver<Ilu>()}};
}

}  // namespace reprosparse::perf::mkl
