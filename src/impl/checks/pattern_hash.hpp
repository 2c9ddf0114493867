// The hash by which a plan recognises a pattern: a sum of shares, so that any order gives the same.
// It is never stored, and guards against accidents, not against an adversary.
//
// Mixing every index would take longer than reading it, so each is only given a weight. A row's
// share is the weighted offset of its end. The entries are cut into strips, and a strip's lane is
// every 32nd of its entries. The share of a lane is the weighted sum of its columns, mixed.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

constexpr int strip_lanes = 32;
constexpr int lane_entries = 16;
constexpr int strip_entries = strip_lanes * lane_entries;

/// Any change of the value changes its share. Shifts by half a word cost a GPU nothing, so this
/// takes fewer instructions there than `mix`.
REPROSPARSE_INLINE constexpr std::uint64_t hash_share(Index place, std::uint64_t value) {
  std::uint64_t z = static_cast<std::uint64_t>(place + 1) * 0x9e3779b97f4a7c15 + value;
  z = (z ^ z >> 32) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 32) * 0x94d049bb133111eb;
  return z ^ z >> 32;
}

/// Weights are odd, so one changed index always changes a weighted sum. Several cancel about once
/// in 2^31 times, and go unnoticed only if that happens in every sum that changed.
constexpr std::uint32_t weight_bits = 0x80000001;

REPROSPARSE_INLINE constexpr std::uint32_t lane_weight(int entry) {
  return static_cast<std::uint32_t>(hash_share(entry, 0)) | weight_bits;
}

/// For the lane that starts at entry `first`. Its columns past the pattern's end must be 0.
template <class Column>
REPROSPARSE_INLINE std::uint64_t share_of_lane(Index first, const Column* columns) {
  std::uint64_t sum = 0;
  REPROSPARSE_UNROLL
  for (int i = 0; i < lane_entries; ++i) {
    sum += std::uint64_t{lane_weight(i)} * static_cast<std::make_unsigned_t<Column>>(columns[i]);
  }
  return hash_share(first, sum);
}

/// A row's weight is the two halves of a product, joined. These are its factors' steps from row to
/// row.
constexpr std::uint32_t first_row_step = 0x9e3779b9;
constexpr std::uint32_t second_row_step = 0x6a09e667;

template <class Offset>
REPROSPARSE_INLINE std::uint64_t share_of_row(Index row, Offset end) {
  const auto number = static_cast<std::uint32_t>(row + 1);
  const std::uint64_t product = std::uint64_t{number * first_row_step} * (number * second_row_step);
  const std::uint32_t weight = static_cast<std::uint32_t>(product ^ product >> 32) | weight_bits;
  return std::uint64_t{weight} * static_cast<std::make_unsigned_t<Offset>>(end);
}

}  // namespace reprosparse::impl
