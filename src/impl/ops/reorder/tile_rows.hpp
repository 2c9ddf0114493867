// Finds the rows of a tile of adjacent entries on a GPU, with no search for each.
//
// Every row leaves a tag in scratch where it starts, and wherever it goes on into another wave's
// entries. An entry then takes the nearest tag before it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/collectives.hpp"

namespace reprosparse::impl::gpu {

/// The entries of one team. Adjacent threads take adjacent ones.
struct EntryTile {
  static constexpr int team_size = 256;
  static constexpr int per_thread = 8;
  static constexpr int entries = team_size * per_thread;

  Index first;
  int size;

  static Index count(Index all_entries) { return divide_up<Index>(all_entries, entries); }
  static REPROSPARSE_DEVICE EntryTile at(Index number, Index all_entries) {
    return {number * entries,
            static_cast<int>(smaller<Index>(all_entries - number * entries, entries))};
  }

  /// Past the tile's end, these take its last entry.
  REPROSPARSE_DEVICE unsigned clamp(int slot) const { return smaller(slot, size - 1); }
  REPROSPARSE_DEVICE int read(NarrowColumns array, int slot) const {
    return array.from(first)[clamp(slot)];
  }
};

template <class Gpu, class Tag>
struct TileRows {
  Tag tags[EntryTile::entries];
  bool starts[EntryTile::entries];

  /// `guide` is a `row_guide` with a tile's stride, and `tag_of` takes a row's number.
  template <class Team, class TagOf>
  REPROSPARSE_DEVICE void find(const Team& team, const Pattern& a, Indices guide,
                               const TagOf& tag_of) {
    const EntryTile tile = EntryTile::at(team.index(), a.nnz);
    const Range rows{guide[team.index()], guide[team.index() + 1] + 1};
    const bool searches = rows.end - rows.begin > most_rows;
    REPROSPARSE_UNROLL
    for (int j = 0; j < EntryTile::per_thread; ++j) {
      starts[j * team_size + team.rank()] = searches;
    }
    team.barrier();
    if (searches) {
      REPROSPARSE_NO_UNROLL
      for (int slot = team.rank(); slot < EntryTile::entries; slot += team_size) {
        tags[slot] = tag_of(
            a.offsets.lower_bound(rows.begin + 1, rows.end, tile.first + tile.clamp(slot) + 1) - 1);
      }
    } else {
      const auto count = static_cast<unsigned>(rows.end - rows.begin);
      REPROSPARSE_NO_UNROLL
      for (unsigned i = team.rank(); i < count; i += batch * team_size) {
        tag_rows(NarrowColumns(a.offsets).from(rows.begin), tile, i, count,
                 [&](unsigned row) { return tag_of(rows.begin + row); });
      }
    }
    team.barrier();
  }

  /// A whole wave calls it, for its adjacent slots. Past the tile's end, the result is undefined.
  template <class Wave>
  REPROSPARSE_DEVICE Tag of(const Wave& wave, int slot) const {
    using Bits = std::conditional_t<Gpu::lanes == 32, std::uint32_t, std::uint64_t>;
    const auto tagged = static_cast<Bits>(wave.ballot(starts[slot]) | 1U);
    return tags[slot - leading_zeros(tagged << (Gpu::lanes - 1 - wave.lane()))];
  }

 private:
  static constexpr int team_size = EntryTile::team_size;
  /// More rows are mostly empty, and a search for each entry is quicker.
  static constexpr Index most_rows = Index{8} * EntryTile::entries;
  /// Rows whose offsets a thread has in flight.
  static constexpr int batch = 4;

  /// Rows count from the tile's first. Those between it and the last start within the tile, so the
  /// low halves of their offsets are enough.
  template <class TagOf>
  REPROSPARSE_DEVICE void tag_rows(NarrowColumns offsets, EntryTile tile, unsigned first,
                                   unsigned count, const TagOf& tag_of) {
    const auto slot_of = [&](unsigned row) {
      const unsigned inner = offsets[smaller(row, count)] - static_cast<unsigned>(tile.first);
      return row == 0 ? 0 : row < count ? static_cast<int>(inner) : tile.size;
    };
    int begins[batch];
    int ends[batch];
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      begins[j] = slot_of(first + j * team_size);
      ends[j] = slot_of(first + j * team_size + 1);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (begins[j] < ends[j]) {
        const Tag tag = tag_of(first + j * team_size);
        starts[begins[j]] = true;
        REPROSPARSE_NO_UNROLL
        for (int slot = begins[j]; slot < ends[j]; slot = (slot | (Gpu::lanes - 1)) + 1) {
          tags[slot] = tag;
        }
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
