// Chooses and launches the SpMV kernels, for one call or for a plan.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/gpu/row_sums.hpp"
#include "impl/ops/spmv/gpu/by_entries.hpp"
#include "impl/ops/spmv/gpu/by_rows.hpp"
#include "impl/ops/spmv/gpu/node_kernels.hpp"
#include "impl/ops/spmv/gpu/plan.hpp"
#include "impl/ops/spmv/gpu/product.hpp"
#include "impl/ops/spmv/gpu/small_graphs.hpp"
#include "impl/ops/spmv/gpu/unplanned_rows.hpp"
#include "impl/ops/spmv/gpu/wide_chunks.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

/// Teams that finish the long rows of a one-shot product, which cannot ask how many there are.
constexpr Index finishing_teams = 1024;

inline bool is_row_major(const Dense& x) { return x.cols > 1 && x.col_stride < x.row_stride; }

inline bool has_wide_rows(const Dense& x) {
  return is_row_major(x) && x.cols > tuning::most_narrow_vectors;
}

/// Calls `visit` with a zero of the type of the matrix's values.
template <class Scalar, bool MayBeMixed = true, class Visit>
void visit_stored(const SpmvCall& call, const Visit& visit) {
  if constexpr (has_double_parts<Scalar> && MayBeMixed) {
    if (call.is_mixed) {
      return visit(SingleOf<Scalar>{});
    }
  }
  visit(Scalar{});
}

template <class Gpu, class Scalar, class Shape>
void by_nodes(Space space, const SpmvCall& call, const FoundNodes& nodes,
              const LongRows& long_rows = {}) {
  visit_stored<Scalar>(call, [&](auto zero) {
    MultiplyNodes<Gpu, Scalar, decltype(zero), Shape>::launch(space, call, nodes, long_rows);
  });
}

template <class Gpu, class Scalar>
void by_chunks(Space space, const SpmvCall& call, const FoundNodes& chunks,
               const LongRows& long_rows) {
  if (call.x.cols > 1) {
    MultiplyWideChunks<Gpu, Scalar>::launch(space, call, chunks, long_rows);
  } else {
    by_nodes<Gpu, Scalar, tuning::Chunks>(space, call, chunks, long_rows);
  }
}

/// Whether a caller's own matrix can have single precision. A plan's copy always can.
template <class Scalar>
constexpr bool has_single_matrices = (is_complex<Scalar> && REPROSPARSE_HAS_COMPLEX_FLOAT == 1) ||
                                     (!is_complex<Scalar> && REPROSPARSE_HAS_FLOAT == 1);

template <class Gpu, class Scalar>
void one_vector_by_unplanned_rows(Space space, const SpmvCall& call) {
  visit_stored<Scalar, has_single_matrices<Scalar>>(call, [&](auto zero) {
    const auto launch = [&](auto shape) {
      MultiplyUnplannedRows<Gpu, Scalar, decltype(zero), decltype(shape)>::launch(space, call);
    };
    if (call.blocks.exist()) {
      NodeCut(call.blocks.rows).most_rows <= 2 ? launch(tuning::Pairs{}) : launch(tuning::Nodes{});
    } else if (call.a.nnz <= short_row * call.a.rows) {
      launch(tuning::ShortRows{});
    } else if (call.a.nnz <= tuning::middling_row * call.a.rows) {
      launch(tuning::MiddlingRows{});
    } else {
      launch(tuning::LongerRows{});
    }
  });
}

template <class Gpu, class Scalar>
void vectors_by_unplanned_rows(Space space, const SpmvCall& call) {
  const auto launch = [&](auto shape) {
    MultiplyUnplannedRows<Gpu, Scalar, Scalar, decltype(shape)>::launch(space, call);
  };
  if (call.blocks.exist()) {
    launch(tuning::NodesByVectors{});
  } else if (call.a.nnz <= short_row * call.a.rows) {
    // The widest values would leave a lane of that shape one vector, which stands for no others.
    launch(std::conditional_t<(sizeof(Scalar) > sizeof(double)), tuning::RowsByVectors,
                              tuning::ShortRowsByVectors>{});
  } else {
    launch(tuning::RowsByVectors{});
  }
}

inline bool suits_unplanned_rows(const SpmvCall& call) {
  return call.expects_short_rows && call.summation == Summation::ordered &&
         call.value_order.data == nullptr && !(call.is_mixed && call.x.cols > 1) &&
         !has_wide_rows(call.x) && fits_nodes(call.a, call.blocks) &&
         fits_tiles(call.a, call.x.row_stride);
}

/// Calls `multiply` on the vectors of a call, `batch` at a time.
template <class Multiply>
void in_batches(const SpmvCall& call, Index batch, const Multiply& multiply) {
  for (Index first = 0; first < call.x.cols; first += batch) {
    multiply(call.vectors(first, std::min(batch, call.x.cols - first)));
  }
}

/// Copies a multivector so that each of its rows is contiguous.
template <class Scalar>
struct InterleaveVectors {
  static constexpr const char* label = "ReproSparse::spmv::interleave_vectors";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  static constexpr int rows_per_team = 256;
  using Scratch = NoScratch;

  Strided<const Scalar> x;
  Index rows;
  int vectors;
  Scalar* copy;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const Index first = team.index() * rows_per_team;
    const int count = static_cast<int>(smaller<Index>(rows - first, rows_per_team)) * vectors;
    for (int i = team.rank(); i < count; i += team_size) {
      copy[first * vectors + i] = x(first + i / vectors, i % vectors);
    }
  }
};

template <class Gpu, class Scalar, class Sum>
struct SpmvLauncher {
  using Product = SpmvProduct<Scalar, Sum>;

  static void direct(Space space, const SpmvCall& call) {
    in_batches(call, most_vectors, [&](const SpmvCall& part) {
      with_body<Scalar>(part, [&](const RowCounts& counts, const auto& body) {
        sum_rows<Gpu, Sum>(space, counts, body);
      });
    });
  }

  struct Tiles {
    const Tile* tiles;
    Index count;
    const PackedTile::Unit* packed;
    LongRows long_rows;
    /// 0 if there are no long rows.
    Index long_row_teams;
    /// Only for exact sums, if a row may be very long.
    UnprovedRows<Scalar> unproved;
    bool is_local = false;
    int scratch_percent = 0;
    Index packed_units = 0;
    /// The number of long rows, if it is known that all have few chunks.
    Index rows_of_few_chunks = 0;
    const HotColumns* hot = nullptr;
  };

  static void tiled(Space space, const SpmvCall& call, const Tiles& tiles) {
    if (call.x.cols == 1) {
      one_vector(space, call, tiles);
    } else if (call.kind() == Calls::plain) {
      by_rows<Calls::plain>(space, call, tiles);
    } else {
      by_rows<Calls::any>(space, call, tiles);
    }
    finish_long_rows(space, call, tiles);
  }

  static void one_vector(Space space, const SpmvCall& call, const Tiles& tiles) {
    if constexpr (Sum::ordered && !is_complex<Scalar>) {
      if (call.has_one_value && !call.has_fused_step()) {
        return by_entries<Calls::one_value>(space, call, tiles);
      }
    }
    if constexpr (Sum::ordered && has_double_parts<Scalar>) {
      if (call.kind() == Calls::mixed && call.value_order.data == nullptr) {
        return by_entries<Calls::mixed>(space, call, tiles);
      }
    }
    call.kind() == Calls::plain ? by_entries<Calls::plain>(space, call, tiles)
                                : by_entries<Calls::any>(space, call, tiles);
  }

  template <Calls For>
  static TiledProduct<Gpu, Scalar, Sum, For> product_of(const SpmvCall& call, const Tiles& tiles) {
    return {SpmvProduct<Scalar, Sum, For>(call),
            NarrowColumns(call.a.columns),
            tiles.tiles,
            tiles.packed,
            tiles.long_rows,
            tiles.unproved,
            static_cast<int>(call.x.cols)};
  }

  template <Calls For>
  static void by_rows(Space space, const SpmvCall& call, const Tiles& tiles) {
    Gpu::launch(space, tiles.count,
                MultiplyByRows<Gpu, Scalar, Sum, For>{product_of<For>(call, tiles)});
  }

  template <Calls For>
  static void by_entries(Space space, const SpmvCall& call, const Tiles& tiles) {
    if constexpr (Sum::ordered && Gpu::has_parts && sizeof(Scalar) <= sizeof(double)) {
      if (tiles.hot != nullptr) {
        // This kernel has registers to spare, so the code for any call is as fast.
        constexpr Calls kind = For == Calls::one_value ? For : Calls::any;
        return MultiplyWithHotColumns<Gpu, Scalar, kind>::launch(
            space, product_of<kind>(call, tiles), tiles.count, *tiles.hot);
      }
    }
    const bool streams = call.values != nullptr && call.value_order.data == nullptr;
    const Index prefetch_end =
        tiles.is_local && streams ? call.a.nnz - Index{2} * tuning::prefetched_entries : 0;
    Gpu::launch(space, tiles.count,
                MultiplyByEntries<Gpu, Scalar, Sum, For>{product_of<For>(call, tiles), prefetch_end,
                                                         tiles.packed_units},
                sizeof(Scalar) <= sizeof(double) ? tiles.scratch_percent : 0);
  }

  static void finish_long_rows(Space space, const SpmvCall& call, const Tiles& tiles) {
    if (tiles.long_row_teams == 0) {
      return;
    }
    const ChunkedRows<Product> rows{{Product(call), call.a.rows}, tiles.long_rows, tiles.unproved};
    if constexpr (Sum::ordered) {
      if (const Index count = tiles.rows_of_few_chunks; count > 0) {
        using Kernel = AddFewChunks<Scalar>;
        return Gpu::launch(space, divide_up<Index>(count * call.x.cols, Kernel::team_size),
                           Kernel{rows, count, static_cast<int>(call.x.cols)});
      }
    }
    launch_row_sums<Gpu, sum_lanes>(space, rows, tiles.long_row_teams, call.x.cols);
    if constexpr (!Sum::ordered) {
      if (tiles.unproved.exists()) {
        Gpu::launch(
            space, std::min(UnprovedRows<Scalar>::most_slices(call.a), finishing_teams),
            SumUnprovedRows<Gpu, Product>{Product(call), tiles.unproved, tiles.long_rows.count});
      }
    }
  }

  static void one_shot(Space space, const SpmvCall& call) {
    const bool is_small =
        call.a.nnz <= (call.a.cols <= tuning::direct_spmv_entries ? tuning::one_shot_direct_entries
                                                                  : tuning::direct_spmv_entries);
    if (is_small || call.blocks.exist() || !fits_tiles(call.a, call.x.row_stride)) {
      return direct(space, call);
    }
    const Index step = tile_step(chunk_terms);
    const Index count = tile_count(call.a, step);
    const Index batch = std::min(call.x.cols, most_vectors);
    const Index slots = LongRows::slots(call.a);
    const Index list_size = 1 + LongRows::most_rows(call.a);
    const Index sum_bytes = batch * slots * Index{sizeof(typename Sum::Partial)};
    // One allocation: the tiles, the list of long rows, the sums of their chunks, then the list of
    // unproved ones.
    const Buffer workspace =
        allocate<char>(space, "ReproSparse::spmv::workspace",
                       count * Index{sizeof(Tile)} + list_size * Index{sizeof(Index)} + sum_bytes +
                           (Sum::ordered ? 0 : UnprovedRows<Scalar>::bytes(call.a, batch)),
                       Lifetime::call);
    auto* const cut = workspace.as<Tile>();
    auto* const list = reinterpret_cast<Index*>(cut + count);
    auto* const sums = reinterpret_cast<char*>(list + list_size);
    Tiles tiles{cut, count, nullptr, {list, list + 1, sums, batch, true}, finishing_teams, {}};
    if constexpr (!Sum::ordered) {
      tiles.unproved = {sums + sum_bytes, call.a, batch};
    }
    cut_tiles<Gpu>(space, call.a, step, cut, list);
    in_batches(call, batch, [&](const SpmvCall& part) {
      tiled(space, part, tiles);
      tiles.long_rows.unlisted = false;
    });
  }

  static void planned(Space space, const SpmvPlanData& plan, const SpmvCall& call) {
    const TiledPattern& pattern = plan.tiled;
    if (pattern.count == 0 || !fits_tiles(call.a, call.x.row_stride)) {
      return direct(space, call);
    }
    Tiles tiles{pattern.tiles.as<Tile>(),
                pattern.count,
                pattern.packed.as<PackedTile::Unit>(),
                {},
                0,
                {},
                pattern.is_local,
                pattern.scratch_percent,
                static_cast<Index>(pattern.packed.bytes / sizeof(PackedTile::Unit))};
    Index batch = most_vectors;
    if (pattern.long_count > 0) {
      auto* const list = pattern.long_rows.as<Index>();
      tiles.long_rows = {list, list + 1, plan.chunk_sums.memory.get(), plan.reserved_vectors,
                         false};
      tiles.long_row_teams =
          std::max(std::min(pattern.long_count, finishing_teams), pattern.long_count / 16);
      if (pattern.longest_row <= tuning::few_chunks * chunk_terms) {
        tiles.rows_of_few_chunks = pattern.long_count;
      }
      batch = plan.reserved_vectors;
    }
    if (plan.hot.teams > 0) {
      tiles.hot = &plan.hot;
    }
    if (plan.unproved.memory) {
      tiles.unproved = {plan.unproved.memory.get(), call.a, plan.reserved_vectors};
    }
    // Scattered gathers use a whole line of x only if its rows are contiguous.
    const bool interleave = !pattern.rows_alike && !is_row_major(call.x);
    if (interleave) {
      batch = std::clamp<Index>(plan.interleaved.bytes / sizeof(Scalar) / call.a.cols, 1, batch);
    }
    in_batches(call, batch, [&](SpmvCall part) {
      if (interleave && part.x.cols > 1) {
        part.x = interleaved(space, part.x, plan.interleaved.as<Scalar>());
      }
      if constexpr (Sum::ordered) {
        if (plan.chunks.count > 0 && (part.x.cols == 1 || has_wide_rows(part.x))) {
          by_chunks<Gpu, Scalar>(space, part, plan.chunks, tiles.long_rows);
          return finish_long_rows(space, part, tiles);
        }
      }
      tiled(space, part, tiles);
    });
  }

  static Dense interleaved(Space space, const Dense& x, Scalar* copy) {
    using Kernel = InterleaveVectors<Scalar>;
    Gpu::launch(space, divide_up<Index>(x.rows, Kernel::rows_per_team),
                Kernel{Strided<const Scalar>(x), x.rows, static_cast<int>(x.cols), copy});
    return {copy, x.rows, x.cols, x.cols, 1, x.scalar};
  }
};

template <class Gpu, class Scalar>
void TypedSpmv<Gpu, Scalar>::run(Space space, const SpmvCall& call) {
  if (suits_unplanned_rows(call)) {
    in_batches(call, most_vectors, [&](const SpmvCall& part) {
      part.x.cols == 1 ? one_vector_by_unplanned_rows<Gpu, Scalar>(space, part)
                       : vectors_by_unplanned_rows<Gpu, Scalar>(space, part);
    });
  } else if (call.summation == Summation::exact) {
    SpmvLauncher<Gpu, Scalar, ExactSum<Scalar>>::one_shot(space, call);
  } else {
    SpmvLauncher<Gpu, Scalar, OrderedSum<Scalar>>::one_shot(space, call);
  }
}

template <class Gpu, class Scalar>
void TypedSpmv<Gpu, Scalar>::apply(Space space, const SpmvPlanData& plan, const SpmvCall& call) {
  const bool fits = fits_tiles(call.a, call.x.row_stride);
  if (plan.by_nodes && fits) {
    in_batches(call, most_vectors, [&](const SpmvCall& part) {
      if (has_wide_rows(part.x)) {
        by_nodes<Gpu, Scalar, tuning::NodesByWideVectors>(space, part, plan.nodes);
      } else if (part.x.cols > 1) {
        by_nodes<Gpu, Scalar, tuning::NodesByVectors>(space, part, plan.nodes);
      } else if (plan.nodes.are_pairs) {
        by_nodes<Gpu, Scalar, tuning::Pairs>(space, part, plan.nodes);
      } else {
        by_nodes<Gpu, Scalar, tuning::Nodes>(space, part, plan.nodes);
      }
    });
  } else if (plan.is_small && fits && call.x.cols == 1) {
    if (call.a.nnz <= short_row * call.a.rows) {
      by_nodes<Gpu, Scalar, tuning::ShortRows>(space, call, {});
    } else {
      by_nodes<Gpu, Scalar, tuning::Rows>(space, call, {});
    }
  } else if (plan.is_small_graph && fits && call.x.cols == 1) {
    visit_stored<Scalar>(call, [&](auto zero) {
      MultiplySmallGraph<Gpu, Scalar, decltype(zero)>::launch(space, call, plan.tiled);
    });
  } else if (call.summation == Summation::exact) {
    SpmvLauncher<Gpu, Scalar, ExactSum<Scalar>>::planned(space, plan, call);
  } else {
    SpmvLauncher<Gpu, Scalar, OrderedSum<Scalar>>::planned(space, plan, call);
  }
}

}  // namespace reprosparse::impl::gpu
