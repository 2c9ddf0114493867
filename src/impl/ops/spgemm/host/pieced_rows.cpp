#include "impl/ops/spgemm/host/pieced_rows.hpp"

#include "impl/ops/reorder/reorder.hpp"

#include <utility>

namespace reprosparse::impl::host {

PiecedRows::PiecedRows(Space space, const Pattern& a, const Pattern& b, std::vector<LongRow> rows,
                       const SpgemmSetup& setup)
    : tiles_(space, a, std::move(rows), setup.lifetime) {
  const auto for_each_piece = [&](Index c, const auto& visit) {
    const Tiles::Chunk& chunk = tiles_.chunks()[c];
    tiles_.ends(chunk).for_each_piece(a, b, chunk.entries, visit);
  };
  const Buffer places = tiles_.deal(space, [&](Index c, Index* counts) {
    for_each_piece(c, [=](Index tile, Index /*k*/, Range /*b_entries*/) { ++counts[tile]; });
  });
  for (Index tile = 0; tile < tiles_.count(); ++tile) {
    if (tiles_.first_items()[tile] < tiles_.first_items()[tile + 1]) {
      tasks_.push_back({tile, tile + 1});
    }
  }

  constexpr const char* label = "ReproSparse::spgemm::pieces";
  const Index pieces = tiles_.items();
  piece_rows_ = allocate_indices(space, label, pieces, 2 * pieces, setup.lifetime);
  piece_bounds_ = allocate_indices(space, label, 2 * pieces, b.nnz, setup.lifetime);
  a_entries_ = allocate_indices(space, label, pieces, a.nnz, setup.lifetime);
  a_values_ = allocate(space, label, pieces, size_of(setup.scalar), setup.lifetime);
  tiles_.for_each_chunk(space, "ReproSparse::spgemm::list_pieces", [&](Index c) {
    for_each_piece(c, [next = places.as<Index>() + tiles_.chunks()[c].counters,
                       piece_rows = piece_rows_.view(), bounds = piece_bounds_.view(),
                       a_entries = a_entries_.view()](Index tile, Index k, Range b_entries) {
      const Index piece = next[tile]++;
      piece_rows.set(piece, 2 * piece);
      bounds.set(2 * piece, b_entries.begin);
      bounds.set(2 * piece + 1, b_entries.end);
      a_entries.set(piece, k);
    });
  });
}

SpgemmCall PiecedRows::tiled(const SpgemmCall& call) const {
  const Index pieces = tiles_.items();
  SpgemmCall tiles = call;
  tiles.a = {tiles_.count(), 2 * pieces, pieces, tiles_.first_items(), piece_rows_.view()};
  tiles.a_values = a_values_.memory.get();
  tiles.b.rows = 2 * pieces;
  tiles.b.offsets = piece_bounds_.view();
  tiles.c.rows = tiles_.count();
  tiles.c.offsets = tiles_.c_offsets();
  return tiles;
}

void PiecedRows::gather_values(Space space, const SpgemmCall& call) const {
  impl::gather_values(space, call.scalar, a_values_.memory.get(), tiles_.items(), call.a_values,
                      a_entries_.view());
}

std::size_t PiecedRows::memory_bytes() const {
  return tiles_.memory_bytes() + piece_rows_.buffer.bytes + piece_bounds_.buffer.bytes +
         a_entries_.buffer.bytes + a_values_.bytes;
}

}  // namespace reprosparse::impl::host
