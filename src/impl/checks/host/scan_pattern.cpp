#include "impl/checks/scan_pattern.hpp"

namespace reprosparse::impl::host {
namespace {

/// An offset is checked in a fraction of the time that an entry is multiplied.
constexpr Index offsets_per_work = 8;

template <class Column>
bool scan_entries(const Column* columns, Index cols, Index first, Range entries, Totals& totals) {
  // Counters as narrow as the columns keep the vectors full.
  constexpr Index block = Index{1} << 20;
  const auto last_column =
      static_cast<Column>(smaller<Index>(cols - 1, sizeof(Column) == 4 ? largest_int32 : cols - 1));
  Column outside = 0;
  if (entries.begin == first && entries.end > first) {
    // The first entry counts as repeating itself.
    outside = columns[first] < 0 || columns[first] > last_column;
    totals.sums[ScanPattern::repeats] += 1;
    ++entries.begin;
  }
  for (; entries.begin < entries.end; entries.begin += block) {
    Column inversions = 0;
    Column repeats = 0;
    for (Index k = entries.begin, end = smaller(k + block, entries.end); k < end; ++k) {
      outside |= (columns[k] < 0) | (columns[k] > last_column);
      inversions += columns[k] < columns[k - 1];
      repeats += columns[k] == columns[k - 1];
    }
    totals.sums[ScanPattern::inversions] += inversions;
    totals.sums[ScanPattern::repeats] += repeats;
  }
  return outside == 0;
}

/// Whether the offsets of these rows rise, and stay inside the arrays.
template <class Offset>
bool are_sound(const Offset* offsets, Range rows, Index capacity) {
  Offset falls = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    falls |= offsets[row + 1] < offsets[row];
  }
  return falls == 0 && offsets[rows.begin] >= 0 && offsets[rows.end] <= capacity;
}

template <class Column>
void scan_rows(const Indices offsets, const Column* columns, Index first, Range rows,
               Totals& totals) {
  Index longest = 0;
  Index inversions = 0;
  Index repeats = 0;
  Index begin = offsets[rows.begin];
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Index end = offsets[row + 1];
    if (end > begin) {
      const Column previous = columns[begin > first ? begin - 1 : begin];
      inversions += columns[begin] < previous;
      repeats += columns[begin] == previous;
    }
    longest = larger(longest, end - begin);
    begin = end;
  }
  totals.sums[ScanPattern::inversions] -= inversions;
  totals.sums[ScanPattern::repeats] -= repeats;
  totals.raise(ScanPattern::longest_row, longest);
}

template <class Column>
bool scan_columns(const ScanPattern& scan, Range range, Range rows, Totals& totals) {
  const Pattern& a = scan.pattern;
  const auto* columns = static_cast<const Column*>(a.columns.data);
  constexpr Index batch = ScanPattern::batch;
  const Range all = scan.entries();
  scan_rows(a.offsets, columns, all.begin, rows, totals);
  return scan_entries(
      columns, a.cols, all.begin,
      {all.begin + range.begin * batch, smaller(all.begin + range.end * batch, all.end)}, totals);
}

/// Returns false, with `totals` unchanged, if the range has a fault or a hash is wanted.
bool scan_sound_range(const ScanPattern& scan, Range range, Totals& totals) {
  const Pattern& a = scan.pattern;
  const Range rows{smaller(range.begin, a.rows), smaller(range.end, a.rows)};
  if (scan.depth == Depth::hash ||
      !(a.offsets.wide
            ? are_sound(static_cast<const std::int64_t*>(a.offsets.data), rows, a.nnz)
            : are_sound(static_cast<const std::int32_t*>(a.offsets.data), rows, a.nnz))) {
    return false;
  }
  Totals found{};
  if (scan.depth == Depth::columns &&
      !(a.columns.wide ? scan_columns<std::int64_t>(scan, range, rows, found)
                       : scan_columns<std::int32_t>(scan, range, rows, found))) {
    return false;
  }
  if (range.begin == 0 && range.end > 0) {
    scan.record_ends(found);
  }
  totals.join(found);
  return true;
}

}  // namespace

Totals scan_pattern(const Launcher& launcher, const ScanPattern& scan) {
  Totals all{};
  const Index count = scan.count(scan.entries().end - scan.entries().begin);
  const Workers workers(launcher.space,
                        scan.depth == Depth::offsets ? count / offsets_per_work : count);
  workers.run_ranges(ScanPattern::label, count, [&](Range range, int /*worker*/) {
    const ScanPattern own = scan;
    Totals totals{};
    if (!scan_sound_range(own, range, totals)) {
      for (Index i = range.begin; i < range.end; ++i) {
        own(i, totals);
      }
    }
    join_atomically(all, totals);
  });
  return all;
}

}  // namespace reprosparse::impl::host
