#include "selftest/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace reprosparse::checking {
namespace {

constexpr std::size_t chunk = 256;

bool equals(Value a, double real) { return a.re == real && a.im == 0; }

template <class Bits, class Real>
std::uint64_t encoding(Real a) {
  Bits bits = 0;
  std::memcpy(&bits, &a, sizeof bits);
  return bits;
}

}  // namespace

double plain_nan(double a) { return std::isnan(a) ? std::numeric_limits<double>::quiet_NaN() : a; }

Value plain_nan(Value a) { return {plain_nan(a.re), plain_nan(a.im)}; }

std::uint64_t splitmix(std::uint64_t z) {
  z += 0x9E3779B97F4A7C15;
  z ^= z >> 30;
  z *= 0xBF58476D1CE4E5B9;
  z ^= z >> 27;
  z *= 0x94D049BB133111EB;
  z ^= z >> 31;
  return z;
}

// A double has more than twice a float's digits, so a float sum or product may be taken in double
// and rounded again. The volatile store keeps any compiler from fusing two operations.
double Reference::round(double a) const {
  const volatile double rounded = is_single(scalar_) ? static_cast<float>(a) : a;
  return rounded;
}

Value Reference::stored(Value a) const {
  return {round(a.re), is_complex(scalar_) ? round(a.im) : 0};
}

Value Reference::add(Value a, Value b) const { return stored({a.re + b.re, a.im + b.im}); }

Value Reference::multiply(Value a, Value b) const {
  if (!is_complex(scalar_)) {
    return round(a.re * b.re);
  }
  return stored({round(a.re * b.re) - round(a.im * b.im), round(a.re * b.im) + round(a.im * b.re)});
}

Value Reference::scale(Value factor, Value a) const {
  return equals(factor, 1) ? a : multiply(factor, a);
}

Value Reference::divide(Value a, Value b) const {
  if (!is_complex(scalar_)) {
    return round(a.re / b.re);
  }
  if (std::fabs(b.re) >= std::fabs(b.im)) {
    const double r = round(b.im / b.re);
    const double t = round(b.re + round(b.im * r));
    return stored({round(a.re + round(a.im * r)) / t, round(a.im - round(a.re * r)) / t});
  }
  const double r = round(b.re / b.im);
  const double t = round(round(b.re * r) + b.im);
  return stored({round(round(a.re * r) + a.im) / t, round(round(a.im * r) - a.re) / t});
}

Value Reference::update(Value alpha, Value sum, Value beta, Value y) const {
  if (equals(alpha, 0)) {
    return equals(beta, 0) ? Value() : plain_nan(scale(beta, y));
  }
  return plain_nan(equals(beta, 0) ? scale(alpha, sum) : add(scale(alpha, sum), scale(beta, y)));
}

Value Reference::conjugate(Value a) const { return stored({a.re, -a.im}); }

Value Reference::sum_chunk(const Vector& terms, std::size_t first) const {
  std::array<Value, 8> l;
  for (std::size_t k = first; k < std::min(first + chunk, terms.size()); ++k) {
    l[k % 8] = add(l[k % 8], terms[k]);
  }
  const Value even = add(add(l[0], l[4]), add(l[2], l[6]));
  const Value odd = add(add(l[1], l[5]), add(l[3], l[7]));
  return add(even, odd);
}

// NOLINTNEXTLINE(misc-no-recursion): the contract defines a long sum by its own rule
Value Reference::sum(const Vector& terms, Summation summation) const {
  if (summation == Summation::exact) {
    std::vector<double> re;
    std::vector<double> im;
    for (const Value& term : terms) {
      re.push_back(term.re);
      im.push_back(term.im);
    }
    return {sum_exactly(re, is_single(scalar_)),
            is_complex(scalar_) ? sum_exactly(im, is_single(scalar_)) : 0};
  }
  if (terms.size() <= chunk) {
    return sum_chunk(terms, 0);
  }
  Vector chunk_sums;
  for (std::size_t first = 0; first < terms.size(); first += chunk) {
    chunk_sums.push_back(sum_chunk(terms, first));
  }
  return sum(chunk_sums, summation);
}

HostMatrix Reference::apply(Mode mode, const HostMatrix& a) const {
  const bool transposes = impl::transposes(mode);
  const bool conjugates = impl::conjugates(mode);
  HostMatrix result;
  result.cols = transposes ? length(a.rows) : a.cols;
  result.rows.resize(transposes ? a.cols : length(a.rows));
  for (Index i = 0; i < length(a.rows); ++i) {
    for (const Entry& entry : a.rows[i]) {
      const Value value = plain_nan(conjugates ? conjugate(entry.value) : entry.value);
      result.rows[transposes ? entry.column : i].push_back({transposes ? i : entry.column, value});
    }
  }
  return result;
}

Row Reference::merge(Row terms, bool keep_lone_bits, Summation summation) const {
  std::stable_sort(terms.begin(), terms.end(),
                   [](const Entry& a, const Entry& b) { return a.column < b.column; });
  Row row;
  for (std::size_t first = 0, end = 0; first < terms.size(); first = end) {
    Value total;
    Vector run;
    for (; end < terms.size() && terms[end].column == terms[first].column; ++end) {
      total = add(total, terms[end].value);
      run.push_back(terms[end].value);
    }
    total = summation == Summation::exact ? sum(run, summation) : total;
    const bool keep = keep_lone_bits && end == first + 1;
    row.push_back({terms[first].column, plain_nan(keep ? terms[first].value : total)});
  }
  return row;
}

std::uint64_t Reference::share(Index row, Index column, Value a) const {
  const auto bits = [&](double part) {
    return is_single(scalar_) ? encoding<std::uint32_t>(static_cast<float>(plain_nan(part)))
                              : encoding<std::uint64_t>(plain_nan(part));
  };
  const std::uint64_t hash = splitmix(splitmix(splitmix(row) + column) + bits(a.re));
  return is_complex(scalar_) ? splitmix(hash + bits(a.im)) : hash;
}

std::uint64_t Reference::fingerprint(const HostMatrix& a) const {
  std::uint64_t total = 0;
  for (Index i = 0; i < length(a.rows); ++i) {
    for (const Entry& entry : a.rows[i]) {
      total += share(i, entry.column, entry.value);
    }
  }
  return total;
}

std::uint64_t Reference::fingerprint(const Vectors& x) const {
  std::uint64_t total = 0;
  for (Index v = 0; v < length(x); ++v) {
    for (Index i = 0; i < length(x[v]); ++i) {
      total += share(i, v, x[v][i]);
    }
  }
  return total;
}

}  // namespace reprosparse::checking
