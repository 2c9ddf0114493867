#include "interop/c/arguments.hpp"

#include <cstdint>
#include <cstring>

#include "impl/numerics/float_environment.hpp"
#include "interop/c/runtime.hpp"

namespace reprosparse::c {

static_assert(REPROSPARSE_CONJUGATE == static_cast<int>(Mode::conjugate) &&
              REPROSPARSE_TRANSPOSE == static_cast<int>(Mode::transpose));
static_assert(REPROSPARSE_DOUBLE - REPROSPARSE_FLOAT == static_cast<int>(ScalarKind::real64) &&
              REPROSPARSE_COMPLEX_FLOAT - REPROSPARSE_FLOAT ==
                  static_cast<int>(ScalarKind::complex32));

ScalarKind scalar_from(const char* name, int scalar) {
  if (scalar < REPROSPARSE_FLOAT || scalar > REPROSPARSE_COMPLEX_DOUBLE) {
    fail(name, " has the value type ", scalar, ", which is none of its constants");
  }
  return static_cast<ScalarKind>(scalar - REPROSPARSE_FLOAT);
}

Number number_from(const char* name, const reprosparse_number& number, ScalarKind scalar) {
  const impl::FloatEnvironment environment;
  // Volatile accesses keep the conversions inside that scope.
  const volatile double& re = number.re;
  const volatile double& im = number.im;
  if (impl::parts_of(scalar) == 1 && im != 0) {
    fail(name, " has an imaginary part, but the values are real");
  }
  Number rounded;
  if (impl::is_single(scalar)) {
    const volatile float re_single = static_cast<float>(re);
    const volatile float im_single = static_cast<float>(im);
    const float parts[] = {re_single, im_single};
    std::memcpy(rounded.bytes, parts, impl::size_of(scalar));
  } else {
    std::memcpy(rounded.bytes, &number, impl::size_of(scalar));
  }
  return rounded;
}

void check_address(const char* name, const char* array, const void* address, bool is_empty,
                   std::size_t alignment) {
  if (!is_empty && address == nullptr) {
    fail(name, " has a null pointer for its ", array);
  }
  if (!is_empty && reinterpret_cast<std::uintptr_t>(address) % alignment != 0) {
    fail(name, " has its ", array, " at an address that is not a multiple of ", alignment);
  }
}

void check_readable(Space space, const char* name, const char* array, const void* address) {
  if (address != nullptr && !can_read(space, address)) {
    fail(name, " has its ", array, " in memory that the ", space.backend->name(),
         " back end cannot read");
  }
}

Dense dense_from(Space space, const char* name, const reprosparse_dense& x) {
  const ScalarKind scalar = scalar_from(name, x.scalar);
  impl::check_shape(name, x.rows, x.cols);
  const bool is_empty = x.rows == 0 || x.cols == 0;
  // A stride that is never taken may be anything.
  const Index row_stride = is_empty || x.rows == 1 ? 1 : x.row_stride;
  const Index col_stride = x.cols == 1 ? 0 : is_empty ? x.rows : x.col_stride;
  if (row_stride < 0 || col_stride < 0) {
    fail(name, " has a negative stride: ", impl::smaller(row_stride, col_stride));
  }
  check_address(name, "elements", x.data, is_empty, impl::size_of(impl::real_kind(scalar)));
  void* const data = is_empty ? nullptr : x.data;
  check_readable(space, name, "elements", data);
  return {data, x.rows, x.cols, row_stride, col_stride, scalar};
}

}  // namespace reprosparse::c

reprosparse_dense reprosparse_vector(int scalar, int64_t rows, const void* data) {
  return {const_cast<void*>(data), rows, 1, 1, rows, scalar};
}
