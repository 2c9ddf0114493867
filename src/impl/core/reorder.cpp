#include "impl/core/reorder.hpp"

#include <utility>

namespace reprosparse::impl {
namespace {

/// With more columns an entry, a pass over the columns costs more than sorting the entries.
constexpr Index most_counters_per_entry = 8;
/// Up to here, comparing all pairs in a row costs less than two transposes.
constexpr Index longest_ranked_row = 16;

DerivedPattern without_entries(Space space, Index rows, Index cols, Lifetime lifetime) {
  DerivedPattern result = DerivedPattern::with_shape(space, rows, cols, 0, lifetime);
  for_each(space, rows + 1, FillIndices{result.offsets.view(), 0});
  return result;
}

/// The offsets of `out`, from the sorted rows of its entries.
void write_offsets(Space space, const Pattern& out, Indices entry_rows) {
  const Index guides = out.rows / guide_stride + 2;
  const IndexBuffer guide =
      allocate_indices(space, "ReproSparse::reorder::guide", guides, out.nnz, Lifetime::call);
  for_each(space, guides, OffsetsOfRows{guide.view(), entry_rows, out.nnz, {}});
  for_each(space, out.rows + 1, OffsetsOfRows{out.offsets, entry_rows, out.nnz, guide.view()});
}

/// Sorts entries by row, then column, then position. Returns their rows and that order.
Sorted sorted_entries(Space space, const Pattern& a, Indices entry_rows, Lifetime lifetime) {
  const IndexBuffer by_column =
      space.backend->sort(space, a.columns, a.nnz, a.cols, Lifetime::call).order;
  const IndexBuffer rows =
      gathered(space, entry_rows, by_column.view(), a.nnz, a.rows, Lifetime::call);
  Sorted by_row = space.backend->sort(space, rows.view(), a.nnz, a.rows, Lifetime::call);
  by_row.order = gathered(space, by_column.view(), by_row.order.view(), a.nnz, a.nnz, lifetime);
  return by_row;
}

/// The stretches from each of `count` marks to the next. `mark(out)` makes the step that sets them.
template <class Mark>
Runs marked_runs(Space space, Index count, Lifetime lifetime, const Mark& mark) {
  Runs runs;
  runs.runs_before =
      allocate_indices(space, "ReproSparse::reorder::runs", count + 1, count, Lifetime::call);
  for_each(space, count, mark(runs.runs_before.view()));
  runs.count = space.backend->prefix_sums(space, runs.runs_before.view(), count);
  runs.starts =
      allocate_indices(space, "ReproSparse::reorder::starts", runs.count + 1, count, lifetime);
  for_each(space, count + 1, StartsOfRuns{runs.starts.view(), runs.runs_before.view(), count});
  return runs;
}

AssembledPattern assembled_whole(Space space, const Pattern& coo, Lifetime lifetime) {
  if (coo.nnz == 0) {
    return {without_entries(space, coo.rows, coo.cols, lifetime), {}};
  }
  Sorted entries = sorted_entries(space, coo, coo.offsets, lifetime);
  const IndexBuffer columns =
      gathered(space, coo.columns, entries.order.view(), coo.nnz, coo.cols, Lifetime::call);
  Runs runs = find_runs(space, entries.keys.view(), columns.view(), coo.nnz, lifetime);
  const IndexBuffer rows = gathered(space, entries.keys.view(), runs.starts.view(), runs.count,
                                    coo.rows, Lifetime::call);
  DerivedPattern result =
      DerivedPattern::with_shape(space, coo.rows, coo.cols, runs.count, lifetime);
  result.order = std::move(entries.order);
  write_offsets(space, result.view(), rows.view());
  for_each(space, runs.count,
           GatherIndices{result.columns.view(), columns.view(), runs.starts.view()});
  return {std::move(result), std::move(runs.starts)};
}

}  // namespace

void for_each(Space space, Index count, const Step& step) {
  if (count > 0) {
    space.backend->for_each(space, count, step);
  }
}

Buffer allocate_values(Space space, const char* label, Index count, ScalarKind scalar,
                       Lifetime lifetime) {
  return allocate(space, label, count, size_of(scalar), lifetime);
}

IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime) {
  IndexBuffer out =
      allocate_indices(space, "ReproSparse::reorder::indices", count, largest, lifetime);
  for_each(space, count, GatherIndices{out.view(), in, order});
  return out;
}

Runs find_runs(Space space, Indices major_keys, Indices minor_keys, Index count,
               Lifetime lifetime) {
  return marked_runs(space, count, lifetime, [&](Indices out) {
    return MarkRuns{out, major_keys, minor_keys};
  });
}

DerivedPattern DerivedPattern::with_shape(Space space, Index rows, Index cols, Index nnz,
                                          Lifetime lifetime) {
  return {rows,
          cols,
          nnz,
          allocate_indices(space, "ReproSparse::pattern::offsets", rows + 1, nnz, lifetime),
          allocate_indices(space, "ReproSparse::pattern::columns", nnz, cols, lifetime),
          {}};
}

DerivedPattern transposed(Space space, const Pattern& a, Lifetime lifetime) {
  if (a.nnz == 0) {
    return without_entries(space, a.cols, a.rows, lifetime);
  }
  DerivedPattern result = DerivedPattern::with_shape(space, a.cols, a.rows, a.nnz, lifetime);
  result.order = space.backend->transpose(space, {a, result.view()}, lifetime);
  return result;
}

IndexBuffer transpose_by_sorting(Space space, const TransposeCall& call, Lifetime lifetime) {
  const Pattern& a = call.a;
  const Sorted by_column = space.backend->sort(space, a.columns, a.nnz, a.cols, lifetime);
  const Indices order = by_column.order.view();
  const Index guides = divide_up(a.nnz, guide_stride) + 1;
  const IndexBuffer guide =
      allocate_indices(space, "ReproSparse::reorder::guide", guides, a.rows, Lifetime::call);
  write_offsets(space, call.out, by_column.keys.view());
  for_each(space, guides, GuideToRows{guide.view(), a});
  for_each(space, a.nnz, RowsOfEntries{call.out.columns, a, order, guide.view()});
  if (call.values == nullptr) {
    return by_column.order;
  }
  for_each(space, a.nnz,
           GatherValues{call.scalar, call.out_values, call.values, order, call.conjugate});
  return {};
}

DerivedPattern with_sorted_rows(Space space, const Pattern& a, Index longest_row,
                                Lifetime lifetime) {
  if (longest_row <= longest_ranked_row) {
    DerivedPattern sorted = DerivedPattern::with_shape(space, a.rows, a.cols, a.nnz, lifetime);
    sorted.order = allocate_indices(space, "ReproSparse::reorder::order", a.nnz, a.nnz, lifetime);
    for_each(space, a.rows + 1, GatherIndices{sorted.offsets.view(), a.offsets, {}});
    for_each(space, a.rows, SortShortRows{sorted.columns.view(), sorted.order.view(), a});
    return sorted;
  }
  // A host transposes by counting, several times faster than it sorts.
  if (space.backend->is_synchronous() && a.cols / most_counters_per_entry <= a.nnz) {
    const DerivedPattern there = transposed(space, a, Lifetime::call);
    DerivedPattern back = transposed(space, there.view(), lifetime);
    for_each(space, a.nnz, GatherIndices{back.order.view(), there.order.view(), back.order.view()});
    return back;
  }
  const IndexBuffer rows =
      allocate_indices(space, "ReproSparse::reorder::rows", a.nnz, a.rows, Lifetime::call);
  for_each(space, a.nnz, RowsOfEntries{rows.view(), a, {}, {}});
  IndexBuffer order = sorted_entries(space, a, rows.view(), lifetime).order;
  return {a.rows,
          a.cols,
          a.nnz,
          gathered(space, a.offsets, {}, a.rows + 1, a.nnz, lifetime),
          gathered(space, a.columns, order.view(), a.nnz, a.cols, lifetime),
          std::move(order)};
}

AssembledPattern assembled(Space space, const Pattern& coo, Index skipped, Lifetime lifetime) {
  if (skipped == 0) {
    return assembled_whole(space, coo, lifetime);
  }
  const Runs kept = marked_runs(space, coo.nnz, Lifetime::call, [&](Indices out) {
    return MarkCoordinates{out, coo.offsets, coo.columns};
  });
  const Indices places = kept.starts.view();
  const IndexBuffer rows =
      gathered(space, coo.offsets, places, kept.count, coo.rows, Lifetime::call);
  const IndexBuffer columns =
      gathered(space, coo.columns, places, kept.count, coo.cols, Lifetime::call);
  AssembledPattern result = assembled_whole(
      space, {coo.rows, coo.cols, kept.count, rows.view(), columns.view()}, lifetime);
  result.pattern.order =
      gathered(space, places, result.pattern.order.view(), kept.count, coo.nnz, lifetime);
  return result;
}

RenumberedColumns renumbered_columns(Space space, const Pattern& a, Lifetime lifetime) {
  const Sorted sorted = space.backend->sort(space, a.columns, a.nnz, a.cols, Lifetime::call);
  const Runs runs = find_runs(space, sorted.keys.view(), sorted.keys.view(), a.nnz, Lifetime::call);
  RenumberedColumns result{
      runs.count,
      allocate_indices(space, "ReproSparse::reorder::numbers", a.nnz, runs.count, lifetime),
      gathered(space, sorted.keys.view(), runs.starts.view(), runs.count, a.cols, lifetime)};
  for_each(space, a.nnz,
           NumbersOfRuns{result.numbers.view(), runs.runs_before.view(), sorted.order.view()});
  return result;
}

MatchedColumns matched_columns(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime) {
  constexpr const char* label = "ReproSparse::reorder::matched_columns";
  const Index size = ColumnTable::slots_for(b);
  const IndexBuffer slots =
      allocate_indices(space, label, size, ColumnTable::largest_slot(b), Lifetime::call);
  for_each(space, size, FillIndices{slots.view(), 0});
  const ColumnTable table(slots.view(), b);
  const bool are_same = a.columns.data == b.columns.data && a.nnz == b.nnz;
  MatchedColumns result;
  result.of_a = allocate_indices(space, label, a.nnz, b.nnz, lifetime);
  result.of_b =
      are_same ? result.of_a : allocate_indices(space, label, b.nnz, b.nnz, Lifetime::call);
  for_each(space, b.nnz, LookUpColumns{result.of_b.view(), table, b.columns, b.nnz, true});
  if (!are_same) {
    for_each(space, a.nnz, LookUpColumns{result.of_a.view(), table, a.columns, a.nnz, false});
  }
  return result;
}

}  // namespace reprosparse::impl
