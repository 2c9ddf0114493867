#include "impl/ops/spgemm/host/workspaces.hpp"

#include <cstring>
#include <memory>
#include <type_traits>

#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

Workspaces::Layout Workspaces::lay_out(const WorkspaceSize& size, std::byte* memory) {
  Layout layout{{}, 0, 0};
  const auto place = [&](auto*& array, Index count, std::size_t element_bytes) {
    if (memory != nullptr) {
      array = reinterpret_cast<std::remove_reference_t<decltype(array)>>(memory + layout.bytes);
    }
    // One line more lets a vector overrun the array, and staggers the arrays in the cache.
    layout.bytes += (divide_up(count * element_bytes, cache_line_bytes) + 1) * cache_line_bytes;
  };
  const auto place_typed = [&](auto*& array, Index count) { place(array, count, sizeof(*array)); };
  WindowMemory& window = layout.workspace.window;
  HashmapMemory& hashmap = layout.workspace.hashmap;
  BundleMemory& bundle = layout.workspace.bundle;
  SmootherMemory& smoother = layout.workspace.smoother;
  smoother.entries = size.smoother;
  window.width = size.window;
  bundle.width = size.bundle > 0 ? larger(size.bundle, scanned_columns) : 0;
  hashmap.slots = size.slots;
  const Index sorted_window = size.value_bytes > 0 ? size.window : 0;
  const Index sorted_keys = size.value_bytes > 0 ? size.slots / 2 : 0;
  const Index slots = size.bundle > 0 ? bundle_slots : 0;
  const Index smoother_room = size.smoother > 0 ? size.smoother + vector_padding : 0;
  const Index most_picks = size.bundle > 0 ? bundled_picks : 0;

  place(window.values, size.window, size.value_bytes);
  place_typed(window.stamps, size.window);
  place_typed(bundle.marks, bundle.width);
  place_typed(bundle.flags, bundle.width / marked_group);
  place_typed(window.bits, divide_up<Index>(sorted_window, 64));
  place_typed(window.summary, divide_up<Index>(sorted_window, 64 * 64));
  place_typed(hashmap.keys, size.slots);
  place(hashmap.values, size.slots, size.value_bytes);
  layout.cleared_bytes = layout.bytes + slots * sizeof(PickedRow);
  place_typed(bundle.picks, slots + most_picks);
  place_typed(bundle.used, most_picks);
  place_typed(bundle.listed_columns, bundle.width);
  place_typed(bundle.listed_marks, bundle.width);
  place_typed(window.positions, size.window);
  place_typed(window.columns, sorted_window);
  place_typed(window.ranks, divide_up<Index>(sorted_window, 64));
  place_typed(hashmap.used, size.slots / 2);
  place_typed(hashmap.items, sorted_keys);
  place_typed(hashmap.spare, sorted_keys);
  place_typed(smoother.offsets, smoother_room);
  place_typed(smoother.columns, smoother_room);
  place(smoother.values, smoother_room, size.value_bytes);
  return layout;
}

Workspaces::Workspaces(Space space, int workers, const WorkspaceSize& size)
    : layout_(lay_out(size, nullptr)),
      buffer_(space.backend->allocate(space, "ReproSparse::spgemm::accumulators",
                                      workers * layout_.bytes + cache_line_bytes, Lifetime::call)) {
  workspaces_.reserve(workers);
  for (int worker = 0; worker < workers; ++worker) {
    workspaces_.push_back(lay_out(size, memory_of(worker)).workspace);
  }
}

std::byte* Workspaces::memory_of(int worker) const {
  void* first = buffer_.memory.get();
  std::size_t room = buffer_.bytes;
  std::align(cache_line_bytes, 0, first, room);
  return static_cast<std::byte*>(first) + worker * layout_.bytes;
}

Workspace* Workspaces::of(int worker) {
  Workspace* const workspace = &workspaces_[worker];
  if (!workspace->is_cleared) {
    std::memset(memory_of(worker), 0, layout_.cleared_bytes);
    workspace->is_cleared = true;
  }
  return workspace;
}

}  // namespace reprosparse::impl::host
