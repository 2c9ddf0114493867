// What the reader and the writer need of real and complex values.
#pragma once

#include <complex>
#include <cstdint>

#include "impl/numerics/arithmetic.hpp"
#include "io/header.hpp"

/// Calls `X(Scalar)` for each value type of the interface.
#define REPROSPARSE_IO_SCALARS(X) X(float) X(double) X(std::complex<float>) X(std::complex<double>)

namespace reprosparse::io {

template <class Scalar>
constexpr bool is_complex = false;
template <class Real>
inline constexpr bool is_complex<std::complex<Real>> = true;

template <class Scalar>
Scalar canonical(Scalar value) {
  if constexpr (is_complex<Scalar>) {
    return {impl::canonical(value.real()), impl::canonical(value.imag())};
  } else {
    return impl::canonical(value);
  }
}

/// The value that a file's symmetry implies on the other side of the diagonal. A real file that is
/// read as complex keeps +0 for its imaginary parts.
template <class Scalar>
Scalar mirrored(const Header& header, Scalar value) {
  const bool skew = header.symmetry == Symmetry::skew;
  if constexpr (is_complex<Scalar>) {
    const bool flips = header.info.is_complex && header.symmetry != Symmetry::symmetric;
    return canonical(
        Scalar(skew ? -value.real() : value.real(), flips ? -value.imag() : value.imag()));
  } else {
    return skew ? canonical(-value) : value;
  }
}

}  // namespace reprosparse::io
