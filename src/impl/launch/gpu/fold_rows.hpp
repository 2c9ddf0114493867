// `fold_rows` with as many adjacent lanes for each row as suit the mean length.
#pragma once

#include "impl/launch/gpu/collectives.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Body>
struct FoldRows {
  static constexpr const char* label = Body::label;
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  /// With 4, a multigrid set-up on an H100 took up to 14% longer, and with 16 up to 4%.
  static constexpr Index lane_entries = 8;
  using Scratch = NoScratch;

  Body body;
  Index rows;
  /// A row has 2^width_bits lanes.
  int width_bits;

  static void launch(Space space, Index rows, Index entries, const Body& body) {
    int bits = 0;
    while (1 << bits < Gpu::lanes && entries > (lane_entries << bits) * rows) {
      ++bits;
    }
    Gpu::launch(space, divide_up<Index>(rows << bits, team_size), FoldRows{body, rows, bits});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const int width = 1 << width_bits;
    const int lane = team.rank() & (width - 1);
    const Index i = (team.index() * team_size + team.rank()) >> width_bits;
    // Lanes past the last row still take part in the shuffles.
    const auto row = body.row(smaller(i, rows - 1));
    typename Body::Partial joined{};
    if (i < rows) {
      // AMD's compiler cannot unroll every body's loop, and says so.
#ifndef __HIP_DEVICE_COMPILE__
      REPROSPARSE_UNROLL_BY_4
#endif
      for (Index k = row.entries.begin + lane; k < row.entries.end; k += width) {
        joined.join(row.term(k));
      }
    }
    const auto wave = team.template group<Gpu::lanes>();
    for (int distance = width / 2; distance > 0; distance /= 2) {
      joined.join(wave.shuffle_xor(joined, distance));
    }
    if (i < rows && lane == 0) {
      row.store(joined);
    }
  }
};

}  // namespace reprosparse::impl::gpu
