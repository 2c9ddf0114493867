// Lists the products of some rows of C in the contract's order, for sorted_rows.hpp.
#pragma once

#include "impl/launch/gpu/radix_sort.hpp"
#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

/// How many slices of `Entries` entries each listed row has.
template <Index Entries>
struct CountSlices {
  static constexpr const char* label = "ReproSparse::spgemm::count_slices";
  RowList rows;
  Indices offsets;
  Indices slices;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    slices.set(i, divide_up(offsets[rows[i] + 1] - offsets[rows[i]], Entries));
  }
};

/// The entries of A in the listed rows, numbered from 0. An owner is a position in the list.
struct ListedEntries {
  Factors factors;
  RowList rows;
  Indices first_entries;

  /// What to add to an entry's number to get its place in A.
  REPROSPARSE_DEVICE Index shift(Index owner) const {
    return factors.a_offsets[rows[owner]] - first_entries[owner];
  }
};

struct CountProducts {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::count_products";
  ListedEntries listed;
  Indices counts;

  REPROSPARSE_DEVICE void operator()(Index entry) const {
    const Index owner = listed.first_entries.lower_bound(0, listed.rows.count, entry + 1) - 1;
    counts.set(entry, listed.factors.span(entry + listed.shift(owner)).length);
  }
};

/// Where the products of a `Stretch` come from.
struct StretchSource {
  Index owner;
  /// The entry of its first product.
  Index first_entry;
};

/// Cuts each row's products into stretches. A row has one for each multiple of their size that it
/// passes, and one more, which takes no prefix sum.
struct CutProducts {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::cut";
  ListedEntries listed;
  Indices first_products;
  Stretch* stretches;
  StretchSource* sources;

  static Index count(Index rows, Index products) { return products / Stretch::most_keys + rows; }

  REPROSPARSE_DEVICE void operator()(Index team) const {
    Index owner = 0;
    for (Index left = listed.rows.count; left > 1; left -= left / 2) {
      owner += first_team(owner + left / 2) <= team ? left / 2 : 0;
    }
    const Range teams{first_team(owner), first_team(owner + 1)};
    const Index end = first_product(owner + 1);
    const Index begin =
        smaller(first_product(owner) + (team - teams.begin) * Stretch::most_keys, end);
    stretches[team] = {{begin, smaller(begin + Stretch::most_keys, end)}, teams};
    sources[team] = {owner, first_products.lower_bound(listed.first_entries[owner],
                                                       listed.first_entries[owner + 1], begin + 1) -
                                1};
  }

 private:
  REPROSPARSE_DEVICE Index first_product(Index owner) const {
    return first_products[listed.first_entries[owner]];
  }
  REPROSPARSE_DEVICE Index first_team(Index owner) const {
    return first_product(owner) / Stretch::most_keys + owner;
  }
};

/// A team for each stretch writes the products' columns, and their entries of A and B in pairs.
struct ExpandProducts {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::expand";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  static constexpr int per_thread = Stretch::most_keys / team_size;
  using Scratch = NoScratch;

  ListedEntries listed;
  Indices first_products;
  const Stretch* stretches;
  const StretchSource* sources;
  Indices columns;
  Indices entry_pairs;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const Stretch stretch = stretches[team.index()];
    if (stretch.keys.begin == stretch.keys.end) {
      return;
    }
    const StretchSource source = sources[team.index()];
    const Index entries_end = team.index() + 1 < stretch.teams.end
                                  ? sources[team.index() + 1].first_entry + 1
                                  : listed.first_entries[source.owner + 1];
    const auto product = [&](Index j) {
      return smaller(stretch.keys.begin + j * team_size + team.rank(), stretch.keys.end - 1);
    };
    // The thread's searches go in step, so that their loads are in flight together.
    Index entries[per_thread];
    REPROSPARSE_UNROLL
    for (Index& entry : entries) {
      entry = source.first_entry;
    }
    for (Index left = entries_end - source.first_entry; left > 1; left -= left >> 1) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < per_thread; ++j) {
        entries[j] += first_products[entries[j] + (left >> 1)] <= product(j) ? left >> 1 : 0;
      }
    }
    const Index shift = listed.shift(source.owner);
    Index b_entries[per_thread];
    int own[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      b_entries[j] =
          listed.factors.span(entries[j] + shift).begin + product(j) - first_products[entries[j]];
      own[j] = listed.factors.b_columns[b_entries[j]];
    }
    REPROSPARSE_UNROLL
    for (Index j = 0; j < per_thread; ++j) {
      if (const Index i = stretch.keys.begin + j * team_size + team.rank(); i < stretch.keys.end) {
        columns.set(i, own[j]);
        entry_pairs.set(2 * i, entries[j] + shift);
        entry_pairs.set(2 * i + 1, b_entries[j]);
      }
    }
  }
};

struct ExpandedProducts {
  Index count = 0;
  Index teams = 0;
  Buffer stretches;
  Buffer sources;
  IndexBuffer columns;
  IndexBuffer entry_pairs;
};

template <class Gpu>
ExpandedProducts expand_products(Space space, const Pattern& a, const Pattern& b, RowList rows,
                                 Index product_bound) {
  constexpr const char* label = "ReproSparse::spgemm::expansion";
  const auto indices = [&](Index count, Index largest) {
    return allocate_indices(space, label, count, largest, Lifetime::call);
  };
  const IndexBuffer first_entries = indices(rows.count + 1, a.nnz);
  for_each<Gpu>(space, rows.count, CountSlices<1>{rows, a.offsets, first_entries.view()});
  const Index entries = prefix_sums(space, first_entries.view(), rows.count);
  const ListedEntries listed{Factors(a, b), rows, first_entries.view()};
  const IndexBuffer first_products = indices(entries + 1, product_bound);
  for_each<Gpu>(space, entries, CountProducts{listed, first_products.view()});
  const Index count = prefix_sums(space, first_products.view(), entries);
  const Index teams = CutProducts::count(rows.count, count);
  ExpandedProducts result{count,
                          teams,
                          allocate<Stretch>(space, label, teams, Lifetime::call),
                          allocate<StretchSource>(space, label, teams, Lifetime::call),
                          indices(count, b.cols),
                          indices(2 * count, larger(a.nnz, b.nnz))};
  auto* const stretches = result.stretches.as<Stretch>();
  auto* const sources = result.sources.as<StretchSource>();
  for_each<Gpu>(space, teams, CutProducts{listed, first_products.view(), stretches, sources});
  Gpu::launch(space, teams,
              ExpandProducts{listed, first_products.view(), stretches, sources,
                             result.columns.view(), result.entry_pairs.view()});
  return result;
}

}  // namespace reprosparse::impl::gpu
