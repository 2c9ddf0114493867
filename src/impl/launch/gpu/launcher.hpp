// The functions of launch.hpp on a `Gpu`.
#pragma once

#include <algorithm>

#include "impl/launch/gpu/columns.hpp"
#include "impl/launch/gpu/fold_rows.hpp"
#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/gpu/radix_sort.hpp"
#include "impl/launch/gpu/row_sums.hpp"

namespace reprosparse::impl::gpu {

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
  void transform(Index rows, Index columns, const Body& body) const {
    using Kernel = Transform<Body>;
    Gpu::launch(space, divide_up(rows, Kernel::step) * columns, Kernel{body, rows, columns});
  }

  template <class Body>
  Totals reduce(Index count, const Body& body) const {
    using Kernel = Reduce<Gpu, Body>;
    const Buffer result = zeroed_counters(space, "ReproSparse::totals", Index{2} * Totals::size);
    Gpu::launch(
        space, std::clamp<Index>(resident<Kernel>(), 1, divide_up<Index>(count, Kernel::team_size)),
        Kernel{body, count, result.as<Totals>()});
    return read(space, result.as<Totals>());
  }

  template <Summation How, class Body>
  void sum_rows(const RowCounts& counts, const Body& body) const {
    using Scalar = typename Body::Scalar;
    using Sum = std::conditional_t<How == Summation::exact, ExactSum<Scalar>, OrderedSum<Scalar>>;
    if constexpr (How == Summation::exact) {
      using Kernel = WavePerRow<Gpu, Body>;
      if (counts.entries >= Kernel::least_mean_terms * counts.rows) {
        return Gpu::launch(space, counts.rows * counts.vectors, Kernel{body, counts.rows});
      }
    }
    gpu::sum_rows<Gpu, Sum>(space, counts, body);
  }

  template <class Body>
  void add_exactly(Index rows, Index columns, const Body& body, LongAccumulator* sums) const {
    using Kernel = AddExactly<Gpu, Body>;
    // No team may get more terms than its accumulator takes without carrying.
    const Index shares = std::max(shares_of<Kernel>(rows, columns),
                                  divide_up(rows, LongAccumulator::terms_between_carries));
    Gpu::launch(space, shares * columns, Kernel{body, rows, columns, sums});
  }

  template <class Body>
  void raise_maxima(Index rows, Index columns, const Body& body, std::uint64_t* maxima) const {
    using Kernel = RaiseMaxima<Gpu, Body>;
    Gpu::launch(space, shares_of<Kernel>(rows, columns) * columns,
                Kernel{body, rows, columns, maxima});
  }

  Index prefix_sums(Indices numbers, Index count) const {
    queue_prefix_sums<Gpu>(space, numbers, count);
    return read(space, numbers, count);
  }

  Sorted sort(Indices keys, Index count, Index bound, Lifetime lifetime) const {
    return radix_sort<Gpu>(space, keys, Stretches::of(count), bound, lifetime);
  }

 private:
  /// The teams that the device holds at once. A unit has the threads of 8.
  template <class Kernel>
  Index resident() const {
    return space.backend->concurrency(space) / Kernel::team_size * Kernel::teams_per_unit / 8;
  }

  /// Teams for each of the columns. All run at once, and so end together.
  template <class Kernel>
  Index shares_of(Index rows, Index columns) const {
    return std::clamp<Index>(resident<Kernel>() / columns, 1, divide_up(rows, Kernel::step));
  }
};

template <class Gpu, class Body>
void fold_rows(const Launcher<Gpu>& launcher, Index rows, Index entries, const Body& body) {
  FoldRows<Gpu, Body>::launch(launcher.space, rows, entries, body);
}

}  // namespace reprosparse::impl::gpu
