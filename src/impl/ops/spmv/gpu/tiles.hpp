// How SpMV cuts a matrix into tiles of equal work.
//
// A segment is a short row or one chunk of a long row. Counting each entry and each row as one
// unit, tile t takes the segments that start in the t-th stretch of `step` units. Every boundary
// is found by its own binary search, so cutting is one small kernel.
#pragma once

#include <cstdint>

#include "impl/ops/spmv/gpu/tuning.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

struct alignas(16) Tile {
  static constexpr int not_packed = -1;
  static constexpr std::uint16_t unknown_length = 0xffff;

  Index first_entry;
  Index first_row;
  /// The place of the `PackedTile` with this tile's pattern, relative to `first_column`.
  int packed;
  int first_column;
  std::uint16_t entries;
  std::uint16_t rows;
  std::uint16_t longest_row;
  /// If not, a packed entry's code is its distance from `first_column`.
  bool has_windows;
  /// Which ends of the tile lie inside a long row.
  enum Cut : std::uint8_t { cut_at_start = 1, cut_at_end = 2 };
  std::uint8_t cuts;
};

/// A tile's pattern in 16 bits an entry and a row. The top bits of an entry's code choose one of a
/// few windows of columns. Tiles with the same pattern, up to a shift, share one of these.
struct alignas(32) PackedTile {
  static constexpr int window_bits = 11;
  static constexpr int window_count = 32;

  /// Each window's first column, less the code of that column.
  int windows[window_count];
  /// The entries' codes, then where each row starts, then where the last one ends.
  std::uint16_t items[tuning::tile_size + 16];

  /// In memory, a packed tile takes only the units that it uses.
  struct alignas(32) Unit {
    std::uint16_t items[16];
  };

  /// In whole pieces of 16 bytes.
  static REPROSPARSE_INLINE int bytes_used(const Tile& tile) {
    return static_cast<int>(sizeof(windows)) + 16 * divide_up(tile.entries + tile.rows + 1, 8);
  }

  /// The first unit of tile `t`, which has `items` entries and rows before it. Six units a tile
  /// hold the windows and the padding.
  static REPROSPARSE_INLINE Index place(Index t, Index items) { return items / 16 + 6 * t; }
  static REPROSPARSE_INLINE int place(Index t, const Tile& tile) {
    return static_cast<int>(place(t, tile.first_entry + tile.first_row));
  }

  /// A packed tile in memory, where it may end before its type does.
  struct Stored {
    const int* windows;
    const std::uint16_t* items;
  };

  static REPROSPARSE_INLINE Stored at(const Unit* units, int place) {
    const auto* const first = reinterpret_cast<const int*>(units + place);
    return {first, reinterpret_cast<const std::uint16_t*>(first + window_count)};
  }
};

struct CutTiles {
  static constexpr const char* label = "ReproSparse::spmv::cut_tiles";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 8;
  static constexpr int tiles_per_team = team_size - 1;
  struct Boundary {
    Index entry;
    Index row;
    bool inside_row;
  };
  struct Scratch {
    Boundary boundaries[team_size];
  };

  Pattern a;
  Index step;
  Index count;
  Tile* tiles;
  /// Set to 0 on the way, which saves a one-shot product a launch.
  Index* long_row_count;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index t = team.index() * tiles_per_team + team.rank();
    const Boundary from = boundary(t * step);
    scratch.boundaries[team.rank()] = from;
    team.barrier();
    if (team.rank() < tiles_per_team && t < count) {
      const Boundary to = scratch.boundaries[team.rank() + 1];
      tiles[t] = {from.entry,
                  from.row,
                  Tile::not_packed,
                  0,
                  static_cast<std::uint16_t>(to.entry - from.entry),
                  static_cast<std::uint16_t>(to.row - from.row + (to.inside_row ? 1 : 0)),
                  Tile::unknown_length,
                  false,
                  static_cast<std::uint8_t>((from.inside_row ? Tile::cut_at_start : 0) |
                                            (to.inside_row ? Tile::cut_at_end : 0))};
    }
    if (t == 0) {
      *long_row_count = 0;
    }
  }

 private:
  /// The first segment that starts at or after `unit`.
  REPROSPARSE_DEVICE Boundary boundary(Index unit) const {
    // The search's time is the latency of its loads, so it tries three rows a step.
    Index row = 0;
    for (Index candidates = a.rows + 1; candidates > 1;) {
      candidates = (candidates + 3) >> 2;
      Index found = row;
      REPROSPARSE_UNROLL
      for (int quarter = 1; quarter < 4; ++quarter) {
        const Index tried = smaller(row + quarter * candidates, a.rows);
        found = a.offsets[tried] + tried <= unit ? tried : found;
      }
      row = found;
    }
    const Index begin = a.offsets[row];
    if (row == a.rows || begin + row >= unit) {
      return {begin, row, false};
    }
    const Index entry = begin + divide_up<Index>(unit - begin - row, chunk_terms) * chunk_terms;
    const Index end = a.offsets[row + 1];
    return entry < end ? Boundary{entry, row, true} : Boundary{end, row + 1, false};
  }
};

/// A segment can overhang its stretch, so the step leaves room for the longest.
inline Index tile_step(Index longest_row) {
  return tuning::tile_size - 1 - smaller<Index>(longest_row, chunk_terms);
}

inline Index tile_count(const Pattern& a, Index step) { return divide_up(a.nnz + a.rows, step); }

template <class Gpu>
void cut_tiles(Space space, const Pattern& a, Index step, Tile* tiles, Index* long_row_count) {
  const Index count = tile_count(a, step);
  Gpu::launch(space, divide_up<Index>(count, CutTiles::tiles_per_team),
              CutTiles{a, step, count, tiles, long_row_count});
}

/// The rows of more than one chunk, in any order, and the sums of their chunks.
struct LongRows {
  Index* count = nullptr;
  Index* rows = nullptr;
  void* chunk_sums = nullptr;
  /// That a slot has room for.
  Index vectors = 0;
  /// Whether the tile kernel is to make the list.
  bool unlisted = false;

  static Index most_rows(const Pattern& a) { return a.nnz / chunk_terms + 1; }
  static Index slots(const Pattern& a) { return 2 * most_rows(a); }

  /// Among 256 adjacent entries, at most one long row starts, and one later chunk. That gives each
  /// chunk a place of its own with no prefix sum.
  REPROSPARSE_INLINE Index slot(Index first_entry, bool first_chunk, int vector) const {
    return (first_entry / chunk_terms * 2 + (first_chunk ? 1 : 0)) * vectors + vector;
  }

  template <class Gpu>
  REPROSPARSE_DEVICE void append(Index row) const {
    rows[Gpu::atomic_add(count, Index{1})] = row;
  }
};

/// What `tile_pattern` makes of a matrix.
struct TiledPattern {
  Index count = 0;
  Buffer tiles;
  Buffer packed;
  /// Their number, then the rows.
  Buffer long_rows;
  Index long_count = 0;
  Index longest_row = 0;
  /// Most rows have nearly the columns of the row before, as on a mesh.
  bool rows_alike = false;
  /// A tile's entries share the sectors of x that they read.
  bool is_local = false;
  int scratch_percent = 0;
};

/// The stride in bytes fits 32 bits, which makes the address one instruction.
template <class Scalar>
REPROSPARSE_DEVICE const Scalar* element_of(const Scalar* x, Index stride, int column) {
  const auto bytes = static_cast<unsigned>(stride * Index{sizeof(Scalar)});
  return reinterpret_cast<const Scalar*>(reinterpret_cast<const char*>(x) +
                                         std::uint64_t{static_cast<unsigned>(column)} * bytes);
}

}  // namespace reprosparse::impl::gpu
