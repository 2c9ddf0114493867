// SpSV, whose analysis copies the values, and csrilu02. Buffers are kept from run to run, as a pool
// would keep them.
#define DISABLE_CUSPARSE_DEPRECATED  // csrilu02 has no successor.

#include "peers/cusparse.hpp"
#include "peers/device_arrays.hpp"

namespace reprosparse::perf::cusparse {
namespace {

std::shared_ptr<cusparseDnVecDescr> describe_vector(const Dense& x) {
  cusparseDnVecDescr_t vector = nullptr;
  check(cusparseCreateDnVec(&vector, x.rows, x.data, data_type(x.scalar)));
  return {vector, cusparseDestroyDnVec};
}

class Spsv {
 public:
  explicit Spsv(const Problem& problem)
      : a_(describe(problem.a)), b_(describe_vector(problem.rhs)), x_(describe_vector(problem.z)) {
    cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
    check(cusparseSpMatSetAttribute(a_.get(), CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof(lower)));
  }

  void analyse() {
    cusparseSpSVDescr_t analysis = nullptr;
    check(cusparseSpSV_createDescr(&analysis));
    analysis_.reset(analysis, cusparseSpSV_destroyDescr);
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    call(cusparseSpSV_analysis, workspace_.take(0, bytes));
  }

  void solve() { call(cusparseSpSV_solve); }
  void forget() { analysis_.reset(); }

 private:
  template <class Function, class... Last>
  void call(Function function, Last... last) {
    check(function(handle(), plain, one(Scalar::real64), a_.get(), b_.get(), x_.get(), CUDA_R_64F,
                   CUSPARSE_SPSV_ALG_DEFAULT, analysis_.get(), last...));
  }

  Matrix a_;
  std::shared_ptr<cusparseDnVecDescr> b_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  Workspace workspace_{true};
  std::shared_ptr<cusparseSpSVDescr> analysis_;
};

/// It factors z in place, and is not asked for a zero pivot.
class Ilu : public Solver {
 public:
  Ilu(const Problem& problem, cusparseSolvePolicy_t policy)
      : a_(problem.a), factors_(static_cast<double*>(problem.z.data)), policy_(policy) {
    cusparseMatDescr_t general = nullptr;
    check(cusparseCreateMatDescr(&general));
    general_.reset(general, cusparseDestroyMatDescr);
    csrilu02Info_t info = nullptr;
    check(cusparseCreateCsrilu02Info(&info));
    info_.reset(info, cusparseDestroyCsrilu02Info);
    int bytes = 0;
    call(cusparseDcsrilu02_bufferSize, static_cast<double*>(a_.values), &bytes);
    buffer_ = workspace_.take(0, bytes);
    call(cusparseDcsrilu02_analysis, static_cast<double*>(a_.values), policy_, buffer_);
  }

  void run() override { call(cusparseDcsrilu02, factors_, policy_, buffer_); }

 private:
  template <class Function, class... Last>
  void call(Function function, double* values, Last... last) {
    check(function(handle(), a_.rows, a_.nnz, general_.get(), values, a_.offsets, a_.columns,
                   info_.get(), last...));
  }

  Sparse a_;
  double* factors_;
  cusparseSolvePolicy_t policy_;
  std::shared_ptr<cusparseMatDescr> general_;
  std::shared_ptr<csrilu02Info> info_;
  Workspace workspace_{true};
  void* buffer_ = nullptr;
};

}  // namespace

std::vector<Variant> sweep_variants() {
  return {{"cusparse", {Operation::sptrsv, Operation::sptrsv_analysis}, solver<Triangular<Spsv>>()},
          {"cusparse_levels", {Operation::ilu}, solver<Ilu>(CUSPARSE_SOLVE_POLICY_USE_LEVEL)},
          {"cusparse_no_levels", {Operation::ilu}, solver<Ilu>(CUSPARSE_SOLVE_POLICY_NO_LEVEL)}};
}

}  // namespace reprosparse::perf::cusparse
