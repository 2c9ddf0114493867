#include "impl/ops/ilu/factor_pattern.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/sort_rows/sort_rows.hpp"
#include "impl/ops/sweep/packed_rows.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

struct PermuteEntries {
  static constexpr const char* label = "ReproSparse::ilu::permute";
  Pattern a;
  Indices a_order;
  Indices places;
  Pattern out;
  Indices out_order;

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    const Index target = out.offsets[places[row]] + k - a.offsets[row];
    out.columns.set(target, places[a.columns[k]]);
    out_order.set(target, a_order.or_identity(k));
  }
};

/// P A P^T
ScalarPattern permuted(Space space, const ScalarPattern& a, Indices rows, Indices places) {
  const Pattern& in = a.pattern;
  DerivedPattern out = DerivedPattern::with_shape(space, in.shape(), Lifetime::call);
  out.order =
      allocate_indices(space, "ReproSparse::reorder::order", in.nnz, in.nnz, Lifetime::call);
  write_slot_offsets(space, {in.rows, in.offsets, in.offsets.from(1), {}, {}}, rows,
                     out.offsets.view());
  for_each_entry(space, in, PermuteEntries{in, a.order, places, out.view(), out.order.view()});
  return ScalarPattern::of(out, false);
}

ScalarPattern with_rising_columns(Space space, const ScalarPattern& a) {
  const DerivedPattern sorted = with_sorted_rows(
      space, a.pattern, pattern_stats(space, a.pattern).longest_row, Lifetime::call);
  if (a.order.data != nullptr) {
    gather_indices(space, sorted.order.view(), sorted.nnz, a.order, sorted.order.view());
  }
  return ScalarPattern::of(sorted, !pattern_stats(space, sorted.view()).has_repeats);
}

DerivedPattern with_fill(Space space, const Pattern& a, int level) {
  const HostIndices offsets(space, a.offsets, a.rows + 1);
  const HostIndices columns(space, a.columns, a.nnz);
  const host::FilledPattern filled =
      host::filled_pattern({a.rows, a.cols, a.nnz, offsets.view(), columns.view()}, level);
  const Index nnz = filled.offsets.back();
  constexpr const char* label = "ReproSparse::ilu::pattern";
  return {a.rows,
          a.cols,
          nnz,
          uploaded_indices(space, label, filled.offsets, nnz, Lifetime::plan),
          uploaded_indices(space, label, filled.columns, a.cols, Lifetime::plan),
          {}};
}

/// Both patterns are sorted, so the entries of A that make an entry of the factors lie together.
struct FindSources {
  static constexpr const char* label = "ReproSparse::ilu::find_sources";
  Pattern a;
  Pattern factors;
  Indices sources;

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    sources.set(k, a.columns.lower_bound(a.offsets[row], a.offsets[row + 1], factors.columns[k]));
    if (k == 0) {
      sources.set(factors.nnz, a.nnz);
    }
  }
};

}  // namespace

FactorPattern::FactorPattern(Space space, ScalarPattern a, int level, Indices rows, Indices places)
    : pattern_(a.pattern) {
  if (rows.data != nullptr) {
    a = permuted(space, a, rows, places);
  }
  if (!a.is_canonical) {
    a = with_rising_columns(space, a);
  }
  const Pattern& in = a.pattern;
  if (level > 0 || !a.is_canonical) {
    storage_ = with_fill(space, in, level);
    sources_ = allocate_indices(space, "ReproSparse::ilu::sources", storage_.nnz + 1, in.nnz,
                                Lifetime::plan);
    for_each_entry(space, storage_.view(), FindSources{in, storage_.view(), sources_.view()});
  } else if (a.order.data != nullptr) {
    storage_ = DerivedPattern::with_shape(space, in.shape(), Lifetime::plan);
    a.storage.write(space, storage_.view());
  } else {
    return;
  }
  pattern_ = storage_.view();
  if (a.order.data != nullptr) {
    storage_.order = gathered(space, a.order, {}, in.nnz, in.nnz, Lifetime::plan);
  }
}

}  // namespace reprosparse::impl
