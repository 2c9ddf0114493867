// How `norm2` stays right over the whole range: where the squares would overflow or underflow, it
// scales the vector by 2^-e, with e the exponent of its largest part.
#pragma once

#include "impl/numerics/quotient.hpp"

namespace reprosparse::impl {

/// Whether a sum of squares has overflowed, or is so small that underflow may have spoilt it.
template <class Real>
REPROSPARSE_INLINE bool needs_scaling(Real squares) {
  // The sum is not negative, so its bits compare as it does, under any floating-point mode.
  const std::uint64_t bits = bits_of(squares);
  return sizeof(Real) == 8 ? bits < bits_of(0x1p-900) || bits == 0x7ff0000000000000
                           : bits < bits_of(0x1p-80F) || bits == 0x7f800000;
}

/// The bits, as a double, of the larger magnitude of the two parts. They order like the magnitudes.
template <class Scalar>
REPROSPARSE_INLINE std::uint64_t largest_part_of(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    return larger(largest_part_of(a.re), largest_part_of(a.im));
  } else {
    return bits_of(magnitude(widen(a)));
  }
}

/// A power of two as two normal factors, since one number may not hold it.
template <class Real>
struct PowerOfTwo {
  Real halves[2];

  /// 2^(sign * e). Zero, infinity and NaN, which no scaling changes, have e = 0.
  static REPROSPARSE_INLINE PowerOfTwo of_largest(std::uint64_t largest, int sign) {
    const auto biased = static_cast<int>(largest >> 52);
    int exponent = largest == 0 || biased == 0x7ff ? 0 : biased - 1023;
    for (; largest != 0 && largest >> 51 == 0; largest <<= 1) {
      --exponent;
    }
    exponent *= sign;
    return {{power(exponent / 2), power(exponent - exponent / 2)}};
  }

  REPROSPARSE_INLINE Real operator()(Real a) const {
    return multiply(multiply(a, halves[0]), halves[1]);
  }

 private:
  static REPROSPARSE_INLINE Real power(int exponent) {
    return static_cast<Real>(bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52));
  }
};

/// The real part of conj(a) * a, after scaling. That rounds twice only parts whose squares are 0.
template <class Scalar>
REPROSPARSE_INLINE RealOf<Scalar> scaled_square(Scalar a, const PowerOfTwo<RealOf<Scalar>>& scale) {
  if constexpr (is_complex<Scalar>) {
    return add(opaque_product(scale(a.re), scale(a.re)), opaque_product(scale(a.im), scale(a.im)));
  } else {
    return multiply(scale(a), scale(a));
  }
}

/// The norm, from the sum of the squares that were scaled for `largest`.
template <class Real>
REPROSPARSE_INLINE Real scaled_root(Real squares, std::uint64_t largest) {
  return canonical(PowerOfTwo<Real>::of_largest(largest, 1)(square_root(squares)));
}

/// The `norm2` of one number.
template <class Scalar>
REPROSPARSE_INLINE RealOf<Scalar> modulus(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    using Scale = PowerOfTwo<RealOf<Scalar>>;
    const auto squares = scaled_square(a, Scale{{1, 1}});
    const std::uint64_t largest = needs_scaling(squares) ? largest_part_of(a) : 0;
    return largest == 0 ? canonical(square_root(squares))
                        : scaled_root(scaled_square(a, Scale::of_largest(largest, -1)), largest);
  } else {
    return canonical(magnitude(a));
  }
}

}  // namespace reprosparse::impl
