// Finds every row's level in one launch. A thread has a row, in serial order, and polls the levels
// of its terms a few at a time: those of its own team in scratch, and the others in memory. A wave
// polls for all its rows in one loop, so they may need each other. Where each needs the one before,
// as along the lines of a grid, a scan gives a whole chain of them their levels at once.
#pragma once

#include "impl/launch/indices.hpp"
#include "impl/ops/sweep/gpu/polling.hpp"
#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
struct FindLevels {
  static constexpr const char* label = "ReproSparse::sweep::levels";
  static constexpr int team_size = 1024;
  static constexpr int teams_per_unit = 2;
  static constexpr int batch = 4;
  /// A longer row is not searched for the row before it.
  static constexpr int most_searched_terms = 256;
  /// Of a level that is not yet known, and of a term that is no longer awaited.
  static constexpr int none = -1;
  struct Scratch {
    int levels[team_size];
    int ticket;
  };

  TermsView terms;
  Direction direction;
  /// After them comes the count of tickets, which also starts as `none`.
  int* levels;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    scratch.levels[team.rank()] = none;
    const int first =
        (take_ticket<Gpu>(team, levels + terms.rows, scratch.ticket) - none) * team_size;
    const int step = first + team.rank();
    bool is_open = step < terms.rows;
    Range rest = is_open ? terms(flipped(step)) : Range{};
    // The lanes of this one's chain, up to itself.
    const std::uint64_t up_to_own = ~std::uint64_t{0} >> (63 - wave.lane());
    const int chain_lane =
        63 - leading_zeros(wave.ballot(wave.lane() == 0 || !needs(rest, step - 1)) & up_to_own);
    const int place_in_chain = wave.lane() - chain_lane;
    const int longest_chain = group_maximum(wave, place_in_chain);

    const auto poll = [&](int other) {
      if (other >= first) {
        return Gpu::template poll<Scope::team>(&scratch.levels[other - first]);
      }
      return other != none ? Gpu::template poll<Scope::device>(levels + flipped(other)) : int{none};
    };
    int needed[batch] = {none, none, none, none};
    int next = none;
    int level = 0;
    while (true) {
      if (next == none) {
        take_batch(rest, step - place_in_chain, needed);
      }
      int found[batch];
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        found[j] = poll(needed[j]);
      }
      next = none;
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        level = larger(level, found[j] + 1);
        needed[j] = found[j] == none ? needed[j] : none;
        next = larger(next, needed[j]);
      }
      const bool has_more = next == none && rest.begin < rest.end;
      const std::uint64_t waiting = wave.ballot(next != none || has_more);
      const bool ends = is_open && (waiting & up_to_own) >> chain_lane == 0;
      if (wave.ballot(ends) != 0) {
        level = along_chain(wave, level, place_in_chain, longest_chain);
        if (ends) {
          Gpu::template publish<Scope::team>(&scratch.levels[team.rank()], level);
          Gpu::template publish<Scope::device>(levels + flipped(step), level);
          is_open = false;
        }
      }
      if (waiting == 0) {
        return;
      }
      // A wave with nothing to do polls one word a lane, and leaves the cycles to others.
      if (wave.ballot(has_more) == 0) {
        while (wave.ballot(poll(next) != none) == 0) {
          Gpu::yield();
        }
      }
    }
  }

 private:
  REPROSPARSE_DEVICE int flipped(int i) const {
    return direction.rises ? i : static_cast<int>(direction.rows) - 1 - i;
  }

  REPROSPARSE_DEVICE bool needs(Range entries, int step) const {
    const NarrowColumns columns = NarrowColumns(terms.columns).from(entries.begin);
    const Index count = entries.end - entries.begin;
    bool is_found = false;
    for (int k = 0; k < count && count <= most_searched_terms; ++k) {
      is_found = is_found || columns[k] == flipped(step);
    }
    return is_found;
  }

  /// The next terms' steps, as far as they are before `bound`. In a sorted row the earliest come
  /// first.
  REPROSPARSE_DEVICE void take_batch(Range& rest, int bound, int (&needed)[batch]) const {
    const NarrowColumns columns(terms.columns);
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      const int other = rest.begin + j < rest.end
                            ? flipped(columns[direction.rises ? rest.begin + j : rest.end - 1 - j])
                            : bound;
      needed[j] = other < bound ? other : none;
    }
    direction.rises ? rest.begin += batch : rest.end -= batch;
  }

  /// Raises each level above those before it in its chain.
  template <class Wave>
  static REPROSPARSE_DEVICE int along_chain(const Wave& wave, int level, int place, int longest) {
    for (int distance = 1; distance <= longest; distance *= 2) {
      const int before = wave.shuffle(level, larger(wave.lane() - distance, 0));
      level = place >= distance ? larger(level, before + distance) : level;
    }
    return level;
  }
};

template <class Gpu>
IndexBuffer find_levels(Space space, const TermsView& terms, Direction direction) {
  using Kernel = FindLevels<Gpu>;
  IndexBuffer levels = allocate_indices(space, "ReproSparse::sweep::levels", terms.rows + 1,
                                        terms.rows, Lifetime::call);
  fill_indices(space, levels.view(), terms.rows + 1, Kernel::none);
  Gpu::launch(space, divide_up<Index>(terms.rows, Kernel::team_size),
              Kernel{terms, direction, levels.buffer.as<int>()});
  return levels;
}

}  // namespace reprosparse::impl::gpu
