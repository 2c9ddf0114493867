// Orders of the rows in which each comes after those that it needs.
//
// A row's level is the length of the longest chain of rows before it. The rows of one level are
// independent, but taking a level at a time makes every step cross between threads or teams. So the
// serial order is cut into chunks and the levels into bands, and the rows are taken tile by tile:
// most steps then stay within a tile. Each chunk's levels count as `skew` later than those of the
// chunk before it, which pays for the crossing.
#pragma once

#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl {

struct Levels {
  IndexBuffer of_row;
  Index count = 0;
  /// The mean number of levels that `span_rows` adjacent rows spread over.
  Index span = 0;
  /// Only on a host: rows of one level may need the row just before them.
  bool joins_chains = false;

  static constexpr Index span_rows = 4096;
};

/// A row needs those of its terms that precede it. For this call.
Levels find_levels(Space space, const Terms& terms, Direction direction);

/// The default is the order of the levels.
struct Tiling {
  Index chunks = 1;
  /// A band has 2^band_bits levels.
  int band_bits = 0;
  Index skew = 0;
  /// If not, a tile's rows keep their serial order.
  bool sorts_by_level = true;

  Index chunk_rows(Index rows) const { return divide_up(rows, chunks); }
  /// Tiles are numbered band by band.
  REPROSPARSE_INLINE Index tile_of(Index key) const { return key >> band_bits; }
};

/// The rows tile by tile, with their keys. For this call.
Sorted sorted_into_tiles(Space space, const Levels& levels, Direction direction,
                         const Tiling& tiling);

}  // namespace reprosparse::impl
