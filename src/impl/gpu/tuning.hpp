// Tuning constants of the GPU kernels, measured on an H100. None of them changes a result's bits.
#pragma once

#include <cstddef>

#include "impl/operands.hpp"

namespace reprosparse::impl::gpu::tuning {

/// Up to here an SpMV is one launch of the direct kernel; the time is all latency.
constexpr Index direct_spmv_entries = Index{1} << 18;
/// The direct kernel gives rows of this mean length or less two lanes, and longer ones eight.
constexpr Index direct_short_row = 8;

/// Entries and rows of an SpMV tile, together.
constexpr int tile_size = 1024;
/// A lane adds at most this many terms of a row before the row goes to a group of eight.
constexpr int terms_per_lane = 32;
/// Neighbouring rows are alike if their columns differ by this much at most: one cache line of x.
constexpr int alike_distance = 16;

/// SpGEMM rows with at most this many products go to the narrowest lane groups.
constexpr Index tiny_products = 12;
/// Groups of eight take rows whose rows of B have at most this mean length ...
constexpr Index narrow_span = 12;
/// ... and that have at most this many products.
constexpr Index narrow_products = 512;
/// Rows with more products than this are counted by a whole team, without trying a hash table.
constexpr Index wave_products = 16384;
/// While counting, a key that needs more probes sends its row to the next larger table.
constexpr int counting_probes = 24;
/// Loads from B that a lane has in flight.
constexpr int steps_ahead = 4;
/// Entries of C that one wave owns in a row too long for a hash table.
constexpr int slice_entries = 1024;
/// Words of a team's bitmap or key table: 32 KiB.
constexpr int heavy_words = 8192;

/// The largest team, from 64 to 256 threads, whose scratch leaves room for ten teams on a unit.
constexpr int team_size_for(std::size_t group_scratch, int group_width) {
  int threads = 256;
  while (threads > 64 && group_scratch * static_cast<std::size_t>(threads / group_width) > 20480) {
    threads /= 2;
  }
  return threads;
}

}  // namespace reprosparse::impl::gpu::tuning
