// Exact dot products, norms, and their rounding.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/reorder.hpp"
#include "impl/exact.hpp"
#include "impl/host/float_environment.hpp"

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
    space.backend->copy(space, static_cast<char*>(results.data) + j * results.row_stride * bytes,
                        found[j].bytes, bytes);
  }
}

}  // namespace

void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) {
  check_same_shape(x, y);
  check_one_column(x);
  Words found{};
  if (x.rows > 0) {
    space.backend->dot(space, x, y, found.data());
  }
  // With the carries done, callers can add many such sums word by word.
  for (std::ptrdiff_t part = 0; part < 2; ++part) {
    LongAccumulator sum = load_part(found.data(), part);
    sum.carry();
    std::copy_n(sum.words, LongAccumulator::size, words + part * LongAccumulator::size);
  }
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
  if (x.rows == 0) {
    return 0;
  }
  return static_cast<std::int64_t>(
      space.backend->total(space, x.rows, impl::LargestPart{x.scalar, x}).maxima[0]);
}

void partial_scaled_squares(Space space, const Dense& x, std::int64_t largest,
                            std::int64_t* words) {
  const int exponent = exponent_of(largest);
  if (exponent == 0) {
    return partial_dot(space, x, x, words);
  }
  const impl::Buffer buffer =
      impl::allocate_values(space, "ReproSparse::norm2::scaled", x.rows, x.scalar, Lifetime::call);
  // Each half is a normal number. Rounding twice only touches parts whose squares are 0 anyway.
  const auto power_of_two = [&](int power) {
    return impl::visit_scalar(x.scalar, [&](auto zero) {
      return number_of(std::ldexp(impl::RealOf<decltype(zero)>{1}, power));
    });
  };
  impl::for_each(space, x.rows,
                 impl::ScaleVector{x.scalar, buffer.memory.get(), x, power_of_two(-exponent / 2),
                                   power_of_two(exponent / 2 - exponent)});
  const Dense scaled{buffer.memory.get(), x.rows, 1, 1, 0, x.scalar};
  partial_dot(space, scaled, scaled, words);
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
