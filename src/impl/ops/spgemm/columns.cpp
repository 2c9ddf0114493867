#include "impl/ops/spgemm/columns.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spgemm/column_table.hpp"

namespace reprosparse::impl {
namespace {

/// out[order[i]] = the number of the run that holds i.
struct NumbersOfRuns {
  static constexpr const char* label = "ReproSparse::numbers_of_runs";
  Indices out;
  Indices runs_before;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(order[i], runs_before[i + 1] - 1); }
};

/// out[i] = the entry that stands for `columns[i]`. With `inserts`, those are the table's own.
struct LookUpColumns {
  static constexpr const char* label = "ReproSparse::look_up_columns";
  static constexpr Index ahead = 32;
  Indices out;
  ColumnTable table;
  Indices columns;
  Index count;
  bool inserts;

  REPROSPARSE_INLINE void operator()(Index i) const {
    table.prefetch(columns[smaller(i + ahead, count - 1)]);
    out.set(i, inserts ? table.insert(i) : table.find(columns[i]));
  }
};

}  // namespace

RenumberedColumns renumbered_columns(Space space, const Pattern& a, Lifetime lifetime) {
  const Sorted sorted = sort(space, a.columns, a.nnz, a.cols, Lifetime::call);
  const Runs runs = find_runs(space, sorted.keys.view(), sorted.keys.view(), a.nnz, Lifetime::call);
  RenumberedColumns result{
      runs.count,
      allocate_indices(space, "ReproSparse::reorder::numbers", a.nnz, runs.count, lifetime),
      gathered(space, sorted.keys.view(), runs.starts.view(), runs.count, a.cols, lifetime)};
  for_each(space, a.nnz,
           NumbersOfRuns{result.numbers.view(), runs.runs_before.view(), sorted.order.view()});
  return result;
}

MatchedColumns matched_columns(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime,
                               bool wide_slots) {
  constexpr const char* label = "ReproSparse::reorder::matched_columns";
  const Index size = ColumnTable::slots_for(b);
  const IndexBuffer slots = allocate_indices(
      space, label, size, wide_slots ? INT64_MAX : ColumnTable::largest_slot(b), Lifetime::call);
  fill_indices(space, slots.view(), size, 0);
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
