#include <memory>
#include <string>

#include "peers/cusparse.hpp"
#include "peers/device_arrays.hpp"

namespace reprosparse::perf {
namespace cusparse {

cusparseHandle_t handle() {
  static cusparseHandle_t only = [] {
    cusparseHandle_t created = nullptr;
    check(cusparseCreate(&created));
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    check(cusparseSetStream(created, stream));
    return created;
  }();
  return only;
}

namespace {

/// The buffer is allocated beforehand even for a one-shot product, which only skips preprocessing.
class Spmv : public Solver {
 public:
  Spmv(const Problem& problem, cusparseSpMVAlg_t algorithm)
      : mode_(problem.operation == Operation::spmv_t ? CUSPARSE_OPERATION_TRANSPOSE : plain),
        scalar_(problem.a.scalar),
        algorithm_(algorithm),
        a_(describe(problem.a)),
        x_(describe_vector(problem.x)),
        y_(describe_vector(problem.y)) {
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = workspace_.take(0, bytes);
    if (problem.operation != Operation::spmv_oneshot) {
      call(cusparseSpMV_preprocess, buffer_);
    }
  }

  void run() override { call(cusparseSpMV, buffer_); }

 private:
  using Vector = std::shared_ptr<cusparseDnVecDescr>;

  static Vector describe_vector(const Dense& x) {
    cusparseDnVecDescr_t vector = nullptr;
    check(cusparseCreateDnVec(&vector, x.rows, x.data, data_type(x.scalar)));
    return {vector, cusparseDestroyDnVec};
  }

  template <class Function, class Last>
  void call(Function function, Last last) {
    check(function(handle(), mode_, one(scalar_), a_.get(), x_.get(), zero(), y_.get(),
                   data_type(scalar_), algorithm_, last));
  }

  cusparseOperation_t mode_;
  Scalar scalar_;
  cusparseSpMVAlg_t algorithm_;
  Matrix a_;
  Vector x_;
  Vector y_;
  Workspace workspace_;
  void* buffer_ = nullptr;
};

class Spmm : public Solver {
 public:
  Spmm(const Problem& problem, cusparseSpMMAlg_t algorithm)
      : scalar_(problem.a.scalar),
        algorithm_(algorithm),
        a_(describe(problem.a)),
        x_(describe_block(problem.x)),
        y_(describe_block(problem.y)) {
    std::size_t bytes = 0;
    call(cusparseSpMM_bufferSize, &bytes);
    buffer_ = workspace_.take(0, bytes);
    call(cusparseSpMM_preprocess, buffer_);
  }

  void run() override { call(cusparseSpMM, buffer_); }

 private:
  using Block = std::shared_ptr<cusparseDnMatDescr>;

  static Block describe_block(const Dense& x) {
    cusparseDnMatDescr_t block = nullptr;
    check(cusparseCreateDnMat(&block, x.rows, x.cols, x.row_major ? x.cols : x.rows, x.data,
                              data_type(x.scalar),
                              x.row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    return {block, cusparseDestroyDnMat};
  }

  template <class Function, class Last>
  void call(Function function, Last last) {
    check(function(handle(), plain, plain, one(scalar_), a_.get(), x_.get(), zero(), y_.get(),
                   data_type(scalar_), algorithm_, last));
  }

  Scalar scalar_;
  cusparseSpMMAlg_t algorithm_;
  Matrix a_;
  Block x_;
  Block y_;
  Workspace workspace_;
  void* buffer_ = nullptr;
};

std::string version() {
  std::string text;
  for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    check(cusparseGetProperty(part, &number));
    text += (text.empty() ? "" : ".") + std::to_string(number);
  }
  return text;
}

}  // namespace
}  // namespace cusparse

Library cusparse_library() {
  using cusparse::Spmm;
  using cusparse::Spmv;
  const std::vector<Operation> spmv = {Operation::spmv, Operation::spmv_t, Operation::spmv_oneshot};
  Library library{"cusparse",
                  cusparse::version(),
                  {{"cusparse_alg1", spmv, solver<Spmv>(CUSPARSE_SPMV_CSR_ALG1)},
                   {"cusparse_alg2", spmv, solver<Spmv>(CUSPARSE_SPMV_CSR_ALG2)},
                   {"cusparse_alg1", {Operation::spmm}, solver<Spmm>(CUSPARSE_SPMM_CSR_ALG1)},
                   {"cusparse_alg2", {Operation::spmm}, solver<Spmm>(CUSPARSE_SPMM_CSR_ALG2)},
                   {"cusparse_alg3", {Operation::spmm}, solver<Spmm>(CUSPARSE_SPMM_CSR_ALG3)}}};
  for (const Variant& variant : cusparse::spgemm_variants()) {
    library.variants.push_back(variant);
  }
  for (Variant& variant : library.variants) {
    variant.scalars = {Scalar::real32, Scalar::real64, Scalar::complex32, Scalar::complex64};
  }
  return library;
}

}  // namespace reprosparse::perf
