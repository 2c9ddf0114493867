#include "selftest/solvers/smoothers.hpp"

#include <algorithm>
#include <utility>

namespace reprosparse::checking {
namespace {

Value diagonal_of(const Algebra& rules, const Row& row, Index i) {
  Value sum;
  for (const Entry& entry : row) {
    sum = entry.column == i ? rules.add(sum, entry.value) : sum;
  }
  return sum;
}

double largest_coupling(const Row& row, Index i) {
  double largest = 0;
  for (const Entry& entry : row) {
    largest = std::max(largest, entry.column == i ? 0 : Algebra::size(entry.value));
  }
  return largest;
}

/// Rounded to double in any type.
double real_dot(const Algebra& rules, const Vector& x, const Vector& y) {
  std::vector<double> terms;
  terms.reserve(x.size());
  for (Index i = 0; i < length(x); ++i) {
    terms.push_back(rules.multiply(rules.conjugate(x[i]), y[i]).re);
  }
  return sum_exactly(terms, false);
}

double series_cosine(double angle) {
  const Reference wide(ScalarKind::real64);
  double sum = 1;
  for (int k = 15; k > 0; --k) {
    sum = 1 - wide.round(sum * wide.round(angle * angle)) / (2 * k * (2 * k - 1));
  }
  return sum;
}

}  // namespace

bool is_rounding_error(ScalarKind scalar, Value sum, double terms) {
  return Algebra::size(sum) <= std::ldexp(terms, is_single(scalar) ? -21 : -44);
}

ReferenceDiagonal::ReferenceDiagonal(const Algebra& rules, const HostMatrix& a,
                                     std::vector<double> given)
    : magnitudes(std::move(given)) {
  std::vector<double> scales;
  for (Index i = 0; i < length(a.rows); ++i) {
    const Value sum = diagonal_of(rules, a.rows[i], i);
    if (length(magnitudes) == i) {
      magnitudes.push_back(Algebra::size(sum));
    }
    const double size = Algebra::size(
        diagonal.emplace_back(is_rounding_error(rules.scalar(), sum, magnitudes[i]) ? 0 : sum));
    const double largest = largest_coupling(a.rows[i], i);
    const bool matters =
        size > 0 && largest * static_cast<double>(8 * (length(a.rows[i]) - 1)) > size;
    strongest.push_back(matters ? largest : 0);
    scales.push_back(size > 0 && largest > 0 ? 1 / std::sqrt(size) : 0);
  }
  for (Index i = 0; i < length(a.rows); ++i) {
    double weight = 0;
    for (const Entry& entry : a.rows[i]) {
      const double term = Algebra::size(entry.value) * (scales[i] * 0x1p20) * scales[entry.column];
      weight += std::floor(std::min(term, 0x1p30));
    }
    const Value damped = rules.multiply(diagonal[i], rules.stored(std::max(weight * 0x1p-21, 1.0)));
    damped_inverse.push_back(Algebra::size(diagonal[i]) > 0 ? rules.divide(1, damped) : 0);
  }
}

HostMatrix ReferenceDiagonal::filtered(HostMatrix a, double threshold) const {
  for (Index i = 0; i < length(a.rows); ++i) {
    for (Entry& entry : a.rows[i]) {
      const double size = Algebra::size(entry.value);
      if (strongest[i] == 0 || size == 0 || size < strongest[i] * threshold) {
        entry.column = i;
      }
    }
  }
  return a;
}

ReferenceSpectrum::ReferenceSpectrum(const Algebra& rules, const HostMatrix& a,
                                     const Vector& inverse, const std::vector<Index>& numbers) {
  const auto step = [&](const Vector& x) { return rules.entrywise(inverse, rules.times(a, x)); };
  Vector x;
  for (const Index number : numbers) {
    x.push_back(rules.stored(std::ldexp(static_cast<double>(splitmix(number) >> 11), -52) - 1));
  }
  const double both_parts = real_dot(rules, step(x), rules.times(a, x));
  skew = (both_parts - real_dot(rules, x, rules.times(a, step(x)))) / (2 * both_parts);
  for (const double shift : {0.0, 1.06, 0.34, 0.76}) {
    x = rules.axpby(1, step(x), -shift, x);
  }
  top = real_dot(rules, step(x), rules.times(a, x)) / real_dot(rules, x, rules.times(a, x));
  top = top >= 0.5 && top <= 2 ? top : 2;
}

ReferenceChebyshev::ReferenceChebyshev(double top, double ratio, int degree) {
  const Reference wide(ScalarKind::real64);
  const double high = std::min(std::max(1.1 * top, 2 * ratio / (ratio + 1)), 2.0);
  const double low = high / ratio;
  std::vector<double> left;
  for (int k = 0; k < degree; ++k) {
    const double cosine = series_cosine(3.141592653589793 * (k + 0.5) / degree);
    left.push_back((high + low + wide.round((high - low) * cosine)) / 2);
  }
  while (!left.empty()) {
    std::vector<double> distances(left.size(), 1);
    for (std::size_t k = 0; k < left.size(); ++k) {
      for (const double taken : roots) {
        distances[k] *= std::fabs(left[k] - taken);
      }
    }
    std::swap(left[0],
              left[std::max_element(distances.begin(), distances.end()) - distances.begin()]);
    roots.push_back(left[0]);
    left.erase(left.begin());
  }
}

Vector ReferenceChebyshev::smooth(const Algebra& rules, const HostMatrix& a, const Vector& inverse,
                                  const Vector& b, Vector x) const {
  for (const double root : roots) {
    x = x.empty()
            ? rules.scaled(1 / root, rules.entrywise(inverse, b))
            : rules.axpby(1 / root,
                          rules.entrywise(inverse, rules.axpby(-1, rules.times(a, x), 1, b)), 1, x);
  }
  return x;
}

}  // namespace reprosparse::checking
