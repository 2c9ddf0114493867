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
  using Marks = Simd<Isa, std::uint32_t>;
  static constexpr int long_block = divide_up(longest_listed_marks, Marks::width) * Marks::width;

  /// The columns that some rows of B span, and their number of entries.
  struct Extent {
    Range span{largest_int32, 0};
    Index marks = 0;

    REPROSPARSE_HOT void add(const Factors<Isa>& factors, Range b_row) {
      factors.widen(span, b_row);
      marks += b_row.end - b_row.begin;
    }

    REPROSPARSE_HOT void add(const std::int32_t* columns, Index count) {
      const Range own = span_of<Isa>(columns, count);
      span = {smaller(span.begin, own.begin), larger(span.end, own.end)};
      marks += count;
    }

    Range scanned() const {
      return {smaller(span.begin, span.end) / scanned_columns * scanned_columns, span.end};
    }
    Index width() const { return span.end - scanned().begin; }
    bool is_dense() const { return flagged_columns_per_mark * marks > width(); }
  };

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
    const BundleMemory memory = memory_;
    Index picks = 0;
    for (Index i = 0, all = picks_; i < all; ++i) {
      const std::int16_t slot = memory.used[picks] = memory.used[i];
      picks += slot >= 0 ? 1 : 0;
    }
    Extent sample;
    for (Index i = 0; i < picks; i += picks_per_sample) {
      sample.add(factors_, b_row_of(i));
    }
    sample.marks *= picks_per_sample;
    const bool fits = sample.width() <= memory.width && try_marking(picks, sample);
    for (Index i = 0; i < picks; ++i) {
      memory.picks[memory.used[i]] = {};
    }
    return fits;
  }

  /// Where the sample misled, a second pass sets the columns' flags or takes their marks back.
  bool try_marking(Index picks, const Extent& sample) {
    const BundleMemory memory = memory_;
    const bool defers_flags = !has_short_b_rows_ && sample.is_dense();
    const Extent all = has_short_b_rows_ ? mark_rows<longest_listed_b_row, true>(picks)
                       : defers_flags    ? mark_rows<long_block, false>(picks)
                                         : mark_rows<long_block, true>(picks);
    span_ = all.scanned();
    const bool fits = width() <= memory.width;
    if (fits && defers_flags && all.is_dense()) {
      for (Index first = span_.begin; first < span_.end; first += scanned_columns) {
        std::fill_n(flags_from(memory, first), scanned_columns / marked_group, 1);
      }
    } else if (!fits || defers_flags) {
      for (Index i = 0; i < picks; ++i) {
        for (auto [q, end] = b_row_of(i); q < end; ++q) {
          const Index place = factors_.b_column(q) & (memory.width - 1);
          memory.flags[place / marked_group] = fits ? 1 : 0;
          if (!fits) {
            memory.marks[place] = 0;
          }
        }
      }
    }
    return fits;
  }

  Range b_row_of(Index pick) const {
    return factors_.b_row(memory_.picks[memory_.used[pick]].b_row);
  }

  /// Rows of B that fit a `Block` are listed first, as in listed_row.hpp.
  template <int Block, bool SetsFlags>
  REPROSPARSE_OUT_OF_LINE Extent mark_rows(Index picks) const {
    using Rows = SimdUpTo<Isa, std::uint32_t, Block>;
    const Factors<Isa> factors = factors_;
    const BundleMemory memory = memory_;
    const auto mark = [&](std::int32_t column, std::uint32_t rows) REPROSPARSE_HOT {
      const std::uint32_t place = column & static_cast<std::uint32_t>(memory.width - 1);
      memory.marks[place] |= rows;
      if constexpr (SetsFlags) {
        memory.flags[place / marked_group] = 1;
      }
    };
    const Index fetched_until = Block > longest_listed_b_row ? picks - b_rows_ahead : 0;
    Extent extent;
    std::int32_t columns[most_listed_products + Block];
    std::uint32_t rows[most_listed_products + Block];
    for (Index i = 0; i < picks;) {
      Index count = 0;
      for (; i < picks && count < most_listed_products; ++i) {
        if (i < fetched_until) {
          factors.prefetch_columns(memory.picks[memory.used[i + b_rows_ahead]].b_row);
        }
        const PickedRow picked = memory.picks[memory.used[i]];
        auto [q, end] = factors.b_row(picked.b_row);
        if (end - q <= Block && q + Block <= b_entries_) {
          copy_columns<Isa, Block>(factors.b_columns() + q, columns + count);
          for (int k = 0; k < Block; k += Rows::width) {
            Rows::store(rows + count + k, typename Rows::Vector{} + picked.rows);
          }
          count += end - q;
          continue;
        }
        for (extent.add(factors, {q, end}); q < end; ++q) {
          mark(factors.b_column(q), picked.rows);
        }
      }
      extent.add(columns, count);
      for (Index k = 0; k < count; ++k) {
        mark(columns[k], rows[k]);
      }
    }
    return extent;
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
    static_assert(marked_group == packed_words);
    if constexpr (Isa::has_masks) {
      const auto group = Isa::load(marks, Isa::first_elements(marked_group));
      const unsigned marked = Isa::nonzero_elements(group);
      const auto steps = Marks::generate([](std::uint32_t i) REPROSPARSE_HOT { return i; });
      Isa::append(to_columns, first + steps, marked);
      return static_cast<int>(Isa::append(to_marks, group, marked) - to_marks);
    } else if constexpr (can_pack<Isa>) {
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
