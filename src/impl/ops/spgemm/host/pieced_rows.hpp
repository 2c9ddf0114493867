// Long rows (tiles.hpp) as a product of shorter ones.
//
// Each tile becomes a row of a new left factor, which lists its pieces of B's rows, and the pieces
// become the rows of a new right factor, in B's own arrays. The ordinary kernels multiply the two.
#pragma once

#include <cstddef>
#include <vector>

#include "impl/ops/spgemm/host/tiles.hpp"

namespace reprosparse::impl::host {

class PiecedRows {
 public:
  /// B's columns have 32 bits.
  PiecedRows(Space space, const Pattern& a, const Pattern& b, std::vector<LongRow> rows,
             const SpgemmSetup& setup);

  const Tiles& tiles() const { return tiles_; }
  /// One for each tile that has pieces.
  const std::vector<Range>& tasks() const { return tasks_; }
  /// The product of the tiles, given the whole product.
  SpgemmCall tiled(const SpgemmCall& call) const;
  /// Must come before the values of `tiled` are used.
  void gather_values(Space space, const SpgemmCall& call) const;

  std::size_t memory_bytes() const;

 private:
  Tiles tiles_;
  std::vector<Range> tasks_;
  /// Piece p is row 2p of the right factor. The rows between are never used.
  IndexBuffer piece_rows_;
  IndexBuffer piece_bounds_;
  /// For each piece, the entry of A that multiplies it, and a copy of that value.
  IndexBuffer a_entries_;
  Buffer a_values_;
};

}  // namespace reprosparse::impl::host
