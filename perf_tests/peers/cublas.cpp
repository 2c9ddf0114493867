#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>

#include "contender.hpp"

namespace reprosparse::perf {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

/// Like ours, it leaves results on the device, but for `dot`'s.
class VectorKernel : public Solver {
 public:
  explicit VectorKernel(const Problem& problem)
      : problem_(problem), scalars_(allocate("ReproSparse::perf::scalars", 2 * sizeof(double))) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
    write_result({1, 1, false, scalars_.get()}, 1);
    const bool returns_number =
        info(problem.operation).form == Form::by_columns && problem.x.cols == 1;
    if (returns_number && problem.operation != Operation::dot) {
      check(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    }
  }

  void run() override { check(queue()); }

  void publish() override {
    if (problem_.operation == Operation::norm_inf) {
      int place = 0;
      cudaMemcpy(&place, position(), sizeof(place), cudaMemcpyDefault);
      cudaMemcpy(&result_, static_cast<double*>(problem_.x.data) + place - 1, sizeof(result_),
                 cudaMemcpyDefault);
      write_result(problem_.z, std::abs(result_));
    } else if (problem_.operation == Operation::dot) {
      write_result(problem_.z, result_);
    }
  }

 private:
  int* position() const { return static_cast<int*>(scalars_.get()) + 2; }

  cublasStatus_t queue() {
    cublasHandle_t handle = handle_.get();
    const int n = problem_.x.rows;
    const auto* const x = static_cast<double*>(problem_.x.data);
    const auto* const y = static_cast<double*>(problem_.y.data);
    auto* const z = static_cast<double*>(problem_.z.data);
    const double one = 1;
    const double zero = 0;
    switch (problem_.operation) {
      case Operation::dot:
        return cublasDdot(handle, n, x, 1, y, 1, &result_);
      case Operation::sum:  // cuBLAS has no sum but a dot with a repeated 1.
        return cublasDdot(handle, n, x, 1, static_cast<double*>(scalars_.get()), 0, z);
      case Operation::norm1:
        return cublasDasum(handle, n, x, 1, z);
      case Operation::norm2:
        return cublasDnrm2(handle, n, x, 1, z);
      case Operation::norm_inf:
        return cublasIdamax(handle, n, x, 1, position());
      case Operation::axpby:
        return cublasDaxpy(handle, n, &alpha_value, x, 1, z, 1);
      case Operation::scale:
        return cublasDscal(handle, n, &alpha_value, z, 1);
      case Operation::multiply_entries:
        return cublasDdgmm(handle, CUBLAS_SIDE_LEFT, n, 1, x, n, y, 1, z, n);
      default:
        return cublasDgemv(handle,
                           problem_.operation == Operation::gemv ? CUBLAS_OP_N : CUBLAS_OP_T, n,
                           problem_.x.cols, &one, x, n, y, 1, &zero, z, 1);
    }
  }

  Problem problem_;
  /// A 1, and the position of a maximum.
  std::shared_ptr<void> scalars_;
  std::shared_ptr<cublasContext> handle_;
  double result_ = 0;
};

}  // namespace

Library cublas_library() {
  return {"cublas",
          std::to_string(CUBLAS_VER_MAJOR) + "." + std::to_string(CUBLAS_VER_MINOR) + "." +
              std::to_string(CUBLAS_VER_PATCH),
          {{"cublas",
            {Operation::dot, Operation::dots, Operation::sum, Operation::norm1, Operation::norm2,
             Operation::norm_inf, Operation::axpby, Operation::scale, Operation::multiply_entries,
             Operation::gemv, Operation::gemv_t},
            solver<VectorKernel>()}}};
}

}  // namespace reprosparse::perf
