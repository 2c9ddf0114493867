// Hands the self-test's operands to the C interface.
#pragma once

#include <reprosparse.h>

#include <memory>
#include <optional>

#include "support/draw.hpp"

namespace reprosparse::test {

using CPlan = std::shared_ptr<reprosparse_plan>;

inline int c_scalar(ScalarKind scalar) { return static_cast<int>(scalar) + REPROSPARSE_FLOAT; }
inline int c_mode(Mode mode) { return static_cast<int>(mode); }
inline reprosparse_number c_number(Value value) { return {value.re, value.im}; }

inline reprosparse_dense c_dense(const DeviceVectors& vectors) {
  const detail::Dense& x = vectors.raw();
  return {x.data, x.rows, x.cols, x.row_stride, x.col_stride, c_scalar(x.scalar)};
}

inline void must(int status) {
  if (status != REPROSPARSE_SUCCESS) {
    throw Error("status " + std::to_string(status) + ": " + reprosparse_last_error());
  }
}

/// `create(&plan)` is a function of the C interface.
template <class Create>
CPlan c_plan(const Create& create) {
  reprosparse_plan* made = nullptr;
  must(create(&made));
  return {made, reprosparse_plan_destroy};
}

/// A matrix whose indices count from `base`.
class CMatrix {
 public:
  CMatrix(Space space, DeviceMatrix arrays, int base, int format = REPROSPARSE_CSR)
      : space_(space), arrays_(std::move(arrays)), base_(base), format_(format) {
    shift(base);
    renew();
  }

  reprosparse_matrix* get() const { return handle_.get(); }
  const DeviceMatrix& stored() const { return arrays_; }

  reprosparse_arrays arrays() const {
    const detail::Matrix& a = arrays_.raw();
    return {a.rows,
            a.cols,
            a.num_values,
            a.offsets.data,
            a.columns.data,
            a.values,
            a.offsets.wide ? REPROSPARSE_INT64 : REPROSPARSE_INT32,
            a.columns.wide ? REPROSPARSE_INT64 : REPROSPARSE_INT32,
            c_scalar(a.scalar),
            base_,
            format_,
            0};
  }

  /// Makes a new handle on the same arrays.
  void renew() {
    const reprosparse_arrays described = arrays();
    reprosparse_matrix* made = nullptr;
    must(reprosparse_matrix_create(&described, &made));
    handle_.reset(made, reprosparse_matrix_destroy);
  }

  HostMatrix download() const {
    shift(-base_);
    HostMatrix host = arrays_.download();
    shift(base_);
    return host;
  }

 private:
  void shift(int by) const {
    for (const detail::IndexArray& array : {arrays_.raw().offsets, arrays_.raw().columns}) {
      std::vector<Index> indices = read_indices(space_, array);
      for (Index& index : indices) {
        index += by;
      }
      write_indices(space_, array, indices);
    }
  }

  Space space_;
  DeviceMatrix arrays_;
  int base_;
  int format_;
  std::shared_ptr<reprosparse_matrix> handle_;
};

class CInterface : public BackendTest {
 protected:
  CMatrix matrix(const HostMatrix& a, int base = 0, const Storage& storage = {}) const {
    return {space, DeviceMatrix(target, a, storage), base};
  }

  /// Room for a result, with the types and the base that are described.
  CMatrix room(const reprosparse_arrays& c) const {
    const Storage storage{c.offset_type == REPROSPARSE_INT64, c.column_type == REPROSPARSE_INT64};
    return {space, DeviceMatrix(target, c.rows, c.cols, c.entries, storage), c.base};
  }

  /// `compute(allocator, user)` is a one-shot call.
  template <class Compute>
  HostMatrix one_shot(const Compute& compute) {
    must(compute(
        [](void* user, reprosparse_arrays* c) {
          auto& self = *static_cast<CInterface*>(user);
          *c = self.allocated.emplace(self.room(*c)).arrays();
          return 0;
        },
        this));
    return allocated->download();
  }

  const reprosparse_space where{
      space.backend->is_host() ? REPROSPARSE_ON_HOST : REPROSPARSE_ON_DEVICE, space.max_threads,
      nullptr};
  const reprosparse_space* const on = &where;
  const Reference reference{target.scalar};
  std::optional<CMatrix> allocated;
};

}  // namespace reprosparse::test
