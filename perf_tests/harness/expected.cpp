// A fingerprint is a sum over entries in any order, so no result is stored or sorted here.
#include "harness/expected.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "generators/parallel.hpp"
#include "generators/random.hpp"
#include "harness/inputs.hpp"
#include "ours.hpp"

namespace reprosparse::perf {
namespace {

using generators::mix;

template <class Real>
std::uint64_t hashed(std::uint64_t hash, Real value) {
  const Real stored = std::isnan(value) ? std::numeric_limits<Real>::quiet_NaN() : value;
  std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits = 0;
  std::memcpy(&bits, &stored, sizeof bits);
  return mix(hash + bits);
}

template <class Real>
std::uint64_t hashed(std::uint64_t hash, std::complex<Real> value) {
  return hashed(hashed(hash, value.real()), value.imag());
}

template <class T>
std::uint64_t share(std::uint64_t row, std::uint64_t column, T value) {
  return hashed(mix(mix(row) + column), value);
}

template <class Real>
Real times(Real a, Real b) {
  return a * b;
}

template <class Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

constexpr std::int64_t chunk = 256;

/// The contract's tree over terms `first` to `end`, where `span` terms make one of this level's.
template <class T, class Term>
T ordered_sum(std::int64_t first, std::int64_t end, std::int64_t span, const Term& term) {
  T l[8] = {};
  for (std::int64_t k = first, lane = 0; k < end; k += span, ++lane) {
    l[lane & 7] +=
        span == 1 ? term(k) : ordered_sum<T>(k, std::min(end, k + span), span / chunk, term);
  }
  return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]));
}

/// Adds up `row_share(i, scratch)` over A's rows. Every thread has one `Scratch`.
template <class Scratch, class RowShare>
std::uint64_t sum_over_rows(const Sparse& a, const RowShare& row_share) {
  std::uint64_t total = 0;
#ifdef _OPENMP
#pragma omp parallel reduction(+ : total)
#endif
  {
    Scratch scratch{};
#ifdef _OPENMP
#pragma omp for schedule(dynamic, std::max <int>(1, a.rows / generators::max_pieces))
#endif
    for (int i = 0; i < a.rows; ++i) {
      total += row_share(i, scratch);
    }
  }
  return total;
}

template <class T>
std::uint64_t spmv(const Sparse& a, const Dense& x) {
  const auto* values = static_cast<const T*>(a.values);
  return sum_over_rows<int>(a, [&](int i, int /*scratch*/) {
    std::int64_t span = 1;
    while (span * chunk < a.offsets[i + 1] - a.offsets[i]) {
      span *= chunk;
    }
    std::uint64_t total = 0;
    for (int j = 0; j < x.cols; ++j) {
      const T* column = static_cast<const T*>(x.data) + j;
      total += share(i, j, ordered_sum<T>(a.offsets[i], a.offsets[i + 1], span, [&](auto k) {
                       return times(values[k], column[a.columns[k]]);
                     }));
    }
    return total;
  });
}

/// A row's sums, in a table by column. `places` is checked against `columns`, so it needs no
/// clearing between rows.
template <class T>
struct RowSums {
  std::vector<int> places;
  std::vector<int> columns;
  std::vector<T> sums;

  T& at(int column) {
    auto place = static_cast<std::size_t>(places[column]);
    if (place >= columns.size() || columns[place] != column) {
      place = columns.size();
      places[column] = static_cast<int>(place);
      columns.push_back(column);
      sums.emplace_back();
    }
    return sums[place];
  }
};

template <class T>
std::uint64_t spgemm(const Sparse& a, const Sparse& b) {
  const auto* a_values = static_cast<const T*>(a.values);
  const auto* b_values = static_cast<const T*>(b.values);
  return sum_over_rows<RowSums<T>>(a, [&](int i, RowSums<T>& row) {
    row.places.resize(b.cols);
    row.columns.clear();
    row.sums.clear();
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      for (int l = b.offsets[a.columns[k]], end = b.offsets[a.columns[k] + 1]; l < end; ++l) {
        row.at(b.columns[l]) += times(a_values[k], b_values[l]);
      }
    }
    std::uint64_t total = 0;
    for (std::size_t place = 0; place < row.columns.size(); ++place) {
      total += share(i, row.columns[place], row.sums[place]);
    }
    return total;
  });
}

template <class T>
std::uint64_t ordered(const Problem& host) {
  if (host.b.offsets != nullptr) {
    return spgemm<T>(host.a, host.b);
  }
  if (host.operation == Operation::spmv_t) {
    return spmv<T>(transposed(host.a).view(), host.x);
  }
  return spmv<T>(host.a, host.x);
}

}  // namespace

std::uint64_t expected_fingerprint(const Problem& host) {
  if (host.operation == Operation::spmv_exact || host.operation == Operation::dot) {
    return exact_fingerprint_on_host(host);
  }
  constexpr std::uint64_t (*by_scalar[])(const Problem&) = {
      ordered<float>, ordered<double>, ordered<std::complex<float>>, ordered<std::complex<double>>};
  return by_scalar[static_cast<int>(host.a.scalar)](host);
}

std::uint64_t fingerprint_of(double dot) { return share(0, 0, dot); }

}  // namespace reprosparse::perf
