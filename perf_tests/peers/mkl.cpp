#include "peers/mkl.hpp"

#include <mkl_cblas.h>
#include <mkl_service.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace reprosparse::perf {
namespace {

using mkl::check;
using mkl::describe;
using mkl::expected_calls;
using mkl::general;
using mkl::Matrix;
using mkl::plain;

Sparse exported(const Matrix& matrix) {
  Sparse c;
  sparse_index_base_t base{};
  int* ends = nullptr;
  double* values = nullptr;
  check(mkl_sparse_d_export_csr(matrix.get(), &base, &c.rows, &c.cols, &c.offsets, &ends,
                                &c.columns, &values));
  if (ends != c.offsets + 1) {
    throw std::runtime_error("MKL: the product is not in three-array form");
  }
  c.nnz = c.offsets[c.rows];
  c.values = values;
  return c;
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

/// SpGEMM, the Galerkin product or the transpose. Only the last result is sorted. MKL is no peer
/// for assembly, since its conversion keeps duplicates.
class OneShot : public Solver {
 public:
  explicit OneShot(const Problem& problem)
      : operation_(problem.operation),
        a_(describe(problem.a)),
        b_(operation_ == Operation::transpose ? nullptr : describe(problem.b)) {}

  void run() override {
    sparse_matrix_t c = nullptr;
    check(operation_ == Operation::transpose
              ? mkl_sparse_convert_csr(a_.get(), SPARSE_OPERATION_TRANSPOSE, &c)
              : mkl_sparse_spmm(plain, a_.get(), b_.get(), &c));
    if (operation_ == Operation::galerkin) {
      const Matrix ap(c, mkl_sparse_destroy);
      check(mkl_sparse_spmm(SPARSE_OPERATION_TRANSPOSE, b_.get(), ap.get(), &c));
    }
    c_.reset(c, mkl_sparse_destroy);
    check(mkl_sparse_order(c));
  }

  void drop_product() override { c_.reset(); }

  Sparse product() override { return exported(c_); }

 private:
  Operation operation_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
};

/// The two stages of `mkl_sparse_sp2m`, of which a run repeats the second. That stage writes values
/// in an order of its own, even after `mkl_sparse_order`. So C stays unsorted, in MKL's favour, and
/// the harness checks a sorted copy.
class Reuse : public Solver {
 public:
  explicit Reuse(const Problem& problem) : a_(describe(problem.a)), b_(describe(problem.b)) {
    c_.reset(stage(SPARSE_STAGE_NNZ_COUNT), mkl_sparse_destroy);
    stage(SPARSE_STAGE_FINALIZE_MULT);
  }

  void run() override { stage(SPARSE_STAGE_FINALIZE_MULT); }

  Sparse product() override {
    Sparse c = exported(c_);
    if (sources_.empty()) {
      sort_columns(c);
    }
#pragma omp parallel for
    for (int k = 0; k < c.nnz; ++k) {
      values_[k] = static_cast<const double*>(c.values)[sources_[k]];
    }
    c.columns = columns_.data();
    c.values = values_.data();
    return c;
  }

 private:
  sparse_matrix_t stage(sparse_request_t request) {
    sparse_matrix_t c = c_.get();
    check(mkl_sparse_sp2m(plain, general, a_.get(), plain, general, b_.get(), request, &c));
    return c;
  }

  void sort_columns(const Sparse& c) {
    sources_.resize(c.nnz);
    columns_.resize(c.nnz);
    values_.resize(c.nnz);
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < c.rows; ++i) {
      int* const first = sources_.data() + c.offsets[i];
      int* const last = sources_.data() + c.offsets[i + 1];
      std::iota(first, last, c.offsets[i]);
      std::sort(first, last, [&](int k, int l) { return c.columns[k] < c.columns[l]; });
      std::transform(first, last, columns_.data() + c.offsets[i],
                     [&](int k) { return c.columns[k]; });
    }
  }

  Matrix a_;
  Matrix b_;
  Matrix c_;
  /// The sorted copy, and the place of each of its entries in C.
  std::vector<int> columns_;
  std::vector<double> values_;
  std::vector<int> sources_;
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
  // The peak has a count of its own, which misses what was freed while it was off.
  mkl_peak_mem_usage(MKL_PEAK_MEM_RESET);
  const MKL_INT64 peak_before = mkl_peak_mem_usage(MKL_PEAK_MEM);
  work();
  const MKL_INT64 peak = mkl_peak_mem_usage(MKL_PEAK_MEM);
  mkl_peak_mem_usage(MKL_PEAK_MEM_DISABLE);
  const auto growth = [](MKL_INT64 bytes) {
    return static_cast<std::size_t>(std::max<MKL_INT64>(bytes, 0));
  };
  return {growth(peak - peak_before), growth(mkl_mem_stat(&buffers) - before)};
}

}  // namespace

Library mkl_library() {
  MKLVersion version;
  mkl_get_version(&version);
  const std::vector<Operation> on_blocks = {Operation::spmv, Operation::bsr_spmv};
  Library library{
      "mkl",
      std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion) + ", " +
          version.Processor,
      {{"mkl",
        {Operation::spmv, Operation::spmv_t, Operation::spmv_oneshot, Operation::spmm},
        solver<Spmv>(false)},
       {"mkl_optimized", {Operation::spmv, Operation::spmv_t, Operation::spmm}, solver<Spmv>(true)},
       {"mkl_bsr", on_blocks, solver<Spmv>(false), {Scalar::real64}, Format::bsr},
       {"mkl_bsr_optimized", on_blocks, solver<Spmv>(true), {Scalar::real64}, Format::bsr},
       {"mkl", {Operation::spgemm, Operation::galerkin, Operation::transpose}, solver<OneShot>()},
       {"mkl", {Operation::spgemm_reuse}, solver<Reuse>()},
       {"mkl", {Operation::dot}, solver<Dot>()}},
      meter};
  for (const Variant& variant : mkl::sweep_variants()) {
    library.variants.push_back(variant);
  }
  return library;
}

}  // namespace reprosparse::perf
