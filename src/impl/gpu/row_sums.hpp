// Sums rows straight from memory, with no preparation and no workspace: a lane group for each
// short row, and the whole team for each long one.
//
// `Rows` says what is summed. It has a `label`, a `Sum`, and
//   count()                       the number of rows, read on the device
//   row(i, vector)                an object with `begin`, `end`, `operator()(k)` for the terms,
//                                 and `store(partial)`
#pragma once

#include <algorithm>

#include "impl/gpu/sums.hpp"
#include "impl/gpu/tuning.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Rows, int Width>
struct RowSums {
  using Sum = typename Rows::Sum;
  static constexpr const char* label = Rows::label;
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 8;
  static constexpr int groups = team_size / Width;
  struct Scratch {
    TeamSum<Sum, team_size> team_sum;
    int long_rows[groups];
    int long_count;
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

 private:
  template <class Team>
  REPROSPARSE_DEVICE void sum_rows(const Team& team, Scratch& scratch, Index first, int count,
                                   int vector) const {
    if (team.rank() == 0) {
      scratch.long_count = 0;
    }
    team.barrier();
    const auto group = team.template group<Width>();
    if (const int own = team.rank() / Width; own < count) {
      const auto row = rows.row(first + own, vector);
      if (row.end - row.begin <= Index{tuning::terms_per_lane} * Width) {
        const auto sum =
            chunk_sum<Sum, Source::memory>(group, static_cast<int>(row.end - row.begin),
                                           [&](int k) { return row(row.begin + k); });
        if (group.lane() == 0) {
          row.store(sum);
        }
      } else if (group.lane() == 0) {
        scratch.long_rows[Gpu::atomic_add(&scratch.long_count, 1)] = own;
      }
    }
    team.barrier();
    const int long_count = scratch.long_count;
    for (int i = 0; i < long_count; ++i) {
      const auto row = rows.row(first + scratch.long_rows[i], vector);
      const auto sum = scratch.team_sum(team, row.begin, row.end, row);
      if (team.rank() == 0) {
        row.store(sum);
      }
    }
    team.barrier();
  }
};

/// Teams for one vector. More rows than they cover at once are taken in turns.
constexpr Index most_row_sum_teams = Index{1} << 20;

template <class Gpu, int Width, class Rows>
void launch_row_sums(Space space, const Rows& rows, Index teams, Index vectors) {
  teams = std::clamp<Index>(teams, 1, std::min(most_row_sum_teams, largest_int32 / vectors));
  Gpu::launch(space, teams * vectors, RowSums<Gpu, Rows, Width>{rows, static_cast<int>(teams)});
}

/// For the rows of a pattern.
template <class Gpu, class Rows>
void sum_rows_of(Space space, const Pattern& a, const Rows& rows, Index vectors) {
  if (a.nnz <= tuning::direct_short_row * a.rows) {
    launch_row_sums<Gpu, 2>(space, rows, divide_up<Index>(a.rows, RowSums<Gpu, Rows, 2>::groups),
                            vectors);
  } else {
    const auto by_rows = divide_up<Index>(a.rows, RowSums<Gpu, Rows, sum_lanes>::groups);
    const Index by_entries = std::min(a.rows, a.nnz / tuning::tile_size);
    launch_row_sums<Gpu, sum_lanes>(space, rows, std::max(by_rows, by_entries), vectors);
  }
}

}  // namespace reprosparse::impl::gpu
