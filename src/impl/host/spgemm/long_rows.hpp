// Rows of C with too many products for one worker, or for its cache, as a product of shorter ones.
//
// A long row's columns are cut into tiles. The part of a row of B that falls in one tile is a
// piece. Each tile then becomes a row of a new left factor, which lists its pieces in the order of
// A's entries, and the pieces become the rows of a new right factor, in B's own arrays. So every
// entry of C gets its products in the same order, from the ordinary kernels. The tiles' results lie
// side by side in C's row.
#pragma once

#include <cstddef>
#include <vector>

#include "impl/host/spgemm/schedule.hpp"

namespace reprosparse::impl::host {

class LongRows {
 public:
  /// B's columns have 32 bits.
  LongRows(Space space, const Pattern& a, const Pattern& b, std::vector<LongRow> rows,
           const SpgemmSetup& setup);

  /// One for each tile.
  const std::vector<Range>& tasks() const { return tasks_; }
  /// The product of the tiles, given the whole product. Its C's offsets are also where the tiles'
  /// entries are counted.
  SpgemmCall tiled(const SpgemmCall& call) const;
  /// Must come before the values of `tiled` are used.
  void gather_values(Space space, const SpgemmCall& call) const;

  /// Once the tiles are counted: sets the count of each long row.
  void write_counts(Indices counts) const;
  /// Once C's offsets are known: turns the tiles' counts into their offsets.
  void place_tiles(Indices c_offsets) const;

  std::size_t memory_bytes() const;

 private:
  std::vector<LongRow> rows_;
  std::vector<Range> tasks_;
  /// Each long row has its tiles and one empty row, which spans the gap to the next in C.
  Index tile_rows_ = 0;
  Index pieces_ = 0;
  IndexBuffer tile_starts_;
  IndexBuffer c_offsets_;
  /// Piece p is row 2p of the right factor. The rows between are never used.
  IndexBuffer piece_rows_;
  IndexBuffer piece_bounds_;
  /// For each piece, the entry of A that multiplies it, and a copy of that value.
  IndexBuffer a_entries_;
  Buffer a_values_;
};

}  // namespace reprosparse::impl::host
