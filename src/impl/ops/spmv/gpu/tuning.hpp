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
/// The kernels for small matrices give a row to a few lanes, so a longer one would set their time.
constexpr Index direct_longest_row = 128;
/// Up to here a plan gives each row to a few lanes: 12.6 us against the tiles' 14 at a million.
constexpr Index small_plan_entries = Index{1} << 21;
/// The same for a transpose with short rows, whose tiles would gain little from their packing.
constexpr Index small_transposed_entries = Index{1} << 22;

/// Entries and rows of a tile, together. With 128 threads, ten tiles fit on a unit; eight tiles
/// of 256 threads were 7% slower, and twelve of 128 spill registers.
constexpr int tile_size = 1024;
/// A lane adds at most this many terms of a row, or the row is put off to a wider group.
constexpr int terms_per_lane = 32;
/// Groups are no wider than it takes to give a lane this many terms; 4 was up to 4% slower.
constexpr int aimed_terms_per_lane = 8;
/// Neighbouring rows are alike if their columns differ by this much at most: one cache line of x.
constexpr int alike_distance = 16;
/// Tiles that read fewer sectors of x than this for 100 entries wait for memory, and gain up to 8%
/// by asking for the entries this far ahead. The others wait for the cache, and lose 10%.
constexpr int local_sectors_percent = 35;
constexpr int prefetched_entries = 200 * tile_size;
/// The share of a unit's memory that is scratch where columns or values are scattered. Six teams
/// with more cache were up to 4% faster than ten. In complex double, too few teams would fit.
constexpr int scattered_scratch_percent = 28;
/// An exact sum that must be added again is left to one team up to this length. A longer row is cut
/// into slices for the whole device.
constexpr Index longest_exact_team_row = 16384;
constexpr int exact_slice_entries = 2048;
/// One thread adds up to this many chunks of a row: 8 us against a team's 39, on 16 vectors.
/// A small graph's team has a lane group for each of them.
constexpr Index few_chunks = 32;

/// On a power-law graph, 4,096 slots were 6% slower than 8,192, and 10,240 left too little cache.
constexpr int hot_slot_bits = 13;
/// Six parts were 2% slower, and eight 8%.
constexpr int hot_parts = 7;
/// A table that serves 17% of the entries gained 7%, and one that serves none lost 5%.
constexpr Index least_hot_percent = 15;
/// Entries of a unit, and columns, for each slot. With 8 entries, filling the table took all its
/// gain.
constexpr Index least_uses_of_hot_slot = 16;

/// Nodes of six rows were 6% slower than two of three.
constexpr int node_rows = 3;
/// A CSR matrix goes by nodes if its rows fill eight lanes, and this many of its entries repeat the
/// columns of the row before.
constexpr Index least_node_length = 12;
constexpr Index least_repeated_percent = 40;
/// Asking for indices this far ahead gained up to 4%. Asking for values lost up to 15%.
constexpr int prefetched_nodes = 20'000;
constexpr int prefetched_runs = 16 * prefetched_nodes;
/// From this mean length, rows go by chunks.
constexpr Index least_chunked_length = 1024;
/// Multivectors with contiguous rows of more elements than this spread over lanes.
constexpr Index most_narrow_vectors = 8;

// The shapes of node_kernels.hpp. A node of up to `rows` rows goes to `width` lanes for the terms,
// times `vector_lanes` for the vectors. A lane has `vectors` of those, and loads `batch` terms at
// once.

struct Nodes {
  static constexpr const char* label = "ReproSparse::spmv::by_nodes";
  static constexpr int rows = node_rows;
  static constexpr int width = 8;
  static constexpr int vector_lanes = 1;
  static constexpr int vectors = 1;
  /// Batches of 3 with ten teams were 5% slower, and those of 6 with five 3%.
  static constexpr int batch = 5;
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = 6;
  static constexpr bool has_chunks = false;
};

struct Pairs : Nodes {
  static constexpr int rows = 2;
  static constexpr int batch = 4;
  static constexpr int teams_per_unit = 9;
};

struct NodesByVectors : Nodes {
  static constexpr int vectors = 4;
  static constexpr int batch = 2;
  static constexpr int teams_per_unit = 5;
};

/// Twice as fast as `NodesByVectors` on 16 contiguous vectors.
struct NodesByWideVectors : NodesByVectors {
  static constexpr int width = 4;
  static constexpr int vector_lanes = 8;
  static constexpr int vectors = 2;
};

struct Rows : Nodes {
  static constexpr const char* label = "ReproSparse::spmv::small";
  static constexpr int rows = 1;
  static constexpr int batch = 4;
  static constexpr int teams_per_unit = 12;
};

struct ShortRows : Rows {
  static constexpr int width = 2;
  static constexpr int teams_per_unit = 10;
};

// The rest of the shapes of unplanned_rows.hpp.

/// Up to this mean length, four lanes were up to 1.2 times as fast as eight. At 81 they lost 14%.
constexpr Index middling_row = 32;

struct MiddlingRows : ShortRows {
  static constexpr int width = 4;
};

struct LongerRows : ShortRows {
  static constexpr int width = 8;
};

struct RowsByVectors : MiddlingRows {
  static constexpr int vectors = 4;
  static constexpr int batch = 2;
  static constexpr int teams_per_unit = 8;
};

/// Four vectors a lane spilled registers, and took 1.3 times as long.
struct ShortRowsByVectors : ShortRows {
  static constexpr int vectors = 2;
  static constexpr int teams_per_unit = 8;
};

/// A large team's chunks move through the same columns together, and share lines of x: teams of
/// 128 were 1.3 times slower.
struct Chunks : Rows {
  static constexpr const char* label = "ReproSparse::spmv::by_chunks";
  static constexpr int team_size = 1024;
  static constexpr int teams_per_unit = 1;
  static constexpr bool has_chunks = true;
};

/// For a small matrix with long rows, whose time is that of one chunk.
struct SmallGraph : Rows {
  static constexpr const char* label = "ReproSparse::spmv::small_graph";
  static constexpr int batch = 16;
  static constexpr int team_size = few_chunks * width;
  static constexpr int teams_per_unit = 2;
};

}  // namespace reprosparse::impl::gpu::tuning
