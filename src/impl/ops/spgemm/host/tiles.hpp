// Rows of C with too many products for one worker, or for its cache, cut by columns into tiles.
//
// Workers share such a row's entries of A in chunks, and deal what they find to its tiles. A tile
// gets the chunks' items in order, so every entry of C gets its products in the contract's order.
// The tiles' results lie side by side in C's row. pieced_rows.hpp and expanded_rows.hpp differ in
// what they deal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "impl/ops/spgemm/host/tuning.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::host {

/// The columns at which a row's tiles end. Equal ones leave a tile empty.
class TileEnds {
 public:
  /// From a sample, so that the tiles hold about equally many products.
  TileEnds(const Pattern& a, const Pattern& b, Index row, Index tiles);

  Index count() const { return static_cast<Index>(ends_.size()); }
  Range columns(Index tile) const { return {tile == 0 ? 0 : ends_[tile - 1], ends_[tile]}; }

  /// A search with no branch, since scattered columns would mispredict every step.
  Index tile_of(std::int32_t column) const {
    const Index cell = larger<Index>(column - ends_[0], 0) >> cell_bits_;
    const std::int32_t* end = ends_.data() + guide_[smaller(cell, last_cell_)];
    for (Index left = tiles_a_cell_; left > 1; left -= left >> 1) {
      end += end[(left >> 1) - 1] <= column ? left >> 1 : 0;
    }
    return end - ends_.data();
  }

  /// Calls `visit(tile, entry of A, entries of B)` for each piece, in order: the part of a row of B
  /// that falls in one tile.
  template <class Visit>
  void for_each_piece(const Pattern a, const Pattern b, Range entries, const Visit& visit) const {
    const auto* const b_columns = static_cast<const std::int32_t*>(b.columns.data);
    Index tile = 0;
    Range span = columns(0);
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Index end = b.offsets[a.columns[k] + 1];
      for (Index q = b.offsets[a.columns[k]]; q < end;) {
        if (static_cast<std::uint64_t>(b_columns[q] - span.begin) >=
            static_cast<std::uint64_t>(span.end - span.begin)) {
          tile = tile_of(b_columns[q]);
          span = columns(tile);
        }
        Index stop = end;
        if (b_columns[end - 1] >= span.end) {
          stop = b_columns[q + 1] >= span.end
                     ? q + 1
                     : std::lower_bound(b_columns + q, b_columns + end, span.end) - b_columns;
        }
        visit(tile, k, Range{q, stop});
        q = stop;
      }
    }
  }

  /// Whether the row's products, in their order, change tile every few steps. From a sample.
  bool scatters(const Pattern& a, const Pattern& b, Index row) const;

 private:
  void make_guide();

  std::vector<std::int32_t> ends_;
  /// For equal cells of the columns, the first of the `tiles_a_cell_` tiles to search.
  std::vector<std::int32_t> guide_;
  int cell_bits_ = 0;
  Index last_cell_ = 0;
  Index tiles_a_cell_ = 1;
};

struct LongRow {
  Index row;
  TileEnds tiles;
  /// The number of workers that may share its entries.
  Index chunks;
  Index products;
};

/// The tiles of some long rows, numbered through. Each row's are followed by an empty one, which
/// spans the gap to the next in C.
class Tiles {
 public:
  struct Chunk {
    /// Of A.
    Range entries;
    /// Which of the long rows.
    Index row;
    /// Where its counters start, one for each tile.
    Index counters;
  };

  Tiles(Space space, const Pattern& a, std::vector<LongRow> rows, Lifetime lifetime);

  Index count() const { return count_; }
  const std::vector<Chunk>& chunks() const { return chunks_; }
  const TileEnds& ends(const Chunk& chunk) const { return rows_[chunk.row].tiles; }
  Workers workers(Space space) const;

  /// Calls `count(chunk's number, counters)` to count each chunk's items by tile. Returns all the
  /// counters, turned into the place of the chunk's first item in that tile.
  template <class Count>
  Buffer deal(Space space, const Count& count) {
    Buffer places =
        allocate<Index>(space, "ReproSparse::spgemm::places", counters_, Lifetime::call);
    for_each_chunk(space, "ReproSparse::spgemm::count_tiles", [&](Index c) {
      Index* const counters = places.as<Index>() + chunks_[c].counters;
      std::fill_n(counters, ends(chunks_[c]).count(), 0);
      count(c, counters);
    });
    place_items(places.as<Index>());
    return places;
  }

  template <class Body>
  void for_each_chunk(Space space, const char* label, const Body& body) const {
    workers(space).run(label, static_cast<Index>(chunks_.size()),
                       [&](Index c, int /*worker*/) { body(c); });
  }

  /// Once dealt: each tile's first item, and their end.
  Indices first_items() const { return first_items_.view(); }
  Index items() const { return first_items()[count_]; }

  /// Where the tiles' entries are counted. `place` turns the counts into offsets in C.
  Indices c_offsets() const { return c_offsets_.view(); }
  /// Once the tiles are counted: sets the count of each long row.
  void write_counts(Indices counts) const;
  void place(Indices c_offsets) const;

  std::size_t memory_bytes() const { return first_items_.buffer.bytes + c_offsets_.buffer.bytes; }

 private:
  void place_items(Index* counters) const;

  std::vector<LongRow> rows_;
  std::vector<Chunk> chunks_;
  Index count_ = 0;
  Index counters_ = 0;
  Index work_ = 0;
  IndexBuffer first_items_;
  IndexBuffer c_offsets_;
};

}  // namespace reprosparse::impl::host
