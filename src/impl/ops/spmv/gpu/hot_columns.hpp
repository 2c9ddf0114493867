// SpMV on scattered columns of which a few take many of the entries, as in a power-law graph.
//
// The cache would hold a whole line for each of those, and loses them to the stream of the others.
// So one team stays on each unit and keeps their elements of x in scratch, in a table where each
// column has one possible slot. The team's parts take tiles in turn.
#pragma once

#include <cstdint>

#include "impl/ops/spmv/gpu/by_entries.hpp"

namespace reprosparse::impl::gpu {

struct HotColumns {
  static constexpr int slots = 1 << tuning::hot_slot_bits;
  /// For each slot, the most frequent of its columns. In an unused slot, any column.
  Buffer columns;
  int teams = 0;

  static REPROSPARSE_INLINE int slot_of(int column) {
    return static_cast<int>(static_cast<std::uint32_t>(column) * 0x9e3779b1U >>
                            (32 - tuning::hot_slot_bits));
  }
};

template <class Gpu, class Scalar, Calls For>
struct MultiplyWithHotColumns {
  using Tiles = MultiplyByEntries<Gpu, Scalar, OrderedSum<Scalar>, For>;
  static constexpr const char* label = "ReproSparse::spmv::with_hot_columns";
  static constexpr int parts = tuning::hot_parts;
  static constexpr int team_size = parts * Tiles::team_size;
  static constexpr int teams_per_unit = 1;
  struct Scratch {
    typename Tiles::Scratch of_parts[parts];
    Scalar x[HotColumns::slots];
    int columns[HotColumns::slots];
  };

  Tiles tiles;
  Index count;
  const int* hot_columns;

  static void launch(Space space, const TiledProduct<Gpu, Scalar, OrderedSum<Scalar>, For>& tiled,
                     Index count, const HotColumns& hot) {
    Gpu::launch(space, hot.teams,
                MultiplyWithHotColumns{{tiled, 0, 0}, count, hot.columns.as<int>()});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    fill_table(team.rank(), scratch);
    team.barrier();
    const auto part = team.template part<Tiles::team_size>();
    const int own = team.rank() / Tiles::team_size;
    const Index step = team.count() * parts;
    REPROSPARSE_NO_UNROLL
    for (Index t = team.index() * parts + own; t < count; t += step) {
      if (part.rank() == 0 && t + step < count) {
        Gpu::prefetch(tiles.tiled.tiles + t + step);
      }
      tiles.multiply_tile(
          part, t, scratch.of_parts[own], [&] { part.barrier(); },
          [&](int first_column, const auto& columns, auto& x) {
            gather(scratch, first_column, columns, x);
          });
    }
  }

 private:
  static constexpr int per_thread = Tiles::per_thread;

  REPROSPARSE_DEVICE const Scalar* address_of(int column) const {
    return tiles.tiled.address_in(tiles.tiled.product.x.data, column);
  }

  REPROSPARSE_DEVICE void fill_table(int rank, Scratch& scratch) const {
    constexpr int turns = (HotColumns::slots + team_size - 1) / team_size;
    REPROSPARSE_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const int slot = rank + turn * team_size;
      const bool exists = slot < HotColumns::slots;
      const int column = Gpu::template load_if<Reuse::of_itself>(exists, hot_columns + slot);
      const Scalar x = Gpu::template load_if<Reuse::of_itself>(exists, address_of(column));
      if (exists) {
        scratch.columns[slot] = column;
        scratch.x[slot] = x;
      }
    }
  }

  REPROSPARSE_DEVICE void gather(const Scratch& scratch, int first_column,
                                 const int (&columns)[per_thread], Scalar (&x)[per_thread]) const {
    bool is_hot[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const int column = first_column + columns[j];
      is_hot[j] = scratch.columns[HotColumns::slot_of(column)] == column;
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      x[j] = Gpu::template load_if<Reuse::of_itself>(!is_hot[j],
                                                     address_of(first_column + columns[j]));
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (is_hot[j]) {
        x[j] = scratch.x[HotColumns::slot_of(first_column + columns[j])];
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
