// The union is one long merge. It takes a step for each entry of A, each entry of B and each end of
// a row. A thread finds where the merge stands at a multiple of 32 steps by two binary searches,
// for the row and within it, and then takes those steps. So all threads have equal work, however
// long the rows are. Prefix sums then place what each found, and its bits are repacked into full
// words.
#include "impl/ops/spadd/union.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

constexpr int item_steps = UnionWord::entries;
/// A device first finds the row of every so many items, which narrows the other searches. A host
/// thread takes that many items in a row, with one search.
constexpr Index guided_items = 64;

struct Merge {
  Pattern a;
  Pattern b;

  REPROSPARSE_INLINE Index first_step(Index row) const {
    return a.offsets[row] + b.offsets[row] + row;
  }

  /// The row that a step belongs to, which is one of `rows`.
  REPROSPARSE_INLINE Index row_of(Index step, Range rows) const {
    while (rows.end - rows.begin > 1) {
      const Index middle = rows.begin + (rows.end - rows.begin) / 2;
      (first_step(middle) <= step ? rows.begin : rows.end) = middle;
    }
    return rows.begin;
  }
};

/// Where the merge stands. Of two equal columns, A's comes first.
class Cursor {
 public:
  REPROSPARSE_INLINE Cursor(const Merge& merge, Index step, Index row) : merge_(merge), row_(row) {
    const Range a{merge.a.offsets[row], merge.a.offsets[row + 1]};
    const Range b{merge.b.offsets[row], merge.b.offsets[row + 1]};
    const Index taken = step - row;
    Range from_a{larger(a.begin, taken - b.end), smaller(a.end, taken - b.begin)};
    while (from_a.begin < from_a.end) {
      const Index middle = from_a.begin + (from_a.end - from_a.begin) / 2;
      if (merge.a.columns[middle] <= merge.b.columns[taken - middle - 1]) {
        from_a.begin = middle + 1;
      } else {
        from_a.end = middle;
      }
    }
    a_ = {from_a.begin, a.end};
    b_ = {taken - from_a.begin, b.end};
    // A's entry has already stood for both.
    if (a_.begin > a.begin && b_.begin < b.end &&
        merge.a.columns[a_.begin - 1] == merge.b.columns[b_.begin]) {
      ++b_.begin;
    }
  }

  /// Goes on to `last_step`, or one further. At a row's end, it notes how many entries it has
  /// found.
  REPROSPARSE_INLINE UnionWord advance(Index last_step, Indices row_ends) {
    UnionWord word{a_.begin, b_.begin, 0, 0};
    int found = 0;
    for (auto left = static_cast<int>(last_step - a_.begin - b_.begin - row_); left > 0;) {
      const bool has_a = a_.begin < a_.end;
      const bool has_b = b_.begin < b_.end;
      if (!has_a && !has_b) {
        row_ends.set(++row_, found);
        if (row_ < merge_.a.rows) {
          a_.end = merge_.a.offsets[row_ + 1];
          b_.end = merge_.b.offsets[row_ + 1];
        }
        --left;
        continue;
      }
      const Index a_column = has_a ? merge_.a.columns[a_.begin] : INT64_MAX;
      const Index b_column = has_b ? merge_.b.columns[b_.begin] : INT64_MAX;
      const int takes_a = a_column <= b_column ? 1 : 0;
      const int takes_b = b_column <= a_column ? 1 : 0;
      word.in_a |= static_cast<std::uint32_t>(takes_a) << found;
      word.in_b |= static_cast<std::uint32_t>(takes_b) << found;
      a_.begin += takes_a;
      b_.begin += takes_b;
      left -= takes_a + takes_b;
      ++found;
    }
    return word;
  }

 private:
  const Merge& merge_;
  Index row_;
  /// What is left of the row.
  Range a_;
  Range b_;
};

struct GuideToItems {
  static constexpr const char* label = "ReproSparse::spadd::guide";
  Merge merge;
  Indices rows;

  REPROSPARSE_INLINE void operator()(Index i) const {
    rows.set(i, merge.row_of(i * guided_items * item_steps, {0, merge.a.rows}));
  }
};

struct MergeItems {
  static constexpr const char* label = "ReproSparse::spadd::merge";
  Merge merge;
  Index steps;
  Index items_per_thread;
  Indices guide;
  UnionWord* items;
  Indices counts;
  Indices row_ends;

  REPROSPARSE_INLINE void operator()(Index thread) const {
    const Index first = thread * items_per_thread;
    const Range rows{guide[first / guided_items], guide[first / guided_items + 1] + 1};
    Cursor cursor(merge, first * item_steps, merge.row_of(first * item_steps, rows));
    for (Index item = first; item < first + items_per_thread && item * item_steps < steps; ++item) {
      const UnionWord word = cursor.advance(smaller((item + 1) * item_steps, steps), row_ends);
      items[item] = word;
      counts.set(item, count_bits(word.in_a | word.in_b));
    }
  }
};

/// Adds to each row's end the entries of the items before the one that found it.
struct PlaceRows {
  static constexpr const char* label = "ReproSparse::spadd::offsets";
  Merge merge;
  Indices starts;
  Indices offsets;

  REPROSPARSE_INLINE void operator()(Index row) const {
    offsets.set(row,
                row == 0 ? 0 : offsets[row] + starts[(merge.first_step(row) - 1) / item_steps]);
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

PatternUnion pattern_union(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime) {
  const Merge merge{a, b};
  const Index entries = a.nnz + b.nnz;
  const Index steps = entries + a.rows;
  const auto count = divide_up<Index>(steps, item_steps);
  const Index guides = divide_up(count, guided_items) + 1;
  PatternUnion c;
  c.offsets = allocate_indices(space, "ReproSparse::spadd::offsets", a.rows + 1, entries, lifetime);
  const IndexBuffer guide =
      allocate_indices(space, "ReproSparse::spadd::guide", guides, a.rows, Lifetime::call);
  const IndexBuffer starts =
      allocate_indices(space, "ReproSparse::spadd::starts", count + 1, entries, Lifetime::call);
  const Buffer items =
      allocate<UnionWord>(space, "ReproSparse::spadd::items", count, Lifetime::call);

  const Index per_thread = space.backend->is_host() ? guided_items : 1;
  for_each(space, guides, GuideToItems{merge, guide.view()});
  for_each(space, divide_up(count, per_thread),
           MergeItems{merge, steps, per_thread, guide.view(), items.as<UnionWord>(), starts.view(),
                      c.offsets.view()},
           steps);
  c.nnz = prefix_sums(space, starts.view(), count);
  c.words = allocate<UnionWord>(space, "ReproSparse::spadd::words",
                                divide_up<Index>(c.nnz, UnionWord::entries), lifetime);
  for_each(space, a.rows + 1, PlaceRows{merge, starts.view(), c.offsets.view()});
  for_each(space, count,
           PackWords{items.as<UnionWord>(), count, starts.view(), c.words.as<UnionWord>()});
  return c;
}

}  // namespace reprosparse::impl
