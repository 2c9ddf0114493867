// Exact summation, in two tiers.
//
// A `Cascade` holds a sum as two doubles, with error-free additions, and adds up the size of
// whatever falls out of the second. Nothing does while the terms span less than about 2^50, however
// much they cancel. Where something did, the rounding is still proved if both ends of the
// interval round alike. The few sums left, and those that overflow on the way, are redone in a
// `LongAccumulator`, a fixed-point number that spans the whole range of double.
// Floats are summed as doubles.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::impl {

/// Knuth's TwoSum: adds `term` to `sum` and returns the rounding error, exactly.
template <class Value>
REPROSPARSE_INLINE Value add_with_error(Value& sum, Value term) {
  const Value before = sum;
  sum = add(before, term);
  const Value taken = subtract(sum, before);
  return add(subtract(before, subtract(sum, taken)), subtract(term, taken));
}

/// The exact value of high + low, rounded once.
template <class Real>
REPROSPARSE_INLINE Real round_pair(double high, double low) {
  if constexpr (std::is_same_v<Real, double>) {
    return add(high, low);
  } else {
    // Rounding to odd first keeps the second rounding from going wrong.
    const double error = add_with_error(high, low);
    std::uint64_t bits = bits_of(high);
    if (error != 0 && bits % 2 == 0) {
      bits = (error > 0) == (high > 0) ? bits + 1 : bits - 1;
    }
    return narrow(bit_cast<double>(bits));
  }
}

/// The true sum is high + low, give or take about `lost`. All zeros is the empty sum.
struct Cascade {
  double high;
  double low;
  double lost;

  REPROSPARSE_INLINE void add(double term) { add_low(add_with_error(high, term)); }

  REPROSPARSE_INLINE void merge(const Cascade& other) {
    add(other.high);
    add_low(other.low);
    lost = impl::add(lost, other.lost);
  }

  /// Sets `result` to the correctly rounded sum, or returns false if that cannot be proved.
  template <class Real>
  REPROSPARSE_INLINE bool round(Real& result) const {
    if (lost == 0) {  // An overflow on the way leaves a NaN here.
      result = round_pair<Real>(high, low);
      return true;
    }
    double sum = high;
    const double rest = add_with_error(sum, low);
    // Twice `lost` covers its own rounding; the other part covers that of rest +- margin.
    const double margin = impl::add(impl::add(lost, lost), multiply(magnitude(rest), 0x1p-50));
    result = round_pair<Real>(sum, subtract(rest, margin));
    return is_finite(margin) &&
           bits_of(result) == bits_of(round_pair<Real>(sum, impl::add(rest, margin)));
  }

 private:
  REPROSPARSE_INLINE void add_low(double term) {
    lost = impl::add(lost, magnitude(add_with_error(low, term)));
  }
};

/// A multiple of 2^-1074 in 32-bit digits, each in a 64-bit word so that carries can wait.
/// Accumulators are joined by adding their words. All zeros is the empty sum.
struct LongAccumulator {
  static constexpr int digits = 69;
  static constexpr int positive_infinities = digits;
  static constexpr int negative_infinities = digits + 1;
  static constexpr int nans = digits + 2;
  static constexpr int size = digits + 3;
  /// Terms that may be added between two calls of `carry`.
  static constexpr std::int64_t terms_between_carries = std::int64_t{1} << 30;

  std::int64_t words[size];

  /// Calls `add_to(word, amount)` for each word that adding `term` changes.
  template <class AddTo>
  static REPROSPARSE_INLINE void spread(double term, const AddTo& add_to) {
    const std::uint64_t bits = bits_of(term);
    const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const bool negative = bits >> 63 != 0;
    std::uint64_t significand = bits & 0xfffffffffffff;
    if (exponent == 0x7ff) {
      const int infinities = negative ? negative_infinities : positive_infinities;
      add_to(significand != 0 ? nans : infinities, std::int64_t{1});
      return;
    }
    significand |= exponent != 0 ? std::uint64_t{1} << 52 : 0;
    const int position = larger(exponent - 1, 0);
    const std::int64_t sign = negative ? -1 : 1;
    const std::uint64_t upper = significand >> (32 - position % 32);
    add_to(position / 32, sign * low_digit(significand << position % 32));
    add_to(position / 32 + 1, sign * low_digit(upper));
    add_to(position / 32 + 2, sign * low_digit(upper >> 32));
  }

  REPROSPARSE_INLINE void add(double term) {
    spread(term, [this](int word, std::int64_t amount) { words[word] += amount; });
  }

  REPROSPARSE_INLINE void merge(const LongAccumulator& other) {
    for (int i = 0; i < size; ++i) {
      words[i] += other.words[i];
    }
  }

  /// Word i after one step of carrying, which leaves it below 2^33. A sum of those over many
  /// accumulators stays far from overflow.
  REPROSPARSE_INLINE std::int64_t carried_word(int i) const {
    return (i < digits - 1 ? words[i] & 0xffffffff : words[i]) +
           (i > 0 && i < digits ? words[i - 1] >> 32 : 0);
  }

  /// Brings the digits from `first` on into [0, 2^32), but for the `last`, which keeps the sign.
  REPROSPARSE_INLINE void carry(int first = 0, int last = digits - 1) {
    REPROSPARSE_NO_UNROLL
    for (int i = first; i < last; ++i) {
      words[i + 1] += words[i] >> 32;
      words[i] &= 0xffffffff;
    }
  }

  /// Rounds to nearest even. It uses up the accumulator.
  template <class Real>
  REPROSPARSE_INLINE Real round() {
    constexpr bool is_double = std::is_same_v<Real, double>;
    constexpr int fraction_bits = is_double ? 52 : 23;
    constexpr std::uint64_t infinity = std::uint64_t{is_double ? 0x7ff : 0xff} << fraction_bits;
    bool negative = words[negative_infinities] != 0;
    std::uint64_t bits = infinity;
    if (words[nans] != 0 || (negative && words[positive_infinities] != 0)) {
      negative = false;
      bits |= std::uint64_t{1} << (fraction_bits - 1);
    } else if (!negative && words[positive_infinities] == 0) {
      const Span span = used_digits();
      negative = take_sign(span);
      bits = smaller(rounded_magnitude(span, fraction_bits, is_double ? 0 : 1074 - 149), bits);
    }
    using Bits = std::conditional_t<is_double, std::uint64_t, std::uint32_t>;
    const auto result = bit_cast<Real>(static_cast<Bits>(bits));
    return negative ? negate(result) : result;
  }

 private:
  static REPROSPARSE_INLINE std::int64_t low_digit(std::uint64_t value) {
    return static_cast<std::int64_t>(value & 0xffffffff);
  }

  /// Digits outside it are 0, also after carrying. Most sums use a few, and a GPU's single thread
  /// takes 2 microseconds for a pass over all.
  struct Span {
    int first;
    int last;
  };

  REPROSPARSE_INLINE Span used_digits() const {
    static_assert(digits % 3 == 0);
    Span span{digits - 1, 0};
    REPROSPARSE_NO_UNROLL
    for (int i = 0; i < digits; i += 3) {
      if ((words[i] | words[i + 1] | words[i + 2]) != 0) {
        span = {smaller(span.first, i), smaller(i + 3, digits - 1)};
      }
    }
    return span;
  }

  /// Leaves the absolute value, with its carries done, and tells whether the sum was negative.
  REPROSPARSE_INLINE bool take_sign(Span span) {
    carry(span.first, span.last);
    if (words[span.last] >= 0) {
      return false;
    }
    REPROSPARSE_NO_UNROLL
    for (int i = span.first; i <= span.last; ++i) {
      words[i] = -words[i];
    }
    carry(span.first, span.last);
    return true;
  }

  REPROSPARSE_INLINE std::uint64_t digit(int i) const {
    return i < digits ? static_cast<std::uint64_t>(words[i]) : 0;
  }

  /// The 64 bits from `position` upwards.
  REPROSPARSE_INLINE std::uint64_t bits_from(int position) const {
    const int i = position / 32;
    const int shift = position % 32;
    return digit(i) >> shift | (digit(i + 1) | digit(i + 2) << 32) << (32 - shift);
  }

  REPROSPARSE_INLINE bool any_below(Span span, int position) const {
    std::uint64_t any = digit(position / 32) & ((std::uint64_t{1} << position % 32) - 1);
    for (int i = span.first; i < position / 32; ++i) {
      any |= digit(i);
    }
    return any != 0;
  }

  /// The IEEE encoding, with an unbounded exponent, in a format whose least subnormal is the bit
  /// at `lowest`.
  REPROSPARSE_INLINE std::uint64_t rounded_magnitude(Span span, int fraction_bits,
                                                     int lowest) const {
    int top_digit = span.last;
    while (top_digit > 0 && words[top_digit] == 0) {
      --top_digit;
    }
    int top = 32 * top_digit;
    for (int shift = 32; shift > 0; shift /= 2) {
      top += digit(top_digit) >> (top - 32 * top_digit + shift) != 0 ? shift : 0;
    }
    const int last = larger(top - fraction_bits, lowest);
    std::uint64_t significand = bits_from(last);
    if (last > 0 && bits_from(last - 1) % 2 == 1 &&
        (significand % 2 == 1 || any_below(span, last - 1))) {
      ++significand;
    }
    // The leading bit, and a carry out of it, land in the exponent.
    return (static_cast<std::uint64_t>(last - lowest) << fraction_bits) + significand;
  }
};

/// The real (0) or imaginary (1) part, as a double.
template <class Scalar>
REPROSPARSE_INLINE double part_of(Scalar a, [[maybe_unused]] int part) {
  if constexpr (is_complex<Scalar>) {
    return widen(part == 0 ? a.re : a.im);
  } else {
    return widen(a);
  }
}

/// A `Cascade` for each part of a scalar.
template <class Scalar>
struct ExactPartial {
  static constexpr int parts = ScalarTraits<Scalar>::parts;
  Cascade cascades[parts];

  REPROSPARSE_INLINE void add(Scalar term) {
    for (int part = 0; part < parts; ++part) {
      cascades[part].add(part_of(term, part));
    }
  }

  REPROSPARSE_INLINE void merge(const ExactPartial& other) {
    for (int part = 0; part < parts; ++part) {
      cascades[part].merge(other.cascades[part]);
    }
  }

  REPROSPARSE_INLINE bool round(Scalar& result) const {
    if constexpr (is_complex<Scalar>) {
      return cascades[0].round(result.re) && cascades[1].round(result.im);
    } else {
      return cascades[0].round(result);
    }
  }
};

/// The sum of the infinities and NaNs in one part of `term(k)`, or 0 if there are none. Any settle
/// the exact sum, for far less than an accumulator costs.
template <class Term>
REPROSPARSE_INLINE double non_finite_sum(std::int64_t begin, std::int64_t end, const Term& term,
                                         int part) {
  double sum = 0;
  REPROSPARSE_NO_UNROLL
  for (std::int64_t k = begin; k < end; ++k) {
    const double value = part_of(term(k), part);
    sum = add(sum, is_finite(value) ? 0.0 : value);
  }
  return sum;
}

/// The second tier: the exact sum of `term(k)` for k in [begin, end).
template <class Scalar, class Term>
REPROSPARSE_OUT_OF_LINE Scalar long_sum(std::int64_t begin, std::int64_t end, const Term term) {
  RealOf<Scalar> parts[ScalarTraits<Scalar>::parts];
  REPROSPARSE_NO_UNROLL
  for (int part = 0; part < ScalarTraits<Scalar>::parts; ++part) {
    if (const double settled = non_finite_sum(begin, end, term, part); !is_finite(settled)) {
      parts[part] = static_cast<RealOf<Scalar>>(settled);
      continue;
    }
    LongAccumulator sum{};
    REPROSPARSE_NO_UNROLL
    for (std::int64_t k = begin; k < end; ++k) {
      sum.add(part_of(term(k), part));
      if ((k + 1) % LongAccumulator::terms_between_carries == 0) {
        sum.carry();
      }
    }
    parts[part] = sum.round<RealOf<Scalar>>();
  }
  return bit_cast<Scalar>(parts);
}

}  // namespace reprosparse::impl
