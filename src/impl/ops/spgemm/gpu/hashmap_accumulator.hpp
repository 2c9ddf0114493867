// The hashmap accumulator: one lane group builds one row of C in scratch.
//
// The contract adds the products of C(i,j) in the order of A's row. The group therefore takes A's
// entries one after another, with its lanes spread over that entry's row of B. Within such a step
// the lanes hold different columns, so each has its slot to itself and adds with a plain load and
// store. No floating-point atomic is needed, provided that one step's stores are seen by the next
// step's loads, in whichever lane. That is what the `sync` in `add_in_order` is for. Without it,
// lanes that are scheduled independently run ahead, and lose or reorder sums.
//
// Keys are claimed by integer compare-and-swap. Which slot a key gets can vary from run to run,
// and does not matter, since the row is sorted afterwards.
#pragma once

#include <cstdint>

#include "impl/numerics/arithmetic.hpp"
#include "impl/numerics/portability.hpp"
#include "impl/ops/spgemm/hashing.hpp"

namespace reprosparse::impl::gpu {

/// Above every column, so that it sorts last.
constexpr int no_key = 0x7fffffff;
/// The slot of a lane that has no product in this step.
constexpr int no_slot = -1;

/// In a table of `1 << bits` slots.
REPROSPARSE_DEVICE int first_slot(int key, int bits) {
  return static_cast<int>(first_probe(static_cast<std::uint32_t>(key)) >> (32 - bits));
}

/// The slot that a key tries after its `probe`-th. The first step is 1, which suits a mesh. Any
/// multiplier has strides that all collide, so the later ones grow by an amount from other bits of
/// the hash. As that is a multiple of 4, they reach every slot. A second hash was 12% slower.
REPROSPARSE_DEVICE int next_slot(int slot, int key, int probe, int bits) {
  const std::uint32_t growth = first_probe(static_cast<std::uint32_t>(key)) >> 8 << 2;
  return static_cast<int>((slot + 1 + (probe - 1) * growth) & ((1U << bits) - 1));
}

/// For a table that cannot fill up.
constexpr int unlimited_probes = 0;

struct Claim {
  /// `no_slot` if the probes ran out.
  int slot;
  bool is_new;
};

/// Tries a key's first slot, and returns what was there. Lanes may claim keys at any time.
template <class Gpu>
REPROSPARSE_DEVICE int probe_first_slot(int* keys, int bits, int key) {
  return Gpu::atomic_cas(&keys[first_slot(key, bits)], no_key, key);
}

/// Goes on from a first probe that saw `seen`, until it finds the key or takes a free slot.
template <class Gpu>
REPROSPARSE_DEVICE Claim claim_slot(int* keys, int bits, int key, int seen, int probes) {
  int slot = first_slot(key, bits);
  REPROSPARSE_NO_UNROLL
  for (int probe = 1; seen != no_key && seen != key; ++probe) {
    if (probes != unlimited_probes && probe == probes) {
      return {no_slot, false};
    }
    slot = next_slot(slot, key, probe, bits);
    seen = Gpu::atomic_cas(&keys[slot], no_key, key);
  }
  return {slot, seen == no_key};
}

/// One step of the ordered sum. The groups of a wave take their steps together, as a
/// `LockstepGroup`.
template <class Group, class Scalar>
REPROSPARSE_DEVICE void add_in_order(const Group& group, Scalar* sums, int slot, Scalar product,
                                     bool b_has_duplicates) {
  if (!b_has_duplicates) {
    if (slot != no_slot) {
      sums[slot] = add(sums[slot], product);
    }
    group.wave.sync();  // The next step may add to this slot from another lane.
    return;
  }
  // B's row is sorted, so lanes that share a slot are neighbours. They take turns, from the left.
  REPROSPARSE_NO_UNROLL
  while (group.anywhere(slot != no_slot)) {
    const int left = group.shuffle(slot, larger(group.lane() - 1, 0));
    if (slot != no_slot && (group.lane() == 0 || left != slot)) {
      sums[slot] = add(sums[slot], product);
      slot = no_slot;
    }
    group.wave.sync();  // The next turn may add to this slot.
  }
}

/// It lives in scratch, and must have more slots than its row has entries.
template <class Gpu, class Scalar, int Bits>
struct HashmapAccumulator {
  static constexpr int slots = 1 << Bits;

  Scalar sums[slots];
  int keys[slots];

  template <class Group>
  REPROSPARSE_DEVICE void clear(const Group& group) {
    for (int slot = group.lane(); slot < slots; slot += Group::width) {
      keys[slot] = no_key;
      sums[slot] = Scalar{};
    }
    group.wave.sync();  // Any lane may claim any slot from here on.
  }

  /// Claiming comes in two halves, so that the first probes of several steps overlap.
  REPROSPARSE_DEVICE int probe(int key) { return probe_first_slot<Gpu>(keys, Bits, key); }
  REPROSPARSE_DEVICE int claim(int key, int seen) {
    return claim_slot<Gpu>(keys, Bits, key, seen, unlimited_probes).slot;
  }

  /// The sum of a key that was claimed, once all steps are done.
  REPROSPARSE_DEVICE Scalar sum_of(int key) const {
    int slot = first_slot(key, Bits);
    for (int probe = 1; keys[slot] != key; ++probe) {
      slot = next_slot(slot, key, probe, Bits);
    }
    return sums[slot];
  }
};

}  // namespace reprosparse::impl::gpu
