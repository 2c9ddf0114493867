// The loops of a pattern's scan, for one instruction set.
// clang-format off
#include "impl/checks/host/scan_part.hpp"
#include "impl/launch/host/isa.hpp"
// clang-format on

namespace reprosparse::impl::host {
namespace {

template <class Column>
bool scan_entries(const Column* columns, Column last_column, Index first, Range entries,
                  Totals& totals) {
  // Counters as narrow as the columns keep the vectors full.
  Column outside = 0;
  if (entries.begin == first && entries.end > first) {
    // The first entry counts as repeating itself.
    outside = columns[first] < 0 || columns[first] > last_column;
    totals.sums[ScanPattern::repeats] += 1;
    ++entries.begin;
  }
  Column inversions = 0;
  Column repeats = 0;
  const auto scan = [&](Index k) {
    outside |= (columns[k] < 0) | (columns[k] > last_column);
    inversions += columns[k] < columns[k - 1];
    repeats += columns[k] == columns[k - 1];
  };
  constexpr int block = 128;
  Index next = entries.begin;
  for (; next + block <= entries.end; next += block) {
    for (int i = 0; i < block; i += cache_line_bytes / sizeof(Column)) {
      prefetch<ThisIsa>(columns + next + i, prefetch_bytes);
    }
    for (int i = 0; i < block; ++i) {
      scan(next + i);
    }
  }
  for (; next < entries.end; ++next) {
    scan(next);
  }
  totals.sums[ScanPattern::inversions] += inversions;
  totals.sums[ScanPattern::repeats] += repeats;
  return outside == 0;
}

/// Of the `count` columns that follow `first` others.
template <class Column>
std::uint64_t hash_strip(const Column* columns, Index first, Index count) {
  std::uint64_t hash = 0;
  if (count == strip_entries) {
    for (int lane = 0; lane < strip_lanes; ++lane) {
      hash += share_of_lane<strip_lanes>(first + lane, columns + lane);
    }
    return hash;
  }
  Column padded[strip_entries] = {};
  std::copy_n(columns, count, padded);
  for (int lane = 0; lane < smaller<Index>(strip_lanes, count); ++lane) {
    hash += share_of_lane<strip_lanes>(first + lane, padded + lane);
  }
  return hash;
}

/// Whether the offsets of these rows rise, and stay inside the arrays.
template <class Offset>
bool scan_offsets(const Offset* offsets, Range rows, Index capacity, Totals& totals) {
  using Unsigned = std::make_unsigned_t<Offset>;
  Offset falls = 0;
  Unsigned longest = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    falls |= offsets[row + 1] < offsets[row];
    longest = larger<Unsigned>(longest, static_cast<Unsigned>(offsets[row + 1]) - offsets[row]);
  }
  totals.raise(ScanPattern::longest_row, static_cast<Index>(longest));
  return falls == 0 && offsets[rows.begin] >= 0 && offsets[rows.end] <= capacity;
}

/// Takes back what `scan_entries` counted where a row starts.
template <class Offset, class Column>
void scan_row_starts(const Offset* offsets, const Column* columns, Index first, Range rows,
                     Totals& totals) {
  Index inversions = 0;
  Index repeats = 0;
  for (; rows.begin < rows.end && offsets[rows.begin] <= first; ++rows.begin) {
    repeats += offsets[rows.begin + 1] > offsets[rows.begin];
  }
  while (rows.begin < rows.end && offsets[rows.end - 1] == offsets[rows.end]) {
    --rows.end;
  }
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Column* const start = columns + offsets[row];
    if (offsets[row + 1] > offsets[row]) {
      inversions += start[0] < start[-1];
      repeats += start[0] == start[-1];
    }
  }
  totals.sums[ScanPattern::inversions] -= inversions;
  totals.sums[ScanPattern::repeats] -= repeats;
}

struct PartOfWidths {
  const ScanPattern& scan;
  Range rows;
  Range entries;
  Totals& totals;

  template <class Offset, class Column>
  bool operator()(const Offset* offsets, const Column* columns) const {
    if (!scan_offsets(offsets, rows, scan.pattern.nnz, totals)) {
      return false;
    }
    if (scan.depth == Depth::offsets) {
      return true;
    }
    const Index first = scan.entries().begin;
    std::uint64_t hash = 0;
    bool is_inside = true;
    for (Index k = entries.begin; k < entries.end; k += strip_entries) {
      const Index end = smaller(k + strip_entries, entries.end);
      is_inside &= scan_entries(columns, scan.last_column<Column>(), first, {k, end}, totals);
      hash += scan.depth == Depth::hash ? hash_strip(columns + k, k - first, end - k) : 0;
    }
    if (scan.depth == Depth::hash) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        hash += share_of_row(row, offsets[row + 1] - first);
      }
      totals.sums[ScanPattern::hash] += hash;
    }
    scan_row_starts(offsets, columns, first, rows, totals);
    return is_inside;
  }
};

}  // namespace

template <InstructionSet Set>
bool scan_part(const ScanPattern& scan, Range rows, Range entries, Totals& totals) {
  return scan.with_arrays(PartOfWidths{scan, rows, entries, totals});
}

template bool scan_part<ThisIsa::set>(const ScanPattern&, Range, Range, Totals&);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
