// How a device runs a schedule.
#pragma once

#include <type_traits>
#include <vector>

#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/schedule.hpp"

namespace reprosparse::impl {

template <class Launcher>
constexpr bool is_gpu_launcher = false;
template <class Gpu>
constexpr bool is_gpu_launcher<gpu::Launcher<Gpu>> = true;

/// Whether rows wait for each other within one launch. If not, a device takes stages.
inline bool polls(Space space) {
  return is_gpu_launcher<DeviceLauncher> && !space.backend->is_host();
}

/// Each thread takes `per_thread` slots in turn.
template <class Body>
struct OnSlots {
  static constexpr const char* label = Body::label;
  Body body;
  Index first;
  Index per_thread;

  REPROSPARSE_INLINE void operator()(Index thread) const {
    for (Index i = 0; i < per_thread; ++i) {
      body(first + thread * per_thread + i);
    }
  }
};

/// Calls `body(slot)` for every slot, after those that it needs.
template <class Body>
void run_stages([[maybe_unused]] Space space, [[maybe_unused]] const std::vector<Stage>& stages,
                [[maybe_unused]] const Body& body) {
  if constexpr (!is_gpu_launcher<DeviceLauncher>) {
    for (const auto& [slots, is_serial] : stages) {
      const Index count = slots.end - slots.begin;
      for_each(space, is_serial ? 1 : count,
               OnSlots<Body>{body, slots.begin, is_serial ? count : 1});
    }
  }
}

}  // namespace reprosparse::impl
