// A whole sweep in one launch, on rows that poll (polling.hpp).
//
// A wave has rows of one level, so they never wait for each other, and gives each as many lanes as
// its longest needs. They load the row's values, and then wait for its x: first for those of other
// teams, in memory, and then for those of their own team, in scratch, which takes half the time.
// Each time the wave first polls only the latest that it needs. Waves that polled all their terms
// would clog the cache, and take the cycles of those that have work.
#pragma once

#include "impl/launch/gpu/sums.hpp"
#include "impl/ops/sweep/gpu/polled_sweep.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct SolveRows {
  static constexpr const char* label = "ReproSparse::sweep::poll";
  /// As large as the registers allow. Half of it took up to 1.1 times as long.
  static constexpr int team_size = sizeof(Scalar) > 8 ? 512 : 1024;
  static constexpr int teams_per_unit = 1;
  /// Colours are few and wide, so smaller teams spread each over more units. That took 0.8 times as
  /// long.
  static constexpr int colour_team_size = 128;
  struct Scratch {
    /// The results of the team's slots, and then a word that has always arrived.
    Scalar known[team_size + 1];
    /// For SOR. Registers are too scarce for it.
    Scalar previous[team_size];
    int ticket;
  };

  SolveRow<Scalar> solve;
  PolledWaves waves;
  int vectors;
  int team_waves;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    scratch.known[team.rank()] = awaited<Scalar>();
    if (team.rank() == 0) {
      scratch.known[team_size] = {};
    }
    const int ticket = take_ticket<Gpu>(team, waves.tickets, scratch.ticket);
    const int first_wave = ticket / vectors * team_waves;
    const int own_wave = first_wave + team.rank() / Gpu::lanes;
    if (own_wave >= waves.count) {
      return;
    }
    Scalar* known = &solve.known()(0, ticket % vectors);
    const auto team_first = static_cast<unsigned>(waves.starts[first_wave]);
    const int first = waves.starts[own_wave];
    const int rows = waves.starts[own_wave + 1] - first;
    const Sources from{opaque(known), scratch, team_first, first - team_first};
    const Range entries = wave.lane() < rows ? solve.entries(first + wave.lane()) : Range{};
    const int longest = group_maximum(
        wave, static_cast<int>(smaller<Index>(entries.end - entries.begin, chunk_terms)));
    if (longest <= held_terms / 2) {
      solve_rows<1, held_terms / 2>(team, from, rows);
    } else {
      solve_with_width<1>(team, from, rows, sweep_width(longest));
    }
  }

 private:
  static constexpr unsigned no_column = largest_int32;

  /// Where a wave's x come from.
  struct Sources {
    Scalar* memory;
    Scratch& scratch;
    /// The slots of the team's earlier waves, which are in scratch.
    unsigned team_first;
    unsigned near_slots;

    REPROSPARSE_DEVICE bool is_near(unsigned column) const {
      return column - team_first < near_slots;
    }
  };

  template <int Width, class Team>
  REPROSPARSE_DEVICE void solve_with_width(const Team& team, const Sources& from, int rows,
                                           int width) const {
    if constexpr (Width < widest_group) {
      if (width > Width) {
        return solve_with_width<2 * Width>(team, from, rows, width);
      }
    }
    solve_rows<Width, held_terms>(team, from, rows);
  }

  template <int Width, int Held, class Team>
  REPROSPARSE_DEVICE void solve_rows(const Team& team, const Sources& from, int rows) const {
    const auto group = lockstep_group<Gpu, Width>(team);
    Scratch& scratch = from.scratch;
    const int row = group.wave.lane() / Width;
    const int place = static_cast<int>(from.near_slots) + (row < rows ? row : 0);
    const Index slot = from.team_first + place;
    const Range entries = row < rows ? solve.entries(slot) : Range{};
    const Index shift = solve.shift(slot);
    auto ending = solve.ending(slot, scratch.ticket % vectors);
    // Where this lane publishes, if it does.
    int own_place = row < rows && group.lane() == 0 ? place : -1;
    if (opaque(own_place) >= 0) {
      scratch.previous[own_place] = ending.previous;
    }

    Scalar sum;
    if constexpr (Width == widest_group) {
      sum = long_sum(group, from, entries, shift);
    } else {
      sum = held_sum<Held>(group, from, entries, shift);
    }
    if (own_place >= 0) {
      ending.previous = scratch.previous[own_place];
      const Scalar x = solve.result(ending, sum);
      publish_value<Gpu, Scope::team>(&scratch.known[own_place], x);
      publish_value<Gpu, Scope::device>(from.memory + from.team_first + own_place, x);
      solve.by_row()(solve.row(from.team_first + opaque(own_place)), scratch.ticket % vectors) = x;
    }
  }

  /// The sum of as many of the entries as the group holds. Beyond eight lanes, each eight have a
  /// stretch of the terms, and hand the running sums on to the next.
  template <int Held, class Group>
  REPROSPARSE_DEVICE Scalar held_sum(const Group& group, const Sources& from, Range entries,
                                     Index shift) const {
    constexpr int stride = smaller<int>(Group::width, sum_lanes);
    constexpr int own = smaller(Held, sum_lanes / stride);
    const Index first =
        entries.begin + group.lane() % stride + group.lane() / stride * (stride * Held);
    const auto count = static_cast<int>(smaller<Index>(entries.end - first, chunk_terms));
    const int* const all_columns = static_cast<const int*>(solve.view().columns.data) + first;
    unsigned columns[Held];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      columns[j] = j * stride < count ? all_columns[j * stride] : no_column;
    }
    Scalar terms[Held];
    solve.template load_values<stride>(terms, first, shift, count);
    const int latest_near = multiply_far(group.wave, from, columns, terms);
    if (latest_near >= 0) {
      multiply_near(from, latest_near, columns, terms);
    }

    Scalar sums[own];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      sums[j % own] = j < own ? terms[j] : add(sums[j % own], terms[j]);
    }
    if constexpr (Group::width > stride) {
      REPROSPARSE_UNROLL
      for (int holder = 0; holder < Group::width; holder += stride) {
        sums[0] = group.shuffle(sums[0], holder + group.lane() % stride);
        REPROSPARSE_UNROLL
        for (int j = 0; j < Held && holder + stride < Group::width; ++j) {
          sums[0] = add(sums[0], terms[j]);
        }
      }
    }
    // The running sums did not start from +0, which only decides the sign of a zero.
    return add(join_sums<OrderedSum<Scalar>, stride>(group, sums), Scalar{});
  }

  /// Multiplies the terms whose x is in memory. Returns the latest place in scratch that the wave
  /// needs, or -1.
  template <class Wave, int Held>
  static REPROSPARSE_DEVICE int multiply_far(const Wave& wave, const Sources& from,
                                             unsigned (&columns)[Held], Scalar (&terms)[Held]) {
    Scalar x[Held];
    int latest_far = -1;
    int latest_near = -1;
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      const auto column = static_cast<int>(columns[j]);
      const bool is_near = from.is_near(columns[j]);
      x[j] = columns[j] != no_column && !is_near ? awaited<Scalar>() : Scalar{};
      latest_far = columns[j] < from.team_first ? larger(latest_far, column) : latest_far;
      latest_near = is_near ? larger<int>(latest_near, column - from.team_first) : latest_near;
    }
    latest_far = group_maximum(wave, latest_far);
    latest_near = group_maximum(wave, latest_near);
    if (latest_far >= 0) {
      wait_for<Gpu, Scope::device>(from.memory + latest_far);
    }
    for (;; Gpu::yield()) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Held; ++j) {
        const Scalar* const address = from.memory + opaque(columns[j]);
        if (!has_arrived(x[j])) {
          x[j] = poll_value<Gpu, Scope::device>(address);
        }
      }
      if (have_arrived(x)) {
        break;
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      terms[j] = from.is_near(columns[j]) ? terms[j] : multiply(terms[j], x[j]);
    }
    return latest_near;
  }

  template <int Held>
  static REPROSPARSE_DEVICE void multiply_near(const Sources& from, int latest,
                                               const unsigned (&columns)[Held],
                                               Scalar (&terms)[Held]) {
    unsigned places[Held];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      places[j] = from.is_near(columns[j]) ? columns[j] - from.team_first : team_size;
      opaque(places[j]);
    }
    wait_for<Gpu, Scope::team>(from.scratch.known + latest);
    Scalar x[Held];
    for (;; Gpu::yield()) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Held; ++j) {
        x[j] = poll_value<Gpu, Scope::team>(from.scratch.known + places[j]);
      }
      if (have_arrived(x)) {
        break;
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < Held; ++j) {
      terms[j] = places[j] == team_size ? terms[j] : multiply(terms[j], x[j]);
    }
  }

  /// Only rows of several chunks touch the tree, which does not fit registers.
  union LazyTree {
    REPROSPARSE_DEVICE LazyTree() {}  // NOLINT(modernize-use-equals-default): leaves it unset
    ChunkTree<Scalar> tree;
  };

  static REPROSPARSE_DEVICE_OUT_OF_LINE Scalar add_chunk(LazyTree& lazy, Scalar sum, bool is_first,
                                                         bool is_last) {
    if (is_first) {
      lazy.tree = {};
    }
    return lazy.tree.add(sum, is_last);
  }

  template <class Group>
  REPROSPARSE_DEVICE Scalar long_sum(const Group& group, const Sources& from, Range rest,
                                     Index shift) const {
    LazyTree lazy;
    Scalar sum{};
    for (bool is_first = true; group.anywhere(rest.begin < rest.end); is_first = false) {
      const bool has_chunk = rest.begin < rest.end;
      const Scalar chunk = held_sum<held_terms>(group, from, rest, shift);
      rest.begin += has_chunk ? chunk_terms : 0;
      const bool is_last = rest.begin >= rest.end;
      if (has_chunk) {
        sum = is_first && is_last ? chunk : add_chunk(lazy, chunk, is_first, is_last);
      }
    }
    return sum;
  }
};

template <class Gpu, class Scalar>
void PolledSweep<Gpu, Scalar>::run(Space space, const SweepCall& call, const PolledWaves& waves) {
  using Kernel = SolveRows<Gpu, Scalar>;
  const auto vectors = static_cast<int>(call.vectors.b.cols);
  const int threads = waves.follow_colours ? Kernel::colour_team_size : Kernel::team_size;
  const int team_waves = threads / Gpu::lanes;
  Gpu::launch(space, divide_up<Index>(waves.count, team_waves) * vectors,
              Kernel{SolveRow<Scalar>(call), waves, vectors, team_waves}, 0, threads);
}

}  // namespace reprosparse::impl::gpu
