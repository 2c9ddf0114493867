// Arrays of items that are only moved, whatever their type.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "impl/launch/indices.hpp"

namespace reprosparse::impl {

constexpr const char* distributed_label = "ReproSparse::distributed";

/// One array: so many own items, and then those that arrived from other ranks.
struct ItemSources {
  const void* own;
  Index own_count = std::numeric_limits<Index>::max();
  const void* arrived = nullptr;
};

/// out[places[i]] = in[order[i]]. Either list may be absent. An item's bytes are a multiple of 4.
void move_items(Space space, void* out, Indices places, const ItemSources& in, Indices order,
                Index count, std::size_t bytes);

inline void copy_items(Space space, void* out, const void* in, Index count, std::size_t bytes) {
  move_items(space, out, {}, {in}, {}, count, bytes);
}

inline Buffer allocate_items(Space space, Index count, std::size_t bytes, Lifetime lifetime) {
  return allocate(space, distributed_label, count, bytes, lifetime);
}

/// Zeros, for this call.
inline Buffer zeroed_items(Space space, Index count, std::size_t bytes) {
  return zeroed_counters(space, distributed_label, divide_up<Index>(count * bytes, 8));
}

/// Replaces a plan's workspace if it is smaller.
inline void reserve_items(Space space, Buffer& buffer, Index count, std::size_t bytes) {
  if (buffer.bytes < count * bytes) {
    buffer = allocate_items(space, count, bytes, Lifetime::plan);
  }
}

inline void* item_at(const void* array, Index i, std::size_t bytes) {
  return const_cast<char*>(static_cast<const char*>(array)) + i * bytes;
}

/// out[k] = table[in[k]], where the table may be absent, and `out` may be `in`.
void look_up(Space space, Indices out, Index count, Indices table, Indices in);

/// For one column each.
bool may_overlap(const Dense& x, const Dense& y);

inline std::size_t width_of(Indices indices) { return indices.wide ? 8 : 4; }

/// A back end's copy, as wide as the host's.
template <class Integer>
IndexBuffer on_device(Space space, const std::vector<Integer>& host, Lifetime lifetime) {
  IndexBuffer out{allocate<Integer>(space, distributed_label, host.size(), lifetime),
                  sizeof(Integer) == 8};
  if (!host.empty()) {
    space.backend->upload(space, out.view().data, host.data(), out.buffer.bytes);
  }
  return out;
}

}  // namespace reprosparse::impl
