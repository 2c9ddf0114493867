// The work on rows of C whose columns are known.
//
// A task is a row, or one slice of a heavy row. Each entry of C belongs to one task, and so to one
// lane group, which knows it by its position among the task's columns.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/hashmap_accumulator.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

struct Task {
  Index a_begin;
  Index a_end;
  Index c_begin;
  int entries;
  /// Whether other slices of the row come before and after this one.
  bool cut_below;
  bool cut_above;
};

/// The tasks of one bin.
struct Tasks {
  Factors factors;
  RowList rows;
  Index count;
  /// Heavy bin only: each task's place in `rows`, and each row's first task.
  Indices owners;
  Indices first_tasks;
  Indices c_offsets;
  NarrowColumns c_columns;

  template <bool Sliced>
  REPROSPARSE_DEVICE Task get(Index task) const {
    if (task >= count) {
      return {};  // An idle group of the last team.
    }
    const Index owner = Sliced ? owners[task] : task;
    const Index row = rows[owner];
    const Index skipped = Sliced ? (task - first_tasks[owner]) * tuning::slice_entries : 0;
    const Index begin = c_offsets[row] + skipped;
    const Index left = c_offsets[row + 1] - begin;
    const bool cut_above = Sliced && left > tuning::slice_entries;
    return {factors.a_offsets[row],
            factors.a_offsets[row + 1],
            begin,
            cut_above ? tuning::slice_entries : static_cast<int>(left),
            skipped > 0,
            cut_above};
  }

  /// The part of a row of B that falls in a task's columns.
  REPROSPARSE_DEVICE Span span(const Task& task, Index a_entry) const {
    const Span whole = factors.span(a_entry);
    if (!task.cut_below && !task.cut_above) {
      return whole;
    }
    const int lowest = c_columns[task.c_begin];
    const int highest = c_columns[task.c_begin + task.entries - 1];
    // Two binary searches side by side, so that their loads overlap.
    int from = 0;
    int to = 0;
    for (int length = whole.length; length > 0; length = length == 1 ? 0 : length - length / 2) {
      const int half = larger(length / 2, 1);
      const int at_from = factors.b_columns[whole.begin + (from + half - 1)];
      const int at_to = factors.b_columns[whole.begin + (to + half - 1)];
      from += at_from < lowest ? half : 0;
      to += at_to <= highest ? half : 0;
    }
    return {whole.begin + from, to - from};
  }
};

/// A slice's span in 64 bits. Without duplicates it is no longer than the slice.
struct PackedSpan {
  static constexpr int length_bits = 16;
  std::uint64_t bits;

  static REPROSPARSE_DEVICE PackedSpan of(Span span) {
    return {static_cast<std::uint64_t>(span.begin << length_bits | span.length)};
  }
  REPROSPARSE_DEVICE Span unpacked() const {
    return {static_cast<Index>(bits >> length_bits),
            static_cast<int>(bits & ((1U << length_bits) - 1))};
  }
};

/// For each task, the position of every product and, if it is a slice, the span of each entry of A.
struct Record {
  Indices position_starts;
  void* positions = nullptr;
  Indices span_starts;
  PackedSpan* spans = nullptr;
};

template <class Gpu, int Bin>
struct TaskShape {
  static constexpr bool sliced = Bin == heavy_bin;
  static constexpr int width = group_width<Gpu>(Bin);
  static constexpr int capacity =
      sliced ? tuning::slice_entries : 1 << row_shape(sliced ? first_hashed_bin : Bin).entry_bits;

  using Position = std::conditional_t<capacity <= 256, std::uint8_t, std::uint16_t>;

  /// A task's columns in scratch: a bitmap with running counts if they lie close enough together,
  /// or else the sorted list, padded so that a search needs no bounds.
  struct Columns {
    struct alignas(8) Word {
      unsigned bits;
      int before;
    };
    static constexpr int not_a_bitmap = -1;

    union {
      int sorted[capacity];
      Word words[sliced ? tuning::slice_words : 1];
    };

    /// Returns the column of the bitmap's first bit, or `not_a_bitmap`.
    template <class Group>
    REPROSPARSE_DEVICE int load(const Group& group, const Tasks& tasks, const Task& task) {
      const auto column = [&](int i) { return tasks.c_columns[task.c_begin + i]; };
      if constexpr (sliced) {
        const int lowest = task.entries > 0 ? column(0) : 0;
        if (task.entries > 0 && (column(task.entries - 1) - lowest) / 32 < tuning::slice_words) {
          for (int i = group.lane(); i < tuning::slice_words; i += width) {
            words[i].bits = 0;
          }
          group.sync();
          REPROSPARSE_UNROLL_BY_4
          for (int i = group.lane(); i < task.entries; i += width) {
            const auto bit = static_cast<unsigned>(column(i) - lowest);
            if (i == 0 ||
                static_cast<unsigned>(column(larger(i - 1, 0)) - lowest) / 32 != bit / 32) {
              words[bit / 32].before = i;
            }
            Gpu::atomic_or(&words[bit / 32].bits, 1U << bit % 32);
          }
          return lowest;
        }
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < capacity / width; ++j) {
        const int i = j * width + group.lane();
        sorted[i] = i < task.entries ? column(i) : no_key;
      }
      return not_a_bitmap;
    }

    REPROSPARSE_DEVICE int position_of(int column, int first_bit) const {
      if (sliced && first_bit != not_a_bitmap) {
        const auto bit = static_cast<unsigned>(column - first_bit);
        const Word word = words[bit / 32];
        return word.before + count_bits(word.bits & ((1U << bit % 32) - 1));
      }
      int position = 0;
      REPROSPARSE_UNROLL
      for (int half = capacity / 2; half > 0; half /= 2) {
        position += sorted[position + half] <= column ? half : 0;
      }
      return position;
    }
  };
};

}  // namespace reprosparse::impl::gpu
