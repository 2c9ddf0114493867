// Deals a small triangle's rows to waves with one team, which saves a dozen launches and the wait
// for the levels' extent. It sorts by counting, so the rows of one key come in any order.
#pragma once

#include "impl/ops/sweep/gpu/polled_sweep.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
struct DealFewRows {
  static constexpr const char* label = "ReproSparse::sweep::deal_few_rows";
  static constexpr int team_size = 1024;
  static constexpr int teams_per_unit = 1;
  static constexpr int per_thread = 16;
  static constexpr int most_rows = team_size * per_thread;
  struct Scratch {
    TeamScan<Gpu, int, team_size> scan;
    int last_level;
    int spans;
  };

  /// Enough for one chunk, and on a mesh for all that `polled_tiling` asks for.
  static REPROSPARSE_INLINE int most_keys(Index rows) { return 2 * static_cast<int>(rows) + 16; }

  TermsView terms;
  Index term_count;
  Direction direction;
  Indices levels;
  /// Workspace for `most_keys`. A key's low half counts its rows, and later those before them. Its
  /// high half has a bit for each width among them.
  int* keys;
  int* rows;
  /// At first, 1 in each slot that starts a wave.
  int* waves_before;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const LevelExtent extent = measure(team, scratch);
    Tiling tiling = polled_tiling(extent, terms.rows, term_count);
    while (tiling.key_bound(extent.count) > most_keys(terms.rows)) {
      tiling.chunks /= 2;
    }
    const auto bound = static_cast<int>(tiling.key_bound(extent.count));
    for (int key = team.rank(); key < bound; key += team_size) {
      keys[key] = 0;
    }
    team.barrier();

    const auto chunk_rows = static_cast<int>(tiling.chunk_rows(terms.rows));
    int own_keys[per_thread];
    int places[per_thread];
    for_own_steps(team, [&](int j, int step) {
      const Range entries = terms(direction(step));
      own_keys[j] = static_cast<int>(tiling.key_of(levels[direction(step)], step / chunk_rows));
      Gpu::atomic_or(keys + own_keys[j], sweep_width(entries.end - entries.begin) << half_bits);
      places[j] = Gpu::atomic_add(keys + own_keys[j], 1);
    });
    team.barrier();
    sum_low_halves(team, scratch, keys, bound);
    team.barrier();
    for_own_steps(team, [&](int j, int step) {
      const int word = keys[own_keys[j]];
      const int place = places[j] & low_half;
      const auto widths = static_cast<std::uint32_t>(word >> half_bits);
      const int wave_rows = Gpu::lanes >> (31 - leading_zeros(widths));
      rows[(word & low_half) + place] = static_cast<int>(direction(step));
      waves_before[(word & low_half) + place] = (place & (wave_rows - 1)) == 0 ? 1 : 0;
    });
    if (team.rank() == 0) {
      waves_before[terms.rows] = 0;
    }
    team.barrier();
    sum_low_halves(team, scratch, waves_before, static_cast<int>(terms.rows) + 1);
  }

 private:
  static constexpr int half_bits = 16;
  static constexpr int low_half = (1 << half_bits) - 1;

  template <class Team, class Visit>
  REPROSPARSE_DEVICE void for_own_steps(const Team& team, const Visit& visit) const {
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int step = j * team_size + team.rank(); step < terms.rows) {
        visit(j, step);
      }
    }
  }

  template <class Team>
  REPROSPARSE_DEVICE LevelExtent measure(const Team& team, Scratch& scratch) const {
    if (team.rank() == 0) {
      scratch.last_level = scratch.spans = 0;
    }
    team.barrier();
    int last = 0;
    for_own_steps(team,
                  [&](int /*j*/, int row) { last = larger(last, static_cast<int>(levels[row])); });
    Gpu::atomic_max(&scratch.last_level, group_maximum(team.template group<Gpu::lanes>(), last));
    if (const Index row = team.rank() * LevelExtent::span_rows; row < terms.rows) {
      Gpu::atomic_add(&scratch.spans, static_cast<int>(sampled_span(levels, terms.rows, row)));
    }
    team.barrier();
    return LevelExtent::of(scratch.last_level, scratch.spans, terms.rows);
  }

  /// Replaces each word's low half by the sum of those before it.
  template <class Team>
  static REPROSPARSE_DEVICE void sum_low_halves(const Team& team, Scratch& scratch, int* words,
                                                int count) {
    const int share = divide_up(count, int{team_size});
    const int first = team.rank() * share;
    const int end = smaller(first + share, count);
    int own = 0;
    for (int i = first; i < end; ++i) {
      own += words[i] & low_half;
    }
    int before = scratch.scan(team, own).before;
    for (int i = first; i < end; ++i) {
      const int word = words[i];
      words[i] = (word & ~low_half) | before;
      before += word & low_half;
    }
  }
};

}  // namespace reprosparse::impl::gpu
