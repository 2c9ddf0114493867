#include "impl/host/survey.hpp"

namespace reprosparse::impl::host {
namespace {

template <class Column>
bool survey_entries(const Column* columns, Index cols, Index first, Range entries, Totals& totals) {
  // Counters as narrow as the columns keep the vectors full.
  constexpr Index block = Index{1} << 20;
  const auto last_column =
      static_cast<Column>(smaller<Index>(cols - 1, sizeof(Column) == 4 ? largest_int32 : cols - 1));
  Column outside = 0;
  if (entries.begin == first && entries.end > first) {
    // The first entry counts as repeating itself.
    outside = columns[first] < 0 || columns[first] > last_column;
    totals.sums[SurveyPattern::repeats] += 1;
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
    totals.sums[SurveyPattern::inversions] += inversions;
    totals.sums[SurveyPattern::repeats] += repeats;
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
void survey_rows(const Indices offsets, const Column* columns, Index first, Range rows,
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
  totals.sums[SurveyPattern::inversions] -= inversions;
  totals.sums[SurveyPattern::repeats] -= repeats;
  totals.raise(SurveyPattern::longest_row, longest);
}

template <class Column>
bool survey_columns(const SurveyPattern& survey, Range range, Range rows, Totals& totals) {
  const Pattern& a = survey.pattern;
  const auto* columns = static_cast<const Column*>(a.columns.data);
  constexpr Index batch = SurveyPattern::batch;
  const Range all = survey.entries();
  survey_rows(a.offsets, columns, all.begin, rows, totals);
  return survey_entries(
      columns, a.cols, all.begin,
      {all.begin + range.begin * batch, smaller(all.begin + range.end * batch, all.end)}, totals);
}

}  // namespace

bool survey_sound_range(const SurveyPattern& survey, Range range, Totals& totals) {
  const Pattern& a = survey.pattern;
  const Range rows{smaller(range.begin, a.rows), smaller(range.end, a.rows)};
  if (survey.depth == Depth::hash ||
      !(a.offsets.wide
            ? are_sound(static_cast<const std::int64_t*>(a.offsets.data), rows, a.nnz)
            : are_sound(static_cast<const std::int32_t*>(a.offsets.data), rows, a.nnz))) {
    return false;
  }
  Totals found{};
  if (survey.depth == Depth::columns &&
      !(a.columns.wide ? survey_columns<std::int64_t>(survey, range, rows, found)
                       : survey_columns<std::int32_t>(survey, range, rows, found))) {
    return false;
  }
  if (range.begin == 0 && range.end > 0) {
    survey.record_ends(found);
  }
  totals.join(found);
  return true;
}

}  // namespace reprosparse::impl::host
