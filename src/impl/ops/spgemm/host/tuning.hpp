// Tuning constants of the host's SpGEMM, measured as launch/host/tuning.hpp says.
#pragma once

#include "impl/launch/host/tuning.hpp"

namespace reprosparse::impl::host {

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
/// A `ListedRow` is for rows of B of up to this usual length. It made A * P on a mesh 1.3x faster,
/// and repeated products with rows of 15 to 20 entries 1.2x slower.
constexpr int longest_listed_b_row = 8;
constexpr int most_listed_products = 1024;
/// A `MaskedWindow` is for rows of B of this mean length or more. At 4.5 it beat a list by 5%.
constexpr Index least_masked_b_row = 4;
/// Ranking a list has one bit for each product.
constexpr int most_ranked_products = 64;
/// Ranking such rows without an outline was 1.8 times faster on a road network.
constexpr int tiny_row_products = 24;
/// Giving each of so few products a lane made that network 1.2 times faster again.
constexpr int lane_products = 8;
/// `TinyRows` lists so many entries of A at once. It made that network 1.9 times faster, and other
/// products of such rows 1.1 to 1.6 times. It gained nothing where B is an aggregation.
constexpr int tiny_block_entries = 128;
/// A `RowBundle` has a bit for each row. With their tapes, bundles made first products 1.2 to 1.7
/// times faster on meshes and graphs, and A * P 1.15 times.
constexpr int bundled_rows = 32;
/// Its table of picked rows of B takes a first-level cache, and holds as many entries of A.
constexpr std::uint32_t bundle_slots = 4096;
constexpr Index bundled_picks = bundle_slots;
/// A flag stands for an AVX2 vector of marks, and a cache line of flags is skipped at once.
constexpr int marked_group = 8;
constexpr Index scanned_columns = Index{64} * marked_group;
/// With a mark for so many columns, all flags are set at once. That made graphs 5 to 10% faster.
constexpr Index flagged_columns_per_mark = 2;
/// A row picks its own from so many of a bundle's columns at a time, in vectors, if on average it
/// has one in two vectors or more. That halved the time of this step on meshes and graphs.
constexpr int dealt_columns = 1024;
constexpr Index packed_vectors_per_entry = 2;
/// A bundle judges its width from one in so many rows of B. Without a pass through all of them, a
/// restriction on a mesh was 1.1 times faster.
constexpr Index picks_per_sample = 16;
/// A bundle lists rows of B up to this length before it marks them. That made the products of a
/// multigrid on a mesh 8 to 10% faster.
constexpr int longest_listed_marks = 24;
/// Rows with fewer products on average are ranked, and so are tiny ones that can be listed.
constexpr Index least_bundled_products = 8;
/// A bundle that is too wide for the window was picked in vain, so the next has to wait.
constexpr Index rows_after_wide_bundle = Index{8} * bundled_rows;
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
/// So do all rows of a restriction, when they add up values: rows this long on average, which pick
/// a row of B fewer times than this. That was 1.3x faster on a mesh, and no gain on other products.
constexpr Index least_restricting_row = 32;
constexpr Index most_restricting_picks = 8;
/// Prolongators from 3x3x3 aggregates repeat every third row.
constexpr int repeat_period = 3;
/// A multiple of every period. Comparing so many rows of B at once made a restriction 13% faster.
constexpr Index compared_rows = 6;
/// Products for each row of A and B, below which looking for repeats costs what it can save.
constexpr Index least_repeated_products = 8;
/// The sums of a `RowGroup` take 64 KiB of stack at most. Groups were 1.1 to 1.5 times faster on
/// meshes, on one EPYC core.
constexpr Index longest_grouped_row = 1024;
/// With AVX-512, a group has 8 rows for rows of B of this mean length. That was up to 1.2 times
/// faster than 4 rows at a length of 80, and 4% slower at 27 or less.
constexpr Index least_widely_grouped_b_row = 40;
/// A `RowRun` of so many groups remembers where their products go, in 32 KiB of stack. That made
/// stencils and their multigrid's products 6 to 16% faster, and single groups up to 17% slower.
constexpr Index least_replayed_groups = 3;
constexpr Index most_replayed_products = 16384;
/// A block of a Jacobi smoother takes 64 KiB, in double. Its first rows have nothing to repeat, so
/// where others do it is larger. That made a stencil 8% faster.
constexpr Index smoother_block_entries = 4096;
constexpr Index repeating_block_entries = 16384;
/// A worker has at least so many, which keeps their memory small beside that of A * T.
constexpr Index least_smoother_blocks = 4;
/// A block fetches A so many entries ahead, which was 3% faster.
constexpr Index smoother_entries_ahead = 512;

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

// Galerkin products in bands

/// For each worker. On elasticity with 2 million rows, a quarter of this took about 10% longer, and
/// four times as much gained nothing.
constexpr Index band_bytes = Index{2} << 20;
/// Each band reads the coarse rows that it meets again, so scattered numbers get wider bands.
constexpr Index most_bands_per_row = 8;

}  // namespace reprosparse::impl::host
