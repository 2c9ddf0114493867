// The values of rows whose columns are known. A lane group keeps its task's sums in scratch. It
// finds a product's position by searching the task's columns, or reads it from a record.
#pragma once

#include <type_traits>

#include "impl/ops/spgemm/gpu/tasks.hpp"

namespace reprosparse::impl::gpu {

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
  // Slices differ widely in work, and a team holds its scratch until its last wave is done.
  static constexpr int team_size =
      Shape::sliced ? Gpu::lanes : tuning::team_size_for(sizeof(GroupScratch), width, Gpu::lanes);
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
    const PackedSpan* spans;
    int first_bit;

    REPROSPARSE_DEVICE Span span(Index a_entry) const {
      if (Replays && (task.cut_below || task.cut_above)) {
        return spans[a_entry - task.a_begin].unpacked();
      }
      return Replays ? factors.span(a_entry) : kernel.tasks.span(task, a_entry);
    }
    REPROSPARSE_DEVICE Scalar factor(Index a_entry) const { return kernel.values.a[a_entry]; }
    REPROSPARSE_DEVICE LoadedEntry<Scalar> load(Index b_entry, unsigned product) const {
      return {kernel.values.b[b_entry], Replays ? positions[product] : factors.b_columns[b_entry],
              0};
    }
    REPROSPARSE_DEVICE void advance(unsigned products) { positions += Replays ? products : 0; }
    REPROSPARSE_DEVICE int locate(const LoadedEntry<Scalar>& b) const {
      if constexpr (Replays) {
        return b.key;
      } else {
        return own.columns.position_of(b.key, first_bit);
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
    const auto group = lockstep_group<Gpu, width>(team);
    GroupScratch& own = scratch.of_group[team.rank() / width];
    const Task task = tasks.get<Shape::sliced>(number);
    Adder<decltype(group)> adder{{tasks.factors}, *this, group, task, own, nullptr, nullptr, 0};
    if constexpr (Replays) {
      adder.positions = static_cast<const typename Shape::Position*>(record.positions) +
                        record.position_starts[smaller(number, tasks.count)];
      adder.spans =
          Shape::sliced ? record.spans + record.span_starts[smaller(number, tasks.count)] : nullptr;
    } else {
      adder.first_bit = own.columns.load(group, tasks, task);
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

}  // namespace reprosparse::impl::gpu
