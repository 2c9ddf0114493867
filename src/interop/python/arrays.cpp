#include "interop/python/arrays.hpp"

#include <nanobind/stl/pair.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "interop/c/matrix.hpp"
#include "interop/python/calls.hpp"
#include "interop/python/lending.hpp"

namespace reprosparse::python {
namespace {

using Code = nb::dlpack::dtype_code;

constexpr const char* scalar_names[] = {"", "float32", "float64", "complex64", "complex128"};

std::string dtype_name(nb::dlpack::dtype type) {
  const std::string bits = std::to_string(type.bits);
  switch (static_cast<Code>(type.code)) {
    case Code::Int:
      return "int" + bits;
    case Code::UInt:
      return "uint" + bits;
    case Code::Float:
      return "float" + bits;
    case Code::Bfloat:
      return "bfloat" + bits;
    case Code::Complex:
      return "complex" + bits;
    case Code::Bool:
      return "bool";
    default:
      return "of DLPack's code " + std::to_string(type.code);
  }
}

std::string device_name(int device) {
  return device < 0 ? "the CPU" : "GPU " + std::to_string(device);
}

int device_of(const char* name, nb::dlpack::device device) {
  const int type = device.device_type;
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value ||
      type == nb::device::rocm_host::value) {
    return -1;
  }
  const bool is_cuda = type == nb::device::cuda::value || type == nb::device::cuda_managed::value;
  if (!is_cuda && type != nb::device::rocm::value) {
    raise(PyExc_ValueError, name, " is on a device that is not a CPU, a CUDA GPU or a HIP GPU");
  }
  const char* const needed = is_cuda ? "cuda" : "hip";
  if (std::strcmp(reprosparse_device_backend(), needed) != 0) {
    raise(PyExc_ValueError, name, " is on ", device_name(device.device_id),
          ", but this build of reprosparse has no ", needed,
          " back end: install it again with Kokkos_ROOT set to a Kokkos that has");
  }
  return device.device_id;
}

nb::ndarray<nb::ro> import_array(const char* name, nb::handle object, bool is_written) {
  if (nb::ndarray<> writable;
      is_written && nb::try_cast(object, writable, false) && writable.is_valid()) {
    return nb::ndarray<nb::ro>(writable);
  }
  nb::ndarray<nb::ro> array;
  if (!nb::try_cast(object, array, false) || !array.is_valid()) {
    raise(PyExc_TypeError, name, " cannot be shared through DLPack: its dtype is ",
          nb::str(nb::getattr(object, "dtype", nb::str("unknown"))).c_str());
  }
  if (is_written) {
    raise(PyExc_ValueError, name, " is read-only");
  }
  return array;
}

void require_same_device(const char* name, int device, const char* other, int wanted) {
  if (device != wanted) {
    raise(PyExc_ValueError, name, " is on ", device_name(device), ", but ", other, " is on ",
          device_name(wanted));
  }
}

void require_same_scalar(const char* name, int scalar, const char* other, int wanted) {
  if (scalar != wanted) {
    raise(PyExc_TypeError, name, " has dtype ", scalar_names[scalar], ", but ", other, " has ",
          scalar_names[wanted]);
  }
}

}  // namespace

Array::Array(const char* name, nb::handle object, bool is_written) : name_(name) {
  const nb::dlpack::dltensor tensor = hold(object, is_written);
  data_ = static_cast<char*>(tensor.data) + tensor.byte_offset;
  dtype_ = tensor.dtype;
  dimensions_ = tensor.ndim;
  std::copy_n(tensor.shape, std::min(dimensions_, 2), shape_);
  std::copy_n(tensor.strides, std::min(dimensions_, 2), strides_);
  device_ = device_of(name, tensor.device);
}

nb::dlpack::dltensor Array::hold(nb::handle object, bool is_written) {
  std::optional<nb::dlpack::dltensor> tensor = lent(object);
  // To keep a capsule and read it in place takes less time than to import it.
  constexpr const char* unused = "dltensor";
  if (PyCapsule_IsValid(object.ptr(), unused) != 0) {
    tensor = *static_cast<const nb::dlpack::dltensor*>(PyCapsule_GetPointer(object.ptr(), unused));
  }
  if (tensor && tensor->strides != nullptr) {
    owner_ = nb::borrow(object);
    return *tensor;
  }
  imported_ = import_array(name_, object, is_written);
  return {const_cast<void*>(imported_.data()),
          {imported_.device_type(), imported_.device_id()},
          static_cast<std::int32_t>(imported_.ndim()),
          imported_.dtype(),
          const_cast<std::int64_t*>(imported_.shape_ptr()),
          const_cast<std::int64_t*>(imported_.stride_ptr()),
          0};
}

Array Array::alike(const char* name, nb::handle place) const {
  const auto [address, length] = nb::cast<std::pair<std::uintptr_t, std::int64_t>>(place);
  Array vector = *this;
  vector.name_ = name;
  vector.data_ = reinterpret_cast<void*>(address);
  vector.dimensions_ = 1;
  vector.shape_[0] = length;
  vector.strides_[0] = 1;
  return vector;
}

int Array::scalar() const {
  const auto code = static_cast<Code>(dtype_.code);
  if (code == Code::Float && (dtype_.bits == 32 || dtype_.bits == 64)) {
    return dtype_.bits == 32 ? REPROSPARSE_FLOAT : REPROSPARSE_DOUBLE;
  }
  if (code == Code::Complex && (dtype_.bits == 64 || dtype_.bits == 128)) {
    return dtype_.bits == 64 ? REPROSPARSE_COMPLEX_FLOAT : REPROSPARSE_COMPLEX_DOUBLE;
  }
  raise(PyExc_TypeError, name_, " has dtype ", dtype_name(dtype_),
        ", but must have float32, float64, complex64 or complex128");
}

int Array::index_type() const {
  if (static_cast<Code>(dtype_.code) != Code::Int || (dtype_.bits != 32 && dtype_.bits != 64)) {
    raise(PyExc_TypeError, name_, " has dtype ", dtype_name(dtype_),
          ", but must have int32 or int64");
  }
  return dtype_.bits == 32 ? REPROSPARSE_INT32 : REPROSPARSE_INT64;
}

reprosparse_dense Array::dense() const {
  if (dimensions_ != 1 && dimensions_ != 2) {
    raise(PyExc_ValueError, name_, " has ", dimensions_, " dimensions, but must have 1 or 2");
  }
  reprosparse_dense x = reprosparse_vector(scalar(), shape_[0], data_);
  x.row_stride = strides_[0];
  if (dimensions_ == 2) {
    x.cols = shape_[1];
    x.col_stride = strides_[1];
  }
  return x;
}

void* Array::list() const {
  if (dimensions_ != 1 || (length() > 1 && strides_[0] != 1)) {
    raise(PyExc_ValueError, name_, " must be contiguous, and have one dimension");
  }
  return data_;
}

void Array::require_device(const char* other, int device) const {
  require_same_device(name_, device_, other, device);
}

void Array::require_scalar(const char* other, int wanted) const {
  require_same_scalar(name_, scalar(), other, wanted);
}

Matrix::Matrix(reprosparse_arrays arrays, Array offsets, Array columns, Array values)
    : arrays_(arrays),
      offsets_(std::move(offsets)),
      columns_(std::move(columns)),
      values_(std::move(values)) {
  offsets_.require_device(values_.name(), device());
  columns_.require_device(values_.name(), device());
  arrays_.offsets = offsets_.list();
  arrays_.columns = columns_.list();
  arrays_.values = values_.list();
  arrays_.offset_type = offsets_.index_type();
  arrays_.column_type = columns_.index_type();
  arrays_.scalar = values_.scalar();
  arrays_.entries = values_.length();
  const std::int64_t needed = arrays.format == REPROSPARSE_COO ? arrays_.entries - 1 : arrays.rows;
  if (columns_.length() != arrays_.entries || offsets_.length() - 1 != needed) {
    raise(PyExc_ValueError, "the matrix's arrays have lengths ", offsets_.length(), ", ",
          columns_.length(), " and ", arrays_.entries, ", which do not suit its shape and format");
  }
  reprosparse_matrix* made = nullptr;
  check(reprosparse_matrix_create(&arrays_, &made));
  handle_.reset(made, reprosparse_matrix_destroy);
}

Matrix Matrix::with_values(nb::handle values) const {
  Matrix other = *this;
  other.values_ = Array::input("values", values);
  other.values_.require_device("A", device());
  other.values_.require_scalar("A", arrays_.scalar);
  other.arrays_.values = other.values_.list();
  if (other.values_.length() != arrays_.entries) {
    raise(PyExc_ValueError, "there are ", other.values_.length(), " values, but A stores ",
          arrays_.entries);
  }
  other.handle_ = std::make_shared<reprosparse_matrix>(*handle_);
  check(reprosparse_matrix_set_values(other.get(), other.arrays_.values));
  return other;
}

void Matrix::require_alike(const Matrix& b, const char* name) const {
  require_same_device(name, b.device(), "A", device());
  require_same_scalar(name, b.arrays_.scalar, "A", arrays_.scalar);
}

reprosparse_dense vectors_for(const Matrix& a, const Array& x, bool may_be_wider) {
  const int scalar = a.arrays().scalar;
  const bool is_wider =
      (scalar == REPROSPARSE_FLOAT && x.scalar() == REPROSPARSE_DOUBLE) ||
      (scalar == REPROSPARSE_COMPLEX_FLOAT && x.scalar() == REPROSPARSE_COMPLEX_DOUBLE);
  x.require_device("A", a.device());
  if (!(may_be_wider && is_wider)) {
    x.require_scalar("A", scalar);
  }
  return x.dense();
}

Vectors::Vectors(const Matrix& a, const char* name, nb::handle in, nb::handle out,
                 bool may_be_wider)
    : held_input(nb::isinstance<nb::tuple>(in) ? a.values().alike(name, in)
                                               : Array::input(name, in)),
      held_output(nb::isinstance<nb::tuple>(out) ? a.values().alike("out", out)
                                                 : Array::output("out", out)),
      input(vectors_for(a, held_input, may_be_wider)),
      output(vectors_for(a, held_output, may_be_wider)) {
  held_output.require_scalar(name, input.scalar);
}

}  // namespace reprosparse::python
