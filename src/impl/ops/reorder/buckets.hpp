// Sorts entries on a GPU by two keys, where few share the first: in three passes, against a radix
// sort's three for each byte of each key.
//
// Adjacent major keys share a bucket, as many as a team's scratch holds the entries of. The first
// pass gives each entry a place in its bucket, which varies from run to run, and the second moves
// it there. bucket_sort.hpp then sorts each bucket. If one major key has too many entries, or the
// buckets would be too uneven, the work is left to the radix sort.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "impl/launch/gpu/launcher.hpp"
#include "impl/numerics/divisor.hpp"
#include "impl/ops/reorder/bucket_sort.hpp"
#include "impl/ops/reorder/tile_rows.hpp"

namespace reprosparse::impl::gpu {

/// Where a bucket's counter lies. Atomics on one cache line wait for each other: without the gaps,
/// counting took twice as long.
REPROSPARSE_INLINE constexpr Index bucket_counter(Index bucket) { return 32 * bucket; }

/// What both passes over the entries know.
struct BucketPass {
  static constexpr int team_size = EntryTile::team_size;
  static constexpr int per_thread = EntryTile::per_thread;

  NarrowColumns majors;
  Index count;
  Divisor width;
  /// Each entry's, within its bucket.
  std::uint16_t* places;

  REPROSPARSE_DEVICE int bucket_of(int major_key) const {
    return static_cast<int>(width.quotient(static_cast<unsigned>(major_key)));
  }
};

/// Most tiles meet few buckets, so those of a sample of the entries are counted in scratch first.
template <class Gpu>
struct CountBuckets : BucketPass {
  static constexpr const char* label = "ReproSparse::buckets::count";
  static constexpr int teams_per_unit = 6;
  struct Scratch {
    int buckets[team_size];
    int counts[team_size];
  };

  int* counters;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const EntryTile tile = EntryTile::at(team.index(), count);
    const int sample =
        bucket_of(tile.read(majors, team.rank() * per_thread + team.rank() % per_thread));
    int buckets[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      buckets[j] = bucket_of(tile.read(majors, j * team_size + team.rank()));
    }
    scratch.buckets[team.rank()] = -1;
    scratch.counts[team.rank()] = 0;
    team.barrier();
    Gpu::atomic_max(&scratch.buckets[slot_of(sample)], sample);
    team.barrier();
    const auto is_sampled = [&](int bucket) { return scratch.buckets[slot_of(bucket)] == bucket; };
    int before[per_thread] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < tile.size && is_sampled(buckets[j])) {
        before[j] = Gpu::atomic_add(&scratch.counts[slot_of(buckets[j])], 1);
      }
    }
    // In the loop above, each of these would hold up the next.
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < tile.size && !is_sampled(buckets[j])) {
        before[j] = Gpu::atomic_add(&counters[bucket_counter(buckets[j])], 1);
      }
    }
    team.barrier();
    if (int& own = scratch.counts[team.rank()]; own > 0) {
      own = Gpu::atomic_add(&counters[bucket_counter(scratch.buckets[team.rank()])], own);
    }
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int slot = j * team_size + team.rank(); slot < tile.size) {
        places[tile.first + slot] = static_cast<std::uint16_t>(
            before[j] + (is_sampled(buckets[j]) ? scratch.counts[slot_of(buckets[j])] : 0));
      }
    }
  }

 private:
  static REPROSPARSE_DEVICE int slot_of(int bucket) { return bucket & (team_size - 1); }
};

/// The first maximum is the largest size.
struct ListBucketSizes {
  static constexpr const char* label = "ReproSparse::buckets::sizes";
  const int* counters;
  int* sizes;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    sizes[i] = counters[bucket_counter(i)];
    totals.raise(0, sizes[i]);
  }
};

/// Minor keys that lie in an array.
struct ListedMinors {
  using Scratch = NoScratch;
  NarrowColumns keys;

  template <class Team>
  REPROSPARSE_DEVICE void prepare(const Team& /*team*/, Scratch& /*scratch*/) const {}
  template <class Wave>
  REPROSPARSE_DEVICE int of(const Wave& /*wave*/, const Scratch& /*scratch*/, EntryTile tile,
                            int slot) const {
    return tile.read(keys, slot);
  }
};

/// Minor keys that are the rows of a pattern's entries. `TileRows` describes the guide.
template <class Gpu>
struct RowMinors {
  using Scratch = TileRows<Gpu, int>;
  Pattern pattern;
  Indices guide;

  template <class Team>
  REPROSPARSE_DEVICE void prepare(const Team& team, Scratch& rows) const {
    rows.find(team, pattern, guide, [](Index row) { return static_cast<int>(row); });
  }
  template <class Wave>
  REPROSPARSE_DEVICE int of(const Wave& wave, const Scratch& rows, EntryTile /*tile*/,
                            int slot) const {
    return rows.of(wave, slot);
  }
};

template <class Gpu, class Minors>
struct FillBuckets : BucketPass {
  static constexpr const char* label = "ReproSparse::buckets::fill";
  static constexpr int teams_per_unit = 5;
  using Scratch = typename Minors::Scratch;

  Minors minors;
  BucketKeys keys;
  const int* starts;
  BucketItem* items;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const EntryTile tile = EntryTile::at(team.index(), count);
    int own_majors[per_thread];
    int own_places[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own_majors[j] = tile.read(majors, j * team_size + team.rank());
      own_places[j] = (places + tile.first)[tile.clamp(j * team_size + team.rank())];
    }
    minors.prepare(team, scratch);
    const auto wave = team.template group<Gpu::lanes>();
    unsigned own_keys[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      const int bucket = bucket_of(own_majors[j]);
      own_places[j] += starts[bucket];
      own_keys[j] = keys.of(own_majors[j] - bucket * keys.width,
                            minors.of(wave, scratch, tile, j * team_size + team.rank()));
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int slot = j * team_size + team.rank(); slot < tile.size) {
        items[own_places[j]] = {own_keys[j], static_cast<int>(tile.first + slot)};
      }
    }
  }
};

template <class Gpu>
class Buckets {
 public:
  /// `shape` has the bounds of the major and the minor keys, and their number. There is no result
  /// if the radix sort should do the work.
  template <class Minors>
  static std::optional<Buckets> of(Space space, const Shape& shape, Indices majors,
                                   const Minors& minors) {
    if (std::max({shape.rows, shape.cols, shape.nnz}) > largest_int32 ||
        shape.nnz > shape.rows * most_mean_entries) {
      return std::nullopt;
    }
    Buckets buckets(space, shape);
    const Buffer places = allocate<std::uint16_t>(space, label, shape.nnz, Lifetime::call);
    BucketPass pass{NarrowColumns(majors), shape.nnz, Divisor(1), places.as<std::uint16_t>()};
    if (!buckets.count(pass)) {
      return std::nullopt;
    }
    auto* const starts = buckets.starts_.template as<int>();
    queue_prefix_sums<Gpu>(space, {starts, false}, buckets.size());
    buckets.items_ = allocate<BucketItem>(space, label, shape.nnz, Lifetime::call);
    Gpu::launch(space, EntryTile::count(shape.nnz),
                FillBuckets<Gpu, Minors>{pass, minors, buckets.keys_, starts,
                                         buckets.items_.template as<BucketItem>()});
    return buckets;
  }

  /// `SortBuckets` describes the arguments.
  template <class Store>
  void sort(const Store& store, Indices offsets = {}) const {
    Gpu::launch(space_, size(),
                SortBuckets<Gpu, Store>{keys_, shape_.rows, starts_.as<int>(),
                                        items_.as<BucketItem>(), store, offsets});
  }

 private:
  static constexpr const char* label = "ReproSparse::buckets";
  /// Of a major key. Sorting them takes time with the square of their number.
  static constexpr Index most_mean_entries = 512;
  /// How full the mean bucket is at the first try, and the largest at the next ones.
  static constexpr Index mean_percent = 70;
  static constexpr Index largest_percent = 80;
  static constexpr int tries = 3;
  /// More buckets than the device sorts at once must have so many entries on average.
  static constexpr Index concurrent_buckets = 1024;
  static constexpr Index least_mean_bucket = bucket_entries / 16;

  Buckets(Space space, const Shape& shape)
      : space_(space), shape_(shape), keys_{0, bits_below(shape.cols)} {}

  Index size() const { return divide_up<Index>(shape_.rows, keys_.width); }

  /// Returns whether it found a width at which every bucket fits. `starts_` then has their sizes.
  bool count(BucketPass& pass) {
    Index width = std::min(shape_.rows * bucket_entries * mean_percent / 100 / shape_.nnz,
                           keys_.largest_width());
    for (int attempt = 0; attempt < tries && width > 0; ++attempt) {
      keys_.width = static_cast<int>(width);
      if (size() > concurrent_buckets + shape_.nnz / least_mean_bucket) {
        break;
      }
      pass.width = Divisor(keys_.width);
      const Buffer counters = zeroed_counters(space_, label, bucket_counter(size()) / 2);
      starts_ = allocate<int>(space_, label, size() + 1, Lifetime::call);
      Gpu::launch(space_, EntryTile::count(shape_.nnz),
                  CountBuckets<Gpu>{pass, counters.as<int>()});
      const ListBucketSizes list{counters.as<int>(), starts_.as<int>()};
      const auto largest = static_cast<Index>(Launcher<Gpu>{space_}.reduce(size(), list).maxima[0]);
      if (largest <= bucket_entries) {
        return true;
      }
      width = std::min(width, shape_.rows) * bucket_entries * largest_percent / 100 / largest;
    }
    return false;
  }

  Space space_;
  Shape shape_;
  BucketKeys keys_;
  Buffer starts_;
  Buffer items_;
};

}  // namespace reprosparse::impl::gpu
