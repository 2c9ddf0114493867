#include "impl/core/reorder.hpp"

#include <utility>

namespace reprosparse::impl {
namespace {

IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime) {
  IndexBuffer out =
      allocate_indices(space, "ReproSparse::reorder::indices", count, largest, lifetime);
  for_each(space, count, GatherIndices{out.view(), in, order});
  return out;
}

DerivedPattern without_entries(Space space, Index rows, Index cols, Lifetime lifetime) {
  DerivedPattern result = DerivedPattern::with_shape(space, rows, cols, 0, lifetime);
  for_each(space, rows + 1, FillIndices{result.offsets.view(), 0});
  return result;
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

/// The runs of equal pairs in two sorted key arrays.
struct Runs {
  Index count = 0;
  IndexBuffer runs_before;
  IndexBuffer starts;
};

Runs find_runs(Space space, Indices major_keys, Indices minor_keys, Index count,
               Lifetime lifetime) {
  Runs runs;
  runs.runs_before =
      allocate_indices(space, "ReproSparse::reorder::runs", count + 1, count, Lifetime::call);
  for_each(space, count, MarkRuns{runs.runs_before.view(), major_keys, minor_keys});
  runs.count = space.backend->prefix_sums(space, runs.runs_before.view(), count);
  runs.starts =
      allocate_indices(space, "ReproSparse::reorder::starts", runs.count + 1, count, lifetime);
  for_each(space, count + 1, StartsOfRuns{runs.starts.view(), runs.runs_before.view(), count});
  return runs;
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
  Sorted by_column = space.backend->sort(space, a.columns, a.nnz, a.cols, lifetime);
  DerivedPattern result = DerivedPattern::with_shape(space, a.cols, a.rows, a.nnz, lifetime);
  result.order = std::move(by_column.order);
  for_each(space, a.cols + 1, OffsetsOfRows{result.offsets.view(), by_column.keys.view(), a.nnz});
  for_each(space, a.nnz, RowsOfEntries{result.columns.view(), a, result.order.view()});
  return result;
}

DerivedPattern with_sorted_rows(Space space, const Pattern& a, Lifetime lifetime) {
  const IndexBuffer rows =
      allocate_indices(space, "ReproSparse::reorder::rows", a.nnz, a.rows, Lifetime::call);
  for_each(space, a.nnz, RowsOfEntries{rows.view(), a, {}});
  IndexBuffer order = sorted_entries(space, a, rows.view(), lifetime).order;
  return {a.rows,
          a.cols,
          a.nnz,
          gathered(space, a.offsets, {}, a.rows + 1, a.nnz, lifetime),
          gathered(space, a.columns, order.view(), a.nnz, a.cols, lifetime),
          std::move(order)};
}

AssembledPattern assembled(Space space, const Pattern& coo, Lifetime lifetime) {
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
  for_each(space, coo.rows + 1, OffsetsOfRows{result.offsets.view(), rows.view(), runs.count});
  for_each(space, runs.count,
           GatherIndices{result.columns.view(), columns.view(), runs.starts.view()});
  return {std::move(result), std::move(runs.starts)};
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

}  // namespace reprosparse::impl
