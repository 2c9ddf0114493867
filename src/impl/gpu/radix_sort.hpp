// A stable radix sort, least significant digit first.
//
// Each pass counts the digits of every team's stretch, takes prefix sums over (digit, team), and
// moves the keys. Within a stretch, a wave ranks one key a lane at a time by ballots, so equal
// digits keep their order. The team then writes its keys in sorted order, which joins the stores
// of each digit.
#pragma once

#include <cstdint>
#include <utility>

#include "impl/backend.hpp"
#include "impl/gpu/primitives.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
struct RadixPass {
  static constexpr const char* label = "ReproSparse::sort::pass";
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;
  static constexpr int team_size = digits;
  static constexpr int teams_per_unit = 4;
  static constexpr int per_thread = 8;
  static constexpr int stretch = team_size * per_thread;
  static constexpr int waves = team_size / Gpu::lanes;
  struct Scratch {
    int counts[waves][digits];
    /// For each digit, its place in the result less its place in the sorted stretch.
    Index shifts[digits];
    /// The stretch's positions, sorted.
    std::uint16_t sources[stretch];
    TeamScan<Gpu, int, team_size> scan;
  };

  Indices keys;
  Indices order;
  Index count;
  int shift;
  /// By digit, then team: the counts after the first launch, their prefix sums for the second.
  Indices places;
  /// Absent in the first launch.
  Indices sorted_keys;
  Indices sorted_order;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    int* const counts = scratch.counts[team.rank() / Gpu::lanes];
    for (int digit = wave.lane(); digit < digits; digit += Gpu::lanes) {
      counts[digit] = 0;
    }
    wave.sync();

    const Index first =
        team.index() * stretch + Index{team.rank() - wave.lane()} * per_thread + wave.lane();
    Index own[per_thread];
    int ranks[per_thread];
    REPROSPARSE_UNROLL
    for (Index j = 0; j < per_thread; ++j) {
      own[j] = first + j * Gpu::lanes < count ? keys[first + j * Gpu::lanes] : -1;
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      ranks[j] = rank_in_wave(wave, own[j], counts);
    }
    team.barrier();

    int total = 0;
    for (const auto& wave_counts : scratch.counts) {
      total += wave_counts[team.rank()];
    }
    const Index place = team.rank() * team.count() + team.index();
    if (sorted_keys.data == nullptr) {
      places.set(place, total);
      return;
    }
    int before = scratch.scan(team, total).before;
    scratch.shifts[team.rank()] = places[place] - before;
    for (auto& wave_counts : scratch.counts) {
      const int in_wave = wave_counts[team.rank()];
      wave_counts[team.rank()] = before;
      before += in_wave;
    }
    team.barrier();

    const Index start = team.index() * stretch;
    REPROSPARSE_UNROLL
    for (Index j = 0; j < per_thread; ++j) {
      if (own[j] >= 0) {
        scratch.sources[counts[digit_of(own[j])] + ranks[j]] =
            static_cast<std::uint16_t>(first + j * Gpu::lanes - start);
      }
    }
    team.barrier();
    move_keys(scratch, start, team.rank());
  }

 private:
  REPROSPARSE_DEVICE void move_keys(const Scratch& scratch, Index start, int thread) const {
    const auto size = static_cast<int>(smaller<Index>(count - start, stretch));
    Index own[per_thread];
    Index origins[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const Index source = start + scratch.sources[smaller(j * team_size + thread, size - 1)];
      own[j] = keys[source];
      origins[j] = order.or_identity(source);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int i = j * team_size + thread; i < size) {
        sorted_keys.set(scratch.shifts[digit_of(own[j])] + i, own[j]);
        sorted_order.set(scratch.shifts[digit_of(own[j])] + i, origins[j]);
      }
    }
  }

  REPROSPARSE_DEVICE int digit_of(Index key) const {
    return static_cast<int>(key >> shift) & (digits - 1);
  }

  /// How many earlier keys of this wave have the same digit. A negative key stands for none.
  template <class Wave>
  REPROSPARSE_DEVICE int rank_in_wave(const Wave& wave, Index key, int* counts) const {
    const int digit = digit_of(key);
    std::uint64_t same = wave.ballot(key >= 0);
    REPROSPARSE_UNROLL
    for (int bit = 0; bit < digit_bits; ++bit) {
      const bool set = (digit >> bit & 1) != 0;
      const std::uint64_t lanes_set = wave.ballot(set);
      same &= set ? lanes_set : ~lanes_set;
    }
    const int earlier_rounds = counts[digit];
    const int earlier_lanes = count_before(wave, same);
    wave.sync();  // All have read the count before one of them raises it.
    if (key >= 0 && earlier_lanes == 0) {
      counts[digit] = earlier_rounds + count_bits(same);
    }
    wave.sync();
    return earlier_rounds + earlier_lanes;
  }
};

template <class Gpu>
Sorted radix_sort(Space space, Indices keys, Index count, Index bound, Lifetime lifetime) {
  using Pass = RadixPass<Gpu>;
  int passes = 1;
  while (passes * Pass::digit_bits < 63 && (bound - 1) >> (passes * Pass::digit_bits) != 0) {
    ++passes;
  }
  const auto new_arrays = [&](Lifetime kept) {
    return Sorted{allocate_indices(space, "ReproSparse::sort::keys", count, bound, kept),
                  allocate_indices(space, "ReproSparse::sort::order", count, count, kept)};
  };
  Sorted result = new_arrays(lifetime);
  const Sorted spare = passes > 1 ? new_arrays(Lifetime::call) : Sorted{};
  const auto teams = divide_up<Index>(count, Pass::stretch);
  const IndexBuffer places = allocate_indices(space, "ReproSparse::sort::places",
                                              teams * Pass::digits + 1, count, Lifetime::call);
  Indices order;
  for (int pass = 0; pass < passes; ++pass) {
    const Sorted& to = (passes - pass) % 2 == 1 ? result : spare;
    Pass kernel{keys, order, count, pass * Pass::digit_bits, places.view(), {}, {}};
    Gpu::launch(space, teams, kernel);
    queue_prefix_sums<Gpu>(space, places.view(), teams * Pass::digits);
    keys = kernel.sorted_keys = to.keys.view();
    order = kernel.sorted_order = to.order.view();
    Gpu::launch(space, teams, kernel);
  }
  return result;
}

}  // namespace reprosparse::impl::gpu
