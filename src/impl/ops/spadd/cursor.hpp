// The merge of two patterns. It takes a step for each entry of A, each entry of B and each end of a
// row. A cursor finds its place at any step by two binary searches: for the row, and within it.
//
// A `Merge` has the patterns `a` and `b`, with `offsets` and `columns` that yield a `Position`.
#pragma once

#include <type_traits>

#include "impl/ops/spadd/union.hpp"

namespace reprosparse::impl {

/// The steps of one thread. They find at most one word of entries.
constexpr int item_steps = UnionWord::entries;

struct WholeMerge {
  using Position = Index;
  Pattern a;
  Pattern b;

  REPROSPARSE_INLINE Index steps() const { return a.nnz + b.nnz + a.rows; }
};

template <class Merge>
REPROSPARSE_INLINE auto first_step(const Merge& merge, typename Merge::Position row) {
  return merge.a.offsets[row] + merge.b.offsets[row] + row;
}

/// The row in [low, high) that a step belongs to.
template <class Merge, class Position>
REPROSPARSE_INLINE Position row_of_step(const Merge& merge, Position step, Position low,
                                        Position high) {
  while (high - low > 1) {
    const Position middle = low + (high - low) / 2;
    (first_step(merge, middle) <= step ? low : high) = middle;
  }
  return low;
}

/// Of two equal columns, A's comes first and stands for both. In unsorted rows, a cursor finds
/// nonsense, but reads only within the patterns.
template <class Merge, class Position = typename Merge::Position>
class Cursor {
 public:
  REPROSPARSE_INLINE Cursor(const Merge& merge, Position step, Position row)
      : merge_(merge), row_(row) {
    find_row_ends();
    const Position a_begin = merge.a.offsets[row];
    const Position taken = step - row;
    a_ = larger(a_begin, taken - b_end_);
    for (Position high = smaller(a_end_, taken - merge.b.offsets[row]); a_ < high;) {
      const Position middle = a_ + (high - a_) / 2;
      if (merge.a.columns[middle] <= merge.b.columns[taken - middle - 1]) {
        a_ = middle + 1;
      } else {
        high = middle;
      }
    }
    b_ = taken - a_;
    const Position after_a = a_ > a_begin ? merge.a.columns[a_ - 1] : -1;
    previous_ = larger<Position>(after_a, b_ > merge.b.offsets[row] ? merge.b.columns[b_ - 1] : -1);
    if (a_ > a_begin && b_ < b_end_ && after_a == merge.b.columns[b_]) {
      ++b_;
    }
  }

  REPROSPARSE_INLINE Position row() const { return row_; }
  REPROSPARSE_INLINE Position in_a() const { return a_; }
  REPROSPARSE_INLINE Position in_b() const { return b_; }
  /// The column that was passed last in this row, or -1.
  REPROSPARSE_INLINE Position previous() const { return previous_; }
  REPROSPARSE_INLINE void follow(Position column) { previous_ = larger(previous_, column); }
  /// Whether each column that `advance` found was above the previous one, and in range.
  REPROSPARSE_INLINE bool found_order() const { return found_order_; }

  /// Goes on to `last_step`, or one further. After row r, it sets `row_ends[r + 1]` to the number
  /// of entries that this call has found.
  REPROSPARSE_INLINE UnionWord advance(Position last_step, Indices row_ends) {
    constexpr auto no_column = static_cast<Position>(~std::make_unsigned_t<Position>{0} >> 1);
    UnionWord word{a_, b_, 0, 0};
    for (int found = 0; a_ + b_ + row_ < last_step;) {
      if (a_ == a_end_ && b_ == b_end_) {
        row_ends.set(++row_, found);
        find_row_ends();
        previous_ = -1;
        continue;
      }
      const Position a_column = a_ < a_end_ ? merge_.a.columns[a_] : no_column;
      const Position b_column = b_ < b_end_ ? merge_.b.columns[b_] : no_column;
      const Position column = smaller(a_column, b_column);
      found_order_ &= previous_ < column && column < merge_.a.cols;
      previous_ = column;
      const int takes_a = a_column <= b_column ? 1 : 0;
      const int takes_b = b_column <= a_column ? 1 : 0;
      word.in_a |= static_cast<std::uint32_t>(takes_a) << found;
      word.in_b |= static_cast<std::uint32_t>(takes_b) << found;
      a_ += takes_a;
      b_ += takes_b;
      ++found;
    }
    return word;
  }

 private:
  REPROSPARSE_INLINE void find_row_ends() {
    const Position next = smaller(row_ + 1, merge_.a.rows);
    a_end_ = merge_.a.offsets[next];
    b_end_ = merge_.b.offsets[next];
  }

  const Merge& merge_;
  Position row_;
  Position a_ = 0;
  Position b_ = 0;
  Position a_end_ = 0;
  Position b_end_ = 0;
  Position previous_ = -1;
  bool found_order_ = true;
};

/// What the merge leaves for each item of `item_steps` steps.
struct MergedItems {
  Index count;
  UnionWord* words;
  Indices entries;
  /// As `Cursor::advance` sets them.
  Indices row_ends;

  REPROSPARSE_INLINE void set(Index item, const UnionWord& word) const {
    words[item] = word;
    entries.set(item, count_bits(word.in_a | word.in_b));
  }
};

}  // namespace reprosparse::impl
