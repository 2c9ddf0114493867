// Gathers a row of C whose columns lie close together.
//
// It is a dense array indexed by the column's low bits, so it needs no search, its size does not
// depend on B's width, and neighbouring rows use the same cache lines. A stamp tells whether a
// column is new to this row. A bitmap puts the columns in order: a column's rank is the number of
// bits before its own.
#pragma once

#include "impl/ops/spgemm/host/sort_columns.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class WindowAccumulator {
 public:
  REPROSPARSE_HOT explicit WindowAccumulator(const WindowMemory& memory)
      : memory_(memory),
        values_(static_cast<Scalar*>(memory.values)),
        mask_(static_cast<std::uint32_t>(memory.width - 1)) {}

  /// Needed before `insert`.
  REPROSPARSE_HOT static WindowAccumulator with_new_stamp(WindowMemory& memory) {
    if (++memory.stamp == 0) {
      std::fill_n(memory.stamps, memory.width, 0);
      memory.stamp = 1;
    }
    return WindowAccumulator(memory);
  }

  int size() const { return static_cast<int>(size_); }

  REPROSPARSE_HOT void count(std::int32_t column) {
    std::uint16_t& stamp = memory_.stamps[column & mask_];
    size_ += stamp != memory_.stamp ? 1 : 0;
    stamp = memory_.stamp;
  }

  REPROSPARSE_HOT void insert(std::int32_t column) {
    memory_.columns[size_] = column;
    count(column);
  }

  REPROSPARSE_HOT void add(std::int32_t column, Scalar product) const {
    Scalar& sum = values_[column & mask_];
    sum = impl::add(sum, product);
  }

  /// Returns the sum and leaves zero.
  REPROSPARSE_HOT Scalar take(Index column) const {
    return std::exchange(values_[column & mask_], Scalar{});
  }

  /// Calls `emit(rank, column, sum)` for each inserted column and takes it. All lie in `span`.
  template <class Emit>
  REPROSPARSE_HOT void take_sorted(Range span, const Emit& emit) const {
    const std::int32_t* columns = memory_.columns;
    if (size() <= most_ranked_in_window) {
      rank_columns<Isa>(columns, size(), [&](int i, int rank) REPROSPARSE_HOT {
        emit(rank, columns[i], take(columns[i]));
      });
      return;
    }
    build_bitmap(span);
    for (int i = 0; i < size(); ++i) {
      const std::int32_t column = columns[i];
      const auto place = static_cast<std::uint32_t>(column - span.begin);
      const std::uint64_t before = memory_.bits[place / 64] & (bit(place) - 1);
      emit(memory_.ranks[place / 64] + __builtin_popcountll(before), column, take(column));
    }
    for_each_word(span, [&](Index word) REPROSPARSE_HOT { memory_.bits[word] = 0; });
    std::fill_n(memory_.summary, summary_words(span), 0);
  }

 private:
  static std::uint64_t bit(std::uint32_t place) { return std::uint64_t{1} << place % 64; }
  static Index summary_words(Range span) {
    return divide_up<Index>(span.end - span.begin, 64 * 64);
  }

  /// The summary has a bit for each word of the bitmap, to skip the empty ones.
  template <class Visit>
  REPROSPARSE_HOT void for_each_word(Range span, const Visit& visit) const {
    for (Index s = 0; s < summary_words(span); ++s) {
      for (std::uint64_t words = memory_.summary[s]; words != 0; words &= words - 1) {
        visit(64 * s + __builtin_ctzll(words));
      }
    }
  }

  REPROSPARSE_HOT void build_bitmap(Range span) const {
    for (int i = 0; i < size(); ++i) {
      const auto place = static_cast<std::uint32_t>(memory_.columns[i] - span.begin);
      memory_.bits[place / 64] |= bit(place);
      memory_.summary[place / 64 / 64] |= bit(place / 64);
    }
    std::int32_t rank = 0;
    for_each_word(span, [&](Index word) REPROSPARSE_HOT {
      memory_.ranks[word] = rank;
      rank += __builtin_popcountll(memory_.bits[word]);
    });
  }

  WindowMemory memory_;
  Scalar* values_;
  std::uint32_t mask_;
  Index size_ = 0;
};

}  // namespace reprosparse::impl::host
