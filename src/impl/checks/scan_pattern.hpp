// One pass that validates a pattern and gathers its statistics.
#pragma once

#include <cstdint>

#include "impl/checks/pattern_hash.hpp"
#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl {

/// How much of a pattern a scan reads. Each depth includes those before it.
enum class Depth { offsets, columns, hash };

/// The scan of a pattern that may be broken. It has rows, and its `nnz` is the length of its
/// arrays; only the entries that the offsets cover are read.
///
/// To need no search for an entry's row, it compares all neighbouring columns and then takes back
/// the comparisons across the start of a row. A first fault is kept as its distance from the end.
struct ScanPattern {
  static constexpr const char* label = "ReproSparse::scan_pattern";
  enum Sum { hash, inversions, repeats, first_entry, similar_rows };
  enum Maximum { longest_row, bad_row_from_end, bad_entry_from_end, end_entry };
  Pattern pattern;
  Depth depth;

  /// None, if the first or the last offset is broken.
  REPROSPARSE_INLINE Range entries() const {
    const Range all{pattern.offsets[0], pattern.offsets[pattern.rows]};
    return 0 <= all.begin && all.begin <= all.end && all.end <= pattern.nnz ? all : Range{};
  }

  REPROSPARSE_INLINE void record_ends(Totals& totals) const {
    totals.sums[first_entry] += static_cast<std::uint64_t>(entries().begin);
    totals.raise(end_entry, entries().end);
  }

  /// Calls `visit` with the offsets and the columns, as pointers of their types.
  template <class Visit>
  auto with_arrays(const Visit& visit) const {
    const auto with_offsets = [&](const auto* offsets) {
      return pattern.columns.wide
                 ? visit(offsets, static_cast<const std::int64_t*>(pattern.columns.data))
                 : visit(offsets, static_cast<const std::int32_t*>(pattern.columns.data));
    };
    return pattern.offsets.wide
               ? with_offsets(static_cast<const std::int64_t*>(pattern.offsets.data))
               : with_offsets(static_cast<const std::int32_t*>(pattern.offsets.data));
  }

  /// The highest valid column that a `Column` holds.
  template <class Column>
  Column last_column() const {
    return static_cast<Column>(sizeof(Column) == 4 ? smaller(pattern.cols - 1, largest_int32)
                                                   : pattern.cols - 1);
  }
};

/// A `reduce` for that scan. Adjacent threads share a strip: some entries, and the same share of
/// the rows, which in most matrices lie among them. It computes in the widths of the arrays.
template <class Offset, class Column>
struct ScanStrips : ScanPattern {
  static constexpr int lanes = strip_lanes;
  static constexpr int most_rows = 8 * lanes;

  const Offset* offsets;
  const Column* columns;
  Column highest;
  Index strips;
  Index strip_rows;

  ScanStrips(const ScanPattern& scan, const Offset* typed_offsets, const Column* typed_columns)
      : ScanPattern(scan),
        offsets(typed_offsets),
        columns(typed_columns),
        highest(last_column<Column>()),
        strips(larger(divide_up<Index>(pattern.rows, most_rows),
                      depth == Depth::offsets ? 0 : divide_up<Index>(pattern.nnz, strip_entries))),
        strip_rows(divide_up(pattern.rows, strips)) {}

  Index count() const { return strips * lanes; }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Range all = entries();
    const auto strip = static_cast<Index>(static_cast<std::uint64_t>(i) / lanes);
    const auto lane = static_cast<int>(i & (lanes - 1));
    if (i == 0) {
      record_ends(totals);
    }
    // The first row's offsets load with the entries.
    const Index end = smaller((strip + 1) * strip_rows, pattern.rows);
    Index row = strip * strip_rows + lane;
    const RowOffsets first_row = offsets_of(row, end);
    if (const Index first = all.begin + strip * strip_entries + lane;
        depth != Depth::offsets && first < all.end) {
      // Away from the two ends, no entry needs a check of its place.
      const bool is_inside = all.begin < first && first + strip_entries <= all.end;
      is_inside ? scan_entries<true>(all, first, totals) : scan_entries<false>(all, first, totals);
    }
    if (row < end) {
      scan_row(all, row, first_row, columns_at(all, first_row), totals);
    }
    REPROSPARSE_NO_UNROLL
    for (row += lanes; row < end; row += Index{row_batch} * lanes) {
      scan_rows(all, row, end, totals);
    }
  }

 private:
  /// Further rows whose loads are in flight together.
  static constexpr int row_batch = sizeof(Offset) + sizeof(Column) > 8 ? 2 : 4;

  struct RowOffsets {
    /// Where the row before starts.
    Offset earlier;
    Offset begin;
    Offset end;

    REPROSPARSE_INLINE bool is_as_long() const {
      return earlier >= 0 && earlier == begin - (end - begin);
    }
  };

  /// A row's first column, the one before it, and the first of the row before if that is as long.
  struct RowColumns {
    Column own;
    Column previous;
    Column of_earlier;
  };

  REPROSPARSE_INLINE RowOffsets offsets_of(Index row, Index end) const {
    return row < end ? RowOffsets{offsets[row > 0 ? row - 1 : 0], offsets[row], offsets[row + 1]}
                     : RowOffsets{};
  }

  REPROSPARSE_INLINE bool is_broken(RowOffsets row) const {
    return row.begin < 0 || row.end < row.begin || row.end > pattern.nnz;
  }

  REPROSPARSE_INLINE bool has_columns(RowOffsets row) const {
    return depth != Depth::offsets && !is_broken(row) && row.end > row.begin;
  }

  REPROSPARSE_INLINE RowColumns columns_at(Range all, RowOffsets row) const {
    if (!has_columns(row)) {
      return {};
    }
    return {columns[row.begin],
            columns[row.begin > static_cast<Offset>(all.begin) ? row.begin - 1 : row.begin],
            columns[row.is_as_long() ? row.earlier : row.begin]};
  }

  REPROSPARSE_INLINE void scan_rows(Range all, Index first, Index end, Totals& totals) const {
    RowOffsets rows[row_batch];
    RowColumns found[row_batch];
    REPROSPARSE_UNROLL
    for (Index j = 0; j < row_batch; ++j) {
      rows[j] = offsets_of(first + j * lanes, end);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < row_batch; ++j) {
      found[j] = columns_at(all, rows[j]);
    }
    REPROSPARSE_UNROLL
    for (Index j = 0; j < row_batch; ++j) {
      if (first + j * lanes < end) {
        scan_row(all, first + j * lanes, rows[j], found[j], totals);
      }
    }
  }

  REPROSPARSE_INLINE void scan_row(Range all, Index number, RowOffsets row, RowColumns found,
                                   Totals& totals) const {
    if (is_broken(row)) {
      return totals.raise(bad_row_from_end, pattern.rows - number);
    }
    if (has_columns(row)) {
      totals.raise(longest_row, row.end - row.begin);
      totals.sums[inversions] -= found.own < found.previous ? 1 : 0;
      totals.sums[repeats] -= found.own == found.previous ? 1 : 0;
      totals.sums[similar_rows] += row.is_as_long() && found.own == found.of_earlier ? 1 : 0;
    }
    if (depth == Depth::hash) {
      totals.sums[hash] += share_of_row(number, row.end - all.begin);
    }
  }

  /// The first of all entries counts as repeating itself.
  template <bool IsInside>
  REPROSPARSE_INLINE void scan_entries(Range all, Index first, Totals& totals) const {
    const Column* const own = columns + first;
    const auto left =
        static_cast<int>(IsInside ? strip_entries : smaller<Index>(all.end - first, strip_entries));
    Column found[lane_entries];
    Column lowest_found = 0;
    Column highest_found = -1;
    unsigned falls = 0;
    unsigned stays = 0;
    REPROSPARSE_UNROLL
    for (int j = 0; j < lane_entries; ++j) {
      const bool exists = j * lanes < left;
      found[j] = exists ? own[j * lanes] : 0;
      const Column previous =
          exists ? own[IsInside || j > 0 || first > all.begin ? j * lanes - 1 : 0] : -1;
      falls += found[j] < previous ? 1 : 0;
      stays += found[j] == previous ? 1 : 0;
      lowest_found = smaller(lowest_found, found[j]);
      highest_found = larger(highest_found, found[j]);
    }
    totals.sums[inversions] += falls;
    totals.sums[repeats] += stays;
    if (lowest_found < 0 || highest_found > highest) {
      int k = 0;
      while (own[k] >= 0 && own[k] <= highest) {
        k += lanes;
      }
      totals.raise(bad_entry_from_end, pattern.nnz - first - k);
    }
    if (depth == Depth::hash) {
      totals.sums[hash] += share_of_lane<1>(first - all.begin, found);
    }
  }
};

template <class Launcher>
Totals scan_strips(const Launcher& launcher, const ScanPattern& scan) {
  return scan.with_arrays([&](const auto* offsets, const auto* columns) {
    const ScanStrips strips(scan, offsets, columns);
    return launcher.reduce(strips.count(), strips);
  });
}

template <class Launcher>
Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan) {
  return scan_strips(launcher, scan);
}

namespace host {
/// The same in loops that vectorise. Every one-shot SpGEMM starts with it.
Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan);
}  // namespace host

}  // namespace reprosparse::impl
