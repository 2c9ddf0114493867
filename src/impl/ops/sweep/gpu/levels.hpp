// Finds every row's level in one launch. A row has a few lanes, in serial order, and each polls the
// level of one term at a time: those of its own team in scratch, and the others in memory. A wave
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
  static constexpr int team_size = 512;
  static constexpr int teams_per_unit = 4;
  /// A longer row is not searched for the row before it.
  static constexpr int most_searched_terms = 256;
  /// Of a level that is not yet known, and of the term after a lane's last.
  static constexpr int none = -1;
  struct Scratch {
    int levels[team_size];
    int ticket;
  };

  TermsView terms;
  Direction direction;
  /// A row has 2^share_bits lanes.
  int share_bits;
  /// After them comes the count of tickets, which also starts as `none`.
  int* levels;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto wave = team.template group<Gpu::lanes>();
    scratch.levels[team.rank()] = none;
    const int ticket = take_ticket<Gpu>(team, levels + terms.rows, scratch.ticket) - none;
    const int first = ticket * (team_size >> share_bits);
    const int step = first + (team.rank() >> share_bits);
    const int last_share = (1 << share_bits) - 1;
    const int share = team.rank() & last_share;
    const Range entries = step < terms.rows ? terms(flipped(step)) : Range{};
    // A row's lanes lie in one chain. These are the lanes of this one's, up to itself.
    const bool starts_chain = wave.lane() == 0 || (share == 0 && !needs(entries, step - 1));
    const std::uint64_t up_to_own = ~std::uint64_t{0} >> (63 - wave.lane());
    const int chain_lane = 63 - leading_zeros(wave.ballot(starts_chain) & up_to_own);
    const std::uint64_t chain = up_to_own >> chain_lane << chain_lane;
    const int place_in_chain = wave.lane() - chain_lane;
    const int longest_chain = group_maximum(wave, place_in_chain);
    const int chain_step = step - (place_in_chain >> share_bits);

    // The lane's next term that lies before the chain. In a sorted row the earliest come first.
    const NarrowColumns columns(terms.columns);
    const int stride = direction.rises ? last_share + 1 : -last_share - 1;
    Index k = direction.rises ? entries.begin + share : entries.end - 1 - share;
    Index left = (entries.end - entries.begin + last_share - share) >> share_bits;
    const auto take_term = [&] {
      int other = none;
      for (; left > 0 && other == none; --left, k += stride) {
        other = flipped(columns[k]) < chain_step ? flipped(columns[k]) : none;
      }
      return other;
    };
    const auto poll = [&](int other) {
      if (other >= first) {
        return Gpu::template poll<Scope::team>(&scratch.levels[other - first]);
      }
      return other != none ? Gpu::template poll<Scope::device>(levels + flipped(other)) : int{none};
    };

    bool is_open = step < terms.rows && share == last_share;
    int level = 0;
    for (int next = take_term();;) {
      const std::uint64_t waiting = wave.ballot(next != none);
      const bool ends = is_open && (waiting & chain) == 0;
      if (wave.ballot(ends) != 0) {
        level = most_in_chain(wave, level - step, place_in_chain, longest_chain) + step;
      }
      if (ends) {
        Gpu::template publish<Scope::team>(&scratch.levels[step - first], level);
        Gpu::template publish<Scope::device>(levels + flipped(step), level);
        is_open = false;
      }
      if (waiting == 0) {
        return;
      }
      int found = poll(next);
      for (; wave.ballot(found != none) == 0; found = poll(next)) {
        Gpu::yield();
      }
      if (found != none) {
        level = larger(level, found + 1);
        next = take_term();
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

  /// The largest value from the start of a lane's chain up to its own `place` there.
  template <class Wave>
  static REPROSPARSE_DEVICE int most_in_chain(const Wave& wave, int value, int place, int longest) {
    for (int distance = 1; distance <= longest; distance *= 2) {
      const int before = wave.shuffle(value, larger(wave.lane() - distance, 0));
      value = place >= distance ? larger(value, before) : value;
    }
    return value;
  }
};

/// More lanes shorten the wait for a row, but a wave then has fewer rows and a shorter chain.
inline int level_share_bits(const Terms& terms) {
  constexpr Index few_rows = Index{1} << 17;
  // One lane takes a term in the time that a device takes so many rows.
  constexpr Index rows_a_term = 256;
  const Index rows = terms.rows();
  if (rows <= rows_a_term * terms.longest_row() || (rows <= few_rows && terms.count() > 2 * rows)) {
    return 2;
  }
  return terms.count() > 4 * rows ? 1 : 0;
}

template <class Gpu>
IndexBuffer find_levels(Space space, const Terms& terms, Direction direction) {
  using Kernel = FindLevels<Gpu>;
  const Index rows = terms.rows();
  IndexBuffer levels =
      allocate_indices(space, "ReproSparse::sweep::levels", rows + 1, rows, Lifetime::call);
  fill_indices(space, levels.view(), rows + 1, Kernel::none);
  const int share_bits = level_share_bits(terms);
  Gpu::launch(space, divide_up<Index>(rows << share_bits, Kernel::team_size),
              Kernel{terms.view(), direction, share_bits, levels.buffer.as<int>()});
  return levels;
}

}  // namespace reprosparse::impl::gpu
