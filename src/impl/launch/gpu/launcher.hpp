// The functions of launch.hpp on a `Gpu`.
#pragma once

#include <algorithm>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/gpu/radix_sort.hpp"
#include "impl/launch/gpu/row_sums.hpp"

namespace reprosparse::impl::gpu {

/// Neighbouring teams take the same rows of different columns, and so share lines of the cache.
template <class Gpu, class Body>
struct AddExactly {
  static constexpr const char* label = Body::label;
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  using Scratch = TeamLongSum<Gpu, typename Body::Scalar, team_size>;

  Body body;
  Index rows;
  Index columns;
  LongAccumulator* sums;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& sum) const {
    const Index column = team.index() % columns;
    if (body.skips(column)) {
      return;
    }
    sum.clear(team);
    sum.add(team, {team.index() / columns * Scratch::step, rows},
            team.count() / columns * Scratch::step, body.column(column));
    sum.add_to(team, sums[column * Scratch::parts].words);
  }
};

template <class Gpu>
struct Launcher {
  Space space;

  template <class Body>
  void for_each(Index count, const Body& body, Index /*work*/ = 0) const {
    gpu::for_each<Gpu>(space, count, body);
  }

  template <class Body>
  void for_each_entry(const Pattern& a, const Body& body) const {
    for_each(a.nnz, SearchingForRows<Body>{body, a});
  }

  template <class Body>
  Totals reduce(Index count, const Body& body) const {
    using Kernel = Reduce<Gpu, Body>;
    const Buffer result = zeroed_counters(space, "ReproSparse::totals", Index{2} * Totals::size);
    Gpu::launch(space, std::min(divide_up<Index>(count, Kernel::team_size), resident<Kernel>()),
                Kernel{body, count, result.as<Totals>()});
    return read(space, result.as<Totals>());
  }

  template <Summation How, class Body>
  void sum_rows(const RowCounts& counts, const Body& body) const {
    using Scalar = typename Body::Scalar;
    using Sum = std::conditional_t<How == Summation::exact, ExactSum<Scalar>, OrderedSum<Scalar>>;
    gpu::sum_rows<Gpu, Sum>(space, counts, body);
  }

  template <class Body>
  void add_exactly(Index rows, Index columns, const Body& body, LongAccumulator* sums) const {
    using Kernel = AddExactly<Gpu, Body>;
    // No team may get more terms than its accumulator takes without carrying.
    const Index shares =
        std::max(std::min(divide_up(rows, Kernel::Scratch::step), resident<Kernel>() / columns),
                 divide_up(rows, LongAccumulator::terms_between_carries));
    Gpu::launch(space, shares * columns, Kernel{body, rows, columns, sums});
  }

  Index prefix_sums(Indices numbers, Index count) const {
    queue_prefix_sums<Gpu>(space, numbers, count);
    return read(space, numbers, count);
  }

  Sorted sort(Indices keys, Index count, Index bound, Lifetime lifetime) const {
    return radix_sort<Gpu>(space, keys, Stretches::of(count), bound, lifetime);
  }

 private:
  /// The teams that the device holds at once.
  template <class Kernel>
  Index resident() const {
    return space.backend->concurrency(space) / Kernel::team_size;
  }
};

}  // namespace reprosparse::impl::gpu
