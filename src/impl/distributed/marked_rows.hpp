// Lists the rows in which some entry passes a test.
#pragma once

#include "impl/distributed/rows.hpp"
#include "impl/launch/launch.hpp"

namespace reprosparse::impl {

/// Marks each row with an entry k that passes `test(k, is_first)`, of those that `test.among`
/// keeps.
template <class Test>
struct MarkRowsWith {
  static constexpr const char* label = "ReproSparse::distributed::mark_rows";

  struct Partial {
    int any;

    REPROSPARSE_INLINE void join(const Partial& other) { any |= other.any; }
  };

  struct Row {
    const MarkRowsWith& of;
    Index i;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const { return {of.test(k, k == entries.begin)}; }
    REPROSPARSE_INLINE void store(const Partial& found) const { of.marks.set(i, found.any); }
  };

  Indices offsets;
  Test test;
  Indices marks;

  REPROSPARSE_INLINE Row row(Index i) const {
    return {*this, i, test.among({offsets[i], offsets[i + 1]})};
  }
};

template <class Test>
RowList rows_with(Space space, const Pattern& a, const Test& test, Lifetime lifetime) {
  if (a.nnz == 0) {
    return {};
  }
  const IndexBuffer marks =
      allocate_indices(space, distributed_label, a.rows + 1, a.rows, Lifetime::call);
  fold_rows(space, a, MarkRowsWith<Test>{a.offsets, test, marks.view()});
  const Runs runs = marked_runs(space, marks, a.rows, lifetime);
  return {runs.starts, runs.count};
}

}  // namespace reprosparse::impl
