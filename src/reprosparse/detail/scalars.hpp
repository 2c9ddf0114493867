// Maps the caller's value types to the kinds that the library was compiled for.
#pragma once

#include <Kokkos_Core.hpp>
#include <complex>
#include <cstring>
#include <type_traits>

#include "reprosparse/config.hpp"
#include "reprosparse/detail/raw.hpp"

namespace reprosparse::detail {

template <class Scalar>
struct RealOf {
  using type = Scalar;
};
template <class Real>
struct RealOf<Kokkos::complex<Real>> {
  using type = Real;
};
template <class Real>
struct RealOf<std::complex<Real>> {
  using type = Real;
};
template <class Scalar>
using real_of = typename RealOf<std::remove_const_t<Scalar>>::type;

template <class Scalar>
constexpr ScalarKind scalar_kind() {
  constexpr bool is_single = std::is_same_v<real_of<Scalar>, float>;
  constexpr bool is_double = std::is_same_v<real_of<Scalar>, double>;
  constexpr bool is_real = std::is_same_v<real_of<Scalar>, std::remove_const_t<Scalar>>;
  static_assert(is_single || is_double, "ReproSparse: values must be float, double or complex");
  static_assert(!(is_single && is_real) || REPROSPARSE_HAS_FLOAT == 1,
                "ReproSparse: add float to the CMake option REPROSPARSE_SCALARS");
  static_assert(!(is_double && is_real) || REPROSPARSE_HAS_DOUBLE == 1,
                "ReproSparse: add double to the CMake option REPROSPARSE_SCALARS");
  static_assert(!(is_single && !is_real) || REPROSPARSE_HAS_COMPLEX_FLOAT == 1,
                "ReproSparse: add complex_float to the CMake option REPROSPARSE_SCALARS");
  static_assert(!(is_double && !is_real) || REPROSPARSE_HAS_COMPLEX_DOUBLE == 1,
                "ReproSparse: add complex_double to the CMake option REPROSPARSE_SCALARS");
  if (is_real) {
    return is_single ? ScalarKind::real32 : ScalarKind::real64;
  }
  return is_single ? ScalarKind::complex32 : ScalarKind::complex64;
}

/// The kind of `Scalar`'s real type, which need not have been built itself.
template <class Scalar>
constexpr ScalarKind real_kind() {
  return std::is_same_v<real_of<Scalar>, float> ? ScalarKind::real32 : ScalarKind::real64;
}

template <class Scalar>
Number to_number(const Scalar& value) {
  Number number;
  std::memcpy(number.bytes, &value, sizeof(Scalar));
  return number;
}

template <class Scalar>
Scalar from_number(const Number& number) {
  Scalar value{};
  std::memcpy(static_cast<void*>(&value), number.bytes, sizeof(Scalar));
  return value;
}

}  // namespace reprosparse::detail
