// One pass that validates a pattern and gathers its statistics.
#pragma once

#include <cstdint>
#include <limits>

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

/// A pattern's offsets in their own width.
template <class Offset>
struct TypedOffsets {
  const Offset* data;
  Offset highest;

  TypedOffsets(const Offset* offsets, Index nnz)
      : data(offsets),
        highest(static_cast<Offset>(smaller<Index>(nnz, std::numeric_limits<Offset>::max()))) {}

  REPROSPARSE_INLINE bool is_broken(Offset begin, Offset end) const {
    return begin < 0 || end < begin || end > highest;
  }
};

/// A `reduce` for that scan at `Depth::offsets`. Adjacent threads take adjacent rows.
template <class Offset>
struct ScanOffsets : ScanPattern {
  static constexpr int lanes = strip_lanes;
  static constexpr int strip_rows = 8 * lanes;
  TypedOffsets<Offset> offsets;

  ScanOffsets(const ScanPattern& scan, const Offset* typed_offsets)
      : ScanPattern(scan), offsets(typed_offsets, pattern.nnz) {}

  Index count() const { return divide_up<Index>(pattern.rows, strip_rows) * lanes; }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    if (i == 0) {
      record_ends(totals);
    }
    const Index first = i / lanes * strip_rows + i % lanes;
    const auto left = static_cast<int>(smaller<Index>(pattern.rows - first, strip_rows));
    const Offset* const own = offsets.data + smaller(first, pattern.rows);
    int broken = strip_rows;
    REPROSPARSE_UNROLL
    for (int k = strip_rows - lanes; k >= 0; k -= lanes) {
      broken = offsets.is_broken(k < left ? own[k] : 0, k < left ? own[k + 1] : 0) ? k : broken;
    }
    if (broken < strip_rows) {
      totals.raise(bad_row_from_end, pattern.rows - first - broken);
    }
  }
};

/// The same at any further depth. Adjacent threads share a strip: some entries, and the same share
/// of the rows, which in most matrices lie among them. It computes in the widths of the arrays.
template <class Offset, class Column>
struct ScanStrips : ScanPattern {
  static constexpr int lanes = strip_lanes;
  static constexpr int most_rows = 8 * lanes;

  TypedOffsets<Offset> offsets;
  const Column* columns;
  Column highest;
  Index strips;
  Index strip_rows;

  ScanStrips(const ScanPattern& scan, const Offset* typed_offsets, const Column* typed_columns)
      : ScanPattern(scan),
        offsets(typed_offsets, pattern.nnz),
        columns(typed_columns),
        highest(last_column<Column>()),
        strips(larger(divide_up<Index>(pattern.rows, most_rows),
                      divide_up<Index>(pattern.nnz, strip_entries))),
        strip_rows(divide_up(pattern.rows, strips)) {}

  Index count() const { return strips * lanes; }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Range all = entries();
    const auto strip = static_cast<Index>(static_cast<std::uint64_t>(i) / lanes);
    const auto lane = static_cast<int>(i & (lanes - 1));
    if (i == 0) {
      record_ends(totals);
    }
    const Index first_row = strip * strip_rows + lane;
    const LaneRows rows{first_row, offsets.data,
                        static_cast<int>(smaller(strip_rows - lane, pattern.rows - first_row))};
    // The first rows' offsets load with the entries.
    const Turn first_turn = rows.turn(0);
    if (const Index first = all.begin + strip * strip_entries + lane; first < all.end) {
      // Away from the two ends, no entry needs a check of its place.
      const bool is_inside = all.begin < first && first + strip_entries <= all.end;
      is_inside ? scan_entries<true>(all, first, totals) : scan_entries<false>(all, first, totals);
    }
    if (rows.span > 0) {
      scan_rows(static_cast<Offset>(all.begin), rows, first_turn, totals);
    }
  }

 private:
  struct RowOffsets {
    /// Where the row before starts.
    Offset earlier;
    Offset begin;
    Offset end;
  };

  /// Rows that wait for their columns together.
  static constexpr int turn_rows = 2;
  struct Turn {
    RowOffsets rows[turn_rows];
  };

  /// Every `lanes`-th of `span` rows.
  struct LaneRows {
    Index first;
    const Offset* offsets;
    int span;

    /// Past the last, a row is empty.
    REPROSPARSE_INLINE RowOffsets at(int i) const {
      if (i >= span) {
        return {};
      }
      const Offset* const own = offsets + (first + i);
      return {own[i > 0 || first > 0 ? -1 : 0], own[0], own[1]};
    }

    REPROSPARSE_INLINE Turn turn(int i) const {
      Turn all;
      REPROSPARSE_UNROLL
      for (int j = 0; j < turn_rows; ++j) {
        all.rows[j] = at(i + j * lanes);
      }
      return all;
    }
  };

  /// It counts in the widths of the arrays. Each turn's offsets load while the one before is done.
  REPROSPARSE_INLINE void scan_rows(Offset base, const LaneRows& rows, Turn next,
                                    Totals& totals) const {
    Offset longest = 0;
    int falls = 0;
    int stays = 0;
    int similar = 0;
    REPROSPARSE_NO_UNROLL
    for (int i = 0; i < rows.span; i += turn_rows * lanes) {
      const Turn turn = next;
      next = rows.turn(i + turn_rows * lanes);
      REPROSPARSE_UNROLL
      for (int j = 0; j < turn_rows; ++j) {
        if (offsets.is_broken(turn.rows[j].begin, turn.rows[j].end)) {
          return totals.raise(bad_row_from_end, pattern.rows - rows.first - i - j * lanes);
        }
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < turn_rows; ++j) {
        const auto [earlier, begin, end] = turn.rows[j];
        // These stand-ins count for nothing, and spare the loads a branch.
        const bool is_as_long = end > begin && earlier >= 0 && earlier == begin - (end - begin);
        const Column own = end > begin ? columns[begin] : 1;
        const Column previous = end > begin ? columns[begin > base ? begin - 1 : begin] : 0;
        const Column of_earlier = is_as_long ? columns[earlier] : -1;
        longest = larger<Offset>(longest, end - begin);
        falls += own < previous ? 1 : 0;
        stays += own == previous ? 1 : 0;
        similar += own == of_earlier ? 1 : 0;
        if (depth == Depth::hash && i + j * lanes < rows.span) {
          totals.sums[hash] += share_of_row(rows.first + i + j * lanes, end - base);
        }
      }
    }
    totals.raise(longest_row, longest);
    totals.sums[inversions] -= falls;
    totals.sums[repeats] -= stays;
    totals.sums[similar_rows] += similar;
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
      totals.sums[hash] += share_of_lane(first - all.begin, found);
    }
  }
};

template <class Launcher>
Totals scan_strips(const Launcher& launcher, const ScanPattern& scan) {
  return scan.with_arrays([&](const auto* offsets, const auto* columns) {
    if (scan.depth == Depth::offsets) {
      const ScanOffsets rows(scan, offsets);
      return launcher.reduce(rows.count(), rows);
    }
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
