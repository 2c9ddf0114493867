// Typed access to raw operands.
//
// The width of an index array is a run-time fact. The branch on it is uniform and stays out of
// the inner loops, so one compiled kernel serves every offset and column type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/numerics/arithmetic.hpp"
#include "reprosparse/config.hpp"
#include "reprosparse/detail/raw.hpp"
#include "reprosparse/error.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::impl {

using detail::Dense;
using detail::IndexArray;
using detail::Lifetime;
using detail::Matrix;
using detail::Number;
using detail::ScalarKind;
using detail::Space;
using Index = std::int64_t;

constexpr Index largest_int32 = 0x7fffffff;

struct Indices {
  void* data = nullptr;
  bool wide = false;

  Indices() = default;
  REPROSPARSE_INLINE Indices(void* address, bool is_wide) : data(address), wide(is_wide) {}
  // NOLINTNEXTLINE(google-explicit-constructor): the same array, less its size
  REPROSPARSE_INLINE Indices(const detail::IndexArray& a) : data(a.data), wide(a.wide) {}

  REPROSPARSE_INLINE Index operator[](Index i) const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    // One address serves both widths, which halves the instructions. GPUs are little-endian.
    const auto* const halves = reinterpret_cast<const std::int32_t*>(
        static_cast<const char*>(data) + (i << (wide ? 3 : 2)));
    const std::int32_t low = halves[0];
    const std::int32_t high = wide ? halves[1] : low >> 31;
    return static_cast<Index>(std::uint64_t{static_cast<std::uint32_t>(high)} << 32 |
                              static_cast<std::uint32_t>(low));
#else
    return wide ? static_cast<const std::int64_t*>(data)[i]
                : static_cast<const std::int32_t*>(data)[i];
#endif
  }

  REPROSPARSE_INLINE void set(Index i, Index value) const {
    if (wide) {
      static_cast<std::int64_t*>(data)[i] = value;
    } else {
      static_cast<std::int32_t*>(data)[i] = static_cast<std::int32_t>(value);
    }
  }

  /// The rest of the array, from position `i`.
  REPROSPARSE_INLINE Indices from(Index i) const {
    return {static_cast<char*>(data) + i * (wide ? 8 : 4), wide};
  }

  /// For permutations and lists, where no array stands for 0, 1, 2, ...
  REPROSPARSE_INLINE Index or_identity(Index i) const { return data == nullptr ? i : (*this)[i]; }

  /// The first position in [low, high) whose value is at least `value`, in a rising array.
  REPROSPARSE_INLINE Index lower_bound(Index low, Index high, Index value) const {
    while (low < high) {
      const Index middle = low + (high - low) / 2;
      if ((*this)[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

struct Range {
  Index begin = 0;
  Index end = 0;
};

struct Shape {
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
};

/// The indices of a CSR matrix. If `rows` or `nnz` is 0, the arrays may be absent.
struct Pattern {
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  Indices offsets;
  Indices columns;

  Shape shape() const { return {rows, cols, nnz}; }

  /// The row that holds an entry.
  REPROSPARSE_INLINE Index row_of(Index entry) const {
    return offsets.lower_bound(1, rows, entry + 1) - 1;
  }
};

/// A valid pattern and its values, the caller's or the library's.
struct Factor {
  Pattern pattern;
  void* values = nullptr;
};

constexpr bool has_blocks(const Matrix& a) { return a.block_rows != 1 || a.block_cols != 1; }
constexpr Index block_entries(const Matrix& a) { return Index{a.block_rows} * a.block_cols; }

/// Takes the arrays for full. A caller's matrix must go through `CheckedPattern` to be cut to size.
inline Pattern pattern_of(const Matrix& a) {
  return {a.rows, a.cols, a.columns.size, a.offsets, a.columns};
}

template <class Scalar>
struct Strided {
  Scalar* data;
  Index row_stride;
  Index col_stride;

  REPROSPARSE_INLINE explicit Strided(const Dense& d)
      : data(static_cast<Scalar*>(d.data)), row_stride(d.row_stride), col_stride(d.col_stride) {}

  REPROSPARSE_INLINE Scalar& operator()(Index row, Index column) const {
    return data[row * row_stride + column * col_stride];
  }
};

constexpr bool is_single(ScalarKind scalar) {
  return scalar == ScalarKind::real32 || scalar == ScalarKind::complex32;
}

constexpr int parts_of(ScalarKind scalar) {
  return scalar == ScalarKind::complex32 || scalar == ScalarKind::complex64 ? 2 : 1;
}

constexpr std::size_t size_of(ScalarKind scalar) {
  return (is_single(scalar) ? sizeof(float) : sizeof(double)) * parts_of(scalar);
}

/// The values from this entry or block on. A symbolic phase may come with none.
inline void* values_from(const Matrix& a, Index entry) {
  const Index skipped = a.values == nullptr ? 0 : entry * block_entries(a) * size_of(a.scalar);
  return static_cast<char*>(a.values) + skipped;
}

constexpr ScalarKind real_kind(ScalarKind scalar) {
  return is_single(scalar) ? ScalarKind::real32 : ScalarKind::real64;
}

constexpr ScalarKind single_kind(ScalarKind scalar) {
  return parts_of(scalar) == 2 ? ScalarKind::complex32 : ScalarKind::real32;
}

/// The double-precision type with the same parts.
constexpr ScalarKind wide_kind(ScalarKind scalar) {
  return parts_of(scalar) == 2 ? ScalarKind::complex64 : ScalarKind::real64;
}

/// `count` columns of x, from `first` on.
inline Dense columns_of(Dense x, Index first, Index count) {
  if (x.data != nullptr) {
    x.data =
        static_cast<char*>(x.data) + first * x.col_stride * static_cast<Index>(size_of(x.scalar));
  }
  x.cols = count;
  return x;
}

inline Dense transpose_of(const Dense& x) {
  return {x.data, x.cols, x.rows, x.col_stride, x.row_stride, x.scalar};
}

constexpr std::size_t bytes_of(const IndexArray& indices) {
  return static_cast<std::size_t>(indices.size) * (indices.wide ? 8 : 4);
}

constexpr bool transposes(Mode mode) {
  return mode == Mode::transpose || mode == Mode::conjugate_transpose;
}

constexpr bool conjugates(Mode mode) {
  return mode == Mode::conjugate || mode == Mode::conjugate_transpose;
}

struct BlockSize {
  int rows = 1;
  int cols = 1;

  static BlockSize of(const Matrix& a) { return {a.block_rows, a.block_cols}; }
  REPROSPARSE_INLINE Index entries() const { return Index{rows} * cols; }
  BlockSize under(Mode mode) const { return transposes(mode) ? BlockSize{cols, rows} : *this; }
  bool operator!=(BlockSize other) const { return rows != other.rows || cols != other.cols; }
};

/// Calls `visitor` with a zero of the type that `scalar` names, if that type was built.
template <class Visitor>
auto visit_scalar(ScalarKind scalar, const Visitor& visitor) {
#if REPROSPARSE_HAS_FLOAT
  if (scalar == ScalarKind::real32) {
    return visitor(float{});
  }
#endif
#if REPROSPARSE_HAS_DOUBLE
  if (scalar == ScalarKind::real64) {
    return visitor(double{});
  }
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT
  if (scalar == ScalarKind::complex32) {
    return visitor(Complex<float>{});
  }
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  if (scalar == ScalarKind::complex64) {
    return visitor(Complex<double>{});
  }
#endif
  throw Error("this value type was not built: add it to the CMake option REPROSPARSE_SCALARS");
}

}  // namespace reprosparse::impl
