#include "impl/checks/checked_pattern.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

template <class Which>
Index maximum(const Totals& totals, Which which) {
  return static_cast<Index>(totals.maxima[which]);
}

Totals scan_totals(Space space, const Pattern& pattern, Depth depth) {
  if (pattern.rows == 0) {
    return {};
  }
  return with_launcher(space, [&](auto launcher) {
    return scan_pattern(launcher, ScanPattern{pattern, depth});
  });
}

PatternStats stats_of(const Totals& totals) {
  return {totals.sums[ScanPattern::hash], maximum(totals, ScanPattern::longest_row),
          totals.sums[ScanPattern::inversions] == 0, totals.sums[ScanPattern::repeats] != 0,
          static_cast<Index>(totals.sums[ScanPattern::similar_rows])};
}

[[noreturn]] void fail_offsets(Space space, const char* name, const Pattern& a, Index row) {
  const Index begin = read(space, a.offsets, row);
  const Index end = read(space, a.offsets, row + 1);
  if (begin < 0) {
    fail(name, ": row ", row, " starts at the negative offset ", begin);
  }
  if (end < begin) {
    fail(name, ": row ", row, " has decreasing offsets: ", begin, ", then ", end);
  }
  const bool is_one_based = read(space, a.offsets, 0) == 1 && end == a.nnz + 1;
  fail(name, ": row ", row, " ends at offset ", end, ", but its columns and values hold ", a.nnz,
       " entries", is_one_based ? "; its offsets look one-based, and must count from 0" : "");
}

[[noreturn]] void fail_column(Space space, const char* name, const Pattern& a, Index entry) {
  Index row = 0;
  for (Index last = a.rows - 1; row < last;) {
    const Index middle = row + (last - row + 1) / 2;
    if (read(space, a.offsets, middle) <= entry) {
      row = middle;
    } else {
      last = middle - 1;
    }
  }
  const Index column = read(space, a.columns, entry);
  fail(name, ": row ", row, " has column ", column, ", out of range for a matrix of ", a.cols,
       " columns", column == a.cols ? one_based_hint : "");
}

/// Kernels read 32-bit indices as signed. That misreads unsigned ones only if they may be valid
/// from 2^31 on.
bool needs_widening(const detail::IndexArray& indices, Index largest) {
  return indices.is_unsigned && !indices.wide && largest > largest_int32;
}

}  // namespace

IndexBuffer widened(Space space, const IndexArray& indices, Index largest, Lifetime lifetime) {
  if (!needs_widening(indices, largest)) {
    return {};
  }
  IndexBuffer wide{
      allocate<std::int64_t>(space, "ReproSparse::widened_indices", indices.size, lifetime), true};
  rebase_indices(space, wide.view(), indices.size, indices, 0, true);
  return wide;
}

PatternStats pattern_stats(Space space, const Pattern& a) {
  return a.nnz > 0 ? stats_of(scan_totals(space, a, Depth::columns)) : PatternStats{};
}

bool is_plain(const Matrix& a) {
  return a.columns.size == a.num_values && !needs_widening(a.offsets, a.num_values) &&
         !needs_widening(a.columns, a.cols - 1);
}

CheckedPattern::CheckedPattern(Space space, const Matrix& a, Lifetime lifetime)
    : pattern_(pattern_of(a)) {
  pattern_.nnz = smaller(a.columns.size, a.num_values);
  offsets_ = widened(space, a.offsets, pattern_.nnz, lifetime);
  columns_ = widened(space, a.columns, a.cols - 1, lifetime);
  pattern_.offsets = offsets_.view_or(a.offsets);
  pattern_.columns = columns_.view_or(a.columns);
}

CheckedPattern::CheckedPattern(Space space, const char* name, const Matrix& a, Depth depth,
                               Lifetime lifetime)
    : CheckedPattern(space, check_sizes(name, a), lifetime) {
  const Range entries = a.offsets.size > 1 ? scan(space, name, depth) : Range{};
  pattern_.nnz = entries.end - entries.begin;
  if (entries.begin > 0) {
    const IndexBuffer rebased =
        allocate_indices(space, "ReproSparse::rebased_offsets", a.rows + 1, pattern_.nnz, lifetime);
    rebase_indices(space, rebased.view(), a.rows + 1, pattern_.offsets, entries.begin);
    offsets_ = rebased;
    pattern_.offsets = offsets_.view();
    pattern_.columns = pattern_.columns.from(entries.begin);
    first_entry_ = entries.begin;
  }
}

CheckedPattern CheckedPattern::in_place(Space space, const char* name, const Matrix& a,
                                        Depth depth) {
  CheckedPattern checked(space, check_sizes(name, a), Lifetime::call);
  Range entries = a.offsets.size > 1 ? checked.scan(space, name, depth) : Range{};
  if (entries.begin == 1 && depth == Depth::offsets) {
    // One-based arrays with room to spare show only in their columns.
    entries = checked.scan(space, name, Depth::columns);
  }
  checked.pattern_.nnz = entries.begin < entries.end ? entries.end : 0;
  return checked;
}

Range CheckedPattern::scan(Space space, const char* name, Depth depth) {
  // With no columns, any entry is out of range, and kernels would read an empty x.
  const Totals totals =
      scan_totals(space, pattern_, pattern_.cols == 0 ? larger(depth, Depth::columns) : depth);
  if (const Index bad = maximum(totals, ScanPattern::bad_row_from_end); bad != 0) {
    fail_offsets(space, name, pattern_, pattern_.rows - bad);
  }
  if (const Index bad = maximum(totals, ScanPattern::bad_entry_from_end); bad != 0) {
    fail_column(space, name, pattern_, pattern_.nnz - bad);
  }
  const Range entries{static_cast<Index>(totals.sums[ScanPattern::first_entry]),
                      maximum(totals, ScanPattern::end_entry)};
  stats_ = entries.begin == entries.end ? PatternStats{} : stats_of(totals);
  return entries;
}

Factor CheckedPattern::factor(const Matrix& a) const {
  return {pattern_, values_from(a, first_entry_)};
}

}  // namespace reprosparse::impl
