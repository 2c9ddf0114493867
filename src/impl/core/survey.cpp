#include "impl/core/survey.hpp"

#include "impl/core/checks.hpp"

namespace reprosparse::impl {
namespace {

Totals survey_totals(Space space, const Pattern& pattern, Lifetime lifetime) {
  const SurveyPattern tally{pattern, lifetime == Lifetime::plan};
  return tally.count() == 0 ? Totals{} : space.backend->total(space, tally.count(), tally);
}

Index maximum(const Totals& totals, SurveyPattern::Maximum which) {
  return static_cast<Index>(totals.maxima[which]);
}

Survey survey_of(const Totals& totals) {
  return {totals.sums[SurveyPattern::hash], maximum(totals, SurveyPattern::longest_row),
          totals.sums[SurveyPattern::inversions] == 0, totals.sums[SurveyPattern::repeats] != 0};
}

[[noreturn]] void fail_offsets(Space space, const char* name, const Pattern& a, Index row) {
  const Index begin = read(space, a.offsets, row);
  const Index end = read(space, a.offsets, row + 1);
  if (row == 0 && begin != 0) {
    fail(name, ": row 0 starts at offset ", begin, ", not at 0");
  }
  if (end < begin) {
    fail(name, ": row ", row, " has decreasing offsets: ", begin, ", then ", end);
  }
  fail(name, ": row ", row, " ends at offset ", end, ", but there are ", a.nnz, " entries");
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
  fail(name, ": row ", row, " has column ", read(space, a.columns, entry),
       ", out of range for a matrix of ", a.cols, " columns");
}

Survey survey_csr(Space space, const char* name, const Matrix& a, Lifetime lifetime) {
  Pattern pattern = pattern_of(a);
  if (a.offsets.size <= 1) {
    pattern.rows = 0;
  }
  const Totals totals = survey_totals(space, pattern, lifetime);
  if (const Index bad = maximum(totals, SurveyPattern::bad_row_from_end); bad != 0) {
    fail_offsets(space, name, pattern, pattern.rows - bad);
  }
  if (const Index bad = maximum(totals, SurveyPattern::bad_entry_from_end); bad != 0) {
    fail_column(space, name, pattern, pattern.nnz - bad);
  }
  return pattern.nnz == 0 ? Survey{} : survey_of(totals);
}

/// Checks one index array of a COO matrix, and returns its hash.
std::uint64_t survey_coordinates(Space space, const char* name, const char* kind,
                                 const detail::IndexArray& indices, Index bound,
                                 Lifetime lifetime) {
  const Totals totals = survey_totals(space, {0, bound, indices.size, {}, indices}, lifetime);
  if (const Index bad = maximum(totals, SurveyPattern::bad_entry_from_end); bad != 0) {
    const Index entry = indices.size - bad;
    fail(name, ": entry ", entry, " has ", kind, " ", read(space, indices, entry),
         ", out of range for a matrix of ", bound, " ", kind, "s");
  }
  return totals.sums[SurveyPattern::hash];
}

void check_sizes_as(Format format, const char* name, const Matrix& a) {
  if (format == Format::csr) {
    check_sizes(name, a);
  } else if (a.rows < 0 || a.cols < 0) {
    fail(name, " has a negative size: ", shape_text(a.rows, a.cols));
  } else if (a.offsets.size != a.columns.size || a.num_values != a.columns.size) {
    fail(name, " has ", a.offsets.size, " row indices, ", a.columns.size, " column indices and ",
         a.num_values, " values");
  }
}

bool same_array(const detail::IndexArray& a, const detail::IndexArray& b) {
  return a.data == b.data && a.size == b.size && a.wide == b.wide;
}

}  // namespace

Survey survey(Space space, const char* name, const Matrix& a, Lifetime lifetime, Format format) {
  check_sizes_as(format, name, a);
  if (format == Format::csr) {
    return survey_csr(space, name, a, lifetime);
  }
  Survey result;
  result.hash = mix(survey_coordinates(space, name, "row", a.offsets, a.rows, lifetime));
  result.hash += survey_coordinates(space, name, "column", a.columns, a.cols, lifetime);
  return result;
}

Survey survey(Space space, const Pattern& a) {
  return survey_of(survey_totals(space, a, Lifetime::call));
}

bool same_pattern_arrays(const Matrix& a, const Matrix& b) {
  return a.rows == b.rows && a.cols == b.cols && same_array(a.offsets, b.offsets) &&
         same_array(a.columns, b.columns);
}

void KnownPattern::check(Space space, const Matrix& a) const {
  check_sizes_as(format_, name_, a);
  check_scalar(name_, a.scalar, planned_.scalar);
  if (a.rows != planned_.rows || a.cols != planned_.cols ||
      a.columns.size != planned_.columns.size) {
    fail("the plan was built for another pattern: ", name_, " is ", shape_text(a.rows, a.cols),
         " with ", a.columns.size, " entries, not ", shape_text(planned_.rows, planned_.cols),
         " with ", planned_.columns.size);
  }
  if (!same_pattern_arrays(a, planned_) &&
      survey(space, name_, a, Lifetime::plan, format_).hash != hash_) {
    fail("the plan was built for another pattern: ", name_,
         " has the planned sizes, but its entries lie elsewhere");
  }
}

}  // namespace reprosparse::impl
