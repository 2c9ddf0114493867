#include "impl/ops/ilu/elimination.hpp"

#include "impl/ops/sweep/run_stages.hpp"

namespace reprosparse::impl {
namespace {

struct PaddedLevelSizes {
  static constexpr const char* label = "ReproSparse::ilu::level_sizes";
  Indices starts;
  Index wave_rows;
  Indices sizes;

  REPROSPARSE_INLINE void operator()(Index level) const {
    sizes.set(level, divide_up(starts[level + 1] - starts[level], wave_rows) * wave_rows);
  }
};

struct SpreadLevels {
  static constexpr const char* label = "ReproSparse::ilu::pad_levels";
  Indices levels;
  Indices rows;
  Indices starts;
  Indices padded_starts;
  Indices padded_rows;

  REPROSPARSE_INLINE void operator()(Index i) const {
    padded_rows.set(padded_starts[levels[i]] + i - starts[levels[i]], rows[i]);
  }
};

template <class Scalar, class Launcher>
void eliminate(const Launcher& launcher, const EliminationCall& call, const Schedule& schedule,
               const gpu::EliminationShape& /*shape*/) {
  run_stages(launcher.space, schedule.stages, EliminateRow<Scalar>{call});
}

template <class Scalar, class Gpu>
void eliminate(const gpu::Launcher<Gpu>& launcher, const EliminationCall& call,
               const Schedule& /*schedule*/, const gpu::EliminationShape& shape) {
  gpu::PolledElimination<Gpu, Scalar>::run(launcher.space, call, shape);
}

}  // namespace

Elimination::Elimination(Space space, const FactorPattern& lu, const Terms& lower,
                         const Terms& upper, ScalarKind scalar)
    : scalar_(scalar),
      diagonals_(gathered(space, lower.diagonal().order, {}, lower.rows(), lu.pattern().nnz,
                          Lifetime::plan)),
      factors_(allocate_values(space, "ReproSparse::ilu::factors", lu.pattern().nnz + 1, scalar,
                               Lifetime::plan)) {
  const Index mean_upper = divide_up(upper.count(), upper.rows()) + 1;
  if (!polls(space)) {
    // Each entry of L takes a row of U, and a division.
    schedule_ = Schedule::without_polling(space, lower, {lower.rows(), true}, mean_upper + 4,
                                          Lifetime::plan);
    if (schedule_.tasks) {
      tables_ = host::PlaceTables(space, lu.pattern(), schedule_.tasks->queues());
    }
    return;
  }
  const Levels levels = find_levels(space, lower, {lower.rows(), true});
  shape_ = {pattern_stats(space, lu.pattern()).longest_row, upper.longest_row() + 1, mean_upper,
            lower.rows() / levels.count};
  pad_levels(space, levels, lower.rows());
}

void Elimination::pad_levels(Space space, const Levels& levels, Index rows) {
  constexpr const char* label = "ReproSparse::ilu::slots";
  const Sorted sorted = sorted_into_tiles(space, levels, {rows, true}, {});
  const Index wave_rows = space.backend->info(space).lanes / gpu::elimination_width(shape_.staged);
  const IndexBuffer starts = allocate_indices(space, label, levels.count + 1, rows, Lifetime::call);
  const IndexBuffer padded_starts =
      allocate_indices(space, label, levels.count + 1, rows * wave_rows, Lifetime::call);
  offsets_of_rows(space, {levels.count, rows, rows, starts.view(), {}}, sorted.keys.view());
  for_each(space, levels.count, PaddedLevelSizes{starts.view(), wave_rows, padded_starts.view()});
  shape_.slots = prefix_sums(space, padded_starts.view(), levels.count);
  schedule_.rows = allocate_indices(space, label, shape_.slots, rows, Lifetime::plan);
  fill_indices(space, schedule_.rows.view(), shape_.slots, -1);
  for_each(space, rows,
           SpreadLevels{sorted.keys.view(), sorted.order.view(), starts.view(),
                        padded_starts.view(), schedule_.rows.view()});
}

Index Elimination::run(Space space, const FactorPattern& lu, const void* values) const {
  const Pattern& pattern = lu.pattern();
  EliminationCall call{pattern, diagonals(), schedule_.rows.view(), const_cast<void*>(values),
                       factors_.memory.get()};
  Buffer copy;
  if (!lu.is_that_of_a() || shape_.has_long_rows) {
    copy = polls(space) ? allocate_values(space, "ReproSparse::ilu::first_values", pattern.nnz,
                                          scalar_, Lifetime::call)
                        : factors_;
    call.first_values = copy.memory.get();
    gather_sums(space, scalar_, call.first_values, pattern.nnz, lu.first_values(), values);
  }
  if (schedule_.tasks) {
    host::eliminate_rows(space, scalar_, call, *schedule_.tasks, tables_);
  } else {
    visit_scalar(scalar_, [&](auto zero) {
      eliminate<decltype(zero)>(DeviceLauncher{space}, call, schedule_, shape_);
    });
  }
  return first_zero_row(space, pattern.rows, {{}, diagonals()}, scalar_, factors());
}

}  // namespace reprosparse::impl
