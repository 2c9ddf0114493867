// The phases of SpGEMM that need no values: count, bin, slice and record.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include "impl/launch/gpu/primitives.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spgemm/gpu/hashed_rows.hpp"
#include "impl/ops/spgemm/gpu/heavy_rows.hpp"
#include "impl/ops/spgemm/gpu/record.hpp"
#include "impl/ops/spgemm/gpu/row_costs.hpp"
#include "impl/ops/spgemm/gpu/sorted_rows.hpp"
#include "impl/ops/spgemm/gpu/structure.hpp"
#include "impl/ops/spgemm/gpu/tiny_rows.hpp"

namespace reprosparse::impl::gpu {

/// Sums each row's products and gives it a tier. It counts the tiny rows on the way.
template <int Width>
struct AnalyseRows {
  static constexpr const char* label = "ReproSparse::spgemm::analyse_rows";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 6;
  static constexpr int groups = team_size / Width;
  using Scratch = SortedLists<NoValue, groups>;

  Factors factors;
  Index rows;
  bool b_has_duplicates;
  Tier* tiers;
  Indices counts;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& lists) const {
    const Index row = team.index() * groups + team.rank() / Width;
    if (row >= rows) {
      return;
    }
    const auto group = team.template group<Width>();
    const Index begin = factors.a_offsets[row];
    const Index entries = factors.a_offsets[row + 1] - begin;
    Index products = tuning::wave_products + 1;
    int longest = 0;
    if (entries <= (is_few() ? tuning::unhidden_entries : tuning::most_analysed_entries)) {
      products = 0;
      REPROSPARSE_UNROLL_BY_4
      for (int e = group.lane(); e < static_cast<int>(entries); e += Width) {
        const int length = factors.span(begin + e).length;
        products += length;
        longest = larger(longest, length);
      }
      products = group_total(group, products);
      longest = group_maximum(group, longest);
    }
    if (group.lane() != 0) {
      return;
    }
    const Tier tier = tier_of(products, entries, longest);
    Index count = products;
    if (products > 1 && (entries > 1 || b_has_duplicates || tier == Tier::team)) {
      count = tier == Tier::tiny
                  ? lists.build(team.rank() / Width, factors, {}, begin, static_cast<int>(entries))
                  : uncounted;
    }
    tiers[row] = tier;
    counts.set(row, count);
  }

 private:
  REPROSPARSE_DEVICE bool is_few() const { return rows <= tuning::most_unhidden_rows; }

  REPROSPARSE_DEVICE Tier tier_of(Index products, Index entries, Index longest_span) const {
    if (products <= tuning::tiny_products) {
      return Tier::tiny;
    }
    if (products <= tuning::narrow_products && products <= tuning::narrow_span * entries) {
      return Tier::narrow;
    }
    if (products <= tuning::few_products ||
        (products <= tuning::half_products && products <= tuning::half_span * entries)) {
      return Tier::half;
    }
    const bool uneven = products > tuning::uneven_products &&
                        longest_span * entries > tuning::uneven_span * products;
    // A copy of a long row of B needs no count, but its cost must be estimated.
    const bool long_copy = entries == 1 && 2 * products > tuning::heavy_words;
    const Index most = is_few() ? tuning::unhidden_products : tuning::wave_products;
    return products <= most && !uneven && !long_copy ? Tier::wave : Tier::team;
  }
};

struct UncountedByTier {
  const Tier* tiers;
  Indices counts;

  REPROSPARSE_DEVICE int operator()(Index row) const {
    const auto tier = static_cast<int>(tiers[row]);
    return counts[row] == uncounted ? tier : no_bin;
  }
};

struct LeftToSort {
  Indices counts;

  REPROSPARSE_DEVICE int operator()(Index row) const {
    return counts[row] == left_to_sort ? 0 : no_bin;
  }
};

struct CountedByShape {
  const Tier* tiers;
  Indices offsets;
  /// No bin before this one is used.
  int first_bin;

  REPROSPARSE_DEVICE int operator()(Index row) const {
    const Index entries = offsets[row + 1] - offsets[row];
    const Tier tier = tiers[row];
    int bin = heavy_bin;
    REPROSPARSE_UNROLL
    for (int b = heavy_bin - 1; b >= first_hashed_bin; --b) {
      bin = entries <= 1 << row_shape(b).entry_bits && tier <= row_shape(b).highest_tier ? b : bin;
    }
    bin = tier == Tier::tiny ? tiny_bin : bin;
    return entries == 0 || tier == Tier::sorted ? no_bin : larger(bin, first_bin);
  }
};

inline Index saturated_product(Index a, Index b) {
  return b != 0 && a > std::numeric_limits<Index>::max() / b ? std::numeric_limits<Index>::max()
                                                             : a * b;
}

struct CountingRound {
  Index any_overflowed;
  Index any_left_to_sort;
  Index heavy_products;
};

/// Counts every row that is still uncounted, except those that overflow or are left to sort.
template <class Gpu>
CountingRound count_rows(Space space, const Factors& factors, Index rows, const SpgemmSetup& setup,
                         Tier* tiers, Indices counts) {
  const Bins bins = bin_rows<Gpu>(space, rows, UncountedByTier{tiers, counts}, Lifetime::call);
  if (bins.total() == 0) {
    return {};
  }
  const Buffer outcome = zeroed_counters(space, "ReproSparse::spgemm::counting_round",
                                         sizeof(CountingRound) / sizeof(Index));
  const auto list = [&](Tier tier) { return bins[static_cast<std::size_t>(tier)]; };
  auto* const round = outcome.as<CountingRound>();
  Index* const flag = &round->any_overflowed;
  launch_groups<Gpu>(space, list(Tier::half).count,
                     CountHashedRows<Gpu, 16, 9>{factors, list(Tier::half), counts, tiers, flag});
  launch_groups<Gpu>(space, list(Tier::narrow).count,
                     CountHashedRows<Gpu, 8, 7>{factors, list(Tier::narrow), counts, tiers, flag});
  launch_groups<Gpu>(
      space, list(Tier::wave).count,
      CountHashedRows<Gpu, Gpu::lanes, 10>{factors, list(Tier::wave), counts, tiers, flag});
  if (const RowList heavy = list(Tier::team); heavy.count > 0) {
    const Buffer latencies =
        allocate<RowLatency>(space, "ReproSparse::spgemm::latencies", heavy.count, Lifetime::call);
    launch_groups<Gpu>(space, heavy.count,
                       EstimateRowCosts<Gpu>{factors, heavy, setup.longest_b_row,
                                             latencies.as<RowLatency>(), &round->heavy_products});
    for_each<Gpu>(
        space, heavy.count,
        ChooseSortedRows{heavy, latencies.as<RowLatency>(), &round->heavy_products,
                         setup.lifetime == Lifetime::plan, counts, &round->any_left_to_sort});
    Gpu::launch(space, heavy.count, HeavyRowPattern<Gpu>{factors, heavy, counts, {}});
  }
  return read(space, round);
}

template <class Gpu>
void count_sorted_rows(Space space, const Pattern& a, const Pattern& b, ProductStructure& structure,
                       Tier* tiers) {
  const Indices counts = structure.offsets.view();
  const Bins rows = bin_rows<Gpu>(space, a.rows, LeftToSort{counts}, structure.setup.lifetime);
  try {
    structure.sorted = sort_rows<Gpu>(space, a, b, rows, structure, counts, tiers);
  } catch (const OutOfMemory&) {
    // Teams need no memory, and give the same bits.
    Gpu::launch(space, rows.total(),
                HeavyRowPattern<Gpu>{Factors(a, b), rows[0], counts, {}, left_to_sort});
  }
}

template <class Gpu>
void slice_heavy_rows(Space space, ProductStructure& structure) {
  const RowList heavy = structure.bins[heavy_bin];
  if (heavy.count == 0) {
    return;
  }
  const Lifetime lifetime = structure.setup.lifetime;
  structure.first_slices = allocate_indices(space, "ReproSparse::spgemm::first_slices",
                                            heavy.count + 1, structure.nnz, lifetime);
  const Indices firsts = structure.first_slices.view();
  for_each<Gpu>(space, heavy.count,
                CountSlices<tuning::slice_entries>{heavy, structure.offsets.view(), firsts});
  structure.slices = prefix_sums(space, firsts, heavy.count);
  structure.slice_owners = allocate_indices(space, "ReproSparse::spgemm::slice_owners",
                                            structure.slices, heavy.count, lifetime);
  rows_of_entries(space, structure.slice_owners.view(),
                  {heavy.count, 0, structure.slices, firsts, {}});
}

template <class Gpu>
ProductStructure analyse_product(Space space, const Pattern& a, const Pattern& b,
                                 const SpgemmSetup& setup) {
  ProductStructure structure;
  structure.setup = setup;
  structure.product_bound = saturated_product(a.nnz, setup.longest_b_row);
  structure.offsets = allocate_indices(
      space, "ReproSparse::spgemm::offsets", a.rows + 1,
      std::min(structure.product_bound, saturated_product(a.rows, b.cols)), setup.lifetime);
  const Indices offsets = structure.offsets.view();
  const Buffer tiers = allocate<Tier>(space, "ReproSparse::spgemm::tiers", a.rows, Lifetime::call);
  const Factors factors(a, b);
  if (a.nnz <= short_row * a.rows) {
    launch_groups<Gpu>(
        space, a.rows,
        AnalyseRows<1>{factors, a.rows, setup.b_has_duplicates, tiers.as<Tier>(), offsets});
  } else {
    launch_groups<Gpu>(
        space, a.rows,
        AnalyseRows<4>{factors, a.rows, setup.b_has_duplicates, tiers.as<Tier>(), offsets});
  }
  bool sorts = false;
  for (bool again = true; again;) {
    const CountingRound round =
        count_rows<Gpu>(space, factors, a.rows, setup, tiers.as<Tier>(), offsets);
    again = round.any_overflowed != 0;
    sorts = sorts || round.any_left_to_sort != 0;
  }
  if (sorts) {
    count_sorted_rows<Gpu>(space, a, b, structure, tiers.as<Tier>());
  }
  structure.nnz = prefix_sums(space, offsets, a.rows);
  structure.bins =
      bin_rows<Gpu>(space, a.rows,
                    CountedByShape{tiers.as<Tier>(), offsets,
                                   a.rows <= tuning::few_rows ? heavy_bin - 1 : tiny_bin},
                    setup.lifetime);
  slice_heavy_rows<Gpu>(space, structure);
  return structure;
}

template <class Gpu>
void write_heavy_columns(Space space, const ProductStructure& structure, const SpgemmCall& call) {
  const RowList heavy = structure.bins[heavy_bin];
  Gpu::launch(space, heavy.count,
              HeavyRowPattern<Gpu>{Factors(call.a, call.b), heavy, structure.offsets.view(),
                                   call.c.columns});
}

/// One bin's record, or nothing if it would exceed the budget.
template <class Gpu, int Bin>
RecordBuffers record_bin(Space space, const ProductStructure& structure, const SpgemmCall& call,
                         std::size_t budget) {
  using Shape = TaskShape<Gpu, Bin>;
  const Tasks tasks = structure.tasks(call, Bin);
  const auto most_start_bytes = static_cast<std::size_t>(tasks.count + 1) * 2 * sizeof(Index);
  if (tasks.count == 0 || most_start_bytes > budget) {
    return {};
  }
  RecordBuffers record;
  record.position_starts =
      allocate_indices(space, "ReproSparse::spgemm::record_starts", tasks.count + 1,
                       structure.product_bound, Lifetime::plan);
  if (Shape::sliced) {
    record.span_starts = allocate_indices(
        space, "ReproSparse::spgemm::record_starts", tasks.count + 1,
        saturated_product(tasks.count, structure.setup.longest_a_row), Lifetime::plan);
  }
  launch_groups<Gpu>(space, tasks.count, MeasureRecord<Gpu, Shape::sliced>{tasks, record.view()});
  const Index positions = prefix_sums(space, record.position_starts.view(), tasks.count);
  const Index spans =
      Shape::sliced ? prefix_sums(space, record.span_starts.view(), tasks.count) : 0;
  if (record.bytes() + static_cast<std::size_t>(positions) * sizeof(typename Shape::Position) +
          static_cast<std::size_t>(spans) * sizeof(PackedSpan) >
      budget) {
    return {};
  }
  record.positions = allocate<typename Shape::Position>(space, "ReproSparse::spgemm::record",
                                                        positions, Lifetime::plan);
  record.spans =
      allocate<PackedSpan>(space, "ReproSparse::spgemm::record_spans", spans, Lifetime::plan);
  launch_groups<Gpu>(space, tasks.count, WriteRecord<Gpu, Bin>{tasks, record.view()});
  return record;
}

template <class Gpu>
void record_positions(Space space, ProductStructure& structure, const SpgemmCall& call,
                      std::size_t budget) {
  structure.recorded = true;
  if (structure.setup.b_has_duplicates) {
    return;  // Replaying assumes that no two lanes of a step add to the same entry.
  }
  for_each_bin<first_hashed_bin, bin_count>([&](auto bin) {
    RecordBuffers& record = structure.records[bin];
    try {
      record = record_bin<Gpu, decltype(bin)::value>(space, structure, call, budget);
    } catch (const OutOfMemory&) {
      record = {};  // A search gives the same bits.
    }
    budget -= record.bytes();
  });
}

}  // namespace reprosparse::impl::gpu
