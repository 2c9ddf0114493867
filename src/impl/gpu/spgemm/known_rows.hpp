// The values of rows whose columns are known.
//
// A task is a row, or one slice of a heavy row. Each entry of C belongs to one task and so to one
// lane group, which keeps its sums in scratch, by position. It finds a product's position by
// searching the task's columns, or reads it from a record that an earlier search left.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/gpu/spgemm/bins.hpp"
#include "impl/gpu/spgemm/hashmap_accumulator.hpp"
#include "impl/gpu/spgemm/walk.hpp"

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
    Index begin = whole.begin;
    Index end = whole.begin + whole.length;
    if (task.cut_below) {
      begin = factors.b_columns.lower_bound(begin, end, c_columns[task.c_begin]);
    }
    if (task.cut_above) {
      end = factors.b_columns.lower_bound(begin, end, c_columns[task.c_begin + task.entries]);
    }
    return {begin, static_cast<int>(end - begin)};
  }
};

/// For each task, the position of every product and, if it is a slice, the span of each entry of A.
struct Record {
  /// A span's start, in the upper bits, and its length.
  using PackedSpan = std::uint64_t;
  static constexpr int length_bits = 24;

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
      sliced ? tuning::slice_entries : 1 << row_shape(sliced ? 0 : Bin).entry_bits;
  using Position = std::conditional_t<capacity <= 256, std::uint8_t, std::uint16_t>;

  /// A task's columns in scratch, padded so that a search needs no bounds.
  struct Columns {
    int sorted[capacity];

    template <class Group>
    REPROSPARSE_DEVICE void load(const Group& group, const Tasks& tasks, const Task& task) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < capacity / width; ++j) {
        const int i = j * width + group.lane();
        sorted[i] = i < task.entries ? tasks.c_columns[task.c_begin + i] : no_key;
      }
    }

    REPROSPARSE_DEVICE int position_of(int column) const {
      int position = 0;
      REPROSPARSE_UNROLL
      for (int half = capacity / 2; half > 0; half /= 2) {
        position += sorted[position + half] <= column ? half : 0;
      }
      return position;
    }
  };
};

template <class Gpu, class Scalar, int Bin, bool Replays>
struct SumKnownRows {
  static constexpr const char* label =
      Replays ? "ReproSparse::spgemm::replay_known_rows" : "ReproSparse::spgemm::search_known_rows";
  using Shape = TaskShape<Gpu, Bin>;
  static constexpr int width = Shape::width;
  struct GroupScratch {
    Walk<Scalar, width> walk;
    Scalar sums[Shape::capacity];
    std::conditional_t<Replays, NoValue, typename Shape::Columns> columns;
  };
  static constexpr int team_size = tuning::team_size_for(sizeof(GroupScratch), width);
  static constexpr int teams_per_unit = (is_complex<Scalar> ? 1024 : 1280) / team_size;
  static constexpr int groups = team_size / width;
  struct Scratch {
    GroupScratch of_group[groups];
  };

  Tasks tasks;
  Values<Scalar> values;
  Record record;

  template <class Group>
  struct Adder : PatternVisitor {
    const SumKnownRows& kernel;
    const Group& group;
    const Task& task;
    GroupScratch& own;
    const typename Shape::Position* positions;
    const Record::PackedSpan* spans;

    REPROSPARSE_DEVICE Span span(Index a_entry) const {
      if (Replays && (task.cut_below || task.cut_above)) {
        const Record::PackedSpan packed = Gpu::load_once(spans + (a_entry - task.a_begin));
        return {static_cast<Index>(packed >> Record::length_bits),
                static_cast<int>(packed & ((1U << Record::length_bits) - 1))};
      }
      return Replays ? factors.span(a_entry) : kernel.tasks.span(task, a_entry);
    }
    REPROSPARSE_DEVICE Scalar factor(Index a_entry) const { return kernel.values.a[a_entry]; }
    REPROSPARSE_DEVICE LoadedEntry<Scalar> load(Index b_entry, unsigned product) const {
      return {kernel.values.b[b_entry], Replays ? positions[product] : factors.b_columns[b_entry]};
    }
    REPROSPARSE_DEVICE void advance(unsigned products) { positions += Replays ? products : 0; }
    REPROSPARSE_DEVICE int locate(const LoadedEntry<Scalar>& b) const {
      if constexpr (Replays) {
        return b.key;
      } else {
        return own.columns.position_of(b.key);
      }
    }
    REPROSPARSE_DEVICE void add(int slot, Scalar a, const LoadedEntry<Scalar>& b) const {
      add_in_order(group, own.sums, slot, multiply(a, b.value),
                   !Replays && kernel.values.b_has_duplicates);
    }
  };

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index number = team.index() * groups + team.rank() / width;
    const auto group = convoy<Gpu, width>(team);
    GroupScratch& own = scratch.of_group[team.rank() / width];
    const Task task = tasks.get<Shape::sliced>(number);
    Adder<decltype(group)> adder{{tasks.factors}, *this, group, task, own, nullptr, nullptr};
    if constexpr (Replays) {
      adder.positions = static_cast<const typename Shape::Position*>(record.positions) +
                        record.position_starts[smaller(number, tasks.count)];
      adder.spans =
          Shape::sliced ? record.spans + record.span_starts[smaller(number, tasks.count)] : nullptr;
    } else {
      own.columns.load(group, tasks, task);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < Shape::capacity / width; ++j) {
      own.sums[j * width + group.lane()] = Scalar{};
    }

    own.walk(group, task.a_begin, task.a_end, adder);
    for (int i = group.lane(); i < task.entries; i += width) {
      values.c[task.c_begin + i] = canonical(own.sums[i]);
    }
  }
};

/// Leaves the size of each task's record in the arrays of starts, for prefix sums to follow.
template <class Gpu, bool Sliced>
struct MeasureRecord {
  static constexpr const char* label = "ReproSparse::spgemm::measure_record";
  static constexpr int width = Sliced ? Gpu::lanes : 8;
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  static constexpr int groups = team_size / width;
  using Scratch = NoScratch;

  Tasks tasks;
  Record record;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const Index number = team.index() * groups + team.rank() / width;
    if (number >= tasks.count) {
      return;
    }
    const auto group = team.template group<width>();
    const Task task = tasks.get<Sliced>(number);
    Index products = 0;
    for (Index entry = task.a_begin + group.lane(); entry < task.a_end; entry += width) {
      products += tasks.span(task, entry).length;
    }
    products = group_total(group, products);
    if (group.lane() == 0) {
      record.position_starts.set(number, products);
      if constexpr (Sliced) {
        record.span_starts.set(number,
                               task.cut_below || task.cut_above ? task.a_end - task.a_begin : 0);
      }
    }
  }
};

template <class Gpu, int Bin>
struct WriteRecord {
  static constexpr const char* label = "ReproSparse::spgemm::write_record";
  using Shape = TaskShape<Gpu, Bin>;
  static constexpr int width = Shape::width;
  struct GroupScratch {
    Walk<NoValue, width> walk;
    typename Shape::Columns columns;
  };
  static constexpr int team_size = tuning::team_size_for(sizeof(GroupScratch), width);
  static constexpr int teams_per_unit = 1024 / team_size;
  static constexpr int groups = team_size / width;
  struct Scratch {
    GroupScratch of_group[groups];
  };

  Tasks tasks;
  Record record;

  struct Recorder : PatternVisitor {
    struct Loaded {
      unsigned product;
      int column;
    };

    const Tasks& tasks;
    const Task& task;
    const typename Shape::Columns& columns;
    typename Shape::Position* positions;
    Record::PackedSpan* spans;

    REPROSPARSE_DEVICE Span span(Index a_entry) const {
      const Span found = tasks.span(task, a_entry);
      if (task.cut_below || task.cut_above) {
        spans[a_entry - task.a_begin] =
            static_cast<Record::PackedSpan>(found.begin << Record::length_bits | found.length);
      }
      return found;
    }
    REPROSPARSE_DEVICE Loaded load(Index b_entry, unsigned product) const {
      return {product, factors.b_columns[b_entry]};
    }
    REPROSPARSE_DEVICE void advance(unsigned products) { positions += products; }
    REPROSPARSE_DEVICE int locate(const Loaded& b) const {
      const int position = columns.position_of(b.column);
      positions[b.product] = static_cast<typename Shape::Position>(position);
      return position;
    }
  };

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index number = team.index() * groups + team.rank() / width;
    const auto group = convoy<Gpu, width>(team);
    GroupScratch& own = scratch.of_group[team.rank() / width];
    const Task task = tasks.get<Shape::sliced>(number);
    own.columns.load(group, tasks, task);
    Recorder recorder{
        {tasks.factors},
        tasks,
        task,
        own.columns,
        static_cast<typename Shape::Position*>(record.positions) +
            record.position_starts[smaller(number, tasks.count)],
        Shape::sliced ? record.spans + record.span_starts[smaller(number, tasks.count)] : nullptr};
    own.walk(group, task.a_begin, task.a_end, recorder);
  }
};

}  // namespace reprosparse::impl::gpu
