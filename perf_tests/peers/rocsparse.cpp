// rocSPARSE's generic interface, whose calls go in stages. Its products have sorted rows.
#include <rocsparse/rocsparse.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "peers/device_arrays.hpp"

// ROCm 7 deprecates rocsparse_spmv, but ROCm 6 has no other.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace reprosparse::perf {
namespace {

constexpr rocsparse_operation plain = rocsparse_operation_none;
constexpr rocsparse_datatype real64 = rocsparse_datatype_f64_r;

void check(rocsparse_status status) {
  if (status != rocsparse_status_success) {
    throw std::runtime_error("rocSPARSE: status " + std::to_string(status));
  }
}

rocsparse_handle handle() {
  static rocsparse_handle only = [] {
    rocsparse_handle created = nullptr;
    check(rocsparse_create_handle(&created));
    return created;
  }();
  return only;
}

using Matrix = std::shared_ptr<_rocsparse_spmat_descr>;

Matrix describe(const Sparse& a) {
  rocsparse_spmat_descr matrix = nullptr;
  check(rocsparse_create_csr_descr(&matrix, a.rows, a.cols, a.nnz, a.offsets, a.columns, a.values,
                                   rocsparse_indextype_i32, rocsparse_indextype_i32,
                                   rocsparse_index_base_zero, real64));
  return {matrix, rocsparse_destroy_spmat_descr};
}

/// SpMV or SpMM, by the type of the algorithm.
template <class Algorithm>
class Staged : public Solver {
 public:
  Staged(const Problem& problem, Algorithm algorithm)
      : mode_(problem.operation == Operation::spmv_t ? rocsparse_operation_transpose : plain),
        algorithm_(algorithm),
        a_(describe(problem.a)),
        x_(describe_dense(problem.x)),
        y_(describe_dense(problem.y)) {
    call({rocsparse_spmv_stage_buffer_size, rocsparse_spmm_stage_buffer_size});
    buffer_ = workspace_.take(0, bytes_);
    call({rocsparse_spmv_stage_preprocess, rocsparse_spmm_stage_preprocess});
  }

  void run() override { call({rocsparse_spmv_stage_compute, rocsparse_spmm_stage_compute}); }

 private:
  static constexpr bool is_spmm = std::is_same_v<Algorithm, rocsparse_spmm_alg>;

  static auto describe_dense(const Dense& x) {
    if constexpr (is_spmm) {
      rocsparse_dnmat_descr block = nullptr;
      check(rocsparse_create_dnmat_descr(
          &block, x.rows, x.cols, x.row_major ? x.cols : x.rows, x.data, real64,
          x.row_major ? rocsparse_order_row : rocsparse_order_column));
      return std::shared_ptr<_rocsparse_dnmat_descr>(block, rocsparse_destroy_dnmat_descr);
    } else {
      rocsparse_dnvec_descr vector = nullptr;
      check(rocsparse_create_dnvec_descr(&vector, x.rows, x.data, real64));
      return std::shared_ptr<_rocsparse_dnvec_descr>(vector, rocsparse_destroy_dnvec_descr);
    }
  }

  void call(std::pair<rocsparse_spmv_stage, rocsparse_spmm_stage> stage) {
    if constexpr (is_spmm) {
      check(rocsparse_spmm(handle(), mode_, plain, one(Scalar::real64), a_.get(), x_.get(), zero(),
                           y_.get(), real64, algorithm_, stage.second, &bytes_, buffer_));
    } else {
      check(rocsparse_spmv(handle(), mode_, one(Scalar::real64), a_.get(), x_.get(), zero(),
                           y_.get(), real64, algorithm_, stage.first, &bytes_, buffer_));
    }
  }

  rocsparse_operation mode_;
  Algorithm algorithm_;
  Matrix a_;
  decltype(describe_dense({})) x_;
  decltype(describe_dense({})) y_;
  Workspace workspace_;
  std::size_t bytes_ = 0;
  void* buffer_ = nullptr;
};

using Spmv = Staged<rocsparse_spmv_alg>;
using Spmm = Staged<rocsparse_spmm_alg>;

/// C = A * B + beta * D, where a null beta leaves D out.
class Spgemm : public Solver {
 public:
  Spgemm(const Problem& problem, bool pooled)
      : problem_(problem),
        a_(describe(problem.a)),
        b_(describe(problem.b)),
        d_(describe({})),
        workspace_(pooled) {
    if (is_reused()) {
      count_entries();
      call(rocsparse_spgemm_stage_symbolic);
      call(rocsparse_spgemm_stage_numeric);
    }
  }

  void run() override {
    if (is_reused()) {
      call(rocsparse_spgemm_stage_numeric);
      return;
    }
    count_entries();
    call(rocsparse_spgemm_stage_compute);
    workspace_.give_back(0);
  }

  void drop_product() override {
    if (!is_reused()) {
      arrays_ = {};
    }
  }

  Sparse product() override { return arrays_.view(); }

 private:
  bool is_reused() const { return problem_.operation == Operation::spgemm_reuse; }

  void count_entries() {
    arrays_ = ProductArrays(problem_.a, problem_.b);
    c_ = describe(arrays_.view());
    buffer_ = nullptr;
    call(rocsparse_spgemm_stage_buffer_size);
    buffer_ = workspace_.take(0, bytes_);
    call(rocsparse_spgemm_stage_nnz);
    std::int64_t shape[3] = {};
    check(rocsparse_spmat_get_size(c_.get(), &shape[0], &shape[1], &shape[2]));
    arrays_.allocate_entries(shape[2]);
    const Sparse& c = arrays_.view();
    check(rocsparse_csr_set_pointers(c_.get(), c.offsets, c.columns, c.values));
  }

  void call(rocsparse_spgemm_stage stage) {
    check(rocsparse_spgemm(handle(), plain, plain, one(Scalar::real64), a_.get(), b_.get(), nullptr,
                           d_.get(), c_.get(), real64, rocsparse_spgemm_alg_default, stage, &bytes_,
                           buffer_));
  }

  Problem problem_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
  Matrix d_;
  ProductArrays arrays_;
  Workspace workspace_;
  std::size_t bytes_ = 0;
  void* buffer_ = nullptr;
};

}  // namespace

Library rocsparse_library() {
  // The stream algorithm is the one that needs no analysis, and the one for transposes.
  const std::vector<Operation> unplanned = {Operation::spmv, Operation::spmv_t,
                                            Operation::spmv_oneshot};
  return {"rocsparse",
          std::to_string(ROCSPARSE_VERSION_MAJOR) + "." + std::to_string(ROCSPARSE_VERSION_MINOR) +
              "." + std::to_string(ROCSPARSE_VERSION_PATCH),
          {{"rocsparse_stream", unplanned, solver<Spmv>(rocsparse_spmv_alg_csr_stream)},
           {"rocsparse_adaptive", {Operation::spmv}, solver<Spmv>(rocsparse_spmv_alg_csr_adaptive)},
           {"rocsparse_lrb", {Operation::spmv}, solver<Spmv>(rocsparse_spmv_alg_csr_lrb)},
           {"rocsparse", {Operation::spmm}, solver<Spmm>(rocsparse_spmm_alg_csr)},
           {"rocsparse_rows", {Operation::spmm}, solver<Spmm>(rocsparse_spmm_alg_csr_row_split)},
           {"rocsparse_merge", {Operation::spmm}, solver<Spmm>(rocsparse_spmm_alg_csr_merge)},
           {"rocsparse", {Operation::spgemm, Operation::spgemm_reuse}, solver<Spgemm>(false)},
           {"rocsparse_pooled", {Operation::spgemm}, solver<Spgemm>(true)}}};
}

}  // namespace reprosparse::perf
