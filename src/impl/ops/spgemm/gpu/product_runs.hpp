// A list of products in which each entry of C has one run, in the contract's order. run_sums.hpp
// adds them up.
#pragma once

#include <cstddef>

#include "impl/ops/spgemm/gpu/bins.hpp"

namespace reprosparse::impl::gpu {

struct ProductRuns {
  Index count = 0;
  Index products = 0;
  /// For each run, followed by the last one's end.
  IndexBuffer starts;
  /// For each product.
  IndexBuffer a_entries;
  IndexBuffer b_entries;
  /// The first run of each team, followed by `count`.
  IndexBuffer team_runs;

  Index teams() const { return divide_up<Index>(products, tuning::run_stride); }
  std::size_t bytes() const {
    return starts.buffer.bytes + a_entries.buffer.bytes + b_entries.buffer.bytes +
           team_runs.buffer.bytes;
  }
};

/// Over the teams, and one more.
struct FindTeamRuns {
  static constexpr const char* label = "ReproSparse::spgemm::team_runs";
  Indices team_runs;
  Indices starts;
  Index runs;

  REPROSPARSE_DEVICE void operator()(Index team) const {
    team_runs.set(team, starts.lower_bound(0, runs, team * tuning::run_stride));
  }
};

/// Writes `team_runs`, from `starts`.
template <class Gpu>
void share_out_runs(Space space, const ProductRuns& runs) {
  for_each<Gpu>(space, runs.teams() + 1,
                FindTeamRuns{runs.team_runs.view(), runs.starts.view(), runs.count});
}

}  // namespace reprosparse::impl::gpu
