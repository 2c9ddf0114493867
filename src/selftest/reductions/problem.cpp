#include "selftest/reductions/problem.hpp"

#include <algorithm>
#include <cmath>

#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

template <class Reduce>
Value reduced(const Target& target, const Reduce& reduce) {
  detail::Number number;
  {
    const FloatEnvironment application(target.modes);
    number = reduce();
  }
  return from_number(target.scalar, number);
}

}  // namespace

Value reference_dot(ScalarKind scalar, const Vector& x, const Vector& y) {
  const Reference r(scalar);
  Vector terms;
  for (Index i = 0; i < length(x); ++i) {
    terms.push_back(r.multiply(r.conjugate(x[i]), y[i]));
  }
  return plain_nan(r.sum(terms, Summation::exact));
}

double reference_norm2(ScalarKind scalar, const Vector& x) {
  const Reference r(scalar);
  const double squares = reference_dot(scalar, x, x).re;
  double largest = 0;
  for (const Value& value : x) {
    largest = std::max({largest, std::fabs(value.re), std::fabs(value.im)});
  }
  const bool is_out_of_range =
      std::isinf(squares) || squares < (is_single(scalar) ? 0x1p-80 : 0x1p-900);
  if (!is_out_of_range || largest == 0 || std::isinf(largest)) {
    return plain_nan(r.round(std::sqrt(squares)));
  }
  const int exponent = std::ilogb(largest);
  Vector scaled;
  for (const Value& value : x) {
    scaled.push_back(r.stored({std::ldexp(value.re, -exponent), std::ldexp(value.im, -exponent)}));
  }
  return r.round(
      std::ldexp(r.round(std::sqrt(reference_dot(scalar, scaled, scaled).re)), exponent));
}

Value device_dot(const Target& target, const Vector& x, const Vector& y, const Storage& storage) {
  const DeviceVectors left(target, {x}, storage);
  const DeviceVectors right(target, {y}, storage);
  return reduced(target, [&] { return detail::dot(target.space, left.raw(), right.raw()); });
}

double device_norm2(const Target& target, const Vector& x, const Storage& storage) {
  const DeviceVectors stored(target, {x}, storage);
  return reduced(target, [&] { return detail::norm2(target.space, stored.raw()); }).re;
}

void verify_dot(const Target& target, const Vector& x, const Vector& y, const Storage& storage) {
  require_same("dot", Vectors{{device_dot(target, x, y, storage)}},
               Vectors{{reference_dot(target.scalar, x, y)}});
  require_same("norm2", Vectors{{Value(device_norm2(target, x, storage))}},
               Vectors{{Value(reference_norm2(target.scalar, x))}});
}

}  // namespace reprosparse::checking
