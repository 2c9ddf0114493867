// Chooses the form in which a plan keeps a pattern.
#include "impl/ops/spmv/gpu/plan.hpp"

#include <algorithm>
#include <memory>

#include "device_launcher.hpp"
#include "impl/ops/spmv/gpu/find_hot_columns.hpp"
#include "impl/ops/spmv/gpu/packing.hpp"
#include "impl/ops/spmv/gpu/unproved_rows.hpp"

namespace reprosparse::impl::gpu {
namespace {

struct UnpackLateTiles {
  static constexpr const char* label = "ReproSparse::spmv::unpack_late_tiles";
  Tile* tiles;
  Index last_place;

  REPROSPARSE_DEVICE void operator()(Index t) const {
    if (tiles[t].packed > last_place) {
      tiles[t].packed = Tile::not_packed;
    }
  }
};

/// Frees the last `bytes` of the packed tiles. Tiles that share an earlier one stay packed.
void drop_packed(Space space, TiledPattern& tiled, std::size_t bytes) {
  using Unit = PackedTile::Unit;
  const auto units =
      static_cast<Index>((tiled.packed.bytes - std::min(bytes, tiled.packed.bytes)) / sizeof(Unit));
  const Index last_place = units - Index{sizeof(PackedTile) / sizeof(Unit)};
  Buffer kept;
  if (last_place >= 0) {
    kept = allocate<Unit>(space, "ReproSparse::spmv::packed", units, Lifetime::plan);
    gather_indices(space, {kept.memory.get(), true}, units * Index{sizeof(Unit) / sizeof(Index)},
                   {tiled.packed.memory.get(), true});
    for_each<DeviceGpu>(space, tiled.count, UnpackLateTiles{tiled.tiles.as<Tile>(), last_place});
    space.backend->fence(space);
  }
  tiled.packed = kept;
}

class TunedSpmv final : public SpmvKernel {
 public:
  TunedSpmv(Space space, const Pattern& a, const SpmvSetup& setup) {
    if (setup.options.summation == Summation::ordered && fits_nodes(a, setup.blocks)) {
      plan_nodes(space, a, setup);
    }
    const bool suits_direct =
        a.nnz <= tuning::direct_spmv_entries && setup.longest_row <= tuning::direct_longest_row;
    if (!plan_.by_nodes && !setup.blocks.exist() && !suits_direct && fits_tiles(a)) {
      plan_.tiled = tile_pattern<DeviceGpu>(space, a, setup.longest_row);
      if (setup.value_order.data != nullptr) {
        plan_.tiled.scratch_percent = tuning::scattered_scratch_percent;
      }
      plan_hot_columns<DeviceGpu>(space, a, setup);
      reserve_workspace(space, a, setup);
      if (const std::size_t bytes = kept_bytes(); bytes > setup.most_bytes) {
        drop_packed(space, plan_.tiled, bytes - setup.most_bytes);
      }
    }
  }

  void apply(Space space, const SpmvCall& call) override {
    visit_scalar(call.x.scalar, [&](auto zero) {
      TypedSpmv<DeviceGpu, decltype(zero)>::apply(space, plan_, call);
    });
  }

  std::size_t memory_bytes() const override { return kept_bytes(); }

 private:
  std::size_t kept_bytes() const {
    const TiledPattern& tiled = plan_.tiled;
    return plan_.nodes.bytes() + plan_.chunks.bytes() + tiled.tiles.bytes + tiled.packed.bytes +
           tiled.long_rows.bytes + plan_.hot.columns.bytes + plan_.chunk_sums.bytes +
           plan_.unproved.bytes + plan_.interleaved.bytes;
  }

  void plan_nodes(Space space, const Pattern& a, const SpmvSetup& setup) {
    const bool has_short_rows = setup.longest_row * setup.blocks.cols <= longest_node;
    const bool has_long_rows = a.nnz >= tuning::least_chunked_length * a.rows;
    // With shorter rows, the chunks would take a quarter of the matrix's bytes.
    const bool is_small_graph = a.nnz <= tuning::direct_spmv_entries && a.nnz >= 10 * a.rows &&
                                setup.longest_row > tuning::direct_longest_row &&
                                setup.longest_row <= tuning::few_chunks * chunk_terms;
    if (setup.blocks.exist()) {
      plan_.by_nodes = has_short_rows;
      plan_.nodes.are_pairs = NodeCut(setup.blocks.rows).most_rows <= 2;
    } else if (setup.is_staged) {
      return;
    } else if (has_long_rows || is_small_graph) {
      plan_.chunks = chunks_by_column(space, a);
      plan_.is_small_graph = !has_long_rows;
    } else {
      if (has_short_rows && a.nnz > tuning::direct_spmv_entries) {
        plan_.nodes = find_nodes(space, a, setup.value_order);
      }
      plan_.by_nodes = plan_.nodes.count > 0;
      const bool is_short_transpose =
          setup.value_order.data != nullptr && a.nnz <= short_row * a.rows;
      plan_.is_small = a.nnz <= (is_short_transpose ? tuning::small_transposed_entries
                                                    : tuning::small_plan_entries) &&
                       setup.longest_row <= tuning::direct_longest_row;
    }
  }

  template <class Gpu>
  void plan_hot_columns(Space space, const Pattern& a, const SpmvSetup& setup) {
    if constexpr (Gpu::has_parts) {
      const bool suits = setup.options.summation == Summation::ordered &&
                         size_of(setup.scalar) <= sizeof(double) && !setup.is_staged;
      if (suits && plan_.chunks.count == 0 && !plan_.tiled.packed.memory) {
        plan_.hot = find_hot_columns<Gpu>(space, a);
      }
    }
  }

  /// A call may bring vectors of double precision, so the sums have room for those.
  void reserve_workspace(Space space, const Pattern& a, const SpmvSetup& setup) {
    const Index vectors = std::min<Index>(setup.options.vectors, most_vectors);
    const bool is_exact = setup.options.summation == Summation::exact;
    const int parts = parts_of(setup.scalar);
    plan_.reserved_vectors = vectors;
    if (plan_.tiled.long_count > 0) {
      plan_.chunk_sums =
          allocate(space, "ReproSparse::spmv::chunk_sums", vectors * LongRows::slots(a) * parts,
                   is_exact ? sizeof(ExactPartial<double>) : sizeof(double), Lifetime::plan);
    }
    if (is_exact && setup.longest_row > tuning::longest_exact_team_row) {
      plan_.unproved = allocate<char>(space, "ReproSparse::spmv::unproved_rows",
                                      parts == 1 ? UnprovedRows<double>::bytes(a, vectors)
                                                 : UnprovedRows<ComplexDouble>::bytes(a, vectors),
                                      Lifetime::plan);
    }
    if (vectors > 1 && !plan_.tiled.rows_alike) {
      plan_.interleaved = allocate(space, "ReproSparse::spmv::interleaved", vectors * a.cols,
                                   size_of(setup.scalar), Lifetime::plan);
    }
  }

  SpmvPlanData plan_;
};

}  // namespace

template <class Gpu>
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher<Gpu>& launcher, const Pattern& a,
                                      const SpmvSetup& setup) {
  return std::make_unique<TunedSpmv>(launcher.space, a, setup);
}

template std::unique_ptr<SpmvKernel> plan_spmv(const DeviceLauncher&, const Pattern&,
                                               const SpmvSetup&);

}  // namespace reprosparse::impl::gpu
