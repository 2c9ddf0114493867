// The fingerprint of a CSR matrix on a GPU. Each row's number is mixed once for a tile of entries.
#pragma once

#include <cstdint>

#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/reorder/tile_rows.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct FingerprintTiles {
  static constexpr const char* label = "ReproSparse::fingerprint::matrix";
  static constexpr int team_size = EntryTile::team_size;
  static constexpr int teams_per_unit = sizeof(Scalar) > sizeof(double) ? 4 : 5;
  struct Scratch {
    TileRows<Gpu, std::uint64_t> rows;
    TeamScan<Gpu, std::uint64_t, team_size> scan;
  };

  Pattern a;
  NarrowColumns narrow_columns;
  const Scalar* values;
  Indices guide;
  std::uint64_t* result;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const EntryTile tile = EntryTile::at(team.index(), a.nnz);
    unsigned columns[EntryTile::per_thread];
    Scalar own[EntryTile::per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < EntryTile::per_thread; ++j) {
      columns[j] = tile.read(narrow_columns, j * team_size + team.rank());
      own[j] = (values + tile.first)[tile.clamp(j * team_size + team.rank())];
    }
    scratch.rows.find(team, a, guide, [](Index row) { return row_fingerprint(row); });
    const auto wave = team.template group<Gpu::lanes>();
    std::uint64_t sum = 0;
    REPROSPARSE_UNROLL
    for (int j = 0; j < EntryTile::per_thread; ++j) {
      const int slot = j * team_size + team.rank();
      const std::uint64_t share =
          fingerprint_at(place_fingerprint(scratch.rows.of(wave, slot), columns[j]), own[j]);
      sum += slot < tile.size ? share : 0;
    }
    const std::uint64_t total = scratch.scan(team, sum).total;
    if (team.rank() == 0) {
      Gpu::atomic_add(result, total);
    }
  }
};

/// For columns below 2^31.
template <class Gpu>
std::uint64_t fingerprint_tiles(Space space, const Factor& a, ScalarKind scalar) {
  const Buffer result = zeroed_counters(space, "ReproSparse::fingerprint", 1);
  const IndexBuffer guide = row_guide(space, a.pattern, EntryTile::entries);
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    Gpu::launch(space, EntryTile::count(a.pattern.nnz),
                FingerprintTiles<Gpu, Scalar>{a.pattern, NarrowColumns(a.pattern.columns),
                                              static_cast<const Scalar*>(a.values), guide.view(),
                                              result.as<std::uint64_t>()});
  });
  return read(space, result.as<std::uint64_t>());
}

}  // namespace reprosparse::impl::gpu
