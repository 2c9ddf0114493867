// The frame around each function of the C interface.
#pragma once

#include <memory>
#include <vector>

#include "interop/c/matrix.hpp"
#include "interop/c/runtime.hpp"
#include "interop/c/status.hpp"

namespace reprosparse::c {

/// Gives a call its space, and its operands as the library takes them.
class Call {
 public:
  /// Runs `work(call)`, and returns the status.
  template <class Work>
  static int run(const reprosparse_space* space, const Work& work) {
    Call call;
    int status = REPROSPARSE_SUCCESS;
    try {
      call.space_ = space_from(space);
      work(call);
    } catch (...) {
      status = status_of_exception(call.has_one_based_operand_);
    }
    for (const auto& pattern : call.new_patterns_) {
      pattern->note_outcome(status == REPROSPARSE_SUCCESS);
    }
    return status;
  }

  Space space() const { return space_; }
  Dense dense(const char* name, const reprosparse_dense& x) const {
    return dense_from(space_, name, x);
  }

  Matrix matrix(const char* name, const reprosparse_matrix* a, int format = REPROSPARSE_CSR) {
    Pattern& pattern = *required(name, a).pattern;
    if (pattern.arrays().format != format) {
      fail(name, format == REPROSPARSE_CSR ? " is in COO: assemble it first" : " must be in COO");
    }
    if (!pattern.is_settled()) {
      new_patterns_.push_back(a->pattern);
    }
    Matrix matrix = pattern.zero_based(space_, name);
    matrix.values = matrix.num_values == 0 ? nullptr : a->values;
    check_readable(space_, name, "values", matrix.values);
    has_one_based_operand_ |= pattern.arrays().base != 0;
    return matrix;
  }

  /// For the operations that would trust the indices.
  Matrix valid_matrix(const char* name, const reprosparse_matrix* a) {
    const Matrix valid = matrix(name, a);
    a->pattern->validate(space_, name);
    return valid;
  }

 private:
  Space space_;
  bool has_one_based_operand_ = false;
  std::vector<std::shared_ptr<Pattern>> new_patterns_;
};

/// Freeing a GPU's memory selects that GPU. This leaves the caller's current one as it was.
template <class Handle>
void destroy_on(int device, Handle* handle) {
  std::unique_ptr<Handle> owned(handle);
  guarded([&] {
    const DeviceScope scope(device);
    owned.reset();
  });
}

}  // namespace reprosparse::c
