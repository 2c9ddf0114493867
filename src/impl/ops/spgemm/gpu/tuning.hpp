// Tuning constants of the GPU's SpGEMM, for an H100. None of them changes a result's bits.
#pragma once

#include <cstddef>

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu::tuning {

/// A thread takes a row with at most this many products: 1.3x faster than two lanes on a road map.
constexpr int tiny_products = 12;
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
/// Loads from B that a lane has in flight. 8 gained nothing in a replay and slowed a search.
constexpr int steps_ahead = 4;
/// Entries of C that one wave owns in a heavy row. 1,024 halves the waves and was 1.2x slower.
constexpr int slice_entries = 512;
/// Words of a slice's bitmap, which replaces the binary search. Twice as many were 5% slower.
constexpr int slice_words = 256;
/// Threads of a team that finds a heavy row's columns; 256 were 1.35x slower on medium rows.
constexpr int heavy_team_size = 128;
/// Words of that team's bitmap or table of keys.
constexpr int heavy_words = 32 * heavy_team_size;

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
/// The same for a repeated product on sorted rows.
constexpr Index adding_start_ns = 30'000;
constexpr Index added_products_per_ns = 30;
/// A thread adds an entry of a sorted row with up to this many products; a wave adds the others.
constexpr Index short_run = 64;
/// Products that such a wave has in flight.
constexpr int run_batch = 256;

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
