// Chooses and launches the SpMV kernels, for one call or for a plan.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/gpu/row_sums.hpp"
#include "impl/ops/spmv/gpu/product.hpp"
#include "impl/ops/spmv/gpu/tile_kernels.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::gpu {

/// Vectors that one launch multiplies. Beyond this, reading A again costs next to nothing.
constexpr Index most_vectors = 32;
/// Teams that finish the long rows of a one-shot product, which cannot ask how many there are.
constexpr Index finishing_teams = 1024;

/// The tile kernels keep columns, the stride of x and the places of packed tiles in 32 bits.
inline bool fits_tiles(const Pattern& a, Index x_stride = 1) {
  return a.cols <= largest_int32 && x_stride < (1 << 28) && a.nnz + a.rows < 14 * largest_int32;
}

inline bool is_row_major(const Dense& x) { return x.cols > 1 && x.col_stride < x.row_stride; }

/// Calls `multiply` on the vectors of a call, `batch` at a time.
template <class Scalar, class Multiply>
void in_batches(const SpmvCall& call, Index batch, const Multiply& multiply) {
  for (Index first = 0; first < call.x.cols; first += batch) {
    SpmvCall part = call;
    part.x.data = &Strided<Scalar>(call.x)(0, first);
    part.y.data = &Strided<Scalar>(call.y)(0, first);
    part.x.cols = part.y.cols = std::min(batch, call.x.cols - first);
    multiply(part);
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
    in_batches<Scalar>(call, most_vectors, [&](const SpmvCall& part) {
      sum_rows<Gpu, Sum>(space, {part.a.rows, part.a.nnz, part.x.cols}, SpmvBody<Scalar>(part));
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
  };

  static void tiled(Space space, const SpmvCall& call, const Tiles& tiles) {
    const TiledProduct<Gpu, Scalar, Sum> tiled{
        Product(call),  NarrowColumns(call.a.columns), tiles.tiles, tiles.packed, tiles.long_rows,
        tiles.unproved, static_cast<int>(call.x.cols)};
    if (call.x.cols > 1) {
      Gpu::launch(space, tiles.count, MultiplyByRows<Gpu, Scalar, Sum>{tiled});
    } else {
      Gpu::launch(space, tiles.count, MultiplyByEntries<Gpu, Scalar, Sum>{tiled});
    }
    if (tiles.long_row_teams > 0) {
      launch_row_sums<Gpu, sum_lanes>(
          space,
          ChunkedRows<Product>{{tiled.product, call.a.rows}, tiles.long_rows, tiles.unproved},
          tiles.long_row_teams, call.x.cols);
    }
    if constexpr (!Sum::ordered) {
      if (tiles.unproved.exists()) {
        Gpu::launch(
            space, std::min(UnprovedRows<Scalar>::most_slices(call.a), finishing_teams),
            SumUnprovedRows<Gpu, Product>{tiled.product, tiles.unproved, tiles.long_rows.count});
      }
    }
  }

  static void one_shot(Space space, const SpmvCall& call) {
    const bool is_small =
        call.a.nnz <= (call.a.cols <= tuning::direct_spmv_entries ? tuning::one_shot_direct_entries
                                                                  : tuning::direct_spmv_entries);
    if (is_small || !fits_tiles(call.a, call.x.row_stride)) {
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
    Tiles tiles{cut, count, nullptr, {list, list + 1, sums, slots, true}, finishing_teams, {}};
    if constexpr (!Sum::ordered) {
      tiles.unproved = {sums + sum_bytes, call.a, batch};
    }
    cut_tiles<Gpu>(space, call.a, step, cut, list);
    in_batches<Scalar>(call, batch, [&](const SpmvCall& part) {
      tiled(space, part, tiles);
      tiles.long_rows.unlisted = false;
    });
  }
};

template <class Gpu, class Scalar, class Sum>
class PlannedSpmv final : public SpmvKernel {
 public:
  PlannedSpmv(Space space, const Pattern& a, const SpmvSetup& setup) {
    if (!fits_tiles(a) ||
        (a.nnz <= tuning::direct_spmv_entries && setup.longest_row <= tuning::direct_longest_row)) {
      return;
    }
    tiled_ = tile_pattern<Gpu>(space, a, setup.longest_row);
    reserved_vectors_ = std::min<Index>(setup.options.vectors, most_vectors);
    if (tiled_.long_count > 0) {
      chunk_sums_ =
          allocate<typename Sum::Partial>(space, "ReproSparse::spmv::chunk_sums",
                                          reserved_vectors_ * LongRows::slots(a), Lifetime::plan);
    }
    if (!Sum::ordered && setup.longest_row > tuning::longest_exact_team_row) {
      unproved_ = allocate<char>(space, "ReproSparse::spmv::unproved_rows",
                                 UnprovedRows<Scalar>::bytes(a, reserved_vectors_), Lifetime::plan);
    }
    if (reserved_vectors_ > 1 && !tiled_.rows_alike) {
      interleaved_ = allocate<Scalar>(space, "ReproSparse::spmv::interleaved",
                                      reserved_vectors_ * a.cols, Lifetime::plan);
    }
  }

  void apply(Space space, const SpmvCall& call) override {
    if (tiled_.count == 0 || !fits_tiles(call.a, call.x.row_stride)) {
      return Launcher::direct(space, call);
    }
    typename Launcher::Tiles tiles{
        tiled_.tiles.as<Tile>(), tiled_.count, tiled_.packed.as<PackedTile::Unit>(), {}, 0, {}};
    if (tiled_.long_count > 0) {
      auto* const list = tiled_.long_rows.as<Index>();
      tiles.long_rows = {list, list + 1, chunk_sums_.memory.get(), LongRows::slots(call.a), false};
      tiles.long_row_teams =
          std::max(std::min(tiled_.long_count, finishing_teams), tiled_.long_count / 16);
    }
    if (unproved_.memory) {
      tiles.unproved = {unproved_.memory.get(), call.a, reserved_vectors_};
    }
    // Scattered gathers use a whole line of x only if its rows are contiguous.
    const bool interleave = !tiled_.rows_alike && !is_row_major(call.x);
    const Index batch = tiled_.long_count > 0 || interleave ? reserved_vectors_ : most_vectors;
    in_batches<Scalar>(call, batch, [&](SpmvCall part) {
      if (interleave && part.x.cols > 1) {
        part.x = interleaved(space, part.x);
      }
      Launcher::tiled(space, part, tiles);
    });
  }

  std::size_t memory_bytes() const override {
    return tiled_.tiles.bytes + tiled_.packed.bytes + tiled_.long_rows.bytes + chunk_sums_.bytes +
           unproved_.bytes + interleaved_.bytes;
  }

 private:
  using Launcher = SpmvLauncher<Gpu, Scalar, Sum>;

  Dense interleaved(Space space, const Dense& x) const {
    using Kernel = InterleaveVectors<Scalar>;
    Gpu::launch(space, divide_up<Index>(x.rows, Kernel::rows_per_team),
                Kernel{Strided<const Scalar>(x), x.rows, static_cast<int>(x.cols),
                       interleaved_.as<Scalar>()});
    return {interleaved_.memory.get(), x.rows, x.cols, x.cols, 1, x.scalar};
  }

  TiledPattern tiled_;

  Index reserved_vectors_ = 1;
  Buffer chunk_sums_;
  Buffer unproved_;
  Buffer interleaved_;
};

template <class Gpu, class Scalar>
void TypedSpmv<Gpu, Scalar>::run(Space space, const SpmvCall& call) {
  if (call.summation == Summation::exact) {
    SpmvLauncher<Gpu, Scalar, ExactSum<Scalar>>::one_shot(space, call);
  } else {
    SpmvLauncher<Gpu, Scalar, OrderedSum<Scalar>>::one_shot(space, call);
  }
}

template <class Gpu, class Scalar>
std::unique_ptr<SpmvKernel> TypedSpmv<Gpu, Scalar>::plan(Space space, const Pattern& a,
                                                         const SpmvSetup& setup) {
  if (setup.options.summation == Summation::exact) {
    return std::make_unique<PlannedSpmv<Gpu, Scalar, ExactSum<Scalar>>>(space, a, setup);
  }
  return std::make_unique<PlannedSpmv<Gpu, Scalar, OrderedSum<Scalar>>>(space, a, setup);
}

}  // namespace reprosparse::impl::gpu
