// Tuning constants of the host back ends. None of them changes a result.
//
// Measurements are from 16 threads of a Xeon with AVX-512, unless they say otherwise. A constant
// with none follows from the size of a cache or a buffer.
#pragma once

#include <cstddef>

#include "impl/operands.hpp"

namespace reprosparse::impl::host {

constexpr std::size_t cache_line_bytes = 64;

// Threads. Work counts the entries and rows of an SpMV.

/// A parallel region takes 5 us. One thread won at 4,000 entries and lost at 10,000.
constexpr Index least_threaded_work = 6144;
/// Lets eight workers share the least threaded work.
constexpr Index least_work_share = 768;
/// A task that another worker may take over runs for some 20 us, far longer than taking it does.
constexpr Index least_task_work = 16384;
/// The last task to finish then idles the others for at most 6% of the call.
constexpr Index tasks_per_worker = 16;

/// An offset is checked in a fraction of the time that an entry is multiplied.
constexpr Index offsets_per_work = 8;
/// A transpose has a counter for each column and worker, and no more counters than this.
constexpr Index transpose_counters_per_entry = 2;
/// Dealing the entries to blocks of columns needs no such counters, but this many times the work.
constexpr Index transpose_blocking_cost = 2;
constexpr Index transpose_blocks_per_worker = 8;

// SpMV

/// A tile's columns and products take 12 KiB of the first-level cache.
constexpr int tile_entries = 1024;
constexpr int tile_rows = 256;
/// No prefetching was 1.15 to 1.4 times slower, and 1,024 bytes up to 1.2 times.
constexpr int prefetch_bytes = 4096;
/// The mean row length from which products go straight into the sums, with a gather instruction
/// and without. That won by up to 1.25x at 21 entries a row, and lost by 1.3x or more at 2.
constexpr int least_gathered_row = 4;
constexpr int least_fused_row = 14;
/// Summing across rows was 1.6 times faster on a 7-point stencil, but the other rows are scalar.
constexpr int least_stencil_percent = 75;
/// Below this, a plan's fixed size would pass a quarter of the matrix.
constexpr Index least_encoded_entries = 2048;
/// 16-bit columns gained 8% on a mesh of 62M entries, and nothing inside the caches.
constexpr Index least_windowed_entries = 32768;
/// A plan's tasks hold at most this much work.
constexpr Index segment_work = 65536;

// SpGEMM

/// A product took about as long as this many entries of an SpMV, over both phases.
constexpr Index work_per_product = 4;
/// Rows differ in work far more than their entries show.
constexpr Index spgemm_tasks_per_worker = 64;
/// A task's first rows have nothing to repeat. Tasks of 7 rows halved the speed on a small stencil.
constexpr Index least_repeating_task_rows = 128;
/// The dense window, in columns. The widest holds 2 MiB of doubles, a second-level cache.
constexpr Index widest_window = Index{1} << 18;
constexpr Index narrowest_window = 4096;
/// A short row that spans more columns than this would miss the cache on most products.
constexpr Index cached_window = 32768;
/// Ranking by comparison is quadratic. Up to these sizes it takes fewer instructions than the
/// radix sort, and than the window's bitmap.
constexpr int most_ranked_keys = 128;
constexpr int most_ranked_in_window = 32;
/// A `ShortRow` has one bit for each product.
constexpr int most_listed_products = 64;
/// Listing such rows without an outline was 1.8 times faster on a road network.
constexpr int tiny_row_products = 24;
/// A sweep searches each row of B once for each stretch, which many products have to pay for.
constexpr Index least_swept_products = 2048;
constexpr Index products_per_search = 4;
/// One probe in 16 or fewer collides, while the table takes at most 96 KiB.
constexpr Index slots_per_key = 16;
constexpr Index cached_slots = 8192;
/// Up to this size, 768 KiB, a table is a quarter full at most.
constexpr Index second_level_slots = 65536;
/// As many cache misses as a core can have under way.
constexpr Index b_rows_ahead = 16;
/// More entries of B than this outgrow the second-level cache.
constexpr Index least_uncached_entries = Index{1} << 17;
/// Rows of A this long fetch ahead as they go. All at once, the first would be evicted unused.
constexpr Index least_prefetched_row = 256;
/// Prolongators from 3x3x3 aggregates repeat every third row.
constexpr int repeat_period = 3;
/// Products for each row of A and B, below which looking for repeats costs what it can save.
constexpr Index least_repeated_products = 8;
/// The sums of a `RowGroup` take 32 KiB of stack. Groups were 1.1 to 1.5 times faster on meshes,
/// on one EPYC core.
constexpr Index longest_grouped_row = 1024;
/// A block of a Jacobi smoother takes 40 KiB of stack, in double.
constexpr Index smoother_block_entries = 2048;

// Long rows of an SpGEMM

/// A row with less work takes about as long as the parallel regions that would cut it up.
constexpr Index least_split_products = Index{1} << 15;
/// From here a row is cut into tiles, whose accumulators stay in the cache. On one EPYC core, a
/// hashmap took twice their time for 60,000 scattered products.
constexpr Index most_hashed_products = Index{1} << 15;
constexpr Index tile_products = 8192;
/// Tiles differ in work, since their bounds come from a sample.
constexpr Index tiles_per_worker = 4;
constexpr Index samples_per_tile = 16;
/// Listing the pieces writes to three cache lines for each tile.
constexpr Index most_tiles = 4096;
/// A row whose products stay in one tile for fewer steps than this is expanded.
constexpr Index longest_expanded_piece = 8;
/// Bounds the memory for pieces or expanded products, 24 or 20 bytes each in double, by the entries
/// of A and B.
constexpr Index most_pieces_per_entry = 8;

}  // namespace reprosparse::impl::host
