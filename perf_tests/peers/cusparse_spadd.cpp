// csrgeam2, which needs sorted rows. Its buffer is kept from run to run, as a pool would keep it.
#include "peers/cusparse.hpp"
#include "peers/device_arrays.hpp"

namespace reprosparse::perf::cusparse {
namespace {

class Spadd : public Solver {
 public:
  explicit Spadd(const Problem& problem)
      : a_(problem.a), b_(problem.b), reuses_(reuses_matrix(problem.operation)) {
    cusparseMatDescr_t general = nullptr;
    check(cusparseCreateMatDescr(&general));
    general_.reset(general, cusparseDestroyMatDescr);
    if (reuses_) {
      count();
      on_values(cusparseDcsrgeam2, buffer_);
    }
  }

  void run() override {
    if (!reuses_) {
      count();
    }
    on_values(cusparseDcsrgeam2, buffer_);
  }

  void drop_product() override {
    if (!reuses_) {
      arrays_ = {};
    }
  }

  Sparse product() override { return arrays_.view(); }

 private:
  template <class Function, class Last>
  void on_values(Function function, Last last) {
    const Sparse& c = arrays_.view();
    check(function(handle(), a_.rows, a_.cols, &alpha_value, general_.get(), a_.nnz,
                   static_cast<double*>(a_.values), a_.offsets, a_.columns, &beta_value,
                   general_.get(), b_.nnz, static_cast<double*>(b_.values), b_.offsets, b_.columns,
                   general_.get(), static_cast<double*>(c.values), c.offsets, c.columns, last));
  }

  void count() {
    arrays_ = ProductArrays(a_, b_);
    std::size_t bytes = 0;
    on_values(cusparseDcsrgeam2_bufferSizeExt, &bytes);
    buffer_ = workspace_.take(0, bytes);
    int nnz = 0;
    check(cusparseXcsrgeam2Nnz(handle(), a_.rows, a_.cols, general_.get(), a_.nnz, a_.offsets,
                               a_.columns, general_.get(), b_.nnz, b_.offsets, b_.columns,
                               general_.get(), arrays_.view().offsets, &nnz, buffer_));
    arrays_.allocate_entries(nnz);
  }

  Sparse a_;
  Sparse b_;
  bool reuses_;
  std::shared_ptr<cusparseMatDescr> general_;
  Workspace workspace_{true};
  void* buffer_ = nullptr;
  ProductArrays arrays_;
};

}  // namespace

Variant spadd_variant() {
  return {"cusparse", {Operation::spadd, Operation::spadd_reuse}, solver<Spadd>()};
}

}  // namespace reprosparse::perf::cusparse
