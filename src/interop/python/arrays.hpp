// Arrays that cross by DLPack, and matrices over them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <memory>

#include "reprosparse.h"

namespace reprosparse::python {

namespace nb = nanobind;

/// Holds the array of a DLPack capsule, or of an object that makes one or lends its array. Errors
/// call it by `name`.
class Array {
 public:
  static Array input(const char* name, nb::handle object) { return {name, object, false}; }
  static Array output(const char* name, nb::handle object) { return {name, object, true}; }
  /// A contiguous vector of this one's type and device, from a tuple of its address and length. The
  /// caller holds it.
  Array alike(const char* name, nb::handle place) const;

  const char* name() const { return name_; }
  /// The number of its GPU, or -1 for the host.
  int device() const { return device_; }
  int scalar() const;
  int index_type() const;
  /// Of one or two dimensions.
  reprosparse_dense dense() const;
  /// For a contiguous array of one dimension. `length` may follow it.
  void* list() const;
  std::int64_t length() const { return shape_[0]; }

  void require_device(const char* other, int device) const;
  void require_scalar(const char* other, int wanted) const;

 private:
  Array(const char* name, nb::handle object, bool is_written);
  nb::dlpack::dltensor hold(nb::handle object, bool is_written);

  const char* name_;
  /// One of these two holds the array.
  nb::object owner_;
  nb::ndarray<nb::ro> imported_;
  void* data_ = nullptr;
  nb::dlpack::dtype dtype_;
  int dimensions_ = 0;
  /// Of the first two dimensions.
  std::int64_t shape_[2] = {};
  std::int64_t strides_[2] = {};
  int device_ = -1;
};

/// Keeps its arrays alive.
class Matrix {
 public:
  /// With the sizes and the format of `arrays`.
  Matrix(reprosparse_arrays arrays, Array offsets, Array columns, Array values);

  /// The same pattern, which plans know, with other values.
  Matrix with_values(nb::handle values) const;

  reprosparse_matrix* get() const { return handle_.get(); }
  const reprosparse_arrays& arrays() const { return arrays_; }
  int device() const { return values_.device(); }
  const Array& values() const { return values_; }
  /// B must have this matrix's value type and device.
  void require_alike(const Matrix& b, const char* name) const;

 private:
  reprosparse_arrays arrays_;
  Array offsets_;
  Array columns_;
  Array values_;
  std::shared_ptr<reprosparse_matrix> handle_;
};

/// An input or output vector of a product or a solve with `a`, which may have half its precision.
reprosparse_dense vectors_for(const Matrix& a, const Array& x, bool may_be_wider);

/// What a product or a solve reads and writes, checked against `a` and held for the call. Each is
/// an array, or a tuple for `Array::alike` on a's values.
struct Vectors {
  static Vectors of_product(const Matrix& a, nb::handle x, nb::handle out) {
    return {a, "x", x, out, true};
  }
  static Vectors of_system(const Matrix& a, nb::handle b, nb::handle out) {
    return {a, "b", b, out, false};
  }

  Array held_input;
  Array held_output;
  reprosparse_dense input;
  reprosparse_dense output;

 private:
  Vectors(const Matrix& a, const char* name, nb::handle in, nb::handle out, bool may_be_wider);
};

}  // namespace reprosparse::python
