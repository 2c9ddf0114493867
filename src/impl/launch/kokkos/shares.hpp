// Deals the items of a loop to the threads of a plain `RangePolicy`.
#pragma once

#include <Kokkos_Core.hpp>

#include "impl/launch/bodies.hpp"
#include "impl/numerics/float_environment.hpp"

namespace reprosparse::impl::kokkos {

/// The items `begin`, `begin + step` and so on, below `end`.
struct Share {
  Index begin;
  Index end;
  Index step;
};

template <class Exec>
constexpr bool runs_on_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

/// A host thread takes adjacent items. On a device, adjacent threads do.
template <class Exec, class Work>
struct DealShares {
  Work work;
  Index count;
  Index shares;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index column = thread / shares;
    const Index share = thread % shares;
    if constexpr (runs_on_host<Exec>) {
      const FloatEnvironment environment;
      const Index size = divide_up(count, shares);
      work(Share{share * size, smaller(count, (share + 1) * size), 1}, column);
    } else {
      work(Share{share, count, shares}, column);
    }
  }
};

template <class Exec>
auto policy(Space space, Index count) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(
      *static_cast<const Exec*>(space.instance), 0, count);
}

/// Calls `work(share, column)` on shares that cover `count` items of each column. Shares have at
/// least `grain` items, where there are that many.
template <class Exec, class Work>
void for_each_share(Space space, const char* label, Index count, Index columns, Index grain,
                    const Work& work) {
  const Index enough = Index{8} * space.backend->concurrency(space);
  const Index shares = smaller(divide_up(count, grain), enough);
  if (count > 0) {
    Kokkos::parallel_for(label, policy<Exec>(space, shares * columns),
                         DealShares<Exec, Work>{work, count, shares});
  }
}

}  // namespace reprosparse::impl::kokkos
