#include "selftest/reductions/problem.hpp"

#include <algorithm>
#include <cmath>

#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

using detail::Reduction;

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
  return reduced(target, [&] {
    return detail::reduce(target.space, Reduction::dot, left.raw(), right.raw());
  });
}

double device_norm2(const Target& target, const Vector& x, const Storage& storage) {
  const DeviceVectors stored(target, {x}, storage);
  return reduced(target,
                 [&] {
                   return detail::reduce(target.space, Reduction::norm2, stored.raw(),
                                         stored.raw());
                 })
      .re;
}

Value reference_result(ScalarKind scalar, Reduction kind, const Vector& x, const Vector& y) {
  const Reference r(scalar);
  Vector parts;
  double largest = 0;
  switch (kind) {
    case Reduction::dot:
      return reference_dot(scalar, x, y);
    case Reduction::sum:
      return plain_nan(r.sum(x, Summation::exact));
    case Reduction::norm1:
      for (const Value& value : x) {
        parts.insert(parts.end(), {std::fabs(value.re), std::fabs(value.im)});
      }
      return plain_nan(r.sum(parts, Summation::exact));
    case Reduction::norm2:
      return reference_norm2(scalar, x);
    case Reduction::norm_inf:
      for (const Value& value : x) {
        const double size =
            is_complex(scalar) ? reference_norm2(scalar, {value}) : std::fabs(value.re);
        largest = std::isnan(largest) || largest > size ? largest : size;
      }
  }
  return plain_nan(largest);
}

void verify_reductions(const Target& target, const Vectors& x, const Vectors& y,
                       const Storage& storage) {
  const DeviceVectors left(target, x, storage);
  const DeviceVectors right(target, y, storage);
  const detail::Scratch scratch = detail::allocate_scratch(target.space);
  for (const auto& [kind, name] : {std::pair{Reduction::dot, "dot"},
                                   {Reduction::sum, "sum"},
                                   {Reduction::norm1, "norm1"},
                                   {Reduction::norm2, "norm2"},
                                   {Reduction::norm_inf, "norm_inf"}}) {
    Vector expected;
    for (std::size_t j = 0; j < x.size(); ++j) {
      expected.push_back(reference_result(target.scalar, kind, x[j], y[j % y.size()]));
    }
    const bool is_norm = kind != Reduction::dot && kind != Reduction::sum;
    const Target of_results{target.space, is_norm ? impl::real_kind(target.scalar) : target.scalar};
    for (const bool has_workspace : {false, true}) {
      const DeviceVectors results(of_results, {Vector(x.size(), -7)}, storage);
      {
        const FloatEnvironment application(target.modes);
        detail::reduce(target.space, kind, left.raw(), right.raw(), {results.raw(), true},
                       has_workspace ? &scratch : nullptr);
      }
      require_same(std::string(name) + (has_workspace ? " with a workspace" : ""),
                   results.download(), Vectors{expected});
    }
  }
}

}  // namespace reprosparse::checking
