// Kernels on integers that many operations need. They are compiled once, so that code which is not
// compiled for a device can call them too. A count may be 0 unless it says otherwise.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Keys in rising order, and for each the position that it came from.
struct Sorted {
  IndexBuffer keys;
  IndexBuffer order;

  static Sorted allocate(Space space, Index count, Index bound, Lifetime lifetime) {
    return {allocate_indices(space, "ReproSparse::sort::keys", count, bound - 1, lifetime),
            allocate_indices(space, "ReproSparse::sort::order", count, count, lifetime)};
  }
};

/// The bits that keys below `bound` take, at least 1.
inline int bits_below(Index bound) {
  return 64 - __builtin_clzll(static_cast<std::uint64_t>(bound - 1) | 1U);
}

void fill_indices(Space space, Indices out, Index count, Index value);
/// `count` 64-bit zeros, for this call.
Buffer zeroed_counters(Space space, const char* label, Index count);
/// out[i] = in[i] - base. With `zero_extend`, 32-bit indices are read as unsigned.
void rebase_indices(Space space, Indices out, Index count, Indices in, Index base,
                    bool zero_extend = false);
/// out[i] = in[order[i]]
void gather_indices(Space space, Indices out, Index count, Indices in, Indices order = {});
/// The same into a new array, wide enough for `largest`.
IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime);

/// Replaces `count` numbers by their exclusive prefix sums. The array has one more element, which
/// gets the total. Returns that total.
Index prefix_sums(Space space, Indices numbers, Index count);
/// The same, where a GPU does not wait for the total.
void queue_prefix_sums(Space space, Indices numbers, Index count);
/// A stable sort of `count` > 0 keys in [0, bound).
Sorted sort(Space space, Indices keys, Index count, Index bound, Lifetime lifetime);

}  // namespace reprosparse::impl
