// Sorts each bucket of buckets.hpp in a team's scratch: by major key, minor key and position.
//
// Atomic counters group the entries by major key. Each entry then counts the smaller minor keys in
// its group, and last the earlier positions among its equals. So the result does not depend on the
// order in which the entries came.
#pragma once

#include <algorithm>
#include <cstdint>

#include "impl/launch/gpu/collectives.hpp"

namespace reprosparse::impl::gpu {

constexpr int bucket_entries = 2048;
constexpr int bucket_majors = 1024;

/// Within a bucket, both keys fit in 31 bits.
struct BucketKeys {
  /// The major keys of a bucket. They are counted from its first.
  int width;
  int minor_bits;

  Index largest_width() const { return std::min(bucket_majors, 1 << (31 - minor_bits)); }

  REPROSPARSE_DEVICE unsigned of(unsigned own_major, unsigned minor_key) const {
    return own_major << minor_bits | minor_key;
  }
  REPROSPARSE_DEVICE int major_of(unsigned key) const {
    return static_cast<int>(key >> minor_bits);
  }
  REPROSPARSE_DEVICE int minor_of(unsigned key) const {
    return static_cast<int>(key & ((1U << minor_bits) - 1));
  }
};

struct alignas(8) BucketItem {
  unsigned key;
  int position;
};

struct SortedEntry {
  /// In the sorted order, and in the input.
  int place;
  int position;
  int major_key;
  int minor_key;
  /// No entry before it has the same two keys.
  bool opens_run;
};

/// Calls `store(entry, store.load(entry.position))` for each `SortedEntry`.
template <class Gpu, class Store>
struct SortBuckets {
  static constexpr const char* label = "ReproSparse::buckets::sort";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  /// Keys that one load from scratch brings.
  static constexpr int together = 4;
  struct alignas(16) Keys {
    unsigned of[together];
  };
  struct Scratch {
    Keys keys[bucket_entries / together];
    int positions[bucket_entries];
    /// The slots of those two, sorted by key.
    std::uint16_t sorted[bucket_entries];
    int starts[bucket_majors + 1];
    TeamScan<Gpu, int, team_size> scan;

    REPROSPARSE_DEVICE unsigned& key(unsigned slot) {
      return keys[slot / together].of[slot % together];
    }
  };

  BucketKeys keys;
  Index majors;
  const int* bucket_starts;
  const BucketItem* items;
  Store store;
  /// Unless absent, it gets the place where each major key starts, and the last one's end.
  Indices offsets;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const int begin = bucket_starts[team.index()];
    const int size = bucket_starts[team.index() + 1] - begin;
    const Index first_major = team.index() * keys.width;
    group_by_major(team, scratch, items + begin, size);
    if (offsets.data != nullptr) {
      const Index count = team.index() + 1 < team.count() ? keys.width : majors + 1 - first_major;
      for (int i = team.rank(); i < count; i += team_size) {
        offsets.set(first_major + i, begin + scratch.starts[i]);
      }
    }
    REPROSPARSE_NO_UNROLL
    for (int slot = team.rank(); slot < size; slot += team_size) {
      scratch.sorted[rank_by_key(scratch, slot)] = static_cast<std::uint16_t>(slot);
    }
    team.barrier();
    REPROSPARSE_NO_UNROLL
    for (int i = team.rank(); i < size; i += team_size) {
      const unsigned key = scratch.key(scratch.sorted[i]);
      const int position = scratch.positions[scratch.sorted[i]];
      const auto loaded = store.load(position);
      int first = i;
      int earlier = 0;
      for (; first > 0 && scratch.key(scratch.sorted[first - 1]) == key; --first) {
        earlier += scratch.positions[scratch.sorted[first - 1]] < position ? 1 : 0;
      }
      for (int k = i + 1; k < size && scratch.key(scratch.sorted[k]) == key; ++k) {
        earlier += scratch.positions[scratch.sorted[k]] < position ? 1 : 0;
      }
      store(SortedEntry{begin + first + earlier, position,
                        static_cast<int>(first_major + keys.major_of(key)), keys.minor_of(key),
                        earlier == 0},
            loaded);
    }
  }

 private:
  template <class Team>
  REPROSPARSE_DEVICE void group_by_major(const Team& team, Scratch& scratch,
                                         const BucketItem* bucket, int size) const {
    constexpr int per_thread = bucket_entries / team_size;
    BucketItem own[per_thread] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < size) {
        own[j] = bucket[j * team_size + team.rank()];
      }
    }
    // A major key's count, then its start, then its end: so it ends up as the next one's start.
    int* const counters = scratch.starts + 1;
    for (int i = team.rank(); i <= keys.width; i += team_size) {
      scratch.starts[i] = 0;
    }
    if (team.rank() < together && size + team.rank() < bucket_entries) {
      scratch.key(size + team.rank()) = largest_int32;
    }
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < size) {
        Gpu::atomic_add(&counters[keys.major_of(own[j].key)], 1);
      }
    }
    team.barrier();
    for (int first = 0, before = 0; first < keys.width; first += team_size) {
      const int i = first + team.rank();
      const auto sums = scratch.scan(team, i < keys.width ? counters[i] : 0);
      if (i < keys.width) {
        counters[i] = before + sums.before;
      }
      before += sums.total;
    }
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < size) {
        const int slot = Gpu::atomic_add(&counters[keys.major_of(own[j].key)], 1);
        scratch.key(slot) = own[j].key;
        scratch.positions[slot] = own[j].position;
      }
    }
    team.barrier();
  }

  /// Equal keys keep the order of their slots. Keys around the group may be compared too, since the
  /// groups are in order and the last is followed by large keys.
  REPROSPARSE_DEVICE unsigned rank_by_key(Scratch& scratch, unsigned slot) const {
    const unsigned key = scratch.key(slot);
    const unsigned first = scratch.starts[keys.major_of(key)] / together;
    const unsigned end = divide_up<unsigned>(scratch.starts[keys.major_of(key) + 1], together);
    unsigned rank = first * together;
    for (unsigned i = first; i < end; ++i) {
      const Keys others = scratch.keys[i];
      const unsigned bound = i < slot / together ? key + 1 : key;
      REPROSPARSE_UNROLL
      for (const unsigned other : others.of) {
        rank += (other - bound) >> 31;
      }
    }
    const Keys nearest = scratch.keys[slot / together];
    REPROSPARSE_UNROLL
    for (unsigned k = 0; k + 1 < together; ++k) {
      rank += k < slot % together && nearest.of[k] == key ? 1 : 0;
    }
    return rank;
  }
};

}  // namespace reprosparse::impl::gpu
