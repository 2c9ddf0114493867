// Exact dot products, norms, and their rounding.
#include "reprosparse/detail/ops/reductions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "impl/checks/arguments.hpp"
#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// conj(x[i]) * y[i], after each part of both is multiplied by `first` and then by `second`: a
/// power of two that one number may not hold.
template <class Value, bool Scales>
struct Products {
  static constexpr const char* label = "ReproSparse::dot";
  using Scalar = Value;
  Strided<const Scalar> x;
  Strided<const Scalar> y;
  RealOf<Scalar> first = 1;
  RealOf<Scalar> second = 1;

  REPROSPARSE_INLINE bool skips(Index /*column*/) const { return false; }
  REPROSPARSE_INLINE const Products& column(Index /*column*/) const { return *this; }
  REPROSPARSE_INLINE Scalar operator()(Index i) const {
    return multiply(conjugate_if(true, scaled(x(i, 0))), scaled(y(i, 0)));
  }

  template <class Number>
  REPROSPARSE_INLINE Number scaled(Number a) const {
    if constexpr (is_complex<Number>) {
      return {scaled(a.re), scaled(a.im)};
    } else {
      return Scales ? multiply(multiply(a, first), second) : a;
    }
  }
};

/// The first maximum is `detail::largest_part`.
template <class Scalar>
struct LargestPart {
  static constexpr const char* label = "ReproSparse::norm2::largest_part";
  Strided<const Scalar> x;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    for (int part = 0; part < ScalarTraits<Scalar>::parts; ++part) {
      totals.raise(0, static_cast<Index>(bits_of(magnitude(part_of(x(i, 0), part)))));
    }
  }
};

/// With the carries done, callers can add many such sums word by word.
template <class Body>
void sum_to_words(Space space, Index rows, const Body& body, std::int64_t* words) {
  const Buffer sums = zeroed_counters(space, "ReproSparse::dot::sums", detail::exact_sum_words);
  add_exactly(space, rows, 1, body, sums.as<LongAccumulator>());
  auto found = read(space, sums.as<Complex<LongAccumulator>>());
  found.re.carry();
  found.im.carry();
  std::memcpy(words, &found, sizeof(found));
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {
namespace {

using impl::LongAccumulator;
using Words = std::array<std::int64_t, exact_sum_words>;

static_assert(exact_sum_words == 2 * LongAccumulator::size);

LongAccumulator load_part(const std::int64_t* words, std::ptrdiff_t part) {
  LongAccumulator sum{};
  std::copy_n(words + part * LongAccumulator::size, LongAccumulator::size, sum.words);
  return sum;
}

template <class Real>
Number number_of(Real re, Real im = 0) {
  const impl::Complex<Real> parts{re, im};
  Number number;
  std::memcpy(number.bytes, &parts, sizeof(parts));
  return number;
}

/// Of a `largest_part`; 0 for zero, infinity and NaN, which no scaling changes.
int exponent_of(std::int64_t largest) {
  constexpr int fraction_bits = 52;
  const auto biased = static_cast<int>(largest >> fraction_bits);
  if (largest == 0 || biased == 0x7ff) {
    return 0;
  }
  return biased > 0 ? biased - 1023 : 63 - __builtin_clzll(largest) - 1074;
}

Dense column_of(Dense x, std::int64_t column) {
  if (x.rows > 0) {
    x.data = static_cast<char*>(x.data) + column * x.col_stride * impl::size_of(x.scalar);
  }
  x.cols = 1;
  return x;
}

void check_same_shape(const Dense& x, const Dense& y) {
  impl::check_scalar("y", y.scalar, x.scalar);
  if (x.rows != y.rows || x.cols != y.cols) {
    impl::fail("sizes do not match: x is ", impl::shape_text(x.rows, x.cols), " and y is ",
               impl::shape_text(y.rows, y.cols));
  }
}

void check_one_column(const Dense& x) {
  if (x.cols != 1) {
    impl::fail("x is ", impl::shape_text(x.rows, x.cols),
               ", but this call returns one result: dot(exec, x, y, results) and "
               "norm2(exec, x, results) give one for each column");
  }
}

/// Writes `result_of(column)`, of `bytes` each, once all are known.
template <class ResultOf>
void for_each_column(Space space, std::int64_t columns, const Dense& results, std::size_t bytes,
                     const ResultOf& result_of) {
  if (results.rows != columns) {
    impl::fail("sizes do not match: x has ", columns, " columns, but there is room for ",
               results.rows, " results");
  }
  std::vector<Number> found(columns);
  for (std::int64_t j = 0; j < columns; ++j) {
    found[j] = result_of(j);
  }
  for (std::int64_t j = 0; j < columns; ++j) {
    space.backend->upload(space, static_cast<char*>(results.data) + j * results.row_stride * bytes,
                          found[j].bytes, bytes);
  }
}

}  // namespace

void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) {
  check_same_shape(x, y);
  check_one_column(x);
  impl::visit_scalar(x.scalar, [&](auto zero) {
    using Vector = impl::Strided<const decltype(zero)>;
    impl::sum_to_words(space, x.rows, impl::Products<decltype(zero), false>{Vector(x), Vector(y)},
                       words);
  });
}

Number round_exact_sum(const std::int64_t* words, ScalarKind scalar) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    return number_of(load_part(words, 0).round<Real>(), load_part(words, 1).round<Real>());
  });
}

bool needs_scaling(const std::int64_t* words, ScalarKind scalar) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    constexpr auto least = static_cast<Real>(sizeof(Real) == 8 ? 0x1p-900 : 0x1p-80);
    // The sum is not negative, so its bits compare as it does, under any floating-point mode.
    const std::uint64_t sum = impl::bits_of(load_part(words, 0).round<Real>());
    return sum < impl::bits_of(least) ||
           sum == impl::bits_of(std::numeric_limits<Real>::infinity());
  });
}

std::int64_t largest_part(Space space, const Dense& x) {
  return impl::visit_scalar(x.scalar, [&](auto zero) {
    const impl::LargestPart<decltype(zero)> body{impl::Strided<const decltype(zero)>(x)};
    return static_cast<std::int64_t>(impl::reduce(space, x.rows, body).maxima[0]);
  });
}

void partial_scaled_squares(Space space, const Dense& x, std::int64_t largest,
                            std::int64_t* words) {
  const int exponent = exponent_of(largest);
  impl::visit_scalar(x.scalar, [&](auto zero) {
    const impl::Strided<const decltype(zero)> vector(x);
    const impl::RealOf<decltype(zero)> one = 1;
    // Each half is a normal number. Rounding twice only touches parts whose squares are 0 anyway.
    const impl::Products<decltype(zero), true> squares{
        vector, vector, std::ldexp(one, -exponent / 2), std::ldexp(one, exponent / 2 - exponent)};
    impl::sum_to_words(space, x.rows, squares, words);
  });
}

Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar, std::int64_t largest) {
  const impl::FloatEnvironment environment;
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    // Volatile, so that the root is taken while the environment stands.
    const volatile Real root =
        std::ldexp(std::sqrt(load_part(words, 0).round<Real>()), exponent_of(largest));
    return number_of(impl::canonical(root));
  });
}

Number dot(Space space, const Dense& x, const Dense& y) {
  Words words{};
  partial_dot(space, x, y, words.data());
  return round_exact_sum(words.data(), x.scalar);
}

Number norm2(Space space, const Dense& x) {
  Words words{};
  partial_dot(space, x, x, words.data());
  const std::int64_t largest = needs_scaling(words.data(), x.scalar) ? largest_part(space, x) : 0;
  if (largest != 0) {
    partial_scaled_squares(space, x, largest, words.data());
  }
  return root_of_exact_sum(words.data(), x.scalar, largest);
}

void dot(Space space, const Dense& x, const Dense& y, const Dense& results) {
  check_same_shape(x, y);
  for_each_column(space, x.cols, results, impl::size_of(x.scalar),
                  [&](std::int64_t j) { return dot(space, column_of(x, j), column_of(y, j)); });
}

void norm2(Space space, const Dense& x, const Dense& results) {
  const std::size_t bytes =
      impl::visit_scalar(x.scalar, [](auto zero) { return sizeof(impl::RealOf<decltype(zero)>); });
  for_each_column(space, x.cols, results, bytes,
                  [&](std::int64_t j) { return norm2(space, column_of(x, j)); });
}

}  // namespace reprosparse::detail
