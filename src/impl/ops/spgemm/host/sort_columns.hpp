// Sorts for the columns of one row. Neither has a branch that depends on the keys.
#pragma once

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spgemm/host/loops.hpp"

namespace reprosparse::impl::host {

/// Calls `place(i, rank)` for each key, with the number of smaller ones. `keys` is padded.
template <class Isa, class Place>
REPROSPARSE_HOT inline void rank_columns(const std::int32_t* keys, int count, const Place& place) {
  using Integers = Simd<Isa, std::int32_t>;
  std::int32_t ranks[most_ranked_keys + vector_padding];
  for (int i = 0; i < count; i += Integers::width) {
    const auto mine = Integers::load(keys + i);
    typename Integers::Vector rank = {};
    for (int j = 0; j < count; ++j) {
      rank -= mine > keys[j];
    }
    Integers::store(ranks + i, rank);
  }
  for (int i = 0; i < count; ++i) {
    place(i, ranks[i]);
  }
}

/// A stable sort. Returns whichever of the two arrays ends up with the items.
template <class Isa>
const PlacedColumn* radix_sort_columns(PlacedColumn* items, PlacedColumn* spare, Index count) {
  std::int32_t lowest = largest_int32;
  std::int32_t highest = 0;
  for (Index i = 0; i < count; ++i) {
    lowest = smaller(lowest, items[i].column);
    highest = larger(highest, items[i].column);
  }
  if (highest <= lowest) {
    return items;
  }
  // A pass costs a step for each digit too, so few items take fewer digits.
  constexpr int most_digit_bits = 11;
  const int bits = 32 - __builtin_clz(static_cast<unsigned>(highest - lowest));
  const int digit_bits = divide_up(bits, divide_up(bits, count < 2048 ? 8 : most_digit_bits));
  const int digits = 1 << digit_bits;
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const auto digit_of = [=](PlacedColumn item) {
      return (item.column - lowest) >> shift & (digits - 1);
    };
    std::int32_t next[1 << most_digit_bits];
    std::fill_n(next, digits, 0);
    for (Index i = 0; i < count; ++i) {
      ++next[digit_of(items[i])];
    }
    for (std::int32_t digit = 0, place = 0; digit < digits; ++digit) {
      place += std::exchange(next[digit], place);
    }
    for (Index i = 0; i < count; ++i) {
      spare[next[digit_of(items[i])]++] = items[i];
    }
    std::swap(items, spare);
  }
  return items;
}

}  // namespace reprosparse::impl::host
