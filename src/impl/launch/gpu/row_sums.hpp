// Sums rows straight from memory, with no preparation and no workspace: a lane group for each
// short row. The chunks of a team's longer rows are shared among its groups, as far as its scratch
// holds their sums; the rows left are summed by the whole team, one after another.
//
// `Rows` says what is summed. It has a `label`, a `Sum`, and
//   count()                       the number of rows, read on the device
//   row(i, vector)                an object with `begin`, `end`, `operator()(k)` for the terms,
//                                 and `whole()`: the matrix's row that they add up to
//   hand_over<Gpu>(whole row)     whether a later kernel takes on an exact sum that is not proved
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "impl/launch/bodies.hpp"
#include "impl/launch/gpu/collectives.hpp"
#include "impl/launch/gpu/sums.hpp"
#include "impl/launch/gpu/team_long_sum.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Rows, int Width>
struct RowSums {
  using Sum = typename Rows::Sum;
  static constexpr const char* label = Rows::label;
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 8;
  static constexpr int groups = team_size / Width;
  /// The long rows whose exact sum could not be rounded at once.
  struct Unproved {
    TeamLongSum<Gpu, typename Sum::Result, team_size> long_sum;
    int rows[groups];
    int count;
  };
  struct Scratch {
    TeamSum<Sum, team_size> team_sum;
    /// The row of each chunk in `team_sum.chunks`, and each row's first chunk there.
    std::uint8_t chunk_rows[chunk_terms];
    int first_chunks[groups];
    int chunks_asked;
    int chunks_given;
    int long_rows[groups];
    int long_count;
    std::conditional_t<Sum::ordered, NoScratch, Unproved> unproved;
  };

  Rows rows;
  int teams_per_vector;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const int vector = static_cast<int>(team.index()) / teams_per_vector;
    const Index position = static_cast<int>(team.index()) % teams_per_vector;
    const Index count = rows.count();
    // With teams to spare, fewer rows a team keeps long rows from queueing up.
    const int per_team = count >= Index{groups} * teams_per_vector
                             ? groups
                             : divide_up(static_cast<int>(count), teams_per_vector);
    for (Index first = position * per_team; first < count;
         first += Index{teams_per_vector} * per_team) {
      sum_rows(team, scratch, first, static_cast<int>(smaller<Index>(count - first, per_team)),
               vector);
    }
  }

  /// For up to `groups` rows.
  template <class Team>
  REPROSPARSE_DEVICE void sum_rows(const Team& team, Scratch& scratch, Index first, int count,
                                   int vector) const {
    if (team.rank() == 0) {
      scratch.chunks_asked = scratch.chunks_given = scratch.long_count = 0;
      if constexpr (!Sum::ordered) {
        scratch.unproved.count = 0;
      }
    }
    team.barrier();
    const auto group = team.template group<Width>();
    const int own = team.rank() / Width;
    const auto own_row = rows.row(first + smaller(own, count - 1), vector);
    const Index length = own_row.end - own_row.begin;
    const bool is_short = length <= Index{chunk_terms} / sum_lanes * Width;
    const auto chunks =
        static_cast<int>(smaller<Index>(divide_up<Index>(length, chunk_terms), chunk_terms + 1));
    if (own < count && is_short) {
      const auto sum = chunk_sum<Sum, Source::memory>(
          group, static_cast<int>(length), [&](int k) { return own_row(own_row.begin + k); });
      if (group.lane() == 0) {
        store(scratch, own, own_row.whole(), sum);
      }
    } else if (own < count && group.lane() == 0) {
      reserve_chunks(scratch, own, chunks);
    }
    team.barrier();
    if (scratch.chunks_given > 0) {
      sum_reserved_chunks(team, scratch, first, vector);
      team.barrier();
      if (own < count && !is_short && scratch.first_chunks[own] >= 0) {
        const auto* const sums = scratch.team_sum.chunks + scratch.first_chunks[own];
        const auto sum =
            chunk_sum<Sum, Source::scratch>(group, chunks, [&](int c) { return sums[c]; });
        if (group.lane() == 0) {
          store(scratch, own, own_row.whole(), sum);
        }
      }
      team.barrier();
    }
    const int long_count = scratch.long_count;
    for (int i = 0; i < long_count; ++i) {
      const auto row = rows.row(first + scratch.long_rows[i], vector);
      const auto sum = scratch.team_sum(team, row.begin, row.end, row);
      if (team.rank() == 0) {
        store(scratch, scratch.long_rows[i], row.whole(), sum);
      }
    }
    team.barrier();
    if constexpr (!Sum::ordered) {
      sum_unproved(team, scratch.unproved, first, vector);
    }
  }

 private:
  static REPROSPARSE_DEVICE void reserve_chunks(Scratch& scratch, int row, int chunks) {
    const int first = Gpu::atomic_add(&scratch.chunks_asked, chunks);
    if (first + chunks > chunk_terms) {
      scratch.first_chunks[row] = -1;
      scratch.long_rows[Gpu::atomic_add(&scratch.long_count, 1)] = row;
      return;
    }
    scratch.first_chunks[row] = first;
    Gpu::atomic_max(&scratch.chunks_given, first + chunks);
    for (int c = first; c < first + chunks; ++c) {
      scratch.chunk_rows[c] = static_cast<std::uint8_t>(row);
    }
  }

  /// Ends the team's `own`-th row, or lists it as unproved.
  template <class Row>
  REPROSPARSE_DEVICE void store([[maybe_unused]] Scratch& scratch, [[maybe_unused]] int own,
                                const Row& row, const typename Sum::Partial& sum) const {
    if constexpr (!Sum::ordered) {
      if (typename Sum::Result result{}; row.end - row.begin > chunk_terms && !sum.round(result)) {
        if (!rows.template hand_over<Gpu>(row)) {
          scratch.unproved.rows[Gpu::atomic_add(&scratch.unproved.count, 1)] = own;
        }
        return;
      }
    }
    row.store(sum);
  }

  template <class Team>
  REPROSPARSE_DEVICE void sum_unproved(const Team& team, Unproved& unproved, Index first,
                                       int vector) const {
    for (int i = 0; i < unproved.count; ++i) {
      const auto row = rows.row(first + unproved.rows[i], vector).whole();
      const auto sum = unproved.long_sum(team, {row.begin, row.end}, row.terms());
      if (team.rank() == 0) {
        row.store_rounded(sum);
      }
    }
    team.barrier();
  }

  template <class Team>
  REPROSPARSE_DEVICE void sum_reserved_chunks(const Team& team, Scratch& scratch, Index first,
                                              int vector) const {
    const auto group = team.template group<sum_lanes>();
    for (int c = team.rank() / sum_lanes; c < scratch.chunks_given; c += team_size / sum_lanes) {
      const int owner = scratch.chunk_rows[c];
      const auto row = rows.row(first + owner, vector);
      const Index begin = row.begin + Index{c - scratch.first_chunks[owner]} * chunk_terms;
      const auto sum = chunk_sum<Sum, Source::memory>(
          group, static_cast<int>(smaller<Index>(row.end - begin, chunk_terms)),
          [&](int k) { return row(begin + k); });
      if (group.lane() == 0) {
        scratch.team_sum.chunks[c] = sum;
      }
    }
  }
};

/// Teams for one vector. More rows than they cover at once are taken in turns.
constexpr Index most_row_sum_teams = Index{1} << 20;

template <class Gpu, int Width, class Rows>
void launch_row_sums(Space space, const Rows& rows, Index teams, Index vectors) {
  teams = std::clamp<Index>(teams, 1, std::min(most_row_sum_teams, largest_int32 / vectors));
  Gpu::launch(space, teams * vectors, RowSums<Gpu, Rows, Width>{rows, static_cast<int>(teams)});
}

/// The `Rows` of a body of `sum_rows`.
template <class Body, class SumType>
struct BodyRows {
  static constexpr const char* label = Body::label;
  using Sum = SumType;

  struct Row {
    const Body& body;
    Index row;
    int vector;
    Index begin;
    Index end;

    REPROSPARSE_DEVICE auto terms() const { return body.terms(row, vector); }
    REPROSPARSE_DEVICE auto operator()(Index k) const { return terms()(k); }
    REPROSPARSE_DEVICE Row whole() const { return *this; }
    REPROSPARSE_DEVICE void store_rounded(typename Sum::Result sum) const {
      body.store(row, vector, sum);
    }
    REPROSPARSE_DEVICE void store(const typename Sum::Partial& sum) const {
      store_rounded(Sum::finish(sum, begin, end, terms()));
    }
  };

  Body body;
  Index rows;

  REPROSPARSE_DEVICE Index count() const { return rows; }
  REPROSPARSE_DEVICE Row row(Index i, int vector) const {
    const Range entries = body.entries(i);
    return {body, i, vector, entries.begin, entries.end};
  }
  template <class Gpu>
  REPROSPARSE_DEVICE bool hand_over(const Row& /*row*/) const {
    return false;
  }
};

template <class Gpu, class Sum, class Body>
void sum_rows(Space space, const RowCounts& counts, const Body& body) {
  using Rows = BodyRows<Body, Sum>;
  constexpr Index entries_per_team = 1024;
  const Rows rows{body, counts.rows};
  if (counts.entries <= short_row * counts.rows) {
    const auto teams = divide_up<Index>(counts.rows, RowSums<Gpu, Rows, 2>::groups);
    launch_row_sums<Gpu, 2>(space, rows, teams, counts.vectors);
  } else {
    const auto by_rows = divide_up<Index>(counts.rows, RowSums<Gpu, Rows, sum_lanes>::groups);
    const Index by_entries = std::min(counts.rows, counts.entries / entries_per_team);
    launch_row_sums<Gpu, sum_lanes>(space, rows, std::max(by_rows, by_entries), counts.vectors);
  }
}

}  // namespace reprosparse::impl::gpu
