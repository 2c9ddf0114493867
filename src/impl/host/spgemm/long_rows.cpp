#include "impl/host/spgemm/long_rows.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace reprosparse::impl::host {
namespace {

/// The first column of each tile but the first, so that the tiles hold about equally many products.
std::vector<std::int32_t> find_splitters(const Pattern& a, const Pattern& b, const LongRow& row) {
  const Index first = a.offsets[row.row];
  const auto entries = static_cast<std::uint64_t>(a.offsets[row.row + 1] - first);
  // A column, and the length of its row of B, which is how many products it stands for.
  std::vector<std::pair<std::int32_t, Index>> samples;
  Index total = 0;
  for (Index i = 0; i < samples_per_tile * row.tiles; ++i) {
    const Index b_row = a.columns[first + static_cast<Index>(mix(2 * i) % entries)];
    if (const Index length = b.offsets[b_row + 1] - b.offsets[b_row]; length > 0) {
      const auto place = static_cast<Index>(mix(2 * i + 1) % static_cast<std::uint64_t>(length));
      samples.emplace_back(b.columns[b.offsets[b_row] + place], length);
      total += length;
    }
  }
  std::sort(samples.begin(), samples.end());
  std::vector<std::int32_t> splitters;
  Index before = 0;
  for (const auto& [column, weight] : samples) {
    if (before * row.tiles >= total * static_cast<Index>(splitters.size() + 1)) {
      splitters.push_back(column);
    }
    before += weight;
  }
  // Equal splitters leave tiles empty. The last bounds the last tile.
  splitters.resize(row.tiles, largest_int32);
  return splitters;
}

/// A stretch of one long row's entries.
struct Chunk {
  Range entries;
  const std::vector<std::int32_t>* splitters;
  /// Where its counters start, one for each tile.
  Index counters;
};

/// Calls `visit(tile, entry of A, entries of B)` for each piece, in order.
template <class Visit>
void for_each_piece(const Pattern a, const Pattern b, const Chunk& chunk, const Visit& visit) {
  const auto* const columns = static_cast<const std::int32_t*>(b.columns.data);
  const std::int32_t* const ends = chunk.splitters->data();
  const auto tiles = static_cast<Index>(chunk.splitters->size());
  Index tile = 0;
  Range span{0, ends[0]};
  for (Index k = chunk.entries.begin; k < chunk.entries.end; ++k) {
    const Index end = b.offsets[a.columns[k] + 1];
    for (Index q = b.offsets[a.columns[k]]; q < end;) {
      if (static_cast<std::uint64_t>(columns[q] - span.begin) >=
          static_cast<std::uint64_t>(span.end - span.begin)) {
        // A search with no branch, since scattered columns would mispredict every step.
        tile = 0;
        for (Index left = tiles; left > 1; left -= left / 2) {
          tile += ends[tile + left / 2 - 1] <= columns[q] ? left / 2 : 0;
        }
        span = {tile == 0 ? 0 : ends[tile - 1], ends[tile]};
      }
      Index stop = end;
      if (columns[end - 1] >= span.end) {
        stop = columns[q + 1] >= span.end
                   ? q + 1
                   : std::lower_bound(columns + q, columns + end, span.end) - columns;
      }
      visit(tile, k, Range{q, stop});
      q = stop;
    }
  }
}

}  // namespace

LongRows::LongRows(Space space, const Pattern& a, const Pattern& b, std::vector<LongRow> rows,
                   const SpgemmSetup& setup)
    : rows_(std::move(rows)) {
  std::vector<std::vector<std::int32_t>> splitters;
  splitters.reserve(rows_.size());
  std::vector<Chunk> chunks;
  Index counters = 0;
  Index entries = 0;
  for (const LongRow& row : rows_) {
    splitters.push_back(find_splitters(a, b, row));
    const Index first = a.offsets[row.row];
    const Index length = a.offsets[row.row + 1] - first;
    for (Index c = 0; c < row.chunks; ++c) {
      const Range part = share_of(length, row.chunks, c);
      chunks.push_back({{first + part.begin, first + part.end}, &splitters.back(), counters});
      // A line apart, since workers write to them at the same time.
      counters += row.tiles + Index{cache_line_bytes / sizeof(Index)};
    }
    entries += length;
    tile_rows_ += row.tiles + 1;
  }
  const Buffer places =
      allocate<Index>(space, "ReproSparse::spgemm::places", counters, Lifetime::call);
  const Workers workers(space, work_per_product * entries);
  const auto count = static_cast<Index>(chunks.size());
  workers.run("ReproSparse::spgemm::count_pieces", count, [&](Index c, int /*worker*/) {
    Index* const counts = places.as<Index>() + chunks[c].counters;
    std::fill_n(counts, chunks[c].splitters->size(), 0);
    for_each_piece(a, b, chunks[c], [=](Index tile, Index, Range) { ++counts[tile]; });
  });

  const auto indices = [&](Index size, Index largest) {
    return allocate_indices(space, "ReproSparse::spgemm::long_rows", size, largest, setup.lifetime);
  };
  tile_starts_ = indices(tile_rows_ + 1, largest_int32 + 1);
  c_offsets_ = indices(tile_rows_ + 1, largest_int32 + 1);
  const Chunk* chunk = chunks.data();
  Index tile_row = 0;
  for (const LongRow& row : rows_) {
    for (Index tile = 0; tile < row.tiles; ++tile, ++tile_row) {
      tile_starts_.view().set(tile_row, pieces_);
      tasks_.push_back({tile_row, tile_row + 1});
      for (Index c = 0; c < row.chunks; ++c) {
        pieces_ += std::exchange(places.as<Index>()[chunk[c].counters + tile], pieces_);
      }
    }
    tile_starts_.view().set(tile_row++, pieces_);
    chunk += row.chunks;
  }
  tile_starts_.view().set(tile_row, pieces_);

  piece_rows_ = indices(pieces_, 2 * pieces_);
  piece_bounds_ = indices(2 * pieces_, b.nnz);
  a_entries_ = indices(pieces_, a.nnz);
  a_values_ = allocate(space, "ReproSparse::spgemm::long_rows", pieces_, size_of(setup.scalar),
                       setup.lifetime);
  workers.run("ReproSparse::spgemm::list_pieces", count, [&](Index c, int /*worker*/) {
    for_each_piece(a, b, chunks[c],
                   [next = places.as<Index>() + chunks[c].counters, piece_rows = piece_rows_.view(),
                    bounds = piece_bounds_.view(),
                    a_entries = a_entries_.view()](Index tile, Index k, Range b_entries) {
                     const Index piece = next[tile]++;
                     piece_rows.set(piece, 2 * piece);
                     bounds.set(2 * piece, b_entries.begin);
                     bounds.set(2 * piece + 1, b_entries.end);
                     a_entries.set(piece, k);
                   });
  });
}

SpgemmCall LongRows::tiled(const SpgemmCall& call) const {
  SpgemmCall tiles = call;
  tiles.a = {tile_rows_, 2 * pieces_, pieces_, tile_starts_.view(), piece_rows_.view()};
  tiles.a_values = a_values_.memory.get();
  tiles.b.rows = 2 * pieces_;
  tiles.b.offsets = piece_bounds_.view();
  tiles.c.rows = tile_rows_;
  tiles.c.offsets = c_offsets_.view();
  return tiles;
}

void LongRows::gather_values(Space space, const SpgemmCall& call) const {
  space.backend->for_each(
      space, pieces_,
      GatherValues{call.scalar, a_values_.memory.get(), call.a_values, a_entries_.view(), false});
}

void LongRows::write_counts(Indices counts) const {
  const Index* tile = c_offsets_.buffer.as<Index>();
  for (const LongRow& row : rows_) {
    counts.set(row.row, std::accumulate(tile, tile + row.tiles, Index{0}));
    tile += row.tiles + 1;
  }
}

void LongRows::place_tiles(Indices c_offsets) const {
  Index* tile = c_offsets_.buffer.as<Index>();
  for (const LongRow& row : rows_) {
    Index next = c_offsets[row.row];
    for (const Index* const end = tile + row.tiles; tile < end; ++tile) {
      next += std::exchange(*tile, next);
    }
    *tile++ = next;
  }
}

std::size_t LongRows::memory_bytes() const {
  return tile_starts_.buffer.bytes + c_offsets_.buffer.bytes + piece_rows_.buffer.bytes +
         piece_bounds_.buffer.bytes + a_entries_.buffer.bytes + a_values_.bytes;
}

}  // namespace reprosparse::impl::host
