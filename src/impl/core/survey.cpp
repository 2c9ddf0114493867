#include "impl/core/survey.hpp"

#include "impl/core/checks.hpp"
#include "impl/core/reorder.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* from_one = "; if its indices are one-based, subtract 1 from each";

template <class Which>
Index maximum(const Totals& totals, Which which) {
  return static_cast<Index>(totals.maxima[which]);
}

Totals survey_totals(Space space, const Pattern& pattern, Depth depth) {
  const SurveyPattern tally{pattern, depth};
  return pattern.rows == 0 ? Totals{} : space.backend->total(space, tally.count(), tally);
}

Survey survey_of(const Totals& totals) {
  return {totals.sums[SurveyPattern::hash], maximum(totals, SurveyPattern::longest_row),
          totals.sums[SurveyPattern::inversions] == 0, totals.sums[SurveyPattern::repeats] != 0};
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
       " columns", column == a.cols ? from_one : "");
}

[[noreturn]] void fail_coordinate(const char* name, Index entry, const char* kind, Index index,
                                  Index bound, bool is_unsigned) {
  const char* hint = index == bound ? from_one : "";
  if (index < 0 && !is_unsigned) {
    hint = "; AssemblyOptions::skip_negative_indices leaves such entries out";
  }
  fail(name, ": entry ", entry, " has ", kind, " ", index, ", out of range for a matrix of ", bound,
       " ", kind, "s", hint);
}

/// Kernels read 32-bit indices as signed. That misreads unsigned ones only if they may be valid
/// from 2^31 on.
bool needs_widening(const detail::IndexArray& indices, Index largest) {
  return indices.is_unsigned && !indices.wide && largest > largest_int32;
}

IndexBuffer widened(Space space, const detail::IndexArray& indices, Lifetime lifetime) {
  IndexBuffer wide{
      allocate<std::int64_t>(space, "ReproSparse::widened_indices", indices.size, lifetime), true};
  for_each(space, indices.size, RebaseIndices{wide.view(), indices, 0, true});
  return wide;
}

}  // namespace

Survey survey(Space space, const Pattern& a) {
  return survey_of(survey_totals(space, a, Depth::columns));
}

bool is_plain(const Matrix& a) {
  return a.columns.size == a.num_values && !needs_widening(a.offsets, a.num_values) &&
         !needs_widening(a.columns, a.cols - 1);
}

CheckedPattern::CheckedPattern(Space space, const Matrix& a, Format format, Lifetime lifetime)
    : pattern_(pattern_of(a)) {
  pattern_.nnz = smaller(a.columns.size, a.num_values);
  if (needs_widening(a.offsets, format == Format::csr ? pattern_.nnz : a.rows - 1)) {
    offsets_ = widened(space, a.offsets, lifetime);
    pattern_.offsets = offsets_.view();
  }
  if (needs_widening(a.columns, a.cols - 1)) {
    columns_ = widened(space, a.columns, lifetime);
    pattern_.columns = columns_.view();
  }
}

CheckedPattern::CheckedPattern(Space space, const char* name, const Matrix& a, Depth depth,
                               Lifetime lifetime, Format format)
    : CheckedPattern(space, check_sizes(name, a, format), format, lifetime) {
  if (format != Format::csr) {
    survey_coo(space, name, a, depth, format);
    return;
  }
  const Range entries = a.offsets.size > 1 ? survey_csr(space, name, depth) : Range{};
  pattern_.nnz = entries.end - entries.begin;
  if (entries.begin > 0) {
    const IndexBuffer rebased =
        allocate_indices(space, "ReproSparse::rebased_offsets", a.rows + 1, pattern_.nnz, lifetime);
    for_each(space, a.rows + 1,
             RebaseIndices{rebased.view(), pattern_.offsets, entries.begin, false});
    offsets_ = rebased;
    pattern_.offsets = offsets_.view();
    pattern_.columns = pattern_.columns.from(entries.begin);
    first_entry_ = entries.begin;
  }
}

CheckedPattern CheckedPattern::in_place(Space space, const char* name, const Matrix& a,
                                        Depth depth) {
  CheckedPattern checked(space, check_sizes(name, a, Format::csr), Format::csr, Lifetime::call);
  Range entries = a.offsets.size > 1 ? checked.survey_csr(space, name, depth) : Range{};
  if (entries.begin == 1 && depth == Depth::offsets) {
    // One-based arrays with room to spare show only in their columns.
    entries = checked.survey_csr(space, name, Depth::columns);
  }
  checked.pattern_.nnz = entries.begin < entries.end ? entries.end : 0;
  return checked;
}

Range CheckedPattern::survey_csr(Space space, const char* name, Depth depth) {
  // With no columns, any entry is out of range, and kernels would read an empty x.
  const Totals totals =
      survey_totals(space, pattern_, pattern_.cols == 0 ? larger(depth, Depth::columns) : depth);
  if (const Index bad = maximum(totals, SurveyPattern::bad_row_from_end); bad != 0) {
    fail_offsets(space, name, pattern_, pattern_.rows - bad);
  }
  if (const Index bad = maximum(totals, SurveyPattern::bad_entry_from_end); bad != 0) {
    fail_column(space, name, pattern_, pattern_.nnz - bad);
  }
  const Range entries{static_cast<Index>(totals.sums[SurveyPattern::first_entry]),
                      maximum(totals, SurveyPattern::end_entry)};
  facts_ = entries.begin == entries.end ? Survey{} : survey_of(totals);
  return entries;
}

void CheckedPattern::survey_coo(Space space, const char* name, const Matrix& a, Depth depth,
                                Format format) {
  if (pattern_.nnz == 0) {
    return;
  }
  const bool skips = format == Format::coo_skipping_negatives;
  const Totals totals =
      space.backend->total(space, pattern_.nnz,
                           SurveyCoordinates{pattern_, depth, skips && !a.offsets.is_unsigned,
                                             skips && !a.columns.is_unsigned});
  if (const Index bad = maximum(totals, SurveyCoordinates::bad_row_from_end); bad != 0) {
    const Index entry = pattern_.nnz - bad;
    fail_coordinate(name, entry, "row", read(space, pattern_.offsets, entry), a.rows,
                    a.offsets.is_unsigned);
  }
  if (const Index bad = maximum(totals, SurveyCoordinates::bad_column_from_end); bad != 0) {
    const Index entry = pattern_.nnz - bad;
    fail_coordinate(name, entry, "column", read(space, pattern_.columns, entry), a.cols,
                    a.columns.is_unsigned);
  }
  facts_.hash = totals.sums[SurveyCoordinates::hash];
  facts_.skipped = static_cast<Index>(totals.sums[SurveyCoordinates::skipped]);
}

Factor CheckedPattern::factor(const Matrix& a) const {
  // A symbolic phase may come with no values.
  const std::size_t skipped = a.values == nullptr ? 0 : first_entry_ * size_of(a.scalar);
  return {pattern_, static_cast<char*>(a.values) + skipped};
}

}  // namespace reprosparse::impl
