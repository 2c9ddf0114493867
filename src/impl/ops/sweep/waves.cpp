#include "impl/ops/sweep/waves.hpp"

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

void deal_tiles(Space space, const Terms& terms, const Sorted& tiles, const DealtRows& out) {
  const Index slots = terms.rows();
  const IndexBuffer widths =
      allocate_indices(space, "ReproSparse::sweep::widths", slots, slots, Lifetime::call);
  for_each(space, slots,
           SlotWidths{terms.view(), tiles.order.view(), widths.view(), out.rows.view()});
  for_each(space, slots,
           MarkWaves{tiles.keys.view(), widths.buffer.as<int>(), slots,
                     space.backend->info(space).lanes, out.marks.view()});
}

template <class Launcher>
bool deal_if_few(const Launcher& /*launcher*/, const Terms& /*terms*/, Direction /*direction*/,
                 const DealtRows& /*out*/) {
  return false;
}

template <class Gpu>
bool deal_if_few(const gpu::Launcher<Gpu>& launcher, const Terms& terms, Direction direction,
                 const DealtRows& out) {
  using Kernel = gpu::DealFewRows<Gpu>;
  if (terms.rows() > Kernel::most_rows) {
    return false;
  }
  const Space space = launcher.space;
  const IndexBuffer levels = levels_of_rows(space, terms, direction);
  const Buffer keys =
      allocate<int>(space, Kernel::label, Kernel::most_keys(terms.rows()), Lifetime::call);
  Gpu::launch(space, 1,
              Kernel{terms.view(), terms.count(), direction, levels.view(), keys.as<int>(),
                     out.rows.buffer.as<int>(), out.marks.buffer.as<int>()});
  return true;
}

}  // namespace

DealtRows deal_to_waves(Space space, const Terms& terms, Direction direction, const Levels* colours,
                        Lifetime lifetime) {
  const Index slots = terms.rows();
  DealtRows out{
      allocate_indices(space, "ReproSparse::sweep::rows", slots, slots, lifetime),
      allocate_indices(space, "ReproSparse::sweep::marks", slots + 1, slots, Lifetime::call)};
  if (colours != nullptr) {
    deal_tiles(space, terms, sorted_into_tiles(space, *colours, direction, {}), out);
  } else if (!deal_if_few(DeviceLauncher{space}, terms, direction, out)) {
    const Levels levels = find_levels(space, terms, direction);
    const Tiling tiling = gpu::polled_tiling(levels, slots, terms.count());
    deal_tiles(space, terms, sorted_into_tiles(space, levels, direction, tiling), out);
  }
  return out;
}

}  // namespace reprosparse::impl
