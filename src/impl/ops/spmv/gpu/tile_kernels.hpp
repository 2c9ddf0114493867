// The two SpMV kernels that take a tile a team. They differ in how they read x, whose cache
// lines, more than the bytes of A, bound the speed.
#pragma once

#include <cstdint>

#include "impl/ops/spmv/gpu/tile_sums.hpp"

namespace reprosparse::impl::gpu {

/// For any pattern and one vector: adjacent threads take adjacent entries, and leave their
/// products in scratch to be summed. All gathers are in flight at once, whatever the rows' lengths.
template <class Gpu, class Scalar, class Sum, Calls For>
struct MultiplyByEntries {
  static constexpr const char* label = "ReproSparse::spmv::by_entries";
  static constexpr int team_size = 128;
  /// As many as fit with no register spilled: a spill costs 10%.
  static constexpr int teams_per_unit =
      (Sum::ordered && !is_complex<Scalar> ? 10 : 8) - (sizeof(Scalar) > 8 ? 3 : 0);
  static constexpr int per_thread = tuning::tile_size / team_size;
  static constexpr int most_starts = tuning::tile_size * sizeof(Scalar) / sizeof(std::uint16_t);
  struct Scratch {
    /// The rows' starts fill what the products leave. Scratch is taken from the cache that x needs.
    union {
      Scalar products[tuning::tile_size];
      std::uint16_t starts[most_starts];
    };
    PutOff put_off;
  };

  TiledProduct<Gpu, Scalar, Sum, For> tiled;
  /// The tiles that start before this entry ask for later ones.
  Index prefetch_end;
  Index packed_units;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Tile tile = tiled.tiles[team.index()];
    // Threads past the end take the last entry again, and an empty tile the matrix's first: a
    // branch would cost more instructions.
    const Index first = tile.entries > 0 ? tile.first_entry : 0;
    const int last = larger(tile.entries - 1, 0);
    unsigned places[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      places[j] = static_cast<unsigned>(smaller(team.rank() + j * team_size, last));
    }
    Scalar values[per_thread];
    SingleOf<Scalar> singles[per_thread];
    if constexpr (For == Calls::plain) {
      load_stored(first, places, values);
    } else if constexpr (For == Calls::mixed) {
      load_stored(first, places, singles);
    }
    const auto group = team.template group<PackedTile::window_count>();
    int columns[per_thread];
    const int window = load_columns(tile, first, group.lane(), places, columns);
    if constexpr (For == Calls::any) {
      load_values(first, places, values);  // Last, since widening waits for them.
    }
    prefetch(team, tile);
    std::uint16_t* const starts = scratch.starts + (most_starts - 1 - tile.rows);
    tiled.template load_starts<team_size>(team.rank(), tile, starts);

    const bool packed = tiled.is_packed(tile);
    if (packed && tile.has_windows) {
      REPROSPARSE_UNROLL
      for (int& code : columns) {
        code += group.shuffle(window, code >> PackedTile::window_bits);
      }
    }
    const Scalar* const first_x =
        tiled.address_in(tiled.product.x.data, packed ? tile.first_column : 0);
    Scalar x[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      x[j] = *tiled.address_in(first_x, columns[j]);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const Scalar value = For == Calls::mixed ? widened_to<Scalar>(singles[j]) : values[j];
      const Scalar product = multiply(conjugate_if(tiled.product.values.conjugate, value), x[j]);
      if (const int k = team.rank() + j * team_size; k < tile.entries) {
        scratch.products[k] = product;
      }
    }
    if (team.rank() == 0) {
      scratch.put_off.count = 0;
    }
    team.barrier();

    const auto terms_of = [&](int /*vector*/) {
      return [&](int k) { return scratch.products[k]; };
    };
    TileSums<Gpu, Scalar, Sum, For, team_size, Source::scratch, decltype(terms_of)>(
        tiled, tile, 1, starts, scratch.put_off, terms_of)
        .run(team);
  }

 private:
  template <class Team>
  REPROSPARSE_DEVICE void prefetch(const Team& team, const Tile& tile) const {
    if (team.rank() == team_size - 1 && tile.first_entry < prefetch_end) {
      const auto& values = tiled.product.values;
      const int bytes = static_cast<int>(sizeof(Scalar)) / (values.are_single() ? 2 : 1);
      Gpu::prefetch(static_cast<const char*>(values.data) +
                        (tile.first_entry + tuning::prefetched_entries) * bytes,
                    tile.entries * bytes + 16);
      const Index ahead = PackedTile::place(0, tuning::prefetched_entries);
      if (tile.packed == PackedTile::place(team.index(), tile) &&
          tile.packed + 2 * ahead < packed_units) {
        Gpu::prefetch(tiled.packed + tile.packed + ahead, PackedTile::bytes_used(tile) + 64);
      }
    }
    if (For == Calls::any && !tiled.product.last.only_stores()) {
      REPROSPARSE_NO_UNROLL
      for (int row = team.rank(); row < tile.rows; row += team_size) {
        tiled.product.last.for_each_input(tile.first_row + row, 0,
                                          [](const Scalar* input) { Gpu::prefetch(input); });
      }
    }
  }

  REPROSPARSE_DEVICE void load_values(Index first, const unsigned (&places)[per_thread],
                                      Scalar (&values)[per_thread]) const {
    const auto& stored = tiled.product.values;
    if (stored.are_ones()) {
      REPROSPARSE_UNROLL
      for (Scalar& value : values) {
        value = one<Scalar>();
      }
    } else if (stored.are_single()) {
      SingleOf<Scalar> singles[per_thread];
      load_stored(first, places, singles);
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_thread; ++j) {
        values[j] = widened_to<Scalar>(singles[j]);
      }
    } else {
      load_stored(first, places, values);
    }
  }

  template <class Stored>
  REPROSPARSE_DEVICE void load_stored(Index first, const unsigned (&places)[per_thread],
                                      Stored (&values)[per_thread]) const {
    const auto* const stored = static_cast<const Stored*>(tiled.product.values.data);
    const Indices order = tiled.product.value_order;
    if (order.data == nullptr) {
      const Stored* const own = stored + first;
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_thread; ++j) {
        values[j] = Gpu::load_once(own + places[j]);
      }
    } else {
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_thread; ++j) {
        values[j] = stored[order[first + places[j]]];
      }
    }
  }

  /// Loads columns or, from a packed tile, their codes. Returns the window that `lane` holds.
  REPROSPARSE_DEVICE int load_columns(const Tile& tile, Index first, int lane,
                                      const unsigned (&places)[per_thread],
                                      int (&columns)[per_thread]) const {
    if (tiled.is_packed(tile)) {
      const PackedTile::Stored packed = PackedTile::at(tiled.packed, tile.packed);
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_thread; ++j) {
        columns[j] = packed.items[places[j]];
      }
      return tile.has_windows ? packed.windows[lane] : 0;
    }
    const NarrowColumns own = tiled.columns.from(first);
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      // The arrays' first entry need not belong to the matrix, so its column may be any number.
      columns[j] = tile.entries > 0 ? Gpu::load_once(own.address(places[j])) : 0;
    }
    return 0;
  }
};

/// For multivectors: the tile is copied to scratch as it is, and adjacent lanes take
/// adjacent rows or vectors. Their gathers then fall in the same few lines of x.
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
