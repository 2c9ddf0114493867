// Tuning constants of the GPU's SpMV, for an H100. None of them changes a result's bits.
#pragma once

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu::tuning {

/// Up to here an SpMV is one launch of the direct kernel, whose time is all latency: 13 us.
constexpr Index direct_spmv_entries = Index{1} << 18;
/// Without a plan, tiles cost two more launches (28 us against 20 at a million entries), so the
/// direct kernel serves up to here if the matrix has at most `direct_spmv_entries` columns. No
/// row is then too long for one team.
constexpr Index one_shot_direct_entries = Index{1} << 21;
/// A plan with a longer row takes tiles at any size: 22 us against 26 on a small graph.
constexpr Index direct_longest_row = 128;

/// Entries and rows of a tile, together. With 128 threads, ten tiles fit on a unit; eight tiles
/// of 256 threads were 7% slower, and twelve of 128 spill registers.
constexpr int tile_size = 1024;
/// A lane adds at most this many terms of a row, or the row is put off to a wider group.
constexpr int terms_per_lane = 32;
/// Groups are no wider than it takes to give a lane this many terms; 4 was up to 4% slower.
constexpr int aimed_terms_per_lane = 8;
/// Neighbouring rows are alike if their columns differ by this much at most: one cache line of x.
constexpr int alike_distance = 16;
/// An exact sum that must be added again is left to one team up to this length. A longer row is cut
/// into slices for the whole device.
constexpr Index longest_exact_team_row = 16384;
constexpr int exact_slice_entries = 2048;

}  // namespace reprosparse::impl::gpu::tuning
