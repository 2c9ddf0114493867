#include <cublas_v2.h>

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

/// Like ours, it returns the result to the host.
class Dot : public Solver {
 public:
  explicit Dot(const Problem& problem) : x_(problem.x), y_(problem.y) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
  }

  void run() override {
    check(cublasDdot(handle_.get(), x_.rows, static_cast<double*>(x_.data), 1,
                     static_cast<double*>(y_.data), 1, &result_));
  }

  double dot() const override { return result_; }

 private:
  Dense x_;
  Dense y_;
  std::shared_ptr<cublasContext> handle_;
  double result_ = 0;
};

}  // namespace

Library cublas_library() {
  return {"cublas",
          std::to_string(CUBLAS_VER_MAJOR) + "." + std::to_string(CUBLAS_VER_MINOR) + "." +
              std::to_string(CUBLAS_VER_PATCH),
          {{"cublas", {Operation::dot}, solver<Dot>()}}};
}

}  // namespace reprosparse::perf
