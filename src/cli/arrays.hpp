// Makes and saves the program's matrices and vectors.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>

#include "impl/checks/arguments.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::cli {

using detail::ScalarKind;
using detail::Space;
using impl::is_single;
using impl::shape_text;
using impl::size_of;
using impl::transposes;
using impl::upload;
using Sparse = impl::OwnedMatrix;
/// Stored column after column, with no gaps.
using Dense = impl::OwnedDense;

inline bool is_complex(ScalarKind scalar) { return impl::parts_of(scalar) == 2; }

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

/// Throws unless the host has that much memory.
void require_memory(const std::string& what, double bytes);

/// A multivector of zeros on the host.
Dense zeros(ScalarKind scalar, std::int64_t rows, std::int64_t cols);
/// The contract's default x, on the host.
Dense default_x(ScalarKind scalar, std::int64_t rows);

/// An unwritten matrix on a back end, with 64-bit indices if its sizes need them.
Sparse allocate(Space space, ScalarKind scalar, std::int64_t rows, std::int64_t cols,
                std::int64_t entries);

/// Writes a back end's matrix or multivector to a file.
void save(Space space, const Sparse& matrix, const std::string& path);
void save(Space space, const Dense& matrix, const std::string& path);

}  // namespace reprosparse::cli
