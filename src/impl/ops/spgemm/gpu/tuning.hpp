// Tuning constants of the GPU's SpGEMM, for an H100. None of them changes a result's bits.
#pragma once

#include <cstddef>

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu::tuning {

// Merged rows.

/// A row is merged while it takes at most this many steps for each entry of a mean row of B. With
/// 12, the rows that were given up made a chemical plant's matrix 1.2x slower.
constexpr int merge_steps = 24;
/// The planes of a row; 16 made a graph 4% slower. A node may have as many as its lanes hold.
constexpr int row_planes = 8;
constexpr int lane_mask_words = 128;
/// What a team stages at once, and so the most that a row may have: words of masks, and entries of
/// A or runs. With 512 entries, a restriction was 1.3x slower.
constexpr int tile_words = 1024;
constexpr int tile_entries = 768;
constexpr int tile_runs = 128;
/// A team gets the rows that would fill so much of that on average. The rest takes another pass.
constexpr Index tile_percent = 90;
/// The share of the first-level cache that merging asks for as scratch. The rest holds rows of B,
/// which made a product of scattered rows 5% faster.
constexpr int merge_scratch_percent = 10;
/// If no row of B is longer, each is loaded into scratch first. Merging was then 1.7x faster on
/// scattered rows, and 1.3x to 1.6x on stencils.
constexpr int longest_loaded_b_row = 8;
/// Entries of C that a thread adds up. One was up to 1.2x slower, and four 1.1x to 1.9x.
constexpr int entries_per_thread = 2;
/// Nodes are looked for if so many rows seem to be twins, and B's rows have this mean length.
constexpr Index least_twin_percent = 40;
constexpr Index least_node_span = 4;
/// Rows of a node that a thread takes together.
constexpr int twin_rows = 3;
/// A longer row is no twin, and is not merged.
constexpr int longest_twin = 2048;

// Hashed rows.

/// Groups of 8 and 16 lanes take rows whose rows of B have at most this mean length, and that have
/// at most this many products. 16 lanes were 1.2x faster than 32 on a restriction.
constexpr Index narrow_span = 10;
constexpr Index narrow_products = 512;
constexpr Index half_span = 16;
constexpr Index half_products = 2048;
/// Up to here a row is mostly overhead, so it gets at most 16 lanes whatever its rows of B.
constexpr Index few_products = 128;
/// Rows with more products are counted by a whole team, without trying a wave's table.
constexpr Index wave_products = 16384;
/// So are rows with this many products, if one row of B is this many times the mean: products so
/// uneven mostly stay distinct and overflow the table. It made counting a graph 2.5x faster.
constexpr Index uneven_products = 1024;
constexpr Index uneven_span = 3;
/// A row of A with more entries goes to a team without its products being summed.
constexpr Index most_analysed_entries = 2048;
/// A wave takes 0.2 us for an entry of A, which other rows hide only if there are enough of them.
/// Up to this many rows, the lower limits that follow send a row to a team.
constexpr Index most_unhidden_rows = 4096;
constexpr Index unhidden_entries = 256;
constexpr Index unhidden_products = 2048;
/// Up to this many rows, one launch with a shape for all beats one for each: 19 us against 31.
constexpr Index few_rows = 8192;
/// While counting, a key that needs more probes sends its row to a larger table. With 24, nearly
/// full tables made counting a graph almost twice as slow.
constexpr int counting_probes = 10;
/// Loads from B that a lane has in flight. 8 slowed a search.
constexpr int steps_ahead = 4;
/// Entries of C that one wave owns in a heavy row. 1,024 halves the waves and was 1.2x slower.
constexpr int slice_entries = 512;
/// Words of a slice's bitmap, which replaces the binary search. Twice as many were 5% slower.
constexpr int slice_words = 256;
/// Threads of a team that finds a heavy row's columns; 256 were 1.35x slower on medium rows.
constexpr int heavy_team_size = 128;
/// Words of that team's bitmap or table of keys.
constexpr int heavy_words = 32 * heavy_team_size;

/// Teams count all of `few_rows` rows, with no bins, up to so many columns and about so many
/// products a row. That made a small graph 1.8x faster.
constexpr Index compact_columns = 16384;
constexpr Index compact_products = 65536;

// Recorded rows.

/// The products of a slice are C's entries divided by this, within limits. Short slices are joined
/// again. Tasks of 1,024 products made a small graph 1.3x slower.
constexpr Index recorded_tasks = 16384;
constexpr Index least_slice_products = 16;
constexpr Index least_task_products = 128;
constexpr Index most_task_products = 4096;
/// A chunk with more turns is added up by the first lane of each sum. With 4, stencils of 5 and 7
/// points were 1.5x slower.
constexpr unsigned most_turns = 7;
/// Merged rows are recorded too if C has so many times their entries, or if they have at most so
/// many products for an entry and for a word of masks. That made a road map 1.6x faster, and would
/// make a 5-point stencil, with 5 products a word, 1.1x slower.
constexpr Index replayed_minority = 4;
constexpr Index replayed_terms = 3;
constexpr Index replayed_bits = 4;
/// The same, where the rows have two planes or more. It made a tetrahedral mesh 1.3x faster.
constexpr Index replayed_bits_in_planes = 6;

// What a heavy row costs, by teams or by sorting. The times are in nanoseconds, fitted to the
// kernels' times on the shapes of perf_tests/cliffs.

/// Entries of A from which a row's products and width are estimated.
constexpr Index sampled_entries = 1024;
/// For the two passes of a team: a window, an entry of A in a window, and a product.
constexpr Index window_ns = 24000;
constexpr Index window_entry_ns = 64;
constexpr Index pattern_product_ns = 3;
/// For a slice: the search for an entry of A, and a step of the ordered sum.
constexpr Index slice_entry_ns = 100;
constexpr Index slice_step_ns = 100;
/// How many of each the device runs at once.
constexpr Index concurrent_teams = 1300;
constexpr Index concurrent_slices = 3000;
/// Sorting: its launches and fences, and its rate.
constexpr Index sorting_start_ns = 300'000;
constexpr Index sorted_products_per_ns = 8;

// Runs of products.

/// Products that a team forms at once, and the distance between two teams' first. Twice as many
/// were 6% slower on small products.
constexpr int run_window = 512;
constexpr int run_stride = 448;
/// A repeated product is listed up to so many products, and entries in a row of A.
constexpr Index listed_products = 1'000'000;
constexpr Index listed_row_entries = 1024;

/// The largest team, from a wave to 256 threads, whose scratch leaves room for ten teams on a unit.
/// Twice the scratch a team was up to 4% slower.
constexpr int team_size_for(std::size_t group_scratch, int group_width, int lanes) {
  int threads = 256;
  while (threads > lanes &&
         group_scratch * static_cast<std::size_t>(threads / group_width) > 20480) {
    threads /= 2;
  }
  return threads;
}

}  // namespace reprosparse::impl::gpu::tuning
