// The columns of up to 32 rows of C: each once, in order, with a bit for each row that has it.
#pragma once

#include "impl/ops/spgemm/host/packing.hpp"
#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

template <class Isa>
struct BundleColumns {
  struct Head {
    /// The bundle stands for all rows up to this one. Those that it does not list go one by one.
    Index end;
    int size;
    int columns;
    Index rows[bundled_rows];
  };

  Head head = {};
  const std::uint32_t* columns = nullptr;
  const std::uint32_t* marks = nullptr;

  bool has_rows() const { return head.size > 0; }

  /// Adds it to the tape, or else ends the tape.
  void save(Tape& tape) const {
    if (tape.end - tape.next < head_words + 2 * head.columns) {
      tape.end = tape.next;
      return;
    }
    std::memcpy(tape.next, &head, sizeof(head));
    tape.next = std::copy_n(columns, head.columns, tape.next + head_words);
    tape.next = std::copy_n(marks, head.columns, tape.next);
  }

  /// Returns false if the tape is at its end.
  bool load(Tape& tape) {
    if (tape.next == tape.end) {
      return false;
    }
    std::memcpy(&head, tape.next, sizeof(head));
    columns = tape.next + head_words;
    marks = columns + head.columns;
    tape.next += head_words + 2 * head.columns;
    return true;
  }

  /// Returns the largest. A vector of zeros must follow the marks.
  REPROSPARSE_OUT_OF_LINE Index write_counts(Indices counts) const {
    constexpr int round = 255 * Marks::width;
    std::int32_t totals[bundled_rows] = {};
    for (int first = 0; first < head.columns; first += round) {
      // A byte counts for each row and each place in a vector.
      typename Marks::Vector bytes[8] = {};
      for (int i = first, end = smaller(first + round, head.columns); i < end; i += Marks::width) {
        REPROSPARSE_UNROLL_HOT
        for (int bit = 0; bit < 8; ++bit) {
          bytes[bit] += Marks::load(marks + i) >> bit & 0x01010101U;
        }
      }
      for (int row = 0; row < head.size; ++row) {
        const auto own = bytes[row % 8] >> row / 8 * 8 & 0xff;
        for (int i = 0; i < Marks::width; ++i) {
          totals[row] += static_cast<std::int32_t>(own[i]);
        }
      }
    }
    for (int row = 0; row < head.size; ++row) {
      counts.set(head.rows[row], totals[row]);
    }
    return *std::max_element(totals, totals + bundled_rows);
  }

  void write_columns(const Pattern& c) const {
    c.columns.wide ? deal_out(c.offsets, static_cast<std::int64_t*>(c.columns.data))
                   : deal_out(c.offsets, static_cast<std::int32_t*>(c.columns.data));
  }

 private:
  using Marks = Simd<Isa, std::uint32_t>;

  static_assert(bundled_rows == 32);
  static constexpr Index head_words = sizeof(Head) / sizeof(std::uint32_t);

  /// Appends a row's own among `count` columns. Returns their end.
  template <class Column>
  REPROSPARSE_HOT Column* compress_own(int row, int first, int count, Column* to) const {
    const std::uint32_t* const some_marks = marks + first;
    const std::uint32_t* const some_columns = columns + first;
    for (Index i = 0; i < count; i += Marks::width) {
      const unsigned some = Isa::first_elements(count - i);
      const unsigned own = Isa::nonzero_elements(Isa::load(some_marks + i, some) & 1U << row);
      to = Isa::append(to, Isa::load(some_columns + i, some), own);
    }
    return to;
  }

  /// The same without masks, so in whole vectors.
  template <class Column>
  REPROSPARSE_HOT Column* copy_own(int row, int first, int count, Column* to) const {
    const std::uint32_t* const some_marks = marks + first;
    const std::uint32_t* const some_columns = columns + first;
    const auto shift = typename Marks::Vector{} + (31 - row);
    // A vector stored straight into C would reach past the row.
    std::uint32_t own[dealt_columns];
    std::uint32_t* end = own;
    for (Index i = 0; i < count; i += packed_words) {
      const unsigned bits = Isa::top_bits(Marks::load(some_marks + i) << shift);
      Marks::store(end, packed<Isa>(some_columns + i, bits));
      end += __builtin_popcount(bits);
    }
    return std::copy(own, end, to);
  }

  REPROSPARSE_HOT bool is_dense(Indices offsets) const {
    Index entries = 0;
    for (int row = 0; row < head.size; ++row) {
      entries += offsets[head.rows[row] + 1] - offsets[head.rows[row]];
    }
    return Index{head.size} * head.columns <= packed_vectors_per_entry * Marks::width * entries;
  }

  /// Returns how many columns that was: without masks, all but the last few.
  template <class Column>
  REPROSPARSE_HOT int deal_in_vectors(Column** next) const {
    static_assert(dealt_columns % packed_words == 0);
    const int whole = head.columns - (Isa::has_masks ? 0 : head.columns % packed_words);
    for (int first = 0; first < whole; first += dealt_columns) {
      for (int row = 0; row < head.size; ++row) {
        const int count = smaller(whole - first, dealt_columns);
        if constexpr (Isa::has_masks) {
          next[row] = compress_own(row, first, count, next[row]);
        } else {
          next[row] = copy_own(row, first, count, next[row]);
        }
      }
    }
    return whole;
  }

  template <class Column>
  REPROSPARSE_OUT_OF_LINE void deal_out(Indices offsets, Column* c_columns) const {
    Column* next[bundled_rows];
    for (int row = 0; row < head.size; ++row) {
      next[row] = c_columns + offsets[head.rows[row]];
    }
    int dealt = 0;
    if constexpr (can_pack<Isa> || Isa::has_masks) {
      dealt = is_dense(offsets) ? deal_in_vectors(next) : 0;
    }
    const std::uint32_t* column = columns + dealt;
    for (const std::uint32_t *mark = marks + dealt, *end = marks + head.columns; mark != end;
         ++mark) {
      const auto own = static_cast<Column>(*column++);
      std::uint32_t left = *mark;
      do {
        *next[__builtin_ctz(left)]++ = own;
      } while ((left &= left - 1) != 0);
    }
  }
};

}  // namespace reprosparse::impl::host
