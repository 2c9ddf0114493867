// One pass that validates a pattern and gathers its statistics.
#pragma once

#include <cstdint>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl {

/// How much of a pattern a scan reads. Each depth includes those before it.
enum class Depth { offsets, columns, hash };

REPROSPARSE_INLINE std::uint64_t hash_share(Index place, Index value) {
  return mix(mix(static_cast<std::uint64_t>(place)) + static_cast<std::uint64_t>(value));
}

/// Scans a pattern that may be broken, for i below `count()`. It has rows, and its `nnz` is the
/// length of its arrays; only the entries that the offsets cover are read.
///
/// To need no search for an entry's row, it compares all neighbouring columns and then takes back
/// the comparisons across the start of a row. A first fault is kept as its distance from the end.
struct ScanPattern {
  static constexpr const char* label = "ReproSparse::scan_pattern";
  enum Sum { hash, inversions, repeats, first_entry };
  enum Maximum { longest_row, bad_row_from_end, bad_entry_from_end, end_entry };
  Pattern pattern;
  Depth depth;

  /// Entries for each i. A GPU needs several loads in flight to reach its bandwidth.
  static constexpr int batch = 4;

  Index count(Index entries) const {
    return larger(pattern.rows, depth == Depth::offsets ? 0 : divide_up<Index>(entries, batch));
  }
  Index count() const { return count(pattern.nnz); }

  /// None, if the first or the last offset is broken.
  REPROSPARSE_INLINE Range entries() const {
    const Range all{pattern.offsets[0], pattern.offsets[pattern.rows]};
    return is_sound(all) ? all : Range{};
  }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Range all = entries();
    if (i == 0) {
      record_ends(totals);
    }
    if (depth != Depth::offsets && all.begin + i * batch < all.end) {
      scan_entries(all, all.begin + i * batch, totals);
    }
    if (i < pattern.rows) {
      const Range row{pattern.offsets[i], pattern.offsets[i + 1]};
      if (!is_sound(row)) {
        totals.raise(bad_row_from_end, pattern.rows - i);
      } else if (depth != Depth::offsets) {
        scan_row(all, i, row, totals);
      }
    }
  }

  REPROSPARSE_INLINE void record_ends(Totals& totals) const {
    totals.sums[first_entry] += static_cast<std::uint64_t>(entries().begin);
    totals.raise(end_entry, entries().end);
  }

 private:
  REPROSPARSE_INLINE bool is_sound(Range range) const {
    return 0 <= range.begin && range.begin <= range.end && range.end <= pattern.nnz;
  }

  REPROSPARSE_INLINE void scan_row(Range all, Index i, Range row, Totals& totals) const {
    if (row.end > row.begin) {
      totals.raise(longest_row, row.end - row.begin);
      compare(pattern.columns[row.begin > all.begin ? row.begin - 1 : row.begin],
              pattern.columns[row.begin], ~std::uint64_t{0}, totals);
    }
    add_to_hash(2 * i + 1, row.end - all.begin, totals);
  }

  REPROSPARSE_INLINE void scan_entries(Range all, Index first, Totals& totals) const {
    Index columns[batch + 1];
    REPROSPARSE_UNROLL
    for (int j = 0; j <= batch; ++j) {
      columns[j] = pattern.columns[smaller(larger(first + j - 1, all.begin), all.end - 1)];
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (const Index column = columns[j + 1]; first + j < all.end) {
        if (column < 0 || column >= pattern.cols) {
          totals.raise(bad_entry_from_end, pattern.nnz - first - j);
        }
        compare(columns[j], column, 1, totals);
        add_to_hash(2 * (first + j - all.begin), column, totals);
      }
    }
  }

  static REPROSPARSE_INLINE void compare(Index previous, Index column, std::uint64_t weight,
                                         Totals& totals) {
    totals.sums[inversions] += column < previous ? weight : 0;
    totals.sums[repeats] += column == previous ? weight : 0;
  }

  REPROSPARSE_INLINE void add_to_hash(Index place, Index value, Totals& totals) const {
    if (depth == Depth::hash) {
      totals.sums[hash] += hash_share(place, value);
    }
  }
};

template <class Launcher>
Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan) {
  return launcher.reduce(scan.count(), scan);
}

namespace host {
/// The same in loops that vectorise. Every one-shot SpGEMM starts with it.
Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan);
}  // namespace host

}  // namespace reprosparse::impl
