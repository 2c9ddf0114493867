// The reference's exact sum: schoolbook binary addition with one counter for each bit position.
#include <algorithm>
#include <cmath>
#include <limits>

#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

constexpr int double_digits = std::numeric_limits<double>::digits;

/// A number in binary: `digits[k]` weighs 2^(lowest + k).
struct Binary {
  int lowest = 0;
  std::vector<std::int64_t> digits;
};

/// Leaves every digit 0 or 1, in two's complement. Returns whether the number is negative.
bool carry(Binary& number) {
  std::int64_t carried = 0;
  for (std::int64_t& digit : number.digits) {
    const std::int64_t total = digit + carried;
    digit = total & 1;
    carried = (total - digit) / 2;
  }
  return carried < 0;
}

/// The sum of finite terms, not all zero, before carrying.
Binary add_up(const std::vector<double>& terms) {
  int low = std::numeric_limits<int>::max();
  int high = std::numeric_limits<int>::min();
  for (const double term : terms) {
    if (term != 0) {
      low = std::min(low, std::ilogb(term));
      high = std::max(high, std::ilogb(term));
    }
  }
  constexpr int headroom = 40;
  constexpr int half = 27;
  Binary sum{low + 1 - double_digits,
             std::vector<std::int64_t>(high - low + double_digits + headroom)};
  for (const double term : terms) {
    if (term != 0) {
      int exponent = 0;
      const auto integer = static_cast<std::int64_t>(std::frexp(term, &exponent) * 0x1p53);
      // In two halves, so that 2^36 terms cannot overflow a counter.
      const int position = exponent - double_digits - sum.lowest;
      sum.digits[position] += integer % (1 << half);
      sum.digits[position + half] += integer / (1 << half);
    }
  }
  return sum;
}

/// Rounds a carried number that is not negative to the nearest `Real`, ties to even.
template <class Real>
double nearest(const Binary& number) {
  using Limits = std::numeric_limits<Real>;
  int top = static_cast<int>(number.digits.size());
  while (top > 0 && number.digits[top - 1] == 0) {
    --top;
  }
  // Subnormal sums need no care: the terms, and so their sum, are multiples of the smallest one.
  const int cut = std::max(top - Limits::digits, 0);
  std::int64_t kept = 0;
  for (int k = top - 1; k >= cut; --k) {
    kept = 2 * kept + number.digits[k];
  }
  if (cut > 0 && number.digits[cut - 1] == 1) {
    const bool above_tie = std::count(number.digits.begin(), number.digits.begin() + cut, 1) > 1;
    kept += above_tie ? 1 : kept % 2;
  }
  const double result = std::ldexp(static_cast<double>(kept), number.lowest + cut);
  return result > Limits::max() ? Limits::infinity() : result;
}

}  // namespace

double sum_exactly(const std::vector<double>& terms, bool to_single) {
  double not_finite = 0;
  bool all_zero = true;
  for (const double term : terms) {
    not_finite += std::isfinite(term) ? 0 : term;
    all_zero = all_zero && term == 0;
  }
  if (all_zero || !std::isfinite(not_finite)) {
    return not_finite;
  }
  Binary sum = add_up(terms);
  const bool negative = carry(sum);
  if (negative) {
    for (std::int64_t& digit : sum.digits) {
      digit = -digit;
    }
    carry(sum);
  }
  const double size = to_single ? nearest<float>(sum) : nearest<double>(sum);
  return negative ? -size : size;
}

}  // namespace reprosparse::checking
