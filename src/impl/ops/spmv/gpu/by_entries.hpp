// The SpMV kernel for a tile and one vector. Adjacent threads take adjacent entries, and leave
// their products in scratch to be summed. All gathers are in flight at once, in rows of any length.
#pragma once

#include <cstdint>

#include "impl/ops/spmv/gpu/tile_sums.hpp"

namespace reprosparse::impl::gpu {

/// Under `Calls::mixed` a call has no `value_order`, since the code for one would spill registers.
template <class Gpu, class Scalar, class Sum, Calls For>
struct MultiplyByEntries {
  static constexpr const char* label = "ReproSparse::spmv::by_entries";
  static constexpr int team_size = 128;
  /// As many as fit with no register spilled: a spill costs 10%.
  static constexpr int teams_per_unit =
      For == Calls::one_value
          ? (has_double_parts<Scalar> ? 16 : 12)
          : (Sum::ordered && !is_complex<Scalar> ? 10 : 8) - (sizeof(Scalar) > 8 ? 3 : 0);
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
    multiply_tile(
        team, team.index(), scratch, [] {},
        [&](int first_column, const auto& columns, auto& x) {
          const Scalar* const first_x = tiled.address_in(tiled.product.x.data, first_column);
          REPROSPARSE_UNROLL
          for (int j = 0; j < per_thread; ++j) {
            x[j] = *tiled.address_in(first_x, columns[j]);
          }
        });
  }

  /// Calls `wait_for_scratch()` before it first writes there. `gather(first_column, columns, x)`
  /// reads this thread's elements of x, at columns that count from the first.
  template <class Team, class Wait, class Gather>
  REPROSPARSE_DEVICE void multiply_tile(const Team& team, Index t, Scratch& scratch,
                                        const Wait& wait_for_scratch, const Gather& gather) const {
    const Tile tile = tiled.tiles[t];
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
    prefetch(team.rank(), t, tile);
    wait_for_scratch();
    std::uint16_t* const starts = scratch.starts + (most_starts - 1 - tile.rows);
    tiled.template load_starts<team_size>(team.rank(), tile, starts);

    const bool packed = tiled.is_packed(tile);
    if (packed && tile.has_windows) {
      REPROSPARSE_UNROLL
      for (int& code : columns) {
        code += group.shuffle(window, code >> PackedTile::window_bits);
      }
    }
    Scalar x[per_thread];
    gather(packed ? tile.first_column : 0, columns, x);
    const Scalar sole = For == Calls::one_value ? tiled.product.values[0] : Scalar{};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const Scalar value = For == Calls::one_value ? sole
                           : For == Calls::mixed   ? widened_to<Scalar>(singles[j])
                                                   : values[j];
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
  REPROSPARSE_DEVICE void prefetch(int rank, Index t, const Tile& tile) const {
    if (rank == team_size - 1 && tile.first_entry < prefetch_end) {
      if constexpr (For != Calls::one_value) {
        const auto& values = tiled.product.values;
        const int bytes = static_cast<int>(sizeof(Scalar)) / (values.are_single() ? 2 : 1);
        Gpu::prefetch(static_cast<const char*>(values.data) +
                          (tile.first_entry + tuning::prefetched_entries) * bytes,
                      tile.entries * bytes + 16);
      }
      const Index ahead = PackedTile::place(0, tuning::prefetched_entries);
      if (tile.packed == PackedTile::place(t, tile) && tile.packed + 2 * ahead < packed_units) {
        Gpu::prefetch(tiled.packed + tile.packed + ahead, PackedTile::bytes_used(tile) + 64);
      }
    }
    if (For == Calls::any && !tiled.product.last.only_stores()) {
      REPROSPARSE_NO_UNROLL
      for (int row = rank; row < tile.rows; row += team_size) {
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
    if (For == Calls::mixed || order.data == nullptr) {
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

}  // namespace reprosparse::impl::gpu
