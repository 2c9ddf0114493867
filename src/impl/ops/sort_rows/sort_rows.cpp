#include "impl/ops/sort_rows/sort_rows.hpp"

#include <utility>

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "reprosparse/detail/ops/entries.hpp"

namespace reprosparse::impl {
namespace {

/// With more columns an entry, a pass over the columns costs more than sorting the entries.
constexpr Index most_counters_per_entry = 8;
/// Up to here, comparing all pairs in a row costs less than two transposes.
constexpr Index longest_ranked_row = 16;

/// A stable sort of each row by column. It is quadratic in the row's length.
struct SortShortRows {
  static constexpr const char* label = "ReproSparse::sort_short_rows";
  Indices columns;
  Indices order;
  Pattern a;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Range entries{a.offsets[row], a.offsets[row + 1]};
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Index column = a.columns[k];
      Index place = entries.begin;
      for (Index other = entries.begin; other < entries.end; ++other) {
        place += a.columns[other] < column + (other < k ? 1 : 0) ? 1 : 0;
      }
      columns.set(place, column);
      order.set(place, k);
    }
  }
};

}  // namespace

DerivedPattern with_sorted_rows(Space space, const Pattern& a, Index longest_row,
                                Lifetime lifetime) {
  if (longest_row <= longest_ranked_row) {
    DerivedPattern sorted = DerivedPattern::with_shape(space, a.shape(), lifetime);
    sorted.order = allocate_indices(space, "ReproSparse::reorder::order", a.nnz, a.nnz, lifetime);
    gather_indices(space, sorted.offsets.view(), a.rows + 1, a.offsets);
    for_each(space, a.rows, SortShortRows{sorted.columns.view(), sorted.order.view(), a});
    return sorted;
  }
  // A host transposes by counting, several times faster than it sorts.
  if (space.backend->is_host() && a.cols / most_counters_per_entry <= a.nnz) {
    const DerivedPattern there = transposed(space, a, Lifetime::call);
    DerivedPattern back = transposed(space, there.view(), lifetime);
    gather_indices(space, back.order.view(), a.nnz, there.order.view(), back.order.view());
    return back;
  }
  const IndexBuffer rows =
      allocate_indices(space, "ReproSparse::reorder::rows", a.nnz, a.rows, Lifetime::call);
  rows_of_entries(space, rows.view(), a, row_guide(space, a).view());
  IndexBuffer order = sorted_entries(space, a.shape(), rows.view(), a.columns, lifetime).order;
  return {a.rows,
          a.cols,
          a.nnz,
          gathered(space, a.offsets, {}, a.rows + 1, a.nnz, lifetime),
          gathered(space, a.columns, order.view(), a.nnz, a.cols, lifetime),
          std::move(order)};
}

}  // namespace reprosparse::impl

namespace reprosparse::detail {

void sort_rows(Space space, const Matrix& a) {
  const impl::CheckedPattern checked(space, "A", a, impl::Depth::columns, Lifetime::call);
  impl::check_own_arrays("A", a);
  if (checked.stats().sorted) {
    return;
  }
  const auto [pattern, values] = checked.factor(a);
  const impl::DerivedPattern sorted =
      impl::with_sorted_rows(space, pattern, checked.stats().longest_row, Lifetime::call);
  const impl::Buffer copy = impl::allocate_values(space, "ReproSparse::sort_rows::values",
                                                  pattern.nnz, a.scalar, Lifetime::call);
  impl::gather_values(space, a.scalar, copy.memory.get(), pattern.nnz, values, sorted.order.view());
  impl::gather_values(space, a.scalar, values, pattern.nnz, copy.memory.get(), {});
  impl::gather_indices(space, impl::Indices(a.columns).from(checked.first_entry()), pattern.nnz,
                       sorted.columns.view());
}

}  // namespace reprosparse::detail
