// The loops of a pattern's scan that go through its rows.
#pragma once

#include "impl/checks/scan_pattern.hpp"
#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

/// Whether the offsets of these rows rise, and stay inside the arrays.
template <class Isa, class Offset>
bool scan_offsets(const Offset* offsets, Range rows, Index capacity, Totals& totals) {
  using Unsigned = std::make_unsigned_t<Offset>;
  Offset signs = offsets[rows.begin];
  Unsigned longest = 0;
  REPROSPARSE_UNROLL_HOT
  for (Index row = rows.begin; row < rows.end; ++row) {
    signs |= offsets[row + 1];
    longest = larger<Unsigned>(longest, static_cast<Unsigned>(offsets[row + 1]) - offsets[row]);
  }
  totals.raise(ScanPattern::longest_row, static_cast<Index>(longest));
  // Between offsets that are not negative, a fall shows as a length with its sign bit set.
  return signs >= 0 && static_cast<Offset>(longest) >= 0 && offsets[rows.end] <= capacity;
}

/// Takes back what a `ColumnScan` counted where a row starts.
template <class Isa, class Offset, class Column>
void scan_row_starts(const Offset* offsets, const Column* columns, Index first, Range rows,
                     Totals& totals) {
  Column inversions = 0;
  Column repeats = 0;
  for (; rows.begin < rows.end && offsets[rows.begin] <= first; ++rows.begin) {
    repeats += offsets[rows.begin + 1] > offsets[rows.begin];
  }
  while (rows.begin < rows.end && offsets[rows.end - 1] == offsets[rows.end]) {
    --rows.end;
  }
  // Copying the pairs first lets the loop that compares them vectorise.
  constexpr Index block = 256;
  Column pairs[block][2];
  for (Index row = rows.begin; row < rows.end; row += block) {
    const Offset* const own = offsets + row;
    const Index count = smaller(block, rows.end - row);
    // The next part of the scan has as many rows.
    for (Index i = 0; i < count; i += cache_line_bytes / sizeof(Offset)) {
      prefetch<Isa>(own + i, (rows.end - rows.begin) * sizeof(Offset));
    }
    REPROSPARSE_UNROLL_HOT
    for (Index i = 0; i < count; ++i) {
      std::memcpy(pairs[i], columns + own[i] - 1, sizeof(pairs[i]));
    }
    for (Index i = 0; i < count; ++i) {
      const bool has_entries = own[i + 1] > own[i];
      inversions += has_entries & (pairs[i][1] < pairs[i][0]);
      repeats += has_entries & (pairs[i][1] == pairs[i][0]);
    }
  }
  totals.sums[ScanPattern::inversions] -= inversions;
  totals.sums[ScanPattern::repeats] -= repeats;
}

/// The sum of `share_of_row` over some rows, whose offsets count from `base`.
template <class Isa, class Offset>
std::uint64_t hash_rows(const Offset* offsets, Range rows, Offset base) {
  using Words = Simd<Isa, std::uint64_t>;
  using Vector = typename Words::Vector;
  const Vector numbers = Words::generate(
      [&](int i) REPROSPARSE_HOT { return static_cast<std::uint64_t>(rows.begin + 1 + i); });
  Vector first_factors = numbers * first_row_step;
  Vector second_factors = numbers * second_row_step;
  Vector sums{};
  for (; rows.begin + Words::width <= rows.end; rows.begin += Words::width) {
    const Vector products = Isa::multiply_halves(first_factors, second_factors);
    const Vector weights = (products ^ products >> 32) | weight_bits;
    const Vector ends = Words::convert(offsets + rows.begin + 1) - base;
    sums += Isa::multiply_halves(weights, ends);
    if constexpr (sizeof(Offset) == sizeof(std::uint64_t)) {
      sums += Isa::multiply_halves(weights, ends >> 32) << 32;
    }
    first_factors += Words::width * first_row_step;
    second_factors += Words::width * second_row_step;
  }
  std::uint64_t hash = 0;
  for (int i = 0; i < Words::width; ++i) {
    hash += sums[i];
  }
  for (; rows.begin < rows.end; ++rows.begin) {
    hash += share_of_row(rows.begin, offsets[rows.begin + 1] - base);
  }
  return hash;
}

}  // namespace reprosparse::impl::host
