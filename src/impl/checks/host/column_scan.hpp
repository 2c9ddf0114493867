// The loop of a pattern's scan that goes through its columns, a strip at a time.
//
// Left to itself, GCC multiplies whole words where their halves will do, and sums up its vectors
// again and again.
#pragma once

#include <array>

#include "impl/checks/scan_pattern.hpp"
#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Column, bool Hashes>
class ColumnScan {
 public:
  /// Takes whole strips but for the pattern's last. The pattern starts at entry `first`, which
  /// counts as repeating itself. Returns whether all columns lie from 0 to `highest`.
  static bool run(const Column* columns, Column highest, Index first, Range entries,
                  Totals& totals) {
    ColumnScan scan;
    for (Index k = entries.begin; k < entries.end; k += strip_entries) {
      const Index count = smaller<Index>(strip_entries, entries.end - k);
      const Column* strip = columns + k;
      Column padded[1 + strip_entries];
      if (k == first || count < strip_entries) {
        padded[0] = strip[k == first ? 0 : -1];
        std::fill(std::copy_n(strip, count, padded + 1), std::end(padded), 0);
        strip = padded + 1;
      }
      if (count < strip_entries) {
        // Takes back what the zeros will add.
        const int falls = strip[count - 1] > 0 ? 1 : 0;
        totals.sums[ScanPattern::inversions] -= falls;
        totals.sums[ScanPattern::repeats] -= strip_entries - count - falls;
      }
      totals.sums[ScanPattern::hash] += scan.take(strip, k - first, count);
    }
    std::make_unsigned_t<Column> found = 0;
    for (int i = 0; i < Columns::width; ++i) {
      totals.sums[ScanPattern::inversions] += scan.falls_[i];
      totals.sums[ScanPattern::repeats] += scan.stays_[i];
      found = larger(found, scan.highest_[i]);
    }
    return entries.begin == entries.end ||
           (static_cast<Column>(found) >= 0 && static_cast<Column>(found) <= highest);
  }

 private:
  using Columns = Simd<Isa, Column>;
  using Unsigned = Simd<Isa, std::make_unsigned_t<Column>>;
  using Words = Simd<Isa, std::uint64_t>;
  static constexpr int vectors = strip_lanes / Columns::width;
  static constexpr auto weights = [] {
    std::array<std::uint64_t, lane_entries> all{};
    for (int i = 0; i < lane_entries; ++i) {
      all[i] = lane_weight(i);
    }
    return all;
  }();

  /// Returns the share of a strip that follows `first` entries and has `count`.
  REPROSPARSE_HOT std::uint64_t take(const Column* strip, Index first, Index count) {
    // The weighted sums of the words' halves.
    typename Words::Vector low[vectors] = {};
    typename Words::Vector high[vectors] = {};
    REPROSPARSE_NO_UNROLL_HOT
    for (const std::uint64_t weight : weights) {
      for (int lane = 0; lane < strip_lanes; lane += cache_line_bytes / sizeof(Column)) {
        prefetch<Isa>(strip + lane, prefetch_bytes);
      }
      REPROSPARSE_UNROLL_HOT
      for (int v = 0; v < vectors; ++v, strip += Columns::width) {
        highest_ = highest_ < Unsigned::load(strip) ? Unsigned::load(strip) : highest_;
        falls_ -= Columns::load(strip) < Columns::load(strip - 1);
        stays_ -= Columns::load(strip) == Columns::load(strip - 1);
        if constexpr (Hashes) {
          low[v] += Isa::multiply_halves(Words::load(strip), typename Words::Vector{} + weight);
          high[v] +=
              Isa::multiply_halves(Words::load(strip) >> 32, typename Words::Vector{} + weight);
        }
      }
    }
    return Hashes ? share_of_lanes(low, high, first, smaller<Index>(strip_lanes, count)) : 0;
  }

  REPROSPARSE_HOT static std::uint64_t share_of_lanes(const typename Words::Vector* low,
                                                      const typename Words::Vector* high,
                                                      Index first, Index lanes) {
    constexpr int low_half = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : 1;
    std::uint64_t sums[strip_lanes];
    REPROSPARSE_UNROLL_HOT
    for (int v = 0; v < vectors; ++v) {
      std::uint64_t* const own = sums + v * Columns::width;
      for (int i = 0; i < Words::width; ++i) {
        if constexpr (sizeof(Column) == sizeof(std::uint64_t)) {
          own[i] = low[v][i] + (high[v][i] << 32);
        } else {
          own[2 * i + low_half] = low[v][i];
          own[2 * i + 1 - low_half] = high[v][i];
        }
      }
    }
    std::uint64_t hash = 0;
    for (Index lane = 0; lane < lanes; ++lane) {
      hash += hash_share(first + lane, sums[lane]);
    }
    return hash;
  }

  /// A negative column counts as higher than any other.
  typename Unsigned::Vector highest_{};
  typename Columns::Vector falls_{};
  typename Columns::Vector stays_{};
};

}  // namespace reprosparse::impl::host
