#include "impl/ops/sweep/tiling.hpp"

#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/gpu/levels.hpp"
#include "impl/ops/sweep/host/levels.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

/// A device with the portable kernels leaves it to a serial loop on the host.
template <class Launcher>
IndexBuffer levels_of(const Launcher& launcher, const Terms& terms, Direction direction) {
  const Space space = launcher.space;
  const Index rows = terms.rows();
  const HostIndices begins(space, terms.view().begins, rows);
  const HostIndices ends(space, terms.view().ends, rows);
  const HostIndices columns(space, terms.view().columns, ends[rows - 1]);
  std::vector<Index> levels(rows);
  host::write_levels({rows, begins.view(), ends.view(), columns.view(), {}}, direction, false,
                     {levels.data(), true});
  return uploaded_indices(space, "ReproSparse::sweep::levels", levels, rows, Lifetime::call);
}

template <class Gpu>
IndexBuffer levels_of(const gpu::Launcher<Gpu>& launcher, const Terms& terms, Direction direction) {
  if (terms.rows() > gpu::most_polled_rows) {
    fail("A has ", terms.rows(), " rows; a GPU solves with at most ", gpu::most_polled_rows);
  }
  return gpu::find_levels<Gpu>(launcher.space, terms, direction);
}

struct MeasureLevels {
  static constexpr const char* label = "ReproSparse::sweep::measure_levels";
  Indices levels;
  Index rows;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    totals.raise(0, levels[row]);
    if (row % LevelExtent::span_rows == 0) {
      totals.sums[0] += sampled_span(levels, rows, row);
    }
  }
};

struct TileKeys {
  static constexpr const char* label = "ReproSparse::sweep::tile_keys";
  Indices levels;
  Direction direction;
  Tiling tiling;
  Index chunk_rows;
  Indices keys;

  REPROSPARSE_INLINE void operator()(Index step) const {
    keys.set(step, tiling.key_of(levels[direction(step)], step / chunk_rows));
  }
};

struct RowsOfSteps {
  static constexpr const char* label = "ReproSparse::sweep::rows_of_steps";
  Direction direction;
  Indices steps;

  REPROSPARSE_INLINE void operator()(Index i) const { steps.set(i, direction(steps[i])); }
};

}  // namespace

IndexBuffer levels_of_rows(Space space, const Terms& terms, Direction direction,
                           bool joins_chains) {
  if (!space.backend->is_host()) {
    return levels_of(DeviceLauncher{space}, terms, direction);
  }
  IndexBuffer levels = allocate_indices(space, "ReproSparse::sweep::levels", terms.rows(),
                                        terms.rows(), Lifetime::call);
  host::write_levels(terms.view(), direction, joins_chains, levels.view());
  return levels;
}

Levels find_levels(Space space, const Terms& terms, Direction direction) {
  const bool joins_chains = space.backend->is_host() && host::has_chains(terms.view(), direction);
  IndexBuffer levels = levels_of_rows(space, terms, direction, joins_chains);
  const Totals totals = reduce(space, terms.rows(), MeasureLevels{levels.view(), terms.rows()});
  return {LevelExtent::of(static_cast<Index>(totals.maxima[0]), static_cast<Index>(totals.sums[0]),
                          terms.rows()),
          std::move(levels), joins_chains};
}

Sorted sorted_into_tiles(Space space, const Levels& levels, Direction direction,
                         const Tiling& tiling) {
  const Index rows = direction.rows;
  const Index bound = tiling.key_bound(levels.count);
  const IndexBuffer keys =
      allocate_indices(space, "ReproSparse::sweep::keys", rows, bound, Lifetime::call);
  for_each(space, rows,
           TileKeys{levels.of_row.view(), direction, tiling, tiling.chunk_rows(rows), keys.view()});
  Sorted sorted = sort(space, keys.view(), rows, bound, Lifetime::call);
  if (!direction.rises) {
    for_each(space, rows, RowsOfSteps{direction, sorted.order.view()});
  }
  return sorted;
}

}  // namespace reprosparse::impl
