// The phases of SpGEMM that need no values: count, bin, slice and record.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include "impl/gpu/primitives.hpp"
#include "impl/gpu/row_sums.hpp"
#include "impl/gpu/spgemm/hashed_rows.hpp"
#include "impl/gpu/spgemm/heavy_rows.hpp"
#include "impl/gpu/spgemm/structure.hpp"

namespace reprosparse::impl::gpu {

/// Sums each row's products and gives it a tier. A row with one entry of A needs no counting.
struct RowProducts {
  static constexpr const char* label = "ReproSparse::spgemm::row_products";
  using Sum = IntegerSum;

  struct Row {
    const RowProducts& rows;
    Index row;
    Index begin;
    Index end;

    REPROSPARSE_DEVICE Index operator()(Index entry) const {
      return rows.factors.span(entry).length;
    }

    REPROSPARSE_DEVICE void store(Index products) const {
      Tier tier = products <= tuning::wave_products ? Tier::wave : Tier::team;
      if (products <= tuning::tiny_products) {
        tier = Tier::tiny;
      } else if (products <= tuning::narrow_products &&
                 products <= tuning::narrow_span * (end - begin)) {
        tier = Tier::narrow;
      }
      rows.tiers[row] = tier;
      const bool known = products <= 1 || (end - begin == 1 && !rows.b_has_duplicates);
      rows.counts.set(row, known ? products : uncounted);
    }
  };

  Factors factors;
  Index rows;
  bool b_has_duplicates;
  Tier* tiers;
  Indices counts;

  REPROSPARSE_DEVICE Index count() const { return rows; }
  REPROSPARSE_DEVICE Row row(Index i, int /*vector*/) const {
    return {*this, i, factors.a_offsets[i], factors.a_offsets[i + 1]};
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

struct CountedByShape {
  const Tier* tiers;
  Indices offsets;

  REPROSPARSE_DEVICE int operator()(Index row) const {
    const Index entries = offsets[row + 1] - offsets[row];
    const Tier tier = tiers[row];
    int bin = heavy_bin;
    REPROSPARSE_UNROLL
    for (int b = heavy_bin - 1; b >= 0; --b) {
      bin = entries <= 1 << row_shape(b).entry_bits && tier <= row_shape(b).highest_tier ? b : bin;
    }
    return entries == 0 ? no_bin : bin;
  }
};

struct CountSlices {
  static constexpr const char* label = "ReproSparse::spgemm::count_slices";
  RowList rows;
  Indices offsets;
  Indices slices;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    slices.set(i, divide_up<Index>(offsets[rows[i] + 1] - offsets[rows[i]], tuning::slice_entries));
  }
};

inline Index saturated_product(Index a, Index b) {
  return b != 0 && a > std::numeric_limits<Index>::max() / b ? std::numeric_limits<Index>::max()
                                                             : a * b;
}

/// Counts every row that is still uncounted, except those that overflow. Says whether any did.
template <class Gpu>
bool count_rows(Space space, const Factors& factors, Index rows, Tier* tiers, Indices counts) {
  const Bins bins = bin_rows<Gpu>(space, rows, UncountedByTier{tiers, counts}, Lifetime::call);
  const Buffer overflowed = zeroed_counters(space, "ReproSparse::spgemm::overflowed", 1);
  const auto list = [&](Tier tier) { return bins[static_cast<std::size_t>(tier)]; };
  auto* const flag = overflowed.as<Index>();
  launch_groups<Gpu>(space, list(Tier::tiny).count,
                     CountHashedRows<Gpu, 2, 4>{factors, list(Tier::tiny), counts, tiers, flag});
  launch_groups<Gpu>(space, list(Tier::narrow).count,
                     CountHashedRows<Gpu, 8, 7>{factors, list(Tier::narrow), counts, tiers, flag});
  launch_groups<Gpu>(
      space, list(Tier::wave).count,
      CountHashedRows<Gpu, Gpu::lanes, 10>{factors, list(Tier::wave), counts, tiers, flag});
  Gpu::launch(space, list(Tier::team).count,
              HeavyRowPattern<Gpu>{factors, list(Tier::team), counts, {}});
  return list(Tier::narrow).count + list(Tier::wave).count + list(Tier::tiny).count > 0 &&
         read(space, flag) != 0;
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
  for_each<Gpu>(space, heavy.count, CountSlices{heavy, structure.offsets.view(), firsts});
  structure.slices = space.backend->prefix_sums(space, firsts, heavy.count);
  structure.slice_owners = allocate_indices(space, "ReproSparse::spgemm::slice_owners",
                                            structure.slices, heavy.count, lifetime);
  space.backend->for_each(
      space, structure.slices,
      RowsOfEntries{structure.slice_owners.view(), {heavy.count, 0, 0, firsts, {}}, {}});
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
  sum_rows_of<Gpu>(
      space, a, RowProducts{factors, a.rows, setup.b_has_duplicates, tiers.as<Tier>(), offsets}, 1);
  while (count_rows<Gpu>(space, factors, a.rows, tiers.as<Tier>(), offsets)) {
  }
  structure.nnz = space.backend->prefix_sums(space, offsets, a.rows);
  structure.bins =
      bin_rows<Gpu>(space, a.rows, CountedByShape{tiers.as<Tier>(), offsets}, setup.lifetime);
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
  const Index positions =
      space.backend->prefix_sums(space, record.position_starts.view(), tasks.count);
  const Index spans =
      Shape::sliced ? space.backend->prefix_sums(space, record.span_starts.view(), tasks.count) : 0;
  if (record.bytes() + static_cast<std::size_t>(positions) * sizeof(typename Shape::Position) +
          static_cast<std::size_t>(spans) * sizeof(Record::PackedSpan) >
      budget) {
    return {};
  }
  record.positions = allocate<typename Shape::Position>(space, "ReproSparse::spgemm::record",
                                                        positions, Lifetime::plan);
  record.spans = allocate<Record::PackedSpan>(space, "ReproSparse::spgemm::record_spans", spans,
                                              Lifetime::plan);
  launch_groups<Gpu>(space, tasks.count, WriteRecord<Gpu, Bin>{tasks, record.view()});
  return record;
}

template <class Gpu>
void record_positions(Space space, ProductStructure& structure, const SpgemmCall& call,
                      std::size_t budget) {
  structure.recorded = true;
  if (structure.setup.b_has_duplicates) {
    return;  // Their turns cost far more than the search.
  }
  for_each_bin<bin_count, first_recorded_bin>([&](auto bin) {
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
