// Sorts for the distinct columns of one row. Neither has a branch that depends on the keys.
#pragma once

#include "impl/host/isa/simd.hpp"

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

/// Returns whichever of the two arrays ends up with the sorted keys.
template <class Isa>
const std::int32_t* radix_sort_columns(std::int32_t* keys, std::int32_t* spare, Index count,
                                       Range span) {
  constexpr int digit_bits = 8;
  constexpr int digits = 1 << digit_bits;
  for (int shift = 0; (span.end - span.begin - 1) >> shift != 0; shift += digit_bits) {
    const auto digit_of = [=](std::int32_t key) {
      return (key - span.begin) >> shift & (digits - 1);
    };
    std::int32_t next[digits] = {};
    for (Index i = 0; i < count; ++i) {
      ++next[digit_of(keys[i])];
    }
    std::int32_t place = 0;
    for (std::int32_t& entry : next) {
      place += std::exchange(entry, place);
    }
    for (Index i = 0; i < count; ++i) {
      spare[next[digit_of(keys[i])]++] = keys[i];
    }
    std::swap(keys, spare);
  }
  return keys;
}

}  // namespace reprosparse::impl::host
