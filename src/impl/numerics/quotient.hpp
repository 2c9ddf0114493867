// Quotients and square roots, rounded once.
//
// A device takes them in double, where no flag makes them approximate. Rounding that to float gives
// the correctly rounded float, since a double has more than twice its digits. AMD's compiler builds
// both from fused operations; they stay out of line, so that CI can allow those and no others.
#pragma once

#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::impl {

#if defined(__CUDA_ARCH__)
REPROSPARSE_INLINE double divide(double a, double b) { return __ddiv_rn(a, b); }
REPROSPARSE_INLINE double square_root(double a) { return __dsqrt_rn(a); }
#elif defined(__HIP_DEVICE_COMPILE__)
inline REPROSPARSE_OUT_OF_LINE double divide(double a, double b) { return a / b; }
inline REPROSPARSE_OUT_OF_LINE double square_root(double a) { return __builtin_sqrt(a); }
#else
REPROSPARSE_INLINE double divide(double a, double b) { return a / b; }
REPROSPARSE_INLINE double square_root(double a) { return __builtin_sqrt(a); }
#endif

REPROSPARSE_INLINE float divide(float a, float b) { return narrow(divide(widen(a), widen(b))); }
REPROSPARSE_INLINE float square_root(float a) { return narrow(square_root(widen(a))); }

/// Smith's quotient.
template <class Real>
REPROSPARSE_INLINE Complex<Real> divide(Complex<Real> a, Complex<Real> b) {
  if (widen(magnitude(b.re)) >= widen(magnitude(b.im))) {
    const Real r = divide(b.im, b.re);
    const Real t = add(b.re, opaque_product(b.im, r));
    return {divide(add(a.re, opaque_product(a.im, r)), t),
            divide(subtract(a.im, opaque_product(a.re, r)), t)};
  }
  const Real r = divide(b.re, b.im);
  const Real t = add(opaque_product(b.re, r), b.im);
  return {divide(add(opaque_product(a.re, r), a.im), t),
          divide(subtract(opaque_product(a.im, r), a.re), t)};
}

}  // namespace reprosparse::impl
