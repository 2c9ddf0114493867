// Sorts entries on a GPU by two keys, where few share the first: in three passes, against a radix
// sort's three for each byte of each key.
//
// Adjacent major keys share a bucket, as many as a team's scratch holds the entries of. The first
// pass counts the buckets' entries, and the second deals them out, in an order that varies from run
// to run. bucket_sort.hpp then sorts each bucket. If one major key has too many entries, or the
// buckets would be too uneven, the work is left to the radix sort.
#pragma once

#include <algorithm>
#include <optional>

#include "impl/launch/gpu/launcher.hpp"
#include "impl/numerics/divisor.hpp"
#include "impl/ops/reorder/bucket_sort.hpp"
#include "impl/ops/reorder/tile_rows.hpp"

namespace reprosparse::impl::gpu {

/// Adds the entries of a tile to their buckets' counters. Most tiles meet few buckets, so those of
/// a sample of the entries get a counter in scratch first.
template <class Gpu>
struct BucketTally {
  static constexpr int slots = EntryTile::team_size;
  int buckets[slots];
  int counts[slots];

  /// `bucket_of` takes a slot of the tile. A barrier must follow.
  template <class Team, class BucketOf>
  REPROSPARSE_DEVICE void sample(const Team& team, const BucketOf& bucket_of) {
    constexpr int stride = EntryTile::per_thread;
    const int bucket = bucket_of(team.rank() * stride + team.rank() % stride);
    buckets[team.rank()] = -1;
    counts[team.rank()] = 0;
    team.barrier();
    Gpu::atomic_max(&buckets[slot_of(bucket)], bucket);
  }

  /// Returns what `place` needs.
  REPROSPARSE_DEVICE int add(int bucket, int* counters) {
    if (buckets[slot_of(bucket)] == bucket) {
      return Gpu::atomic_add(&counts[slot_of(bucket)], 1);
    }
    return Gpu::atomic_add(&counters[bucket_counter(bucket)], 1);
  }

  /// Between two barriers.
  template <class Team>
  REPROSPARSE_DEVICE void flush(const Team& team, int* counters) {
    if (int& count = counts[team.rank()]; count > 0) {
      count = Gpu::atomic_add(&counters[bucket_counter(buckets[team.rank()])], count);
    }
  }

  /// The counter's value before that entry.
  REPROSPARSE_DEVICE int place(int bucket, int added) const {
    return added + (buckets[slot_of(bucket)] == bucket ? counts[slot_of(bucket)] : 0);
  }

 private:
  static REPROSPARSE_DEVICE int slot_of(int bucket) { return bucket & (slots - 1); }
};

/// What both passes over the entries know.
struct BucketPass {
  static constexpr int team_size = EntryTile::team_size;
  static constexpr int per_thread = EntryTile::per_thread;

  NarrowColumns majors;
  Index count;
  Divisor width;
  int* counters;

  REPROSPARSE_DEVICE int bucket_of(int major) const {
    return static_cast<int>(width.quotient(static_cast<unsigned>(major)));
  }

  template <class Team, class Tally>
  REPROSPARSE_DEVICE void start(const Team& team, Tally& tally, int (&own)[per_thread]) const {
    const EntryTile tile = EntryTile::at(team.index(), count);
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own[j] = tile.read(majors, j * team_size + team.rank());
    }
    tally.sample(team, [&](int slot) { return bucket_of(tile.read(majors, slot)); });
    team.barrier();
  }
};

template <class Gpu>
struct CountBuckets : BucketPass {
  static constexpr const char* label = "ReproSparse::buckets::count";
  static constexpr int teams_per_unit = 8;
  using Scratch = BucketTally<Gpu>;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& tally) const {
    int own[per_thread];
    start(team, tally, own);
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < EntryTile::at(team.index(), count).size) {
        tally.add(bucket_of(own[j]), counters);
      }
    }
    team.barrier();
    tally.flush(team, counters);
  }
};

struct FindLargestBucket {
  static constexpr const char* label = "ReproSparse::buckets::largest";
  const int* sizes;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.raise(0, sizes[bucket_counter(i)]);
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

/// It moves each counter from its bucket's start to its end.
template <class Gpu, class Minors>
struct FillBuckets : BucketPass {
  static constexpr const char* label = "ReproSparse::buckets::fill";
  static constexpr int teams_per_unit = 5;
  struct Scratch {
    BucketTally<Gpu> tally;
    typename Minors::Scratch minors;
  };

  Minors minors;
  BucketKeys keys;
  BucketItem* items;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const EntryTile tile = EntryTile::at(team.index(), count);
    int own[per_thread];
    start(team, scratch.tally, own);
    int added[per_thread] = {};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (j * team_size + team.rank() < tile.size) {
        added[j] = scratch.tally.add(bucket_of(own[j]), counters);
      }
    }
    minors.prepare(team, scratch.minors);
    const auto wave = team.template group<Gpu::lanes>();
    int own_minors[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      own_minors[j] = minors.of(wave, scratch.minors, tile, j * team_size + team.rank());
    }
    team.barrier();
    scratch.tally.flush(team, counters);
    team.barrier();
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const int slot = j * team_size + team.rank(); slot < tile.size) {
        const int bucket = bucket_of(own[j]);
        items[scratch.tally.place(bucket, added[j])] = {
            keys.of(own[j] - bucket * keys.width, own_minors[j]),
            static_cast<int>(tile.first + slot)};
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
    if (!buckets.count(NarrowColumns(majors))) {
      return std::nullopt;
    }
    queue_prefix_sums<Gpu>(space, {buckets.ends_.memory.get(), false},
                           bucket_counter(buckets.size()));
    buckets.items_ = allocate<BucketItem>(space, label, shape.nnz, Lifetime::call);
    Gpu::launch(space, EntryTile::count(shape.nnz),
                FillBuckets<Gpu, Minors>{buckets.pass(NarrowColumns(majors)), minors, buckets.keys_,
                                         buckets.items_.template as<BucketItem>()});
    return buckets;
  }

  /// `SortBuckets` describes the arguments.
  template <class Store>
  void sort(const Store& store, Indices offsets = {}) const {
    Gpu::launch(space_, size(),
                SortBuckets<Gpu, Store>{keys_, shape_.rows, ends_.as<int>(),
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
  BucketPass pass(NarrowColumns majors) const {
    return {majors, shape_.nnz, Divisor(keys_.width), ends_.as<int>()};
  }

  /// Returns whether it found a width at which every bucket fits.
  bool count(NarrowColumns majors) {
    Index width = std::min(shape_.rows * bucket_entries * mean_percent / 100 / shape_.nnz,
                           keys_.largest_width());
    for (int attempt = 0; attempt < tries && width > 0; ++attempt) {
      keys_.width = static_cast<int>(width);
      if (size() > concurrent_buckets + shape_.nnz / least_mean_bucket) {
        break;
      }
      ends_ = zeroed_counters(space_, label, bucket_counter(size()) / 2 + 1);
      Gpu::launch(space_, EntryTile::count(shape_.nnz), CountBuckets<Gpu>{pass(majors)});
      const auto largest = static_cast<Index>(
          Launcher<Gpu>{space_}.reduce(size(), FindLargestBucket{ends_.as<int>()}).maxima[0]);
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
  Buffer ends_;
  Buffer items_;
};

}  // namespace reprosparse::impl::gpu
