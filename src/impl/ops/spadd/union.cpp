// The union is one long merge, cut into items of 32 steps. So all threads have equal work, however
// long the rows are. Prefix sums then place what each item found, and its bits are repacked into
// full words.
#include "impl/ops/spadd/union.hpp"

#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spadd/gpu/merge_tiles.hpp"

namespace reprosparse::impl {
namespace {

/// The row of every so many items is found first, which narrows the other searches. A host thread
/// takes that many items in a row, with one search.
constexpr Index guided_items = 64;

struct GuideToItems {
  static constexpr const char* label = "ReproSparse::spadd::guide";
  WholeMerge merge;
  Indices rows;

  REPROSPARSE_INLINE void operator()(Index i) const {
    rows.set(i, row_of_step(merge, i * guided_items * item_steps, Index{0}, merge.a.rows));
  }
};

struct MergeItems {
  static constexpr const char* label = "ReproSparse::spadd::merge";
  WholeMerge merge;
  Index items_per_thread;
  Indices guide;
  MergedItems items;

  REPROSPARSE_INLINE void operator()(Index thread) const {
    const Index first = thread * items_per_thread;
    const Index step = first * item_steps;
    const Index near = first / guided_items;
    Cursor<WholeMerge> cursor(merge, step,
                              row_of_step(merge, step, guide[near], guide[near + 1] + 1));
    for (Index item = first; item < smaller(first + items_per_thread, items.count); ++item) {
      items.set(item,
                cursor.advance(smaller((item + 1) * item_steps, merge.steps()), items.row_ends));
    }
  }
};

/// Leaves prefix sums in `items.entries`, and returns their total if the items hold. This one
/// cannot tell, so it merges only trusted patterns.
template <class Launcher>
std::optional<Index> merge_items(const Launcher& launcher, const WholeMerge& merge,
                                 const MergedItems& items, Trust trust) {
  if (trust == Trust::nothing) {
    return std::nullopt;
  }
  const Space space = launcher.space;
  const Index guides = divide_up(items.count, guided_items) + 1;
  const IndexBuffer guide =
      allocate_indices(space, "ReproSparse::spadd::guide", guides, merge.a.rows, Lifetime::call);
  const Index per_thread = space.backend->is_host() ? guided_items : 1;
  for_each(space, guides, GuideToItems{merge, guide.view()});
  for_each(space, divide_up(items.count, per_thread),
           MergeItems{merge, per_thread, guide.view(), items}, merge.steps());
  return prefix_sums(space, items.entries, items.count);
}

template <class Gpu>
std::optional<Index> merge_items(const gpu::Launcher<Gpu>& launcher, const WholeMerge& merge,
                                 const MergedItems& items, Trust trust) {
  if (merge.a.cols > largest_int32 || items.count == 0) {
    return merge_items<gpu::Launcher<Gpu>>(launcher, merge, items, trust);
  }
  return gpu::merge_tiles<Gpu>(launcher.space, merge, items, trust);
}

/// Adds to each row's end the entries of the items before the one that found it.
struct PlaceRows {
  static constexpr const char* label = "ReproSparse::spadd::offsets";
  WholeMerge merge;
  Indices starts;
  Indices offsets;

  REPROSPARSE_INLINE void operator()(Index row) const {
    offsets.set(row,
                row == 0 ? 0 : offsets[row] + starts[(first_step(merge, row) - 1) / item_steps]);
  }
};

/// The item in which a word starts fills it up from the items that follow.
struct PackWords {
  static constexpr const char* label = "ReproSparse::spadd::pack";
  const UnionWord* items;
  Index count;
  Indices starts;
  UnionWord* words;

  REPROSPARSE_INLINE void operator()(Index item) const {
    const Index number = divide_up<Index>(starts[item], UnionWord::entries);
    const Index first = number * UnionWord::entries;
    if (first >= starts[item + 1]) {
      return;
    }
    UnionWord word = items[item].from(static_cast<int>(first - starts[item]));
    const Index end = smaller(first + UnionWord::entries, starts[count]);
    for (Index place = starts[++item]; place < end; place = starts[++item]) {
      if (starts[item + 1] == place) {  // Empty rows can make any number of empty items.
        item = starts.lower_bound(item + 1, count, place + 1) - 1;
      }
      word.in_a |= items[item].in_a << (place - first);
      word.in_b |= items[item].in_b << (place - first);
    }
    words[number] = word;
  }
};

}  // namespace

std::optional<PatternUnion> pattern_union(Space space, const Pattern& a, const Pattern& b,
                                          Trust trust, Lifetime lifetime) {
  const WholeMerge merge{a, b};
  const Index entries = a.nnz + b.nnz;
  const auto count = divide_up<Index>(merge.steps(), item_steps);
  PatternUnion c;
  c.offsets = allocate_indices(space, "ReproSparse::spadd::offsets", a.rows + 1, entries, lifetime);
  const IndexBuffer starts =
      allocate_indices(space, "ReproSparse::spadd::starts", count + 1, entries, Lifetime::call);
  const Buffer items =
      allocate<UnionWord>(space, "ReproSparse::spadd::items", count, Lifetime::call);
  const MergedItems found{count, items.as<UnionWord>(), starts.view(), c.offsets.view()};
  const std::optional<Index> nnz = with_launcher(
      space, [&](auto launcher) { return merge_items(launcher, merge, found, trust); });
  if (!nnz) {
    return std::nullopt;
  }
  c.nnz = *nnz;
  c.words = allocate<UnionWord>(space, "ReproSparse::spadd::words",
                                divide_up<Index>(c.nnz, UnionWord::entries), lifetime);
  for_each(space, a.rows + 1, PlaceRows{merge, starts.view(), c.offsets.view()});
  for_each(space, count,
           PackWords{items.as<UnionWord>(), count, starts.view(), c.words.as<UnionWord>()});
  return c;
}

}  // namespace reprosparse::impl
