#include <memory>
#include <string>
#include <type_traits>
#include <vector>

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

/// SpMV or SpMM, by the type of the algorithm. The buffer is allocated beforehand even for a
/// one-shot product, which only skips preprocessing.
template <class Algorithm>
class Multiply : public Solver {
 public:
  Multiply(const Problem& problem, Algorithm algorithm)
      : mode_(problem.operation == Operation::spmv_t ? CUSPARSE_OPERATION_TRANSPOSE : plain),
        scalar_(problem.a.scalar),
        algorithm_(algorithm),
        a_(describe(problem.a)),
        x_(describe_dense(problem.x)),
        y_(describe_dense(problem.y)) {
    std::size_t bytes = 0;
    check(call(cusparseSpMV_bufferSize, cusparseSpMM_bufferSize, &bytes));
    buffer_ = workspace_.take(0, bytes);
    if (problem.operation != Operation::spmv_oneshot) {
      const cusparseStatus_t status =
          call(cusparseSpMV_preprocess, cusparseSpMM_preprocess, buffer_);
      // Preprocessing is optional, so a format other than CSR may lack it.
      if (status != CUSPARSE_STATUS_NOT_SUPPORTED || problem.a.format == Format::csr) {
        check(status);
      }
    }
  }

  void run() override { check(call(cusparseSpMV, cusparseSpMM, buffer_)); }

 private:
  static constexpr bool is_spmm = std::is_same_v<Algorithm, cusparseSpMMAlg_t>;
  using Descriptor = std::conditional_t<is_spmm, cusparseDnMatDescr, cusparseDnVecDescr>;

  static std::shared_ptr<Descriptor> describe_dense(const Dense& x) {
    Descriptor* dense = nullptr;
    if constexpr (is_spmm) {
      check(cusparseCreateDnMat(&dense, x.rows, x.cols, x.row_major ? x.cols : x.rows, x.data,
                                data_type(x.scalar),
                                x.row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
      return {dense, cusparseDestroyDnMat};
    } else {
      check(cusparseCreateDnVec(&dense, x.rows, x.data, data_type(x.scalar)));
      return {dense, cusparseDestroyDnVec};
    }
  }

  template <class ForSpmv, class ForSpmm, class Last>
  cusparseStatus_t call([[maybe_unused]] ForSpmv for_spmv, [[maybe_unused]] ForSpmm for_spmm,
                        Last last) {
    if constexpr (is_spmm) {
      return for_spmm(handle(), mode_, plain, one(scalar_), a_.get(), x_.get(), zero(), y_.get(),
                      data_type(scalar_), algorithm_, last);
    } else {
      return for_spmv(handle(), mode_, one(scalar_), a_.get(), x_.get(), zero(), y_.get(),
                      data_type(scalar_), algorithm_, last);
    }
  }

  cusparseOperation_t mode_;
  Scalar scalar_;
  Algorithm algorithm_;
  Matrix a_;
  std::shared_ptr<Descriptor> x_;
  std::shared_ptr<Descriptor> y_;
  Workspace workspace_;
  void* buffer_ = nullptr;
};

/// The BSR product of the legacy API.
class Bsrmv : public Solver {
 public:
  explicit Bsrmv(const Problem& problem) : problem_(problem) {
    cusparseMatDescr_t created = nullptr;
    check(cusparseCreateMatDescr(&created));
    general_.reset(created, cusparseDestroyMatDescr);
  }

  void run() override {
    const Sparse& a = problem_.a;
    const double alpha = 1;
    const double beta = 0;
    check(cusparseDbsrmv(handle(), CUSPARSE_DIRECTION_ROW, plain, a.rows / a.block,
                         a.cols / a.block, a.nnz / a.block / a.block, &alpha, general_.get(),
                         static_cast<const double*>(a.values), a.offsets, a.columns, a.block,
                         static_cast<const double*>(problem_.x.data), &beta,
                         static_cast<double*>(problem_.y.data)));
  }

 private:
  Problem problem_;
  std::shared_ptr<cusparseMatDescr> general_;
};

/// The variants that multiply by a copy of the matrix in another form.
std::vector<Variant> copying_variants(const std::vector<Scalar>& scalars) {
  using Spmv = Multiply<cusparseSpMVAlg_t>;
  const auto sell = solver<Spmv>(CUSPARSE_SPMV_SELL_ALG1);
  const std::vector<Operation> on_blocks = {Operation::spmv, Operation::bsr_spmv};
  const std::vector<Operation> transposed = {Operation::spmv_t};
  const std::vector<Scalar> doubles = {Scalar::real64};
  std::vector<Variant> variants = {
      {"cusparse_sell", {Operation::spmv}, sell, scalars, Format::sliced_ell},
      {"cusparse_transposed_alg1", transposed, solver<Spmv>(CUSPARSE_SPMV_CSR_ALG1), scalars,
       Format::csr, true},
      {"cusparse_transposed_alg2", transposed, solver<Spmv>(CUSPARSE_SPMV_CSR_ALG2), scalars,
       Format::csr, true},
      {"cusparse_transposed_sell", transposed, sell, scalars, Format::sliced_ell, true},
      {"cusparse_bsrmv", on_blocks, solver<Bsrmv>(), doubles, Format::bsr}};
#if CUSPARSE_VERSION >= 12603
  variants.push_back(
      {"cusparse_bsr", on_blocks, solver<Spmv>(CUSPARSE_SPMV_BSR_ALG1), doubles, Format::bsr});
#endif
  return variants;
}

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
  using Spmm = cusparse::Multiply<cusparseSpMMAlg_t>;
  using Spmv = cusparse::Multiply<cusparseSpMVAlg_t>;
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
  const std::vector<Scalar> scalars = {Scalar::real32, Scalar::real64, Scalar::complex32,
                                       Scalar::complex64};
  for (Variant& variant : library.variants) {
    variant.scalars = scalars;
  }
  for (const Variant& variant : cusparse::copying_variants(scalars)) {
    library.variants.push_back(variant);
  }
  library.variants.push_back(cusparse::spadd_variant());
  for (const Variant& variant : cusparse::sweep_variants()) {
    library.variants.push_back(variant);
  }
  return library;
}

}  // namespace reprosparse::perf
