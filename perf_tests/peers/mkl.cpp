#include <mkl_cblas.h>
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "contender.hpp"

namespace reprosparse::perf {
namespace {

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) {
    throw std::runtime_error("MKL: status " + std::to_string(status));
  }
}

using Matrix = std::shared_ptr<sparse_matrix>;

constexpr matrix_descr general = {SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                                  SPARSE_DIAG_NON_UNIT};
constexpr sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;

Matrix describe(const Sparse& a) {
  sparse_matrix_t matrix = nullptr;
  check(mkl_sparse_d_create_csr(&matrix, SPARSE_INDEX_BASE_ZERO, a.rows, a.cols, a.offsets,
                                a.offsets + 1, a.columns, static_cast<double*>(a.values)));
  return {matrix, mkl_sparse_destroy};
}

class Spmv : public Solver {
 public:
  /// With `optimize`, MKL may keep a copy of the matrix in a layout of its own.
  Spmv(const Problem& problem, bool optimize)
      : problem_(problem),
        mode_(problem.operation == Operation::spmv_t ? SPARSE_OPERATION_TRANSPOSE : plain),
        layout_(problem.x.row_major ? SPARSE_LAYOUT_ROW_MAJOR : SPARSE_LAYOUT_COLUMN_MAJOR),
        a_(describe(problem.a)) {
    if (optimize) {
      constexpr int expected_calls = 100000;
      check(problem.operation == Operation::spmm
                ? mkl_sparse_set_mm_hint(a_.get(), mode_, general, layout_, problem.x.cols,
                                         expected_calls)
                : mkl_sparse_set_mv_hint(a_.get(), mode_, general, expected_calls));
      check(mkl_sparse_optimize(a_.get()));
    }
  }

  void run() override {
    if (problem_.operation == Operation::spmv_oneshot) {
      a_ = describe(problem_.a);
    }
    const auto* x = static_cast<const double*>(problem_.x.data);
    auto* y = static_cast<double*>(problem_.y.data);
    if (problem_.operation == Operation::spmm) {
      const auto pitch = [](const Dense& d) { return d.row_major ? d.cols : d.rows; };
      check(mkl_sparse_d_mm(mode_, 1, a_.get(), general, layout_, x, problem_.x.cols,
                            pitch(problem_.x), 0, y, pitch(problem_.y)));
    } else {
      check(mkl_sparse_d_mv(mode_, 1, a_.get(), general, x, 0, y));
    }
  }

 private:
  Problem problem_;
  sparse_operation_t mode_;
  sparse_layout_t layout_;
  Matrix a_;
};

class Spgemm : public Solver {
 public:
  explicit Spgemm(const Problem& problem) : a_(describe(problem.a)), b_(describe(problem.b)) {}

  void run() override {
    sparse_matrix_t c = nullptr;
    check(mkl_sparse_spmm(plain, a_.get(), b_.get(), &c));
    c_.reset(c, mkl_sparse_destroy);
    check(mkl_sparse_order(c));
  }

  void drop_product() override { c_.reset(); }

  Sparse product() override {
    Sparse c;
    sparse_index_base_t base{};
    int* ends = nullptr;
    double* values = nullptr;
    check(mkl_sparse_d_export_csr(c_.get(), &base, &c.rows, &c.cols, &c.offsets, &ends, &c.columns,
                                  &values));
    if (ends != c.offsets + 1) {
      throw std::runtime_error("MKL: the product is not in three-array form");
    }
    c.nnz = c.offsets[c.rows];
    c.values = values;
    return c;
  }

 private:
  Matrix a_;
  Matrix b_;
  Matrix c_;
};

class Dot : public Solver {
 public:
  explicit Dot(const Problem& problem) : problem_(problem) {}

  void run() override {
    result_ = cblas_ddot(problem_.x.rows, static_cast<double*>(problem_.x.data), 1,
                         static_cast<double*>(problem_.y.data), 1);
  }

  void publish() override { write_result(problem_.z, result_); }

 private:
  Problem problem_;
  double result_ = 0;
};

Usage meter(const std::function<void()>& work) {
  // MKL's count includes the buffers that it caches, so earlier cases' have to go first.
  mkl_free_buffers();
  int buffers = 0;
  const MKL_INT64 before = mkl_mem_stat(&buffers);
  mkl_peak_mem_usage(MKL_PEAK_MEM_ENABLE);
  work();
  const MKL_INT64 peak = mkl_peak_mem_usage(MKL_PEAK_MEM_RESET);
  mkl_peak_mem_usage(MKL_PEAK_MEM_DISABLE);
  const auto growth = [before](MKL_INT64 bytes) {
    return static_cast<std::size_t>(std::max<MKL_INT64>(bytes - before, 0));
  };
  return {growth(peak), growth(mkl_mem_stat(&buffers))};
}

}  // namespace

Library mkl_library() {
  MKLVersion version;
  mkl_get_version(&version);
  return {
      "mkl",
      std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion) + ", " +
          version.Processor,
      {{"mkl",
        {Operation::spmv, Operation::spmv_t, Operation::spmv_oneshot, Operation::spmm},
        solver<Spmv>(false)},
       {"mkl_optimized", {Operation::spmv, Operation::spmv_t, Operation::spmm}, solver<Spmv>(true)},
       {"mkl", {Operation::spgemm}, solver<Spgemm>()},
       {"mkl", {Operation::dot}, solver<Dot>()}},
      meter};
}

}  // namespace reprosparse::perf
