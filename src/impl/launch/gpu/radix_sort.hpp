// A stable radix sort, least significant digit first.
//
// Each pass counts the digits of every team's stretch, takes prefix sums over (digit, team), and
// moves the keys. Within a stretch, a wave ranks one key a lane at a time by ballots, so equal
// digits keep their order. The team then writes its keys in sorted order, which joins the stores
// of each digit.
//
// Segments of the keys can be sorted each on its own. No stretch then crosses a segment's end, and
// the prefix sums run over (segment, digit, team).
#pragma once

#include <cstdint>
#include <utility>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/runtime/backend.hpp"

namespace reprosparse::impl::gpu {

/// The keys that one team takes, which may be none.
struct Stretch {
  static constexpr int most_keys = 2048;

  Range keys;
  /// The teams of its segment.
  Range teams;
};

struct Stretches {
  Index keys;
  Index count;
  /// Absent if all keys are one segment.
  const Stretch* table;

  static Stretches of(Index keys) {
    return {keys, divide_up<Index>(keys, Stretch::most_keys), nullptr};
  }

  REPROSPARSE_DEVICE Stretch operator[](Index team) const {
    const Index first = team * Stretch::most_keys;
    return table != nullptr
               ? table[team]
               : Stretch{{first, smaller(first + Stretch::most_keys, keys)}, {0, count}};
  }
};

/// What both launches of a pass know. A team has a thread for each digit.
struct RadixPass {
  static constexpr int digit_bits = 8;
  static constexpr int digits = 1 << digit_bits;
  static constexpr int per_thread = Stretch::most_keys / digits;

  Indices keys;
  Stretches stretches;
  int shift;
  /// The counts after the first launch, and their prefix sums for the second.
  Indices places;

  REPROSPARSE_DEVICE int digit_of(Index key) const {
    return static_cast<int>(key >> shift) & (digits - 1);
  }

  static REPROSPARSE_DEVICE Index place_of(int digit, Index team, Range teams) {
    return teams.begin * digits + digit * (teams.end - teams.begin) + team - teams.begin;
  }
};

template <class Gpu>
struct CountDigits : RadixPass {
  static constexpr const char* label = "ReproSparse::sort::count";
  static constexpr int team_size = digits;
  static constexpr int teams_per_unit = 6;
  struct Scratch {
    int counts[digits];
  };

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Stretch stretch = stretches[team.index()];
    Index own[per_thread];
    REPROSPARSE_UNROLL
    for (Index j = 0; j < per_thread; ++j) {
      const Index i = stretch.keys.begin + j * team_size + team.rank();
      own[j] = i < stretch.keys.end ? keys[i] : -1;
    }
    scratch.counts[team.rank()] = 0;
    team.barrier();
    REPROSPARSE_UNROLL
    for (const Index key : own) {
      if (key >= 0) {
        Gpu::atomic_add(&scratch.counts[digit_of(key)], 1);
      }
    }
    team.barrier();
    places.set(place_of(team.rank(), team.index(), stretch.teams), scratch.counts[team.rank()]);
  }
};

template <class Gpu>
struct MoveKeys : RadixPass {
  static constexpr const char* label = "ReproSparse::sort::move";
  static constexpr int team_size = digits;
  static constexpr int teams_per_unit = 6;
  static constexpr int waves = team_size / Gpu::lanes;
  struct Scratch {
    int counts[waves][digits];
    /// For each digit, its place in the result less its place in the sorted stretch.
    Index shifts[digits];
    /// The stretch's positions, sorted.
    std::uint16_t sources[Stretch::most_keys];
    TeamScan<Gpu, int, team_size> scan;
  };

  /// Absent in the first pass.
  Indices order;
  Indices sorted_keys;
  Indices sorted_order;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Stretch stretch = stretches[team.index()];
    const Index start = stretch.keys.begin;
    if (start == stretch.keys.end) {
      return;
    }
    const Index place = places[place_of(team.rank(), team.index(), stretch.teams)];
    const auto wave = team.template group<Gpu::lanes>();
    int* const counts = scratch.counts[team.rank() / Gpu::lanes];
    for (int digit = wave.lane(); digit < digits; digit += Gpu::lanes) {
      counts[digit] = 0;
    }
    wave.sync();

    const auto size = static_cast<int>(stretch.keys.end - start);
    const int first = (team.rank() - wave.lane()) * per_thread + wave.lane();
    // Each key's digit, or -1 for none. Its rank then goes above that, in the same register.
    int own[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const int digit = digit_of(keys[start + smaller(first + j * Gpu::lanes, size - 1)]);
      own[j] = first + j * Gpu::lanes < size ? digit : -1;
    }
    REPROSPARSE_UNROLL
    for (int& digit : own) {
      digit |= rank_in_wave(wave, digit, counts) << digit_bits;
    }
    team.barrier();

    int total = 0;
    for (const auto& wave_counts : scratch.counts) {
      total += wave_counts[team.rank()];
    }
    int before = scratch.scan(team, total).before;
    scratch.shifts[team.rank()] = place - before;
    for (auto& wave_counts : scratch.counts) {
      const int in_wave = wave_counts[team.rank()];
      wave_counts[team.rank()] = before;
      before += in_wave;
    }
    team.barrier();

    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (own[j] >= 0) {
        scratch.sources[counts[own[j] % digits] + own[j] / digits] =
            static_cast<std::uint16_t>(first + j * Gpu::lanes);
      }
    }
    team.barrier();
    REPROSPARSE_NO_UNROLL
    for (int i = team.rank(); i < size; i += batch * team_size) {
      move_keys(scratch, start, i, size);
    }
  }

 private:
  /// Keys that a thread has in flight. All eight would cost two teams a unit in registers.
  static constexpr int batch = 4;

  REPROSPARSE_DEVICE void move_keys(const Scratch& scratch, Index start, int first,
                                    int size) const {
    Index own[batch];
    Index origins[batch];
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      const Index source = start + scratch.sources[smaller(first + j * team_size, size - 1)];
      own[j] = keys[source];
      origins[j] = order.or_identity(source);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (const int i = first + j * team_size; i < size) {
        sorted_keys.set(scratch.shifts[digit_of(own[j])] + i, own[j]);
        sorted_order.set(scratch.shifts[digit_of(own[j])] + i, origins[j]);
      }
    }
  }

  /// How many earlier keys of this wave have the same digit. A negative one stands for no key.
  template <class Wave>
  REPROSPARSE_DEVICE int rank_in_wave(const Wave& wave, int digit, int* counts) const {
    std::uint64_t same = wave.ballot(digit >= 0);
    REPROSPARSE_UNROLL
    for (int bit = 0; bit < digit_bits; ++bit) {
      const bool set = (digit >> bit & 1) != 0;
      const std::uint64_t lanes_set = wave.ballot(set);
      same &= set ? lanes_set : ~lanes_set;
    }
    const int earlier_rounds = counts[larger(digit, 0)];
    const int earlier_lanes = count_before(wave, same);
    wave.sync();  // All have read the count before one of them raises it.
    if (digit >= 0 && earlier_lanes == 0) {
      counts[digit] = earlier_rounds + count_bits(same);
    }
    wave.sync();
    return earlier_rounds + earlier_lanes;
  }
};

template <class Gpu>
Sorted radix_sort(Space space, Indices keys, const Stretches& stretches, Index bound,
                  Lifetime lifetime) {
  const int passes = divide_up(bits_below(bound), RadixPass::digit_bits);
  const Index count = stretches.keys;
  Sorted result = Sorted::allocate(space, count, bound, lifetime);
  const Sorted spare = Sorted::allocate(space, passes > 1 ? count : 0, bound, Lifetime::call);
  const Index counters = stretches.count * RadixPass::digits;
  const IndexBuffer places =
      allocate_indices(space, "ReproSparse::sort::places", counters + 1, count, Lifetime::call);
  Indices order;
  for (int number = 0; number < passes; ++number) {
    const Sorted& to = (passes - number) % 2 == 1 ? result : spare;
    const RadixPass pass{keys, stretches, number * RadixPass::digit_bits, places.view()};
    Gpu::launch(space, stretches.count, CountDigits<Gpu>{pass});
    queue_prefix_sums<Gpu>(space, places.view(), counters);
    Gpu::launch(space, stretches.count,
                MoveKeys<Gpu>{pass, order, to.keys.view(), to.order.view()});
    keys = to.keys.view();
    order = to.order.view();
  }
  return result;
}

}  // namespace reprosparse::impl::gpu
