#include "impl/ops/reorder/reorder.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/reorder/buckets.hpp"

namespace reprosparse::impl {
namespace {

/// out[i] = the row of entry i * stride, or the last row
struct GuideToRows {
  static constexpr const char* label = "ReproSparse::guide_to_rows";
  Indices out;
  Pattern pattern;
  Index stride;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, pattern.row_of(i * stride)); }
};

/// out[i] = the row of entry order[i]
struct RowsOfEntries {
  static constexpr const char* label = "ReproSparse::rows_of_entries";
  Indices out;
  GuidedRows rows;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, rows(order.or_identity(i))); }
};

/// Row offsets from the sorted rows of `count` entries. With no guide, it writes one: the offset of
/// row i * guide_stride.
struct OffsetsOfRows {
  static constexpr const char* label = "ReproSparse::offsets_of_rows";
  Indices out;
  Indices rows;
  Index count;
  Indices guide;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index near = i / guide_stride;
    out.set(i, guide.data == nullptr ? rows.lower_bound(0, count, i * guide_stride)
                                     : rows.lower_bound(guide[near], guide[near + 1], i));
  }
};

/// out[i] = 1 where a run of equal (major, minor) pairs starts, else 0.
struct MarkRuns {
  static constexpr const char* label = "ReproSparse::mark_runs";
  Indices out;
  Indices major_keys;
  Indices minor_keys;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const bool starts =
        i == 0 || major_keys[i] != major_keys[i - 1] || minor_keys[i] != minor_keys[i - 1];
    out.set(i, starts ? 1 : 0);
  }
};

IndexBuffer mark_runs(Space space, Indices major_keys, Indices minor_keys, Index count) {
  IndexBuffer marks =
      allocate_indices(space, "ReproSparse::reorder::runs", count + 1, count, Lifetime::call);
  for_each(space, count, MarkRuns{marks.view(), major_keys, minor_keys});
  return marks;
}

/// From the prefix sums of marks, for i up to and including `count`: the place of each mark, which
/// is where a run starts.
struct StartsOfRuns {
  static constexpr const char* label = "ReproSparse::starts_of_runs";
  Indices out;
  Indices runs_before;
  Index count;

  REPROSPARSE_INLINE void operator()(Index i) const {
    if (i == count || runs_before[i + 1] != runs_before[i]) {
      out.set(runs_before[i], i);
    }
  }
};

template <class Scalar>
struct GatherValues {
  static constexpr const char* label = "ReproSparse::gather_values";
  Scalar* out;
  const Scalar* in;
  Indices order;
  bool conjugate;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out[i] = canonical(conjugate_if(conjugate, in[order.or_identity(i)]));
  }
};

/// For `gpu::SortBuckets`.
struct StoreSorted {
  Indices keys;
  Indices order;
  bool marks_runs;

  static REPROSPARSE_INLINE bool load(Index /*k*/) { return true; }
  REPROSPARSE_INLINE void operator()(const gpu::SortedEntry& entry, bool /*loaded*/) const {
    keys.set(entry.place, marks_runs ? static_cast<int>(entry.opens_run) : entry.major_key);
    order.set(entry.place, entry.position);
  }
};

/// Entries as `sorted_entries` takes them.
struct EntrySort {
  Shape shape;
  Indices rows;
  Indices columns;
  Lifetime lifetime;
  /// In place of the sorted rows, the result has what `marked_runs` takes.
  bool marks_runs;
};

Sorted sort_by_digits(Space space, const EntrySort& call) {
  const auto& [shape, rows, columns, lifetime, marks_runs] = call;
  Sorted sorted;
  {
    const IndexBuffer by_column = sort(space, columns, shape.nnz, shape.cols, Lifetime::call).order;
    const IndexBuffer keys =
        gathered(space, rows, by_column.view(), shape.nnz, shape.rows, Lifetime::call);
    sorted = sort(space, keys.view(), shape.nnz, shape.rows, Lifetime::call);
    sorted.order =
        gathered(space, by_column.view(), sorted.order.view(), shape.nnz, shape.nnz, lifetime);
  }
  if (marks_runs) {
    const IndexBuffer sorted_columns =
        gathered(space, columns, sorted.order.view(), shape.nnz, shape.cols, Lifetime::call);
    sorted.keys = mark_runs(space, sorted.keys.view(), sorted_columns.view(), shape.nnz);
  }
  return sorted;
}

template <class Launcher>
Sorted sort_entries(const Launcher& launcher, const EntrySort& call) {
  return sort_by_digits(launcher.space, call);
}

template <class Gpu>
Sorted sort_entries(const gpu::Launcher<Gpu>& launcher, const EntrySort& call) {
  const Space space = launcher.space;
  const Index count = call.shape.nnz;
  const auto buckets = gpu::Buckets<Gpu>::of(space, call.shape, call.rows,
                                             gpu::ListedMinors{gpu::NarrowColumns(call.columns)});
  if (!buckets) {
    return sort_by_digits(space, call);
  }
  Sorted sorted{
      allocate_indices(space, "ReproSparse::sort::keys", count + 1, largest_int32, Lifetime::call),
      allocate_indices(space, "ReproSparse::sort::order", count, count, call.lifetime)};
  buckets->sort(StoreSorted{sorted.keys.view(), sorted.order.view(), call.marks_runs});
  return sorted;
}

}  // namespace

DerivedPattern DerivedPattern::with_shape(Space space, const Shape& shape, Lifetime lifetime) {
  const auto [rows, cols, nnz] = shape;
  DerivedPattern result{
      rows,
      cols,
      nnz,
      allocate_indices(space, "ReproSparse::pattern::offsets", rows + 1, nnz, lifetime),
      allocate_indices(space, "ReproSparse::pattern::columns", nnz, cols, lifetime),
      {}};
  fill_indices(space, result.offsets.view(), nnz == 0 ? rows + 1 : 0, 0);
  return result;
}

void DerivedPattern::write(Space space, const Pattern& out) const {
  gather_indices(space, out.offsets, rows + 1, offsets.view());
  gather_indices(space, out.columns, nnz, columns.view());
}

Buffer allocate_values(Space space, const char* label, Index count, ScalarKind scalar,
                       Lifetime lifetime) {
  return allocate(space, label, count, size_of(scalar), lifetime);
}

void gather_values(Space space, ScalarKind scalar, void* out, Index count, const void* in,
                   Indices order, bool conjugate) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, count,
             GatherValues<Scalar>{static_cast<Scalar*>(out), static_cast<const Scalar*>(in), order,
                                  conjugate});
  });
}

IndexBuffer row_guide(Space space, const Pattern& a, Index stride) {
  const Index guides = divide_up(a.nnz, stride) + 1;
  IndexBuffer guide =
      allocate_indices(space, "ReproSparse::reorder::guide", guides, a.rows, Lifetime::call);
  for_each(space, guides, GuideToRows{guide.view(), a, stride});
  return guide;
}

void rows_of_entries(Space space, Indices out, const Pattern& a, Indices guide, Indices order) {
  for_each(space, a.nnz, RowsOfEntries{out, {a, guide}, order});
}

void offsets_of_rows(Space space, const Pattern& out, Indices entry_rows) {
  const Index guides = out.rows / guide_stride + 2;
  const IndexBuffer guide =
      allocate_indices(space, "ReproSparse::reorder::guide", guides, out.nnz, Lifetime::call);
  for_each(space, guides, OffsetsOfRows{guide.view(), entry_rows, out.nnz, {}});
  for_each(space, out.rows + 1, OffsetsOfRows{out.offsets, entry_rows, out.nnz, guide.view()});
}

Sorted sorted_entries(Space space, const Shape& shape, Indices rows, Indices columns,
                      Lifetime lifetime) {
  return with_launcher(space, [&](auto launcher) {
    return sort_entries(launcher, {shape, rows, columns, lifetime, false});
  });
}

Runs counted_runs(Space space, Index total, const IndexBuffer& runs_before, Index count,
                  Lifetime lifetime) {
  Runs runs{total, runs_before, {}};
  runs.starts =
      allocate_indices(space, "ReproSparse::reorder::starts", runs.count + 1, count, lifetime);
  for_each(space, count + 1, StartsOfRuns{runs.starts.view(), runs_before.view(), count});
  return runs;
}

Runs marked_runs(Space space, const IndexBuffer& marks, Index count, Lifetime lifetime) {
  return counted_runs(space, prefix_sums(space, marks.view(), count), marks, count, lifetime);
}

Runs find_runs(Space space, Indices major_keys, Indices minor_keys, Index count,
               Lifetime lifetime) {
  return marked_runs(space, mark_runs(space, major_keys, minor_keys, count), count, lifetime);
}

EntryRuns runs_of_entries(Space space, const Shape& shape, Indices rows, Indices columns,
                          Lifetime lifetime) {
  const Sorted marked = with_launcher(space, [&](auto launcher) {
    return sort_entries(launcher, {shape, rows, columns, lifetime, true});
  });
  return {marked.order, marked_runs(space, marked.keys, shape.nnz, lifetime)};
}

}  // namespace reprosparse::impl
