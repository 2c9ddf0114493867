// Chooses the lanes of an elimination whose rows poll.
#pragma once

#include "impl/ops/ilu/eliminate_row.hpp"

namespace reprosparse::impl::gpu {

/// The lanes of a row, if they stage this many entries of a row of U.
constexpr int elimination_width(int staged) { return staged < 32 ? staged / 2 : 32; }

struct EliminationShape {
  /// The entries of a row of U that a group stages: 8, 16, 32 or 64. Of its own row it stages twice
  /// as many. Longer rows take a slower way.
  int staged = 8;
  /// Such rows change their first values in place.
  bool has_long_rows = false;
  /// Rows, and the gaps that pad each level to whole waves.
  Index slots = 0;

  EliminationShape() = default;

  /// Rows of U count their pivots.
  EliminationShape(Index longest_row, Index longest_upper, Index mean_upper, Index level_rows) {
    const Index needed =
        smaller(larger(longest_upper, divide_up<Index>(longest_row, 2)), 3 * mean_upper);
    while (staged < 64 && staged < needed) {
      staged *= 2;
    }
    // Rows that share a wave wait for each other's steps. That doubled the time of a 27-point
    // stencil with 40 to 170 rows a level, and saved 28% with 2,400.
    constexpr Index least_shared_level = 700;
    if (staged == 16 && level_rows < least_shared_level) {
      staged = 32;
    }
    has_long_rows = longest_row > Index{2} * staged;
  }
};

template <class Gpu, class Scalar>
struct PolledElimination {
  /// The factors have room for one more value.
  static void run(Space space, const EliminationCall& call, const EliminationShape& shape);
};

}  // namespace reprosparse::impl::gpu
