#include "impl/ops/graph/graph.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "reprosparse/detail/ops/graph.hpp"

namespace reprosparse::impl {
namespace {

/// Maxima: the rows from the first negative number on, and the largest number.
struct BoundNumbers {
  static constexpr const char* label = "ReproSparse::graph::bound_numbers";
  Indices numbers;
  Index count;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.raise(numbers[i] < 0 ? 0 : 1, numbers[i] < 0 ? count - i : numbers[i]);
  }
};

struct FindRepeatedNumber {
  static constexpr const char* label = "ReproSparse::graph::find_repeat";
  Indices sorted;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.raise(0, sorted[i] == sorted[i + 1] ? i + 1 : 0);
  }
};

/// For two patterns of one shape.
struct CountDifferences {
  static constexpr const char* label = "ReproSparse::graph::compare";
  Pattern a;
  Pattern b;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.sums[0] += i < a.rows && a.offsets[i] != b.offsets[i] ? 1 : 0;
    totals.sums[0] += i < a.nnz && a.columns[i] != b.columns[i] ? 1 : 0;
  }
};

/// Equal numbers would leave the order of their rows to the partition.
void check_global_rows(Space space, Indices numbers, Index rows) {
  const Totals bounds = reduce(space, rows, BoundNumbers{numbers, rows});
  if (bounds.maxima[0] > 0) {
    fail("global_rows is negative in row ", rows - static_cast<Index>(bounds.maxima[0]));
  }
  const Index largest = smaller(static_cast<Index>(bounds.maxima[1]), ~(Index{1} << 63) - 1);
  const Sorted sorted = sort(space, numbers, rows, largest + 1, Lifetime::call);
  const auto second =
      static_cast<Index>(reduce(space, rows - 1, FindRepeatedNumber{sorted.keys.view()}).maxima[0]);
  if (second > 0) {
    fail("global_rows has the same number in rows ", read(space, sorted.order.view(), second - 1),
         " and ", read(space, sorted.order.view(), second));
  }
}

void check_row_array(const char* name, const IndexArray& array, Index rows) {
  if (array.size != rows) {
    fail("sizes do not match: A has ", rows, " rows and ", name, " has ", array.size, " entries");
  }
}

Index label_rows(Space space, const Matrix& a, const char* name, const IndexArray& out,
                 const std::optional<IndexArray>& global_rows,
                 RowLabels (*algorithm)(Space, const GraphView&)) {
  const KnownSquare known(space, a, Lifetime::call);
  check_row_array(name, out, a.rows);
  check_apart(region_of(name, out), "A", a);
  IndexBuffer wide_numbers;
  Indices numbers;
  if (global_rows) {
    check_row_array("global_rows", *global_rows, a.rows);
    check_apart(region_of(name, out), region_of("global_rows", *global_rows));
    wide_numbers = widened(space, *global_rows, largest_int32 + 1, Lifetime::call);
    numbers = wide_numbers.view_or(*global_rows);
  }
  if (a.rows == 0) {
    return 0;
  }
  if (global_rows) {
    check_global_rows(space, numbers, a.rows);
  }
  const ScalarPattern pattern = known.in_scalars(space);
  const RowLabels labels = algorithm(space, Graph(space, pattern.pattern, numbers).view());
  gather_indices(space, out, a.rows, labels.of_row.view());
  return labels.count;
}

}  // namespace

Graph::Graph(Space space, const Pattern& a, Indices global_rows) : view_{a, {}, global_rows} {
  if (a.nnz > 0) {
    DerivedPattern flipped = transposed(space, a, Lifetime::call);
    if (reduce(space, larger(a.rows, a.nnz), CountDifferences{a, flipped.view()}).sums[0] > 0) {
      flipped.order = {};
      transpose_ = std::move(flipped);
      view_.transpose = transpose_.view();
    }
  }
}

}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::int64_t colour_rows(Space space, const Matrix& a, const IndexArray& colours,
                         const std::optional<IndexArray>& global_rows) {
  return impl::label_rows(space, a, "colours", colours, global_rows, impl::greedy_colours);
}

std::int64_t distance2_independent_set(Space space, const Matrix& a, const IndexArray& members,
                                       const std::optional<IndexArray>& global_rows) {
  return impl::label_rows(space, a, "members", members, global_rows, impl::distance2_members);
}

}  // namespace reprosparse::detail
