// A stable radix sort, lowest digit first. In each pass a thread counts the digits of a block of
// keys and, after prefix sums over (digit, block), moves them.
#pragma once

#include "impl/launch/bodies.hpp"

namespace reprosparse::impl::kokkos {

struct SortBlocks {
  static constexpr const char* label = "ReproSparse::sort";
  static constexpr int digit_bits = 6;
  static constexpr Index digits = 1 << digit_bits;
  static constexpr Index block_keys = 512;

  Indices keys;
  /// Absent in the first pass.
  Indices order;
  Index count;
  int shift;
  Indices places;
  /// Absent while counting.
  Indices sorted_keys = {};
  Indices sorted_order = {};

  REPROSPARSE_INLINE void operator()(Index block) const {
    const Index blocks = divide_up(count, Index{block_keys});
    for (Index i = block * block_keys; i < smaller(count, (block + 1) * block_keys); ++i) {
      const Index counter = (keys[i] >> shift & (digits - 1)) * blocks + block;
      const Index place = places[counter];
      places.set(counter, place + 1);
      if (sorted_keys.data != nullptr) {
        sorted_keys.set(place, keys[i]);
        sorted_order.set(place, order.or_identity(i));
      }
    }
  }
};

template <class Launcher>
Sorted radix_sort(const Launcher& launcher, Indices keys, Index count, Index bound,
                  Lifetime lifetime) {
  const Space space = launcher.space;
  const int passes = divide_up(bits_below(bound), SortBlocks::digit_bits);
  const Sorted result = Sorted::allocate(space, count, bound, lifetime);
  const Sorted spare = Sorted::allocate(space, passes > 1 ? count : 0, bound, Lifetime::call);
  const Index blocks = divide_up(count, SortBlocks::block_keys);
  const Index counters = blocks * SortBlocks::digits;
  const IndexBuffer places =
      allocate_indices(space, "ReproSparse::sort::places", counters + 1, count, Lifetime::call);
  Indices order;
  for (int number = 0; number < passes; ++number) {
    const Sorted& to = (passes - number) % 2 == 1 ? result : spare;
    SortBlocks pass{keys, order, count, number * SortBlocks::digit_bits, places.view()};
    fill_indices(space, places.view(), counters, 0);
    launcher.for_each(blocks, pass);
    launcher.prefix_sums(places.view(), counters);
    keys = pass.sorted_keys = to.keys.view();
    order = pass.sorted_order = to.order.view();
    launcher.for_each(blocks, pass);
  }
  return result;
}

}  // namespace reprosparse::impl::kokkos
