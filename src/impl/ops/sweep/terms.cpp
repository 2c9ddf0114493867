#include "impl/ops/sweep/terms.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// The places in `Totals`. Maxima find the first row by counting from the last.
enum TermTotal { all_terms, most_terms, rows_from_missing, rows_from_zero };

/// In a sorted row, the terms on one side end or begin at the diagonal.
template <class Scalar>
struct FindDiagonal {
  static constexpr const char* label = "ReproSparse::sweep::find_diagonal";
  Pattern a;
  bool is_lower;
  Indices bounds;
  /// It may be null.
  const Scalar* values;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    const Range entries{a.offsets[row], a.offsets[row + 1]};
    const Index place = a.columns.lower_bound(entries.begin, entries.end, row);
    const bool is_stored = place < entries.end && a.columns[place] == row;
    const Index bound = is_lower || !is_stored ? place : place + 1;
    const Index terms = is_lower ? bound - entries.begin : entries.end - bound;
    bounds.set(row, bound);
    totals.sums[all_terms] += terms;
    totals.raise(most_terms, terms);
    totals.raise(rows_from_missing, is_stored ? 0 : a.rows - row);
    if (is_stored && values != nullptr && is_zero(values[place])) {
      totals.raise(rows_from_zero, a.rows - row);
    }
  }
};

/// Marks the entries on these sides of the diagonal, or on it.
struct MarkEntries {
  static constexpr const char* label = "ReproSparse::sweep::mark_entries";
  Indices columns;
  bool below;
  bool on;
  bool above;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    const Index column = columns[k];
    const bool is_kept =
        (below && column < row) || (on && column == row) || (above && column > row);
    marks.set(k, is_kept ? 1 : 0);
  }
};

struct KeepMarked {
  static constexpr const char* label = "ReproSparse::sweep::keep_marked";
  Indices marks_before;
  Indices columns;
  Indices order;
  Indices out_columns;
  Indices out_order;

  REPROSPARSE_INLINE void operator()(Index k) const {
    if (const Index place = marks_before[k]; marks_before[k + 1] != place) {
      out_columns.set(place, columns[k]);
      out_order.set(place, order.or_identity(k));
    }
  }
};

DerivedPattern marked_entries(Space space, const ScalarPattern& a, bool below, bool on,
                              bool above) {
  const Pattern& all = a.pattern;
  const IndexBuffer marks =
      allocate_indices(space, "ReproSparse::sweep::marks", all.nnz + 1, all.nnz, Lifetime::call);
  for_each_entry(space, all, MarkEntries{all.columns, below, on, above, marks.view()});
  const Index count = prefix_sums(space, marks.view(), all.nnz);
  DerivedPattern kept =
      DerivedPattern::with_shape(space, {all.rows, all.cols, count}, Lifetime::call);
  kept.order =
      allocate_indices(space, "ReproSparse::reorder::order", count, all.nnz, Lifetime::call);
  gather_indices(space, kept.offsets.view(), all.rows + 1, marks.view(), all.offsets);
  for_each(space, all.nnz,
           KeepMarked{marks.view(), all.columns, a.order, kept.columns.view(), kept.order.view()});
  return kept;
}

struct CountTerms {
  static constexpr const char* label = "ReproSparse::sweep::count_terms";
  TermsView terms;
  Indices diagonal_offsets;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    totals.raise(most_terms, terms.ends[row] - terms.begins[row]);
    if (diagonal_offsets.or_identity(row) == diagonal_offsets.or_identity(row + 1)) {
      totals.raise(rows_from_missing, terms.rows - row);
    }
  }
};

template <class Scalar>
struct FindZeroDiagonal {
  static constexpr const char* label = "ReproSparse::sweep::find_zero";
  Index rows;
  SummedValues diagonal;
  const Scalar* values;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    totals.raise(rows_from_zero, is_zero(diagonal.of(row, values)) ? rows - row : 0);
  }
};

template <class Scalar>
struct GatherSums {
  static constexpr const char* label = "ReproSparse::gather_sums";
  SummedValues items;
  const Scalar* values;
  bool conjugate;
  Scalar* out;

  REPROSPARSE_INLINE void operator()(Index i) const { out[i] = items.of(i, values, conjugate); }
};

}  // namespace

void gather_sums(Space space, ScalarKind scalar, void* out, Index count, const SummedValues& items,
                 const void* values, bool conjugate) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, count,
             GatherSums<Scalar>{items, static_cast<const Scalar*>(values), conjugate,
                                static_cast<Scalar*>(out)});
  });
}

Terms::Terms(Space space, const ScalarPattern& a, Side side, bool needs_diagonal,
             const Values& values)
    : side_(side),
      are_in_place_(a.is_canonical && a.order.data == nullptr && side != Side::both),
      sources_(a.pattern.nnz) {
  if (are_in_place_) {
    find_in_place(space, a.pattern, values);
  } else {
    extract(space, a, needs_diagonal, values);
  }
  if (needs_diagonal && first_missing_ < rows()) {
    fail("A has no diagonal entry in row ", first_missing_, counted_from_zero);
  }
  if (needs_diagonal && first_zero_ < rows()) {
    fail("A has a zero diagonal entry in row ", first_zero_, counted_from_zero);
  }
}

void Terms::find_in_place(Space space, const Pattern& a, const Values& values) {
  const Indices bounds = arrays_
                             .emplace_back(allocate_indices(space, "ReproSparse::sweep::bounds",
                                                            a.rows, a.nnz, Lifetime::call))
                             .view();
  const bool is_lower = side_ == Side::lower;
  const Totals totals = visit_scalar(values.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    return reduce(
        space, a.rows,
        FindDiagonal<Scalar>{a, is_lower, bounds, static_cast<const Scalar*>(values.data)});
  });
  view_ = {
      a.rows, is_lower ? a.offsets : bounds, is_lower ? bounds : a.offsets.from(1), a.columns, {}};
  diagonal_ = {{}, bounds, is_lower ? 0 : -1};
  count_ = static_cast<Index>(totals.sums[all_terms]);
  longest_row_ = static_cast<Index>(totals.maxima[most_terms]);
  diagonal_entries_ = a.rows;
  first_zero_ = a.rows - static_cast<Index>(totals.maxima[rows_from_zero]);
  first_missing_ = a.rows - static_cast<Index>(totals.maxima[rows_from_missing]);
}

void Terms::extract(Space space, const ScalarPattern& a, bool needs_diagonal,
                    const Values& values) {
  const DerivedPattern terms =
      marked_entries(space, a, side_ != Side::upper, false, side_ != Side::lower);
  const DerivedPattern diagonal =
      needs_diagonal ? marked_entries(space, a, false, true, false) : DerivedPattern{};
  arrays_ = {terms.offsets, terms.columns, terms.order, diagonal.offsets, diagonal.order};
  view_ = {terms.rows, terms.offsets.view(), terms.offsets.view().from(1), terms.columns.view(),
           terms.order.view()};
  const Totals totals = reduce(space, terms.rows, CountTerms{view_, diagonal.offsets.view()});
  diagonal_ = {diagonal.nnz > terms.rows ? diagonal.offsets.view() : Indices{},
               diagonal.order.view()};
  count_ = terms.nnz;
  longest_row_ = static_cast<Index>(totals.maxima[most_terms]);
  diagonal_entries_ = diagonal.nnz;
  first_missing_ = terms.rows - static_cast<Index>(totals.maxima[rows_from_missing]);
  first_zero_ = needs_diagonal && values.data != nullptr && first_missing_ == rows()
                    ? first_zero_row(space, rows(), diagonal_, values.scalar, values.data)
                    : rows();
}

Index first_zero_row(Space space, Index rows, const SummedValues& diagonal, ScalarKind scalar,
                     const void* values) {
  return visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    const FindZeroDiagonal<Scalar> body{rows, diagonal, static_cast<const Scalar*>(values)};
    return rows - static_cast<Index>(reduce(space, rows, body).maxima[rows_from_zero]);
  });
}

}  // namespace reprosparse::impl
