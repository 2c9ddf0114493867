#include "impl/ops/sweep/waves.hpp"

#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/gpu/polled_sweep.hpp"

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

}  // namespace

Waves deal_to_waves(Space space, const Terms& terms, const Sorted& tiles, Lifetime lifetime) {
  const Index slots = terms.rows();
  IndexBuffer rows = allocate_indices(space, "ReproSparse::sweep::rows", slots, slots, lifetime);
  const IndexBuffer marks =
      allocate_indices(space, "ReproSparse::sweep::marks", slots + 1, slots, Lifetime::call);
  const IndexBuffer widths =
      allocate_indices(space, "ReproSparse::sweep::widths", slots, slots, Lifetime::call);
  for_each(space, slots, SlotWidths{terms.view(), tiles.order.view(), widths.view(), rows.view()});
  for_each(space, slots,
           MarkWaves{tiles.keys.view(), widths.buffer.as<int>(), slots,
                     space.backend->info(space).lanes, marks.view()});
  Runs waves = marked_runs(space, marks, slots, lifetime);
  return {std::move(rows), std::move(waves.starts), static_cast<int>(waves.count)};
}

}  // namespace reprosparse::impl
