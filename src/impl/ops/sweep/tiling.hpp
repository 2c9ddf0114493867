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

struct LevelExtent {
  static constexpr Index span_rows = 4096;

  Index count = 0;
  /// The mean number of levels that `span_rows` adjacent rows spread over.
  Index span = 0;

  /// `spans` adds up the `sampled_span` of every `span_rows`-th row.
  static REPROSPARSE_INLINE LevelExtent of(Index last_level, Index spans, Index rows) {
    return {last_level + 1, spans / divide_up(rows, Index{span_rows})};
  }
};

REPROSPARSE_INLINE Index sampled_span(Indices levels, Index rows, Index first) {
  constexpr Index samples = 16;
  Index lowest = levels[first];
  Index highest = lowest;
  REPROSPARSE_UNROLL
  for (Index sample = 0; sample < samples; ++sample) {
    const auto step = static_cast<Index>(mix(first + sample) % LevelExtent::span_rows);
    const Index level = levels[smaller(first + step, rows - 1)];
    lowest = smaller(lowest, level);
    highest = larger(highest, level);
  }
  return highest - lowest + 1;
}

struct Levels : LevelExtent {
  IndexBuffer of_row;
  /// Only on a host: rows of one level may need the row just before them.
  bool joins_chains = false;
};

/// A row needs those of its terms that precede it. For this call. A GPU does not wait for it.
IndexBuffer levels_of_rows(Space space, const Terms& terms, Direction direction,
                           bool joins_chains = false);
/// The same with their extent. A host joins chains if most rows are in one.
Levels find_levels(Space space, const Terms& terms, Direction direction);

/// The default is the order of the levels.
struct Tiling {
  Index chunks = 1;
  /// A band has 2^band_bits levels.
  int band_bits = 0;
  Index skew = 0;
  /// If not, a tile's rows keep their serial order.
  bool sorts_by_level = true;
  /// A chunk has a multiple of this many rows.
  Index unit_rows = 1;

  REPROSPARSE_INLINE Index chunk_rows(Index rows) const {
    return divide_up(rows, chunks * unit_rows) * unit_rows;
  }
  /// Tiles are numbered band by band.
  REPROSPARSE_INLINE Index tile_of(Index key) const { return key >> band_bits; }

  REPROSPARSE_INLINE Index key_of(Index level, Index chunk) const {
    level += skew * chunk;
    const Index band = level >> band_bits;
    const Index in_band = sorts_by_level ? level - (band << band_bits) : 0;
    return ((band * chunks + chunk) << band_bits) + in_band;
  }
  REPROSPARSE_INLINE Index key_bound(Index levels) const {
    return (((levels - 1 + skew * (chunks - 1)) >> band_bits) + 1) * chunks << band_bits;
  }
};

/// The rows tile by tile, with their keys. For this call.
Sorted sorted_into_tiles(Space space, const Levels& levels, Direction direction,
                         const Tiling& tiling);

}  // namespace reprosparse::impl
