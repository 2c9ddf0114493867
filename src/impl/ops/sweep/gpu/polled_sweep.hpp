// Chooses the lanes and the tiles of a sweep whose rows poll.
#pragma once

#include "impl/ops/sweep/gpu/polling.hpp"
#include "impl/ops/sweep/packed_rows.hpp"
#include "impl/ops/sweep/tiling.hpp"

namespace reprosparse::impl::gpu {

/// The most terms that a lane keeps in registers.
constexpr int held_terms = 8;

/// So many lanes hold a chunk.
constexpr int widest_group = chunk_terms / held_terms;

/// Lanes for each row of a wave.
REPROSPARSE_INLINE int sweep_width(Index longest_row) {
  int width = 1;
  while (width < widest_group && width * held_terms < longest_row) {
    width *= 2;
  }
  return width;
}

/// With these tiles, large meshes took a half to a third of the time that they take level by level.
REPROSPARSE_INLINE Tiling polled_tiling(const LevelExtent& levels, Index rows, Index terms) {
  // About the lanes of one level in a tile, so that a team has many levels.
  constexpr int level_lanes = 8;
  // A chain of rows may cross from each chunk to the next, through memory.
  constexpr Index levels_a_chunk = 8;
  const Index level_rows = larger(1, level_lanes / sweep_width(terms * 3 / 2 / rows));
  const Index chunks = (rows / level_rows - levels.count) / levels.span;
  return {larger<Index>(1, smaller(chunks, levels.count / levels_a_chunk)), 3, 1};
}

struct PolledWaves {
  /// The first slot of each wave, and the end of the last.
  const int* starts;
  int count;
  /// It starts as 0.
  int* tickets;
  bool follow_colours;
};

template <class Gpu, class Scalar>
struct PolledSweep {
  /// `call.vectors.known` is awaited where the rows will publish.
  static void run(Space space, const SweepCall& call, const PolledWaves& waves);
};

}  // namespace reprosparse::impl::gpu
