// The compiled side of reprosparse/reductions.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// The memory of a `Workspace`. Where a call gets none, it allocates what it needs.
struct Scratch {
  static constexpr std::size_t bytes = std::size_t{4} << 20;
  const impl::Backend* backend = nullptr;
  std::shared_ptr<void> memory;
};

Scratch allocate_scratch(Space space, Lifetime lifetime = Lifetime::plan);

/// Only a dot reads y, which has x's columns or one for all of them.
enum class Reduction { dot, sum, norm1, norm2, norm_inf };

/// Room for one result of each column. A norm's is real.
struct Results {
  Dense values;
  bool is_on_device = false;
};

/// With scratch and results on the device, it neither allocates nor fences. Otherwise it fences.
void reduce(Space space, Reduction kind, const Dense& x, const Dense& y, const Results& results,
            const Scratch* scratch);
/// For one vector.
Number reduce(Space space, Reduction kind, const Dense& x, const Dense& y);

// The steps of a reduction over ranks.

/// Words of an exact sum: a real and an imaginary fixed-point accumulator.
constexpr int exact_sum_words = 2 * 72;

/// Sets that many `words` for each column to the exact sum of its terms, for all kinds but
/// `norm_inf`. The terms of `norm2` are the squares, scaled if a `largest_part` is given.
void partial_sums(Space space, Reduction kind, const Dense& x, const Dense& y, std::int64_t* words,
                  std::int64_t largest = 0);
/// The same for the dot of two vectors.
void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words);
Number round_exact_sum(const std::int64_t* words, ScalarKind scalar);

/// Whether a sum of squares has overflowed, or is so small that underflow may have spoilt it.
bool needs_scaling(const std::int64_t* words, ScalarKind scalar);
/// The bits, as a double, of the largest magnitude among a vector's real and imaginary parts.
std::int64_t largest_part(Space space, const Dense& x);
/// The norm, from the sum of the squares that were scaled for `largest`.
Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar, std::int64_t largest = 0);

}  // namespace reprosparse::detail
