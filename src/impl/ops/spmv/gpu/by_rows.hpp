// The SpMV kernel for a tile and several vectors. The tile is copied to scratch as it is, and
// adjacent lanes take adjacent rows or vectors. Their gathers then fall in the same few lines of x.
#pragma once

#include <cstdint>

#include "impl/ops/spmv/gpu/tile_sums.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar, class Sum, Calls For>
struct MultiplyByRows {
  static constexpr const char* label = "ReproSparse::spmv::by_rows";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = (is_complex<Scalar> ? 6 : 8) - (For == Calls::plain  ? 0
                                                                        : is_complex<Scalar> ? 2
                                                                                             : 3);
  static constexpr int per_thread = tuning::tile_size / team_size;
  static constexpr int piece_bytes = 16;
  static constexpr int per_piece = piece_bytes / sizeof(Scalar);
  struct PlainTile {
    int columns[tuning::tile_size];
    std::uint16_t starts[tuning::tile_size + 1];
  };
  struct Scratch {
    union {
      PackedTile packed;
      PlainTile plain;
    };
    alignas(piece_bytes) Scalar values[tuning::tile_size + per_piece];
    PutOff put_off;
  };

  TiledProduct<Gpu, Scalar, Sum, For> tiled;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Tile tile = tiled.tiles[team.index()];
    const bool packed = tiled.is_packed(tile);
    if (packed) {
      stage_packed(team.rank(), tile, tile.packed == PackedTile::place(team.index(), tile),
                   scratch.packed);
    }
    const Scalar* const values = stage_values(team.rank(), tile, scratch.values);
    if (!packed) {
      load_plain(team.rank(), tile, scratch.plain);
    }

    if (team.rank() == 0) {
      scratch.put_off.count = 0;
    }
    Gpu::finish_staging();
    team.barrier();

    if (packed) {
      sum(team, scratch, tile, values, scratch.packed.items + tile.entries, tile.first_column,
          [&](int k) {
            const int code = scratch.packed.items[k];
            return scratch.packed.windows[code >> PackedTile::window_bits] + code;
          });
    } else {
      sum(team, scratch, tile, values, scratch.plain.starts, 0,
          [&](int k) { return scratch.plain.columns[k]; });
    }
  }

 private:
  template <class Team, class ColumnOf>
  REPROSPARSE_DEVICE void sum(const Team& team, Scratch& scratch, const Tile& tile,
                              const Scalar* values, const std::uint16_t* starts, int first_column,
                              const ColumnOf& column_of) const {
    const auto terms_of = [&](int vector) {
      const Scalar* const x = &tiled.product.x(first_column, vector);
      return [&, x](int k) {
        return multiply(conjugate_if(tiled.product.values.conjugate, values[k]),
                        *tiled.address_in(x, column_of(k)));
      };
    };
    TileSums<Gpu, Scalar, Sum, For, team_size, Source::memory, decltype(terms_of)>(
        tiled, tile, tiled.vectors, starts, scratch.put_off, terms_of)
        .run(team);
  }

  REPROSPARSE_DEVICE void stage_packed(int rank, const Tile& tile, bool own,
                                       PackedTile& copy) const {
    const auto* const from = reinterpret_cast<const char*>(tiled.packed + tile.packed);
    auto* const to = reinterpret_cast<char*>(&copy);
    for (int i = rank * piece_bytes; i < PackedTile::bytes_used(tile);
         i += team_size * piece_bytes) {
      if (own) {
        Gpu::stage(to + i, from + i);
      } else {
        Gpu::stage_kept(to + i, from + i);
      }
    }
  }

  /// Returns where the tile's first value lands: the copy keeps its alignment.
  REPROSPARSE_DEVICE const Scalar* stage_values(int rank, const Tile& tile, Scalar* copy) const {
    const auto& stored = tiled.product.values;
    const auto* const values = static_cast<const Scalar*>(stored.data);
    const Indices order = tiled.product.value_order;
    const auto address =
        reinterpret_cast<std::uintptr_t>(values) + tile.first_entry * sizeof(Scalar);
    const auto lead = static_cast<int>(address % piece_bytes / sizeof(Scalar));
    const int pieces = divide_up(lead + tile.entries, int{per_piece});
    // Whole pieces reach a little past the tile, which is fine except at the ends of the array.
    const Index first = tile.first_entry - lead;
    if (order.data == nullptr && !stored.are_single() && address % sizeof(Scalar) == 0 &&
        first >= 0 && first + Index{pieces} * per_piece <= tiled.product.a.nnz) {
      for (int i = rank * per_piece; i < pieces * per_piece; i += team_size * per_piece) {
        Gpu::stage(copy + i, values + first + i);
      }
      return copy + lead;
    }
    if (tile.entries > 0) {
      stored.are_single() ? copy_values<SingleOf<Scalar>>(rank, tile, copy)
                          : copy_values<Scalar>(rank, tile, copy);
    }
    return copy;
  }

  template <class Stored>
  REPROSPARSE_DEVICE void copy_values(int rank, const Tile& tile, Scalar* copy) const {
    const auto* const values = static_cast<const Stored*>(tiled.product.values.data);
    Stored own[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own[j] = values[tiled.product.value_order.or_identity(
          tile.first_entry + smaller(rank + j * team_size, tile.entries - 1))];
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      copy[rank + j * team_size] = widened_to<Scalar>(own[j]);
    }
  }

  REPROSPARSE_DEVICE void load_plain(int rank, const Tile& tile, PlainTile& copy) const {
    int own[per_thread] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int k = rank + j * team_size; k < tile.entries) {
        own[j] = Gpu::load_once(tiled.columns.address(tile.first_entry + k));
      }
    }
    tiled.template load_starts<team_size>(rank, tile, copy.starts);
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      copy.columns[rank + j * team_size] = own[j];
    }
  }
};

}  // namespace reprosparse::impl::gpu
