// Chooses a plan's hot columns from one sample of the entries, and judges them on another.
#pragma once

#include <cstdint>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spmv/gpu/hot_columns.hpp"

namespace reprosparse::impl::gpu {

/// Runs of adjacent entries. The period is a prime, so that it does not follow the rows' length.
struct EntrySample {
  static constexpr Index run = 32;
  static constexpr Index period = 509;
  NarrowColumns columns;

  static Index size(const Pattern& a) { return a.nnz / period * run; }
  REPROSPARSE_INLINE int operator[](Index i) const { return columns[i / run * period + i % run]; }
};

template <class Gpu>
struct CountSampledColumns {
  static constexpr const char* label = "ReproSparse::spmv::count_sampled_columns";
  EntrySample sample;
  int* counts;

  REPROSPARSE_DEVICE void operator()(Index i) const { Gpu::atomic_add(counts + sample[i], 1); }
};

/// A slot's highest bid wins. The count is in its upper half, and the column in the lower.
template <class Gpu>
struct BidForSlots {
  static constexpr const char* label = "ReproSparse::spmv::bid_for_slots";
  const int* counts;
  std::uint64_t* bids;

  REPROSPARSE_DEVICE void operator()(Index column) const {
    if (counts[column] > 0) {
      Gpu::atomic_max(bids + HotColumns::slot_of(static_cast<int>(column)),
                      static_cast<std::uint64_t>(Index{counts[column]} << 32 | column));
    }
  }
};

struct ListHotColumns {
  static constexpr const char* label = "ReproSparse::spmv::list_hot_columns";
  const std::uint64_t* bids;
  int* columns;

  REPROSPARSE_DEVICE void operator()(Index slot) const {
    columns[slot] = static_cast<int>(bids[slot] & 0xffffffffU);
  }
};

/// The first sum counts the entries that the table serves, and the cache would not: it keeps a
/// column that comes up in most tiles.
struct CountHotEntries {
  static constexpr const char* label = "ReproSparse::spmv::count_hot_entries";
  EntrySample sample;
  const int* counts;
  Index cached_count;
  const int* columns;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const int column = sample[i];
    totals.sums[0] +=
        columns[HotColumns::slot_of(column)] == column && counts[column] < cached_count ? 1 : 0;
  }
};

/// Empty unless a table pays, for a pattern whose tiles are not packed.
template <class Gpu>
HotColumns find_hot_columns(Space space, const Pattern& a) {
  const BackendInfo device = space.backend->info(space);
  const Index least = Index{HotColumns::slots} * tuning::least_uses_of_hot_slot;
  // The counts then take no more memory than packed tiles would have.
  const bool suits = a.nnz >= least * device.units && a.cols >= least && 2 * a.cols <= a.nnz;
  if (!suits || device.most_scratch_bytes <
                    sizeof(typename MultiplyWithHotColumns<Gpu, double, Calls::any>::Scratch)) {
    return {};
  }
  const NarrowColumns columns(a.columns);
  const Index size = EntrySample::size(a);
  const Buffer counts =
      zeroed_counters(space, "ReproSparse::spmv::column_counts", divide_up<Index>(a.cols, 2));
  const Buffer bids = zeroed_counters(space, "ReproSparse::spmv::bids", HotColumns::slots);
  const Buffer hot =
      allocate<int>(space, "ReproSparse::spmv::hot_columns", HotColumns::slots, Lifetime::plan);
  for_each<Gpu>(space, size, CountSampledColumns<Gpu>{{columns}, counts.as<int>()});
  for_each<Gpu>(space, a.cols, BidForSlots<Gpu>{counts.as<int>(), bids.as<std::uint64_t>()});
  for_each<Gpu>(space, HotColumns::slots, ListHotColumns{bids.as<std::uint64_t>(), hot.as<int>()});
  const Totals hits = impl::reduce(space, size,
                                   CountHotEntries{{columns.from(EntrySample::period / 2)},
                                                   counts.as<int>(),
                                                   size / tuning::tile_size,
                                                   hot.as<int>()});
  if (100 * static_cast<Index>(hits.sums[0]) < tuning::least_hot_percent * size) {
    return {};
  }
  return {hot, device.units};
}

}  // namespace reprosparse::impl::gpu
