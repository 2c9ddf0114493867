// Operands with their types erased, as the public templates hand them to the compiled library.
// Nothing in namespace `detail` is part of the API.
#pragma once

#include <cstdint>
#include <memory>

namespace reprosparse {
namespace impl {
class Backend;
}

namespace detail {

/// An execution-space instance, borrowed for one call.
struct Space {
  const impl::Backend* backend = nullptr;
  const void* instance = nullptr;
  /// Host back ends use at most this many of the instance's threads; 0 means all.
  int max_threads = 0;
  /// For callers without Kokkos: if not negative, this GPU and `stream` replace the instance's.
  int device = -1;
  void* stream = nullptr;
};

enum class ScalarKind { real32, real64, complex32, complex64 };

/// A scalar of any kind. Its bytes are those of the scalar, so passing it rounds nothing.
struct Number {
  alignas(double) unsigned char bytes[2 * sizeof(double)] = {};
};

/// An array of 32-bit or, if `wide`, 64-bit integers.
struct IndexArray {
  void* data = nullptr;
  std::int64_t size = 0;
  bool wide = false;
  bool is_unsigned = false;
};

/// Shared ownership of a pattern's arrays. A plan holds it so that no other pattern can be
/// allocated at the addresses it knows.
using Owner = std::shared_ptr<const void>;

/// How long something is needed: until the work of this call is done, or until its plan goes.
enum class Lifetime { call, plan };

/// A CSR matrix, or one of blocks. Then the indices count blocks, but `rows` and `cols` do not.
struct Matrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  IndexArray offsets;
  IndexArray columns;
  void* values = nullptr;
  std::int64_t num_values = 0;
  ScalarKind scalar = ScalarKind::real64;
  int block_rows = 1;
  int block_cols = 1;
};

/// A vector or multivector. Strides count elements.
struct Dense {
  void* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t cols = 1;
  std::int64_t row_stride = 1;
  std::int64_t col_stride = 0;
  ScalarKind scalar = ScalarKind::real64;
};

}  // namespace detail
}  // namespace reprosparse
