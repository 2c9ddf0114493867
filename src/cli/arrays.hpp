// Matrices and vectors that own their arrays, on the host or on a back end, of any type.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/detail/raw.hpp"

namespace reprosparse::cli {

using detail::ScalarKind;
using detail::Space;

template <class View>
struct Owning : View {
  std::vector<std::shared_ptr<void>> owners;

  /// Takes over a vector and returns its elements.
  template <class Vector>
  void* keep(Vector vector) {
    const auto owner = std::make_shared<Vector>(std::move(vector));
    owners.push_back(owner);
    return owner->data();
  }
};

using Sparse = Owning<detail::Matrix>;
/// Stored column after column, with no gaps.
using Dense = Owning<detail::Dense>;

inline bool is_single(ScalarKind scalar) {
  return scalar == ScalarKind::real32 || scalar == ScalarKind::complex32;
}

inline bool is_complex(ScalarKind scalar) {
  return scalar == ScalarKind::complex32 || scalar == ScalarKind::complex64;
}

inline ScalarKind scalar_kind(bool single, bool complex) {
  if (complex) {
    return single ? ScalarKind::complex32 : ScalarKind::complex64;
  }
  return single ? ScalarKind::real32 : ScalarKind::real64;
}

/// Calls `f` with a zero of the standard type for `scalar`.
template <class F>
auto with_scalar(ScalarKind scalar, F f) {
  if (is_complex(scalar)) {
    return is_single(scalar) ? f(std::complex<float>{}) : f(std::complex<double>{});
  }
  return is_single(scalar) ? f(float{}) : f(double{});
}

inline std::size_t bytes_of(ScalarKind scalar) {
  return with_scalar(scalar, [](auto zero) { return sizeof(zero); });
}

/// An element of an array on the host.
inline std::int64_t index_at(const detail::IndexArray& array, std::int64_t i) {
  return array.wide ? static_cast<const std::int64_t*>(array.data)[i]
                    : static_cast<const std::int32_t*>(array.data)[i];
}

/// Throws unless the host has that much memory.
void require_memory(const std::string& what, double bytes);

/// A multivector of zeros on the host.
Dense zeros(ScalarKind scalar, std::int64_t rows, std::int64_t cols);
/// The contract's default x, on the host.
Dense default_x(ScalarKind scalar, std::int64_t rows);

/// An unwritten matrix on a back end, with 64-bit indices if its sizes need them.
Sparse allocate(Space space, ScalarKind scalar, std::int64_t rows, std::int64_t cols,
                std::int64_t entries);
Sparse upload(Space space, const Sparse& host);
Dense upload(Space space, const Dense& host);

/// Writes a back end's matrix or multivector to a file.
void save(Space space, const Sparse& matrix, const std::string& path);
void save(Space space, const Dense& matrix, const std::string& path);

}  // namespace reprosparse::cli
