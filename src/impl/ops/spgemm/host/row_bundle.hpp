// Finds the columns of up to 32 neighbouring rows of C at once, with one bit for each row.
//
// Neighbouring rows of A mostly pick the same rows of B, so a bundle reads each of those once. It
// marks their columns in a window with the bits of all rows that picked them, and then reads the
// window in order, once for all rows.
//
// No address in the loops that mark depends on a mark. If one did, the CPU would hold each load of
// a mark back until the one before had arrived.
#pragma once

#include <numeric>

#include "impl/ops/spgemm/host/bundle_columns.hpp"
#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/list_block.hpp"

namespace reprosparse::impl::host {

template <class Isa>
class RowBundle {
 public:
  explicit RowBundle(const SpgemmTask& task)
      : factors_(task),
        memory_(task.workspace->bundle),
        b_entries_(task.call.b.nnz),
        has_short_b_rows_(task.listed_b_length > 0) {}

  /// Takes the `wanted` ones of the first `rows`, until it is full. It finds none of them if their
  /// columns do not fit the window. What it finds is valid until the next call.
  template <class Wanted>
  void take(Range rows, const Wanted& wanted, BundleColumns<Isa>& found) {
    auto& head = found.head;
    head.size = head.columns = 0;
    picks_ = spilled_ = 0;
    Index row = memory_.width > 0 ? rows.begin : rows.end;
    for (; row < rows.end && head.size < bundled_rows; ++row) {
      if (!wanted(row)) {
        continue;
      }
      const Range a_row = factors_.a_entries(row);
      if (picks_ + a_row.end - a_row.begin > bundled_picks) {
        row += head.size == 0 ? 1 : 0;
        break;
      }
      pick(a_row, std::uint32_t{1} << head.size);
      head.rows[head.size++] = row;
    }
    head.end = row;
    if (head.size == 0) {
      return;
    }
    if (mark_columns()) {
      head.columns = list_columns();
      found.columns = memory_.listed_columns;
      found.marks = memory_.listed_marks;
    } else {
      head.size = 0;
      head.end = smaller(rows.end, row + rows_after_wide_bundle);
    }
  }

  /// Of the last bundle's columns.
  Index width() const { return span_.end - span_.begin; }

 private:
  /// A row of B that finds its slot taken gets a place of its own, and so may be read twice.
  REPROSPARSE_OUT_OF_LINE void pick(Range a_row, std::uint32_t bit) {
    const Factors<Isa> factors = factors_;
    PickedRow* const picks = memory_.picks;
    std::int16_t* used = memory_.used + picks_;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      const auto b_row = static_cast<std::uint32_t>(factors.a_column(k));
      // Neighbours keep their cache line, and the planes of a grid do not collide.
      std::uint32_t slot = (b_row + b_row / bundle_slots * 1237) % bundle_slots;
      PickedRow picked = picks[slot];
      // Whether the slot is empty cannot be foreseen, so neither this nor `used` branches on it.
      if (__builtin_expect(smaller(picked.rows, picked.b_row ^ b_row) != 0, 0)) {
        slot = bundle_slots + spilled_++;
        picked = {};
      }
      *used++ = static_cast<std::int16_t>(slot | -std::uint32_t{picked.rows != 0});
      picks[slot].b_row = b_row;
      picks[slot].rows = picked.rows | bit;
    }
    picks_ += a_row.end - a_row.begin;
  }

  /// Returns false if they do not fit the window. Either way it empties the slots.
  REPROSPARSE_OUT_OF_LINE bool mark_columns() {
    const Factors<Isa> factors = factors_;
    const BundleMemory memory = memory_;
    Index picks = 0;
    for (Index i = 0, all = picks_; i < all; ++i) {
      const std::int16_t slot = memory.used[picks] = memory.used[i];
      picks += slot >= 0 ? 1 : 0;
    }
    Range span{largest_int32, 0};
    Index marks = 0;
    for (Index i = 0; i < picks; ++i) {
      const Range b_row = factors.b_row(memory.picks[memory.used[i]].b_row);
      factors.widen(span, b_row);
      marks += b_row.end - b_row.begin;
    }
    span_ = {smaller(span.begin, span.end) / scanned_columns * scanned_columns, span.end};
    if (width() > memory.width) {
      for (Index i = 0; i < picks; ++i) {
        memory.picks[memory.used[i]] = {};
      }
      return false;
    }
    if (has_short_b_rows_) {
      mark_short_rows(picks);
    } else if (flagged_columns_per_mark * marks > width()) {
      for (Index first = span_.begin; first < span_.end; first += scanned_columns) {
        std::fill_n(flags_from(memory, first), scanned_columns / marked_group, 1);
      }
      mark_rows<false>(factors, memory, picks);
    } else {
      mark_rows<true>(factors, memory, picks);
    }
    return true;
  }

  template <bool SetsFlags>
  REPROSPARSE_HOT static void mark_rows(const Factors<Isa>& factors, const BundleMemory& memory,
                                        Index picks) {
    for (Index i = 0; i < picks; ++i) {
      const PickedRow picked = std::exchange(memory.picks[memory.used[i]], {});
      for (auto [q, end] = factors.b_row(picked.b_row); q < end; ++q) {
        mark<SetsFlags>(memory, factors.b_column(q), picked.rows);
      }
    }
  }

  /// Lists them first, as listed_row.hpp does. That made A * P on a mesh 8% faster.
  REPROSPARSE_OUT_OF_LINE void mark_short_rows(Index picks) const {
    constexpr int block = longest_listed_b_row;
    const Factors<Isa> factors = factors_;
    const BundleMemory memory = memory_;
    std::int32_t columns[most_listed_products + block];
    std::uint32_t rows[most_listed_products + block];
    for (Index i = 0; i < picks;) {
      Index count = 0;
      for (; i < picks && count < most_listed_products; ++i) {
        const PickedRow picked = std::exchange(memory.picks[memory.used[i]], {});
        auto [q, end] = factors.b_row(picked.b_row);
        if (end - q <= block && q + block <= b_entries_) {
          copy_columns<Isa, block>(factors.b_columns() + q, columns + count);
          std::fill_n(rows + count, block, picked.rows);
          count += end - q;
          continue;
        }
        for (; q < end; ++q) {
          mark(memory, factors.b_column(q), picked.rows);
        }
      }
      for (Index k = 0; k < count; ++k) {
        mark(memory, columns[k], rows[k]);
      }
    }
  }

  template <bool SetsFlags = true>
  REPROSPARSE_HOT static void mark(const BundleMemory& memory, std::int32_t column,
                                   std::uint32_t rows) {
    const std::uint32_t place = column & static_cast<std::uint32_t>(memory.width - 1);
    memory.marks[place] |= rows;
    if constexpr (SetsFlags) {
      memory.flags[place / marked_group] = 1;
    }
  }

  REPROSPARSE_HOT static std::uint8_t* flags_from(const BundleMemory& memory, Index column) {
    return memory.flags + (column & (memory.width - 1)) / marked_group;
  }

  /// A bit for each of 64 flags.
  REPROSPARSE_HOT static std::uint64_t bits_of(const std::uint8_t* flags) {
    constexpr std::uint64_t to_top_byte =
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
    std::uint64_t words[8];
    std::memcpy(words, flags, sizeof(words));
    std::uint64_t bits = 0;
    if (std::accumulate(words, words + 8, std::uint64_t{0}) != 0) {
      for (int i = 0; i < 8; ++i) {
        bits |= words[i] * to_top_byte >> 56 << 8 * i;
      }
    }
    return bits;
  }

  /// Lists those of a group's columns that have a mark, and returns their number.
  REPROSPARSE_HOT static int list_group(std::uint32_t first, const std::uint32_t* marks,
                                        std::uint32_t* to_columns, std::uint32_t* to_marks) {
    using Marks = Simd<Isa, std::uint32_t>;
    static_assert(marked_group == packed_words);
    if constexpr (can_pack<Isa>) {
      const unsigned marked =
          Isa::top_bits(reinterpret_cast<typename Marks::Vector>(Marks::load(marks) != 0));
      Marks::store(to_columns, Isa::widen(places_of_bits[marked].data()) + first);
      Marks::store(to_marks, packed<Isa>(marks, marked));
      return __builtin_popcount(marked);
    } else {
      int count = 0;
      for (int i = 0; i < marked_group; ++i) {
        to_columns[count] = first + i;
        to_marks[count] = marks[i];
        count += marks[i] != 0 ? 1 : 0;
      }
      return count;
    }
  }

  /// Reads the window in order, and clears it. Returns the number of columns.
  REPROSPARSE_OUT_OF_LINE int list_columns() const {
    const BundleMemory memory = memory_;
    std::size_t count = 0;
    for (Index first = span_.begin, end = span_.end; first < end; first += scanned_columns) {
      const Index place = first & (memory.width - 1);
      std::uint8_t* const flags = flags_from(memory, first);
      std::uint64_t groups = bits_of(flags);
      if (groups == 0) {
        continue;
      }
      std::fill_n(flags, scanned_columns / marked_group, 0);
      for (; groups != 0; groups &= groups - 1) {
        const int offset = __builtin_ctzll(groups) * marked_group;
        std::uint32_t* const marks = memory.marks + place + offset;
        count += list_group(static_cast<std::uint32_t>(first + offset), marks,
                            memory.listed_columns + count, memory.listed_marks + count);
        std::fill_n(marks, marked_group, 0);
      }
    }
    std::fill_n(memory.listed_marks + count, vector_padding, 0);
    return static_cast<int>(count);
  }

  Factors<Isa> factors_;
  BundleMemory memory_;
  Index b_entries_;
  bool has_short_b_rows_;
  Index picks_ = 0;
  std::uint32_t spilled_ = 0;
  Range span_;
};

}  // namespace reprosparse::impl::host
