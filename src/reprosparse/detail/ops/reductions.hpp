// The compiled side of reprosparse/reductions.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// Words of an exact sum: a real and an imaginary fixed-point accumulator.
constexpr int exact_sum_words = 2 * 72;

/// Sets `words` to the exact sum of the rounded products conj(x[i]) * y[i].
void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words);
Number round_exact_sum(const std::int64_t* words, ScalarKind scalar);

/// Whether a sum of squares has overflowed, or is so small that underflow may have spoilt it.
bool needs_scaling(const std::int64_t* words, ScalarKind scalar);
/// The bits, as a double, of the largest magnitude among x's real and imaginary parts. They order
/// like the magnitudes. The two functions below take its exponent for e, or 0 if it has none.
std::int64_t largest_part(Space space, const Dense& x);
/// `partial_dot` of 2^-e x with itself.
void partial_scaled_squares(Space space, const Dense& x, std::int64_t largest, std::int64_t* words);
/// 2^e times the square root of the sum's rounded real part.
Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar, std::int64_t largest = 0);

/// These take one vector.
Number dot(Space space, const Dense& x, const Dense& y);
Number norm2(Space space, const Dense& x);
/// These write a result for each column, to the host's memory or the back end's.
void dot(Space space, const Dense& x, const Dense& y, const Dense& results);
void norm2(Space space, const Dense& x, const Dense& results);

}  // namespace reprosparse::detail
