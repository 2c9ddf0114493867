// The part of an SpMV plan that depends on the pattern alone: tiles, packed and shared.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

struct PackingCounts {
  Index packed_tiles;
  /// Entries in rows that are alike to the row before.
  Index alike_entries;
  /// The sectors of x that each packed tile reads, and its entries, summed.
  Index sectors;
  Index packed_entries;
};

/// Packs each tile that has no long row and few enough windows, and offers it for sharing.
template <class Gpu>
struct PackTiles {
  static constexpr const char* label = "ReproSparse::spmv::pack_tiles";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  static constexpr int per_thread = tuning::tile_size / team_size;
  static constexpr int slots = 2 * PackedTile::window_count;
  static constexpr int words = sizeof(PackedTile) / sizeof(int);
  static constexpr int per_sector = 4;
  static constexpr int sector_words = (1 << 16) / per_sector / 32;
  static constexpr int no_window = 0x7fffffff;
  struct Scratch {
    union {
      PackedTile packed;
      int packed_words[words];
    };
    int windows[slots];
    int window_ranks[slots];
    int window_count;
    int first_column;
    int last_column;
    int longest_row;
    int alike_entries;
    unsigned hash;
    /// A bit for each sector of x, by its code.
    unsigned sectors[sector_words];
    int sector_count;
  };

  Indices offsets;
  NarrowColumns columns;
  Tile* tiles;
  PackedTile::Unit* packed;
  /// For each tile its place in `first_with_hash`, which gets the first tile of each hash.
  unsigned* hashes;
  int* first_with_hash;
  unsigned hash_mask;
  PackingCounts* counts;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    Tile tile = tiles[team.index()];
    if (tile.cuts != 0) {
      return;
    }
    clear(team, scratch);
    int own[per_thread];
    survey_tile(team, scratch, tile, own);
    tile.longest_row = static_cast<std::uint16_t>(scratch.longest_row);
    tile.first_column = tile.entries > 0 ? scratch.first_column : 0;
    tile.has_windows = scratch.last_column - tile.first_column > 0xffff;
    if (tile.longest_row <= chunk_terms && encode(team, scratch, tile, own)) {
      tile.packed = PackedTile::place(team.index(), tile);
      publish(team, scratch, tile);
    }
    if (team.rank() == 0) {
      tiles[team.index()] = tile;
      Gpu::atomic_add(&counts->alike_entries, Index{scratch.alike_entries});
    }
  }

 private:
  template <class Team>
  REPROSPARSE_DEVICE void clear(const Team& team, Scratch& scratch) const {
    for (int i = team.rank(); i < words; i += team_size) {
      scratch.packed_words[i] = 0;
    }
    for (int i = team.rank(); i < sector_words; i += team_size) {
      scratch.sectors[i] = 0;
    }
    if (team.rank() < slots) {
      scratch.windows[team.rank()] = no_window;
    }
    if (team.rank() == 0) {
      scratch.window_count = scratch.last_column = scratch.longest_row = scratch.alike_entries = 0;
      scratch.first_column = no_window;
      scratch.hash = 0;
      scratch.sector_count = 0;
    }
    team.barrier();
  }

  REPROSPARSE_DEVICE bool near(Index k, Index other) const {
    const int distance = columns[k] - columns[other];
    return larger(distance, -distance) <= tuning::alike_distance;
  }

  /// Loads the columns, packs the rows' starts, and measures the tile.
  template <class Team>
  REPROSPARSE_DEVICE void survey_tile(const Team& team, Scratch& scratch, const Tile& tile,
                                      int (&own)[per_thread]) const {
    int lowest = no_window;
    int highest = 0;
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const int k = team.rank() + j * team_size;
      own[j] = k < tile.entries ? columns[tile.first_entry + k] : no_window;
      lowest = smaller(lowest, own[j]);
      highest = k < tile.entries ? larger(highest, own[j]) : highest;
    }
    int longest = 0;
    int alike = 0;
    for (int r = team.rank(); r <= tile.rows; r += team_size) {
      const Index begin = offsets[tile.first_row + r];
      scratch.packed.items[tile.entries + r] = static_cast<std::uint16_t>(begin - tile.first_entry);
      if (r < tile.rows) {
        const auto length = static_cast<int>(offsets[tile.first_row + r + 1] - begin);
        const Index before = offsets[larger<Index>(tile.first_row + r - 1, 0)];
        longest = larger(longest, length);
        if (length > 0 && begin - before == length && near(begin, before) &&
            near(begin + length - 1, begin - 1)) {
          alike += length;
        }
      }
    }
    const auto wave = team.template group<Gpu::lanes>();
    lowest = -group_maximum(wave, -lowest);
    highest = group_maximum(wave, highest);
    longest = group_maximum(wave, longest);
    alike = group_total(wave, alike);
    if (wave.lane() == 0) {
      Gpu::atomic_min(&scratch.first_column, lowest);
      Gpu::atomic_max(&scratch.last_column, highest);
      Gpu::atomic_max(&scratch.longest_row, longest);
      Gpu::atomic_add(&scratch.alike_entries, alike);
    }
    team.barrier();
  }

  /// Where a window stands in the team's set. A full set loses it, but has too many by then.
  REPROSPARSE_DEVICE int insert_window(Scratch& scratch, int window) const {
    auto slot = static_cast<int>(static_cast<unsigned>(window) * 0x9e3779b1U >> 16) % slots;
    for (int probe = 0; probe < slots; ++probe, slot = (slot + 1) % slots) {
      const int found = Gpu::atomic_cas(&scratch.windows[slot], no_window, window);
      if (found == no_window) {
        Gpu::atomic_add(&scratch.window_count, 1);
      }
      if (found == no_window || found == window) {
        break;
      }
    }
    return slot;
  }

  /// Windows are numbered in rising order, so that equal patterns get equal bytes.
  template <class Team>
  REPROSPARSE_DEVICE bool encode(const Team& team, Scratch& scratch, const Tile& tile,
                                 const int (&own)[per_thread]) const {
    constexpr int bits = PackedTile::window_bits;
    int own_slots[per_thread] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (team.rank() + j * team_size < tile.entries) {
        own_slots[j] = insert_window(scratch, (own[j] - tile.first_column) >> bits);
      }
    }
    team.barrier();
    if (scratch.window_count > PackedTile::window_count) {
      return false;
    }
    if (team.rank() < slots && scratch.windows[team.rank()] != no_window) {
      const int window = scratch.windows[team.rank()];
      int rank = 0;
      for (const int other : scratch.windows) {
        rank += other < window ? 1 : 0;
      }
      rank = tile.has_windows ? rank : window;
      scratch.window_ranks[team.rank()] = rank;
      scratch.packed.windows[rank] = (window - rank) << bits;
    }
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int k = team.rank() + j * team_size; k < tile.entries) {
        scratch.packed.items[k] =
            static_cast<std::uint16_t>(scratch.window_ranks[own_slots[j]] << bits |
                                       ((own[j] - tile.first_column) & ((1 << bits) - 1)));
        const int sector = scratch.packed.items[k] / per_sector;
        Gpu::atomic_or(&scratch.sectors[sector / 32], 1U << sector % 32);
      }
    }
    team.barrier();
    return true;
  }

  template <class Team>
  REPROSPARSE_DEVICE void publish(const Team& team, Scratch& scratch, const Tile& tile) const {
    unsigned hash = 0;
    for (int i = team.rank(); i < PackedTile::bytes_used(tile) / 4; i += team_size) {
      const int word = scratch.packed_words[i];
      reinterpret_cast<int*>(packed + tile.packed)[i] = word;
      hash += static_cast<unsigned>(
          mix(static_cast<std::uint64_t>(i) << 32 | static_cast<unsigned>(word)));
    }
    const auto wave = team.template group<Gpu::lanes>();
    int sectors = 0;
    for (int i = team.rank(); i < sector_words; i += team_size) {
      sectors += count_bits(scratch.sectors[i]);
    }
    hash = group_total(wave, hash);
    sectors = group_total(wave, sectors);
    if (wave.lane() == 0) {
      Gpu::atomic_add(&scratch.hash, hash);
      Gpu::atomic_add(&scratch.sector_count, sectors);
    }
    team.barrier();
    if (team.rank() == 0) {
      hashes[team.index()] = scratch.hash & hash_mask;
      Gpu::atomic_min(&first_with_hash[scratch.hash & hash_mask], static_cast<int>(team.index()));
      Gpu::atomic_add(&counts->packed_tiles, Index{1});
      Gpu::atomic_add(&counts->sectors, Index{scratch.sector_count});
      Gpu::atomic_add(&counts->packed_entries, Index{tile.entries});
    }
  }
};

/// Points each packed tile at the first one with its hash, if their bytes are equal. On a
/// structured mesh the few patterns left stay in the cache, and only the values cross the bus.
template <class Gpu>
struct ShareTiles {
  static constexpr const char* label = "ReproSparse::spmv::share_tiles";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  static constexpr int tiles_per_team = team_size / Gpu::lanes;
  using Scratch = NoScratch;

  PackTiles<Gpu> packing;
  Index count;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const Index t = team.index() * tiles_per_team + team.rank() / Gpu::lanes;
    if (t >= count || packing.tiles[t].packed == Tile::not_packed) {
      return;
    }
    const int first = packing.first_with_hash[packing.hashes[t]];
    const int bytes = PackedTile::bytes_used(packing.tiles[t]);
    if (first == t || PackedTile::bytes_used(packing.tiles[first]) != bytes) {
      return;
    }
    const int place = PackedTile::place(first, packing.tiles[first]);
    const auto* own = reinterpret_cast<const std::uint64_t*>(
        packing.packed + PackedTile::place(t, packing.tiles[t]));
    const auto* other = reinterpret_cast<const std::uint64_t*>(packing.packed + place);
    const auto wave = team.template group<Gpu::lanes>();
    std::uint64_t difference = 0;
    for (int i = wave.lane(); i < bytes / 8; i += Gpu::lanes) {
      difference |= own[i] ^ other[i];
    }
    if (wave.ballot(difference != 0) == 0 && wave.lane() == 0) {
      packing.tiles[t].packed = place;
    }
  }
};

template <class Gpu>
struct ListLongRows {
  static constexpr const char* label = "ReproSparse::spmv::list_long_rows";
  Indices offsets;
  LongRows list;

  REPROSPARSE_DEVICE void operator()(Index row) const {
    if (offsets[row + 1] - offsets[row] > chunk_terms) {
      list.append<Gpu>(row);
    }
  }
};

struct FirstColumnsOfTiles {
  static constexpr const char* label = "ReproSparse::spmv::first_columns";
  Pattern a;
  const Tile* tiles;
  Indices columns;

  REPROSPARSE_DEVICE void operator()(Index t) const {
    columns.set(t, a.columns[smaller(tiles[t].first_entry, a.nnz - 1)]);
  }
};

struct ReorderTiles {
  static constexpr const char* label = "ReproSparse::spmv::reorder_tiles";
  Tile* to;
  const Tile* from;
  Indices order;

  REPROSPARSE_DEVICE void operator()(Index t) const { to[t] = from[order[t]]; }
};

/// Where rows are longer than tiles, a tile covers a band of columns. Taking the tiles by column
/// keeps the band of x that is in use in the cache.
template <class Gpu>
void sort_tiles_by_column(Space space, const Pattern& a, TiledPattern& tiled) {
  const IndexBuffer columns = allocate_indices(space, "ReproSparse::spmv::first_columns",
                                               tiled.count, a.cols, Lifetime::call);
  for_each<Gpu>(space, tiled.count, FirstColumnsOfTiles{a, tiled.tiles.as<Tile>(), columns.view()});
  const Sorted sorted = sort(space, columns.view(), tiled.count, a.cols, Lifetime::call);
  const Buffer tiles =
      allocate<Tile>(space, "ReproSparse::spmv::tiles", tiled.count, Lifetime::plan);
  for_each<Gpu>(space, tiled.count,
                ReorderTiles{tiles.as<Tile>(), tiled.tiles.as<Tile>(), sorted.order.view()});
  tiled.tiles = tiles;
}

template <class Gpu>
PackingCounts pack_tiles(Space space, const Pattern& a, const TiledPattern& tiled) {
  Index table_size = 1024;
  while (table_size < 2 * tiled.count) {
    table_size *= 2;
  }
  const Buffer hashes =
      allocate<int>(space, "ReproSparse::spmv::hashes", tiled.count + table_size, Lifetime::call);
  const Buffer counts = zeroed_counters(space, "ReproSparse::spmv::packing_counts", 4);
  int* const table = hashes.as<int>() + tiled.count;
  fill_indices(space, {table, false}, table_size, largest_int32);
  const PackTiles<Gpu> packing{a.offsets,
                               NarrowColumns(a.columns),
                               tiled.tiles.as<Tile>(),
                               tiled.packed.as<PackedTile::Unit>(),
                               hashes.as<unsigned>(),
                               table,
                               static_cast<unsigned>(table_size - 1),
                               counts.as<PackingCounts>()};
  Gpu::launch(space, tiled.count, packing);
  Gpu::launch(space, divide_up<Index>(tiled.count, ShareTiles<Gpu>::tiles_per_team),
              ShareTiles<Gpu>{packing, tiled.count});
  return read(space, counts.as<PackingCounts>());
}

template <class Gpu>
TiledPattern tile_pattern(Space space, const Pattern& a, Index longest_row) {
  const Index step = tile_step(longest_row);
  const bool has_long_rows = longest_row > chunk_terms;
  TiledPattern tiled;
  tiled.longest_row = longest_row;
  tiled.count = tile_count(a, step);
  tiled.tiles = allocate<Tile>(space, "ReproSparse::spmv::tiles", tiled.count, Lifetime::plan);
  tiled.packed =
      allocate<PackedTile::Unit>(space, "ReproSparse::spmv::packed",
                                 PackedTile::place(tiled.count, a.nnz + a.rows), Lifetime::plan);
  tiled.long_rows = allocate<Index>(space, "ReproSparse::spmv::long_rows",
                                    1 + (has_long_rows ? LongRows::most_rows(a) : 0),
                                    has_long_rows ? Lifetime::plan : Lifetime::call);
  auto* const long_count = tiled.long_rows.as<Index>();
  cut_tiles<Gpu>(space, a, step, tiled.tiles.as<Tile>(), long_count);
  if (has_long_rows) {
    for_each<Gpu>(space, a.rows, ListLongRows<Gpu>{a.offsets, {long_count, long_count + 1}});
    tiled.long_count = read(space, long_count);
  } else {
    tiled.long_rows = {};
  }
  const PackingCounts counts = pack_tiles<Gpu>(space, a, tiled);
  tiled.rows_alike = 2 * counts.alike_entries > a.nnz;
  if (4 * counts.packed_tiles < tiled.count) {
    tiled.packed = {};  // Too few to be worth their memory.
    tiled.scratch_percent = tuning::scattered_scratch_percent;
  }
  tiled.is_local = 100 * (counts.sectors + a.nnz - counts.packed_entries) <
                   tuning::local_sectors_percent * a.nnz;
  if (a.nnz > a.rows * tuning::tile_size) {
    sort_tiles_by_column<Gpu>(space, a, tiled);
  }
  return tiled;
}

}  // namespace reprosparse::impl::gpu
