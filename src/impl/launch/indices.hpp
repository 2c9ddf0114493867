// Kernels on integers that many operations need. They are compiled once, so that code which is not
// compiled for a device can call them too. A count may be 0 unless it says otherwise.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

void fill_indices(Space space, Indices out, Index count, Index value);
/// `count` 64-bit zeros, for this call.
Buffer zeroed_counters(Space space, const char* label, Index count);
/// out[i] = in[order[i]]
void gather_indices(Space space, Indices out, Index count, Indices in, Indices order = {});
/// The same into a new array, wide enough for `largest`.
IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime);

/// Replaces `count` numbers by their exclusive prefix sums. The array has one more element, which
/// gets the total. Returns that total.
Index prefix_sums(Space space, Indices numbers, Index count);
/// A stable sort of `count` > 0 keys in [0, bound).
Sorted sort(Space space, Indices keys, Index count, Index bound, Lifetime lifetime);

}  // namespace reprosparse::impl
