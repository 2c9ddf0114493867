#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "interop/python/arrays.hpp"
#include "interop/python/calls.hpp"

namespace reprosparse::python {

/// A plan or a preconditioner, with the matrices that it was built on.
class Plan {
 public:
  /// `create(space, &plan)` is a function of the C interface.
  template <class Create>
  Plan(Stream stream, std::vector<Matrix> planned, const Create& create)
      : planned_(std::move(planned)) {
    reprosparse_plan* made = nullptr;
    Call(a().device(), stream).run([&](auto space) { return create(space, &made); });
    handle_.reset(made, reprosparse_plan_destroy);
  }

  reprosparse_plan* get() const { return handle_.get(); }
  const Matrix& a() const { return planned_.front(); }
  /// For a later call's matrix.
  Call call(Stream stream, const Matrix& given) const {
    a().require_alike(given, "the new matrix");
    return {given.device(), stream};
  }
  /// For a preconditioner, which goes on reading the latest values.
  void keep(const Matrix& latest) {
    planned_.erase(planned_.begin() + 1, planned_.end());
    planned_.push_back(latest);
  }

 private:
  std::vector<Matrix> planned_;
  std::shared_ptr<reprosparse_plan> handle_;
};

void bind_products(nb::module_& module);
void bind_results(nb::module_& module);
void bind_solvers(nb::module_& module);
void bind_vectors(nb::module_& module);

/// y = alpha * x, by the library's kernel.
void scale(int device, Stream stream, Factor alpha, const char* name, const reprosparse_dense& x,
           const reprosparse_dense& y);

}  // namespace reprosparse::python
