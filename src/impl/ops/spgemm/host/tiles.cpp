#include "impl/ops/spgemm/host/tiles.hpp"

#include <numeric>
#include <utility>

namespace reprosparse::impl::host {

TileEnds::TileEnds(const Pattern& a, const Pattern& b, Index row, Index tiles) {
  const Index first = a.offsets[row];
  // A column, and the length of its row of B, which is how many products it stands for.
  std::vector<std::pair<std::int32_t, Index>> samples;
  Index total = 0;
  for (Index i = 0; i < samples_per_tile * tiles; ++i) {
    const Index b_row = a.columns[first + drawn(2 * i, a.offsets[row + 1] - first)];
    if (const Index length = b.offsets[b_row + 1] - b.offsets[b_row]; length > 0) {
      samples.emplace_back(b.columns[b.offsets[b_row] + drawn(2 * i + 1, length)], length);
      total += length;
    }
  }
  std::sort(samples.begin(), samples.end());
  Index before = 0;
  for (const auto& [column, weight] : samples) {
    if (before * tiles >= total * (count() + 1)) {
      ends_.push_back(column);
    }
    before += weight;
  }
  ends_.resize(tiles, largest_int32);
  make_guide();
}

void TileEnds::make_guide() {
  constexpr Index cells_a_tile = 8;
  const auto tile_from = [&](Index column) {
    return std::upper_bound(ends_.begin(), ends_.end() - 1, column) - ends_.begin();
  };
  const Index last_tile = tile_from(largest_int32 - 1);
  const Index width = last_tile == 0 ? 0 : ends_[last_tile - 1] - ends_[0];
  while (width >> cell_bits_ >= cells_a_tile * count()) {
    ++cell_bits_;
  }
  last_cell_ = width >> cell_bits_;
  // The first and last cells also take the columns beyond them.
  Index first = 0;
  for (Index cell = 0; cell <= last_cell_; ++cell) {
    const Index last =
        cell == last_cell_ ? last_tile : tile_from(ends_[0] + ((cell + 1) << cell_bits_));
    guide_.push_back(static_cast<std::int32_t>(first));
    tiles_a_cell_ = larger(tiles_a_cell_, last - first + 1);
    first = last;
  }
  for (std::int32_t& tile : guide_) {
    tile = static_cast<std::int32_t>(smaller<Index>(tile, count() - tiles_a_cell_));
  }
}

bool TileEnds::scatters(const Pattern& a, const Pattern& b, Index row) const {
  constexpr Index samples = 32;
  constexpr Index entries_a_sample = 4;
  const Range entries{a.offsets[row], a.offsets[row + 1]};
  Index products = 0;
  Index changes = 0;
  for (Index i = 0; i < samples; ++i) {
    const Index first = entries.begin + drawn(i, entries.end - entries.begin);
    Index last_tile = -1;
    for_each_piece(a, b, {first, smaller(first + entries_a_sample, entries.end)},
                   [&](Index tile, Index /*k*/, Range piece) {
                     changes += last_tile >= 0 && tile != last_tile ? 1 : 0;
                     products += piece.end - piece.begin;
                     last_tile = tile;
                   });
  }
  return changes * longest_expanded_piece > products;
}

Tiles::Tiles(Space space, const Pattern& a, std::vector<LongRow> rows, Lifetime lifetime)
    : rows_(std::move(rows)) {
  for (const LongRow& row : rows_) {
    const Index first = a.offsets[row.row];
    const Index length = a.offsets[row.row + 1] - first;
    for (Index c = 0; c < row.chunks; ++c) {
      const Range part = share_of(length, row.chunks, c);
      chunks_.push_back({{first + part.begin, first + part.end}, &row - rows_.data(), counters_});
      // A line apart, since workers write to them at the same time.
      counters_ += row.tiles.count() + Index{cache_line_bytes / sizeof(Index)};
    }
    work_ += work_per_product * larger(length, row.products);
    count_ += row.tiles.count() + 1;
  }
  constexpr const char* label = "ReproSparse::spgemm::tiles";
  first_items_ = {allocate<Index>(space, label, count_ + 1, lifetime), true};
  c_offsets_ = {allocate<Index>(space, label, count_ + 1, lifetime), true};
  // No task counts a tile that has no pieces.
  std::fill_n(c_offsets_.buffer.as<Index>(), count_ + 1, 0);
}

Workers Tiles::workers(Space space) const { return {space, work_}; }

void Tiles::place_items(Index* counters) const {
  Index* first_item = first_items_.buffer.as<Index>();
  const Chunk* chunk = chunks_.data();
  Index items = 0;
  for (const LongRow& row : rows_) {
    for (Index tile = 0; tile < row.tiles.count(); ++tile) {
      *first_item++ = items;
      for (Index c = 0; c < row.chunks; ++c) {
        items += std::exchange(counters[chunk[c].counters + tile], items);
      }
    }
    *first_item++ = items;
    chunk += row.chunks;
  }
  *first_item = items;
}

void Tiles::write_counts(Indices counts) const {
  const Index* tile = c_offsets_.buffer.as<Index>();
  for (const LongRow& row : rows_) {
    counts.set(row.row, std::accumulate(tile, tile + row.tiles.count(), Index{0}));
    tile += row.tiles.count() + 1;
  }
}

void Tiles::place(Indices c_offsets) const {
  Index* tile = c_offsets_.buffer.as<Index>();
  for (const LongRow& row : rows_) {
    Index next = c_offsets[row.row];
    for (const Index* const end = tile + row.tiles.count(); tile < end; ++tile) {
      next += std::exchange(*tile, next);
    }
    *tile++ = next;
  }
}

}  // namespace reprosparse::impl::host
