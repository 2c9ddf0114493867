// Records the position of every product, so that a repeated product need not search for it.
#pragma once

#include "impl/ops/spgemm/gpu/tasks.hpp"

namespace reprosparse::impl::gpu {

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
  static constexpr int team_size = tuning::team_size_for(sizeof(GroupScratch), width, Gpu::lanes);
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
    int first_bit;
    typename Shape::Position* positions;
    PackedSpan* spans;

    REPROSPARSE_DEVICE Span span(Index a_entry) const {
      const Span found = tasks.span(task, a_entry);
      if (task.cut_below || task.cut_above) {
        spans[a_entry - task.a_begin] = PackedSpan::of(found);
      }
      return found;
    }
    REPROSPARSE_DEVICE Loaded load(Index b_entry, unsigned product) const {
      return {product, factors.b_columns[b_entry]};
    }
    REPROSPARSE_DEVICE void advance(unsigned products) { positions += products; }
    REPROSPARSE_DEVICE int locate(const Loaded& b) const {
      const int position = columns.position_of(b.column, first_bit);
      positions[b.product] = static_cast<typename Shape::Position>(position);
      return position;
    }
  };

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index number = team.index() * groups + team.rank() / width;
    const auto group = lockstep_group<Gpu, width>(team);
    GroupScratch& own = scratch.of_group[team.rank() / width];
    const Task task = tasks.get<Shape::sliced>(number);
    const int first_bit = own.columns.load(group, tasks, task);
    Recorder recorder{
        {tasks.factors},
        tasks,
        task,
        own.columns,
        first_bit,
        static_cast<typename Shape::Position*>(record.positions) +
            record.position_starts[smaller(number, tasks.count)],
        Shape::sliced ? record.spans + record.span_starts[smaller(number, tasks.count)] : nullptr};
    own.walk(group, task.a_begin, task.a_end, recorder);
  }
};

}  // namespace reprosparse::impl::gpu
