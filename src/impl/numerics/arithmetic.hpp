// The rounding rules of the contract, written once for every back end.
//
// Nothing may be fused or flushed. On NVIDIA each operation is an instruction with an explicit
// rounding mode, which no flag changes. On AMD an empty `asm` hides each product from the
// optimiser. Host code is compiled with -ffp-contract=off and runs under a `FloatEnvironment`.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/numerics/portability.hpp"

namespace reprosparse::impl {

/// Terms are dealt to this many running sums.
constexpr int sum_lanes = 8;
/// Longer rows are cut into chunks of this many terms.
constexpr int chunk_terms = 256;

/// Laid out like `std::complex` and `Kokkos::complex`, with the weaker of their alignments.
template <class Real>
struct Complex {
  Real re;
  Real im;
};

using ComplexFloat = Complex<float>;
using ComplexDouble = Complex<double>;

template <class Scalar>
struct ScalarTraits {
  using Real = Scalar;
  static constexpr int parts = 1;
};
template <class R>
struct ScalarTraits<Complex<R>> {
  using Real = R;
  static constexpr int parts = 2;
};
template <class Scalar>
using RealOf = typename ScalarTraits<Scalar>::Real;
template <class Scalar>
constexpr bool is_complex = ScalarTraits<Scalar>::parts == 2;

template <class Scalar>
constexpr bool has_double_parts = std::is_same_v<RealOf<Scalar>, double>;
/// The single-precision type with the same parts.
template <class Scalar>
using SingleOf = std::conditional_t<is_complex<Scalar>, ComplexFloat, float>;

template <class To, class From>
REPROSPARSE_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

REPROSPARSE_INLINE std::uint64_t bits_of(double a) { return bit_cast<std::uint64_t>(a); }
REPROSPARSE_INLINE std::uint64_t bits_of(float a) { return bit_cast<std::uint32_t>(a); }

#if defined(__CUDA_ARCH__)
REPROSPARSE_INLINE double multiply(double a, double b) { return __dmul_rn(a, b); }
REPROSPARSE_INLINE double add(double a, double b) { return __dadd_rn(a, b); }
REPROSPARSE_INLINE double subtract(double a, double b) { return __dsub_rn(a, b); }
// The float intrinsics flush subnormals under --use_fast_math; these instructions do not.
REPROSPARSE_INLINE float multiply(float a, float b) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
REPROSPARSE_INLINE float add(float a, float b) {
  asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
REPROSPARSE_INLINE float subtract(float a, float b) {
  asm("sub.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#else
template <class Real>
REPROSPARSE_INLINE Real multiply(Real a, Real b) {
  Real product = a * b;
#if defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(product));
#endif
  return product;
}
template <class Real>
REPROSPARSE_INLINE Real add(Real a, Real b) {
  return a + b;
}
template <class Real>
REPROSPARSE_INLINE Real subtract(Real a, Real b) {
  return a - b;
}
#endif

/// A product that the host's vectoriser cannot see through: GCC turns the pattern of a complex
/// product into a fused add-subtract even under -ffp-contract=off.
template <class Real>
REPROSPARSE_INLINE Real opaque_product(Real a, Real b) {
  Real product = multiply(a, b);
#if !defined(REPROSPARSE_DEVICE_PASS)
#if defined(__x86_64__)
  asm("" : "+x"(product));
#elif defined(__aarch64__)
  asm("" : "+w"(product));
#else
  asm("" : "+m"(product));
#endif
#endif
  return product;
}

template <class Real>
REPROSPARSE_INLINE Complex<Real> multiply(Complex<Real> a, Complex<Real> b) {
  return {subtract(opaque_product(a.re, b.re), opaque_product(a.im, b.im)),
          add(opaque_product(a.re, b.im), opaque_product(a.im, b.re))};
}

template <class Real>
REPROSPARSE_INLINE Complex<Real> add(Complex<Real> a, Complex<Real> b) {
  return {add(a.re, b.re), add(a.im, b.im)};
}

template <class Real>
REPROSPARSE_INLINE Complex<Real> subtract(Complex<Real> a, Complex<Real> b) {
  return {subtract(a.re, b.re), subtract(a.im, b.im)};
}

REPROSPARSE_INLINE double magnitude(double a) {
  return bit_cast<double>(bits_of(a) & 0x7fffffffffffffff);
}
REPROSPARSE_INLINE float magnitude(float a) {
  return bit_cast<float>(bit_cast<std::uint32_t>(a) & 0x7fffffff);
}

REPROSPARSE_INLINE bool is_finite(double a) { return (bits_of(a) >> 52 & 0x7ff) != 0x7ff; }

REPROSPARSE_INLINE double widen(double a) { return a; }

REPROSPARSE_INLINE double widen(float a) {
#if defined(__CUDA_ARCH__)
  double wide;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(a));
  return wide;
#else
  return static_cast<double>(a);
#endif
}

REPROSPARSE_INLINE ComplexDouble widen(ComplexFloat a) { return {widen(a.re), widen(a.im)}; }

/// A value of this type, or of its single precision, in this type.
template <class Scalar, class Stored>
REPROSPARSE_INLINE Scalar widened_to(Stored a) {
  if constexpr (std::is_same_v<Stored, Scalar>) {
    return a;
  } else {
    return widen(a);
  }
}

REPROSPARSE_INLINE float narrow(double a) {
#if defined(__CUDA_ARCH__)
  float rounded;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(rounded) : "d"(a));
  return rounded;
#else
  return static_cast<float>(a);
#endif
}

REPROSPARSE_INLINE ComplexFloat narrow(ComplexDouble a) { return {narrow(a.re), narrow(a.im)}; }

/// Flips the sign bit.
template <class Scalar>
REPROSPARSE_INLINE Scalar negate(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    return {negate(a.re), negate(a.im)};
  } else {
    using Bits = std::conditional_t<sizeof(Scalar) == 8, std::uint64_t, std::uint32_t>;
    return bit_cast<Scalar>(bit_cast<Bits>(a) ^ (Bits{1} << (8 * sizeof(Bits) - 1)));
  }
}

template <class Scalar>
REPROSPARSE_INLINE Scalar conjugate_if([[maybe_unused]] bool conjugate, Scalar a) {
  if constexpr (is_complex<Scalar>) {
    a.im = conjugate ? negate(a.im) : a.im;
  }
  return a;
}

/// Replaces any NaN by the positive quiet one. Every stored result goes through here.
REPROSPARSE_INLINE double canonical(double a) {
  return a != a ? bit_cast<double>(std::uint64_t{0x7ff8000000000000}) : a;
}
REPROSPARSE_INLINE float canonical(float a) {
  return a != a ? bit_cast<float>(std::uint32_t{0x7fc00000}) : a;
}
template <class Real>
REPROSPARSE_INLINE Complex<Real> canonical(Complex<Real> a) {
  return {canonical(a.re), canonical(a.im)};
}

/// Tests on the bits, so that they hold when subnormals are flushed.
template <class Scalar>
REPROSPARSE_INLINE bool is_zero(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    return is_zero(a.re) && is_zero(a.im);
  } else {
    return bits_of(a) == 0 || bits_of(negate(a)) == 0;
  }
}

template <class Scalar>
REPROSPARSE_INLINE bool is_one(Scalar a) {
  if constexpr (is_complex<Scalar>) {
    return is_one(a.re) && is_zero(a.im);
  } else {
    return bits_of(a) == bits_of(Scalar{1});
  }
}

template <class Scalar>
REPROSPARSE_INLINE Scalar one() {
  if constexpr (is_complex<Scalar>) {
    return {1, 0};
  } else {
    return 1;
  }
}

/// A product, unless the factor is exactly 1.
template <class Scalar>
REPROSPARSE_INLINE Scalar scaled_by(Scalar factor, Scalar a) {
  return is_one(factor) ? a : multiply(factor, a);
}

/// The tree that joins the eight running sums.
template <class Scalar>
REPROSPARSE_INLINE Scalar join_lanes(const Scalar (&l)[sum_lanes]) {
  return add(add(add(l[0], l[4]), add(l[2], l[6])), add(add(l[1], l[5]), add(l[3], l[7])));
}

/// The last step of an SpMV: y = alpha * sum + beta * y.
template <class Scalar>
class Update {
 public:
  REPROSPARSE_INLINE Update(Scalar alpha, Scalar beta)
      : alpha_(alpha),
        beta_(beta),
        scales_sum_(!is_one(alpha)),
        reads_y_(!is_zero(beta)),
        scales_y_(!is_one(beta)) {}

  REPROSPARSE_INLINE void operator()(Scalar sum, Scalar& y) const {
    if (scales_sum_) {
      sum = multiply(alpha_, sum);
    }
    y = canonical(reads_y_ ? add(sum, scaled(y)) : sum);
  }

  REPROSPARSE_INLINE bool reads_sum() const { return !is_zero(alpha_); }
  REPROSPARSE_INLINE bool reads_y() const { return reads_y_; }

  /// The case alpha = 0: y = beta * y.
  REPROSPARSE_INLINE void without_sum(Scalar& y) const {
    y = reads_y_ ? canonical(scaled(y)) : Scalar{};
  }

 private:
  REPROSPARSE_INLINE Scalar scaled(Scalar y) const { return scales_y_ ? multiply(beta_, y) : y; }

  Scalar alpha_;
  Scalar beta_;
  bool scales_sum_;
  bool reads_y_;
  bool scales_y_;
};

/// One step of SplitMix64, the mixer of fingerprints and hash tables.
REPROSPARSE_INLINE std::uint64_t mix(std::uint64_t z) {
  z += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

REPROSPARSE_INLINE std::uint64_t row_fingerprint(std::int64_t row) {
  return mix(static_cast<std::uint64_t>(row));
}

/// `of_row` is its row's `row_fingerprint`.
REPROSPARSE_INLINE std::uint64_t place_fingerprint(std::uint64_t of_row, std::int64_t column) {
  return mix(of_row + static_cast<std::uint64_t>(column));
}

template <class Scalar>
REPROSPARSE_INLINE std::uint64_t fingerprint_at(std::uint64_t place, Scalar value) {
  if constexpr (is_complex<Scalar>) {
    return mix(mix(place + bits_of(canonical(value.re))) + bits_of(canonical(value.im)));
  } else {
    return mix(place + bits_of(canonical(value)));
  }
}

template <class Scalar>
REPROSPARSE_INLINE std::uint64_t entry_fingerprint(std::int64_t row, std::int64_t column,
                                                   Scalar value) {
  return fingerprint_at(place_fingerprint(row_fingerprint(row), column), value);
}

}  // namespace reprosparse::impl
