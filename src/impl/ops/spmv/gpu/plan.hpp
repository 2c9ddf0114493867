// What a GPU's SpMV plan holds. It does not depend on the type of the vectors.
#pragma once

#include "impl/ops/spmv/gpu/hot_columns.hpp"
#include "impl/ops/spmv/gpu/nodes.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"

namespace reprosparse::impl::gpu {

/// Vectors that one launch multiplies. Beyond this, reading A again costs next to nothing.
constexpr Index most_vectors = 32;

/// The kernels of tiles and nodes keep columns, the stride of x and the places of packed tiles in
/// 32 bits.
inline bool fits_tiles(const Pattern& a, Index x_stride = 1) {
  return a.cols <= largest_int32 && x_stride < (1 << 28) && a.nnz + a.rows < 14 * largest_int32;
}

struct SpmvPlanData {
  /// All calls go by nodes: by those of the blocks, or by those that were found.
  bool by_nodes = false;
  FoundNodes nodes;
  /// One vector goes by nodes of one row.
  bool is_small = false;
  /// One vector takes the kernel of small_graphs.hpp.
  bool is_small_graph = false;
  /// If present, they take the calls that they do faster than tiles.
  FoundNodes chunks;
  /// If absent, the direct kernel takes what is left.
  TiledPattern tiled;
  /// If present, they serve the tiles of one vector.
  HotColumns hot;

  Index reserved_vectors = 1;
  Buffer chunk_sums;
  Buffer unproved;
  Buffer interleaved;
};

}  // namespace reprosparse::impl::gpu
