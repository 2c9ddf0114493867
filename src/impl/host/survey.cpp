#include "impl/host/survey.hpp"

namespace reprosparse::impl::host {
namespace {

template <class Column>
bool survey_entries(const Column* columns, Index cols, Range entries, Totals& totals) {
  // Counters as narrow as the columns keep the vectors full.
  constexpr Index block = Index{1} << 20;
  const auto last_column =
      static_cast<Column>(smaller<Index>(cols - 1, sizeof(Column) == 4 ? largest_int32 : cols - 1));
  Column outside = 0;
  if (entries.begin == 0 && entries.end > 0) {
    // The first entry counts as repeating itself.
    outside = columns[0] < 0 || columns[0] > last_column;
    totals.sums[SurveyPattern::repeats] += 1;
    entries.begin = 1;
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

template <class Column>
bool survey_rows(const Pattern a, const Column* columns, Range rows, Totals& totals) {
  if (rows.begin >= rows.end) {
    return true;
  }
  Index begin = a.offsets[rows.begin];
  if (begin < 0 || (rows.begin == 0 && begin != 0)) {
    return false;
  }
  Index longest = 0;
  Index inversions = 0;
  Index repeats = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Index end = a.offsets[row + 1];
    if (end < begin || end > a.nnz) {
      return false;
    }
    if (end > begin) {
      const Column previous = columns[larger<Index>(begin - 1, 0)];
      inversions += columns[begin] < previous;
      repeats += columns[begin] == previous;
    }
    longest = larger(longest, end - begin);
    begin = end;
  }
  totals.sums[SurveyPattern::inversions] -= inversions;
  totals.sums[SurveyPattern::repeats] -= repeats;
  totals.raise(SurveyPattern::longest_row, longest);
  return rows.end < a.rows || begin == a.nnz;
}

template <class Column>
bool survey_both(const Pattern& a, Range range, Totals& totals) {
  const auto* columns = static_cast<const Column*>(a.columns.data);
  constexpr Index batch = SurveyPattern::batch;
  const Range entries{range.begin * batch, smaller(range.end * batch, a.nnz)};
  return survey_entries(columns, a.cols, entries, totals) &&
         survey_rows(a, columns, {range.begin, smaller(range.end, a.rows)}, totals);
}

}  // namespace

bool survey_sound_range(const SurveyPattern& survey, Range range, Totals& totals) {
  const Pattern& a = survey.pattern;
  Totals found{};
  if (survey.with_hash || !(a.columns.wide ? survey_both<std::int64_t>(a, range, found)
                                           : survey_both<std::int32_t>(a, range, found))) {
    return false;
  }
  totals.join(found);
  return true;
}

}  // namespace reprosparse::impl::host
