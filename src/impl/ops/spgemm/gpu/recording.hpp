// Makes the record of record.hpp.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/gpu/record.hpp"
#include "impl/ops/spgemm/gpu/slices.hpp"

namespace reprosparse::impl::gpu {

/// The shape of the kernels that give a task the lanes of a chunk.
struct ChunkGroups {
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 8;
  static constexpr int groups = team_size / chunk_products;
  using Scratch = NoScratch;

  template <class Team>
  static REPROSPARSE_DEVICE Index task_of(const Team& team) {
    return team.index() * groups + team.rank() / chunk_products;
  }
};

/// Cuts a row into enough slices that none holds up a replay.
struct CountRecordedSlices : ChunkGroups {
  static constexpr const char* label = "ReproSparse::spgemm::record::count_slices";
  Factors factors;
  RowList rows;
  Indices c_offsets;
  Index slice_products;
  Indices counts;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    if (task_of(team) >= rows.count) {
      return;
    }
    const auto group = team.template group<chunk_products>();
    const Index row = rows[task_of(team)];
    Index products = 0;
    for (Index entry = factors.a_offsets[row] + group.lane(); entry < factors.a_offsets[row + 1];
         entry += chunk_products) {
      products += factors.span(entry).length;
    }
    products = group_total(group, products);
    const Index length = c_offsets[row + 1] - c_offsets[row];
    if (group.lane() == 0) {
      counts.set(task_of(team), larger(divide_up<Index>(length, tuning::slice_entries),
                                       smaller(products / slice_products, length)));
    }
  }
};

/// Leaves each slice's numbers of products and spans, for prefix sums to follow.
struct MeasureRecord : ChunkGroups {
  static constexpr const char* label = "ReproSparse::spgemm::record::measure";
  Slices slices;
  Index* first_products;
  Index* first_spans;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const Index number = task_of(team);
    if (number >= slices.count) {
      return;
    }
    const auto group = team.template group<chunk_products>();
    const Slice slice = slices[number];
    int products = 0;
    int spans = 0;
    for (Index entry = slice.a_begin + group.lane(); slice.entries > 0 && entry < slice.a_end;
         entry += chunk_products) {
      const int length = slices.span(slice, entry).length;
      products += length;
      spans += length > 0 ? 1 : 0;
    }
    products = group_total(group, products);
    spans = group_total(group, spans);
    if (group.lane() == 0) {
      first_products[number] = products;
      first_spans[number] = spans;
    }
  }
};

/// A thread joins a block of slices into tasks. The first launch counts each block's tasks; after
/// their prefix sums, the second lists them.
struct JoinSlices {
  static constexpr const char* label = "ReproSparse::spgemm::record::join_slices";
  static constexpr Index block = 128;
  Slices slices;
  const Index* first_products;
  const Index* first_spans;
  Index most_products;
  Indices first_tasks;
  /// Absent in the first launch.
  RecordedTask* tasks;
  Indices task_of_slice;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    Index next = tasks == nullptr ? 0 : first_tasks[i];
    RecordedTask task{-1, 0, 0, 0, 0};
    for (Index number = i * block; number < smaller((i + 1) * block, slices.count); ++number) {
      const Slice slice = slices[number];
      const auto products = static_cast<int>(first_products[number + 1] - first_products[number]);
      if (slice.c_begin != task.c_begin + task.entries ||
          task.entries + slice.entries > tuning::slice_entries ||
          Index{task.products} + products > most_products) {
        task = {slice.c_begin, first_products[number], static_cast<unsigned>(first_spans[number]),
                0, 0};
        ++next;
      }
      task.products += products;
      task.entries += slice.entries;
      if (tasks != nullptr) {
        tasks[next - 1] = task;
        task_of_slice.set(number, next - 1);
      }
    }
    if (tasks == nullptr) {
      first_tasks.set(i, next);
    }
  }
};

template <class Gpu>
struct WriteRecord : ChunkGroups {
  static constexpr const char* label = "ReproSparse::spgemm::record::write";
  struct GroupScratch {
    SliceColumns<Gpu> columns;
    /// For each position, its last product's chunk times `chunk_products`, plus that one's turn.
    int last[tuning::slice_entries];
  };
  struct Scratch {
    GroupScratch of_group[groups];
  };
  static constexpr int no_product = -1;

  Slices slices;
  const Index* first_products;
  const Index* first_spans;
  const RecordedTask* tasks;
  Indices task_of_slice;
  RecordedSpan* spans;
  std::uint16_t* products;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index number = task_of(team);
    if (number >= slices.count) {
      return;
    }
    const auto group = team.template group<chunk_products>();
    const Slice slice = slices[number];
    if (slice.entries > 0) {
      write(group, scratch.of_group[team.rank() / chunk_products], slice, number);
    }
  }

 private:
  template <class Group>
  REPROSPARSE_DEVICE void write(const Group& group, GroupScratch& scratch, const Slice& slice,
                                Index number) const {
    const Index task_number = task_of_slice[number];
    const RecordedTask task = tasks[task_number];
    std::uint16_t* const own_products =
        products +
        RecordedRound::first_word(task_number, task.first_product) * RecordedRound::chunks;
    const auto first_position = static_cast<int>(slice.c_begin - task.c_begin);
    const int first_bit = scratch.columns.load(group, slices, slice);
    for (int i = group.lane(); i < slice.entries; i += chunk_products) {
      scratch.last[i] = no_product;
    }
    group.sync();
    RecordedSpan* next_span = spans + first_spans[number];
    auto done = static_cast<int>(first_products[number] - task.first_product);
    for (Index first = slice.a_begin; first < slice.a_end; first += chunk_products) {
      const Index entry = first + group.lane();
      const Span span = entry < slice.a_end ? slices.span(slice, entry) : Span{0, 0};
      const int before = done + inclusive_scan(group, span.length) - span.length;
      const auto b_shift = static_cast<unsigned>(span.begin - before);
      std::uint64_t filled = group.ballot(span.length > 0);
      if (span.length > 0) {
        next_span[count_before(group, filled)] = {static_cast<unsigned>(entry), b_shift};
      }
      next_span += count_bits(filled);
      for (; filled != 0; filled &= filled - 1) {
        const int lane = count_bits((filled - 1) & ~filled);
        const unsigned shift = group.shuffle(b_shift, lane);
        const int end = done + group.shuffle(span.length, lane);
        for (int product = done + group.lane(); product < end; product += chunk_products) {
          const int position =
              scratch.columns.position_of(slices.factors.b_columns[shift + product], first_bit);
          own_products[RecordedRound::place(product)] = static_cast<std::uint16_t>(
              (first_position + position) * RecordedProduct::one_position |
              (product == done ? RecordedProduct::opens_span : 0) |
              take_turn(scratch.last[position], product));
        }
        done = end;
        group.sync();  // The next span may meet these positions in other lanes.
      }
    }
    if (done == task.products) {
      const int end = divide_up(done, RecordedRound::products) * RecordedRound::products;
      for (int idle = done + group.lane(); idle < end; idle += chunk_products) {
        own_products[RecordedRound::place(idle)] = 0;
      }
    }
  }

  static REPROSPARSE_DEVICE unsigned take_turn(int& last, int product) {
    const int chunk_start = product - product % chunk_products;
    const unsigned resumes = last == no_product ? 0 : RecordedProduct::resumes;
    last = larger(last + 1, chunk_start);
    const unsigned turn = smaller<unsigned>(last - chunk_start, tuning::most_turns);
    return turn == 0 ? RecordedProduct::leads | resumes : turn * RecordedProduct::one_turn;
  }
};

}  // namespace reprosparse::impl::gpu
