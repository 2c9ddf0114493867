// Tuning constants of the host's SpMV, measured as launch/host/tuning.hpp says.
#pragma once

#include "impl/launch/host/tuning.hpp"

namespace reprosparse::impl::host {

/// A tile's columns and products take 12 KiB of the first-level cache.
constexpr int tile_entries = 1024;
constexpr int tile_rows = 256;
/// The mean row length from which products go straight into the sums, with a gather instruction
/// and without. That won by up to 1.25x at 21 entries a row, and lost by 1.3x or more at 2.
constexpr int least_gathered_row = 4;
constexpr int least_fused_row = 14;
/// Summing across rows was 1.6 times faster on a 7-point stencil, but the other rows are scalar.
constexpr int least_stencil_percent = 75;
/// A tile goes by nodes if no more of its entries than this are in their first rows, which takes in
/// two unknowns a node.
constexpr int most_distinct_percent = 60;
/// Later nodes of a mesh read x a little further on.
constexpr int x_prefetch_bytes = 1024;
/// Below this, a plan's fixed size would pass a quarter of the matrix.
constexpr Index least_encoded_entries = 2048;
/// 16-bit columns gained 8% on a mesh of 62M entries, and nothing inside the caches.
constexpr Index least_windowed_entries = 32768;
/// A plan's tasks hold at most this much work.
constexpr Index segment_work = 65536;
/// A scatter's ring has eight values for each column. These keep it near the matrix's own size.
constexpr Index entries_per_ring_column = 4;
constexpr Index least_ring_limit = 1024;
/// In a larger ring, fetching lanes ahead was 1.5 times faster on random columns. On a mesh it lost
/// a tenth. An entry counts as random if none shortly before it had a neighbouring column.
constexpr Index near_ring_columns = 8192;
constexpr int lanes_ahead = 32;
/// A run ends with its stage, which therefore holds several lines of a 27-point grid.
constexpr Index run_stage_entries = 4096;
/// Between a `RunScatter`'s lanes, so that a column's do not share a set of the cache.
constexpr std::size_t lane_padding_bytes = 7 * cache_line_bytes;
/// Where neighbouring rows start further apart than this, gathering each vector of a multivector
/// was 1.5 times faster than loading all for each entry.
constexpr int least_scattered_distance = 256;

}  // namespace reprosparse::impl::host
