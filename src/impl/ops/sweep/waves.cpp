#include "impl/ops/sweep/waves.hpp"

#include <optional>

#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/gpu/deal_few_rows.hpp"

namespace reprosparse::impl {
namespace {

/// The lanes that each slot needs. It also copies the rows.
struct SlotWidths {
  static constexpr const char* label = "ReproSparse::sweep::slot_widths";
  TermsView terms;
  Indices sorted_rows;
  Indices widths;
  Indices rows;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Range entries = terms(sorted_rows[slot]);
    widths.set(slot, gpu::sweep_width(entries.end - entries.begin));
    rows.set(slot, sorted_rows[slot]);
  }
};

/// Marks the slots that start a wave. The slots of one key are cut into blocks of `lanes`, and each
/// block is halved until its parts fit a wave.
struct MarkWaves {
  static constexpr const char* label = "ReproSparse::sweep::mark_waves";
  Indices keys;
  const int* widths;
  Index slots;
  int lanes;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Index key = keys[slot];
    Index reach = lanes;
    while (reach < slot && keys[slot - reach] == key) {
      reach *= 4;
    }
    const Index place = slot - keys.lower_bound(larger<Index>(slot - reach, 0), slot, key);
    // The part that would be halved here has `half` slots on either side.
    const Index half = place & -place;
    bool starts = place % lanes == 0;
    for (Index other = slot - half; !starts && other < smaller(slot + half, slots); ++other) {
      starts = keys[other] == key && 2 * half * widths[other] > lanes;
    }
    marks.set(slot, starts ? 1 : 0);
  }
};

DealtRows allocate_dealt(Space space, Index slots, Lifetime lifetime) {
  return {allocate_indices(space, "ReproSparse::sweep::rows", slots, slots, lifetime),
          allocate_indices(space, "ReproSparse::sweep::waves", slots + 1, slots, Lifetime::call)};
}

DealtRows deal_tiles(Space space, const Terms& terms, const Sorted& tiles, Lifetime lifetime) {
  const Index slots = terms.rows();
  DealtRows out = allocate_dealt(space, slots, lifetime);
  const IndexBuffer widths =
      allocate_indices(space, "ReproSparse::sweep::widths", slots, slots, Lifetime::call);
  for_each(space, slots,
           SlotWidths{terms.view(), tiles.order.view(), widths.view(), out.rows.view()});
  for_each(space, slots,
           MarkWaves{tiles.keys.view(), widths.buffer.as<int>(), slots,
                     space.backend->info(space).lanes, out.waves_before.view()});
  queue_prefix_sums(space, out.waves_before.view(), slots);
  return out;
}

template <class Launcher>
std::optional<DealtRows> deal_if_few(const Launcher& /*launcher*/, const Terms& /*terms*/,
                                     Direction /*direction*/, Lifetime /*lifetime*/) {
  return {};
}

template <class Gpu>
std::optional<DealtRows> deal_if_few(const gpu::Launcher<Gpu>& launcher, const Terms& terms,
                                     Direction direction, Lifetime lifetime) {
  using Kernel = gpu::DealFewRows<Gpu>;
  if (terms.rows() > Kernel::most_rows) {
    return {};
  }
  const Space space = launcher.space;
  // First, so that the host allocates while the device works.
  const IndexBuffer levels = levels_of_rows(space, terms, direction);
  DealtRows out = allocate_dealt(space, terms.rows(), lifetime);
  const Buffer keys =
      allocate<int>(space, Kernel::label, Kernel::most_keys(terms.rows()), Lifetime::call);
  Gpu::launch(space, 1,
              Kernel{terms.view(), terms.count(), direction, levels.view(), keys.as<int>(),
                     out.rows.buffer.as<int>(), out.waves_before.buffer.as<int>()});
  return out;
}

}  // namespace

DealtRows deal_to_waves(Space space, const Terms& terms, Direction direction, const Levels* colours,
                        Lifetime lifetime) {
  if (colours != nullptr) {
    return deal_tiles(space, terms, sorted_into_tiles(space, *colours, direction, {}), lifetime);
  }
  if (const auto dealt = deal_if_few(DeviceLauncher{space}, terms, direction, lifetime)) {
    return *dealt;
  }
  const Levels levels = find_levels(space, terms, direction);
  const Tiling tiling = gpu::polled_tiling(levels, terms.rows(), terms.count());
  return deal_tiles(space, terms, sorted_into_tiles(space, levels, direction, tiling), lifetime);
}

}  // namespace reprosparse::impl
