#include "impl/ops/sweep/schedule.hpp"

#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

/// A launch costs about as much as this many rows on one thread of a device.
constexpr Index least_launched_rows = 8;

std::vector<Stage> stages_of(Indices sorted_levels, Index rows) {
  std::vector<Stage> stages;
  for (Index begin = 0; begin < rows;) {
    const Index end = sorted_levels.lower_bound(begin, rows, sorted_levels[begin] + 1);
    const bool is_serial = end - begin < least_launched_rows;
    if (is_serial && !stages.empty() && stages.back().is_serial) {
      stages.back().slots.end = end;
    } else {
      stages.push_back({{begin, end}, is_serial});
    }
    begin = end;
  }
  return stages;
}

}  // namespace

Schedule Schedule::without_polling(Space space, const Terms& terms, Direction direction,
                                   Index term_work, Lifetime lifetime) {
  const Index rows = terms.rows();
  const bool is_host = space.backend->is_host();
  const Levels levels = find_levels(space, terms, direction);
  const host::ThreadedTiling how =
      is_host ? host::choose_tiling(space, terms, levels, direction, term_work)
              : host::ThreadedTiling{};
  const Sorted tiles = sorted_into_tiles(space, levels, direction, how.tiling);
  Schedule schedule{gathered(space, tiles.order.view(), {}, rows, rows, lifetime)};
  if (is_host) {
    schedule.is_cached = how.is_cached;
    schedule.tasks = std::make_unique<host::Tasks>(space, terms, direction, how, tiles);
  } else {
    schedule.stages = stages_of(HostIndices(space, tiles.keys.view(), rows).view(), rows);
  }
  return schedule;
}

}  // namespace reprosparse::impl
