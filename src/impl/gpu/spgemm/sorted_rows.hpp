// Rows of C that the whole device works on: expand, sort and compress.
//
// The products of these rows are listed in the contract's order, and sorted by row and column. The
// sort is stable, so each entry of C is a run of the list, in the order in which it must be added.
// The cost is the same for every product, however long and scattered the rows are, but the plan
// keeps two indices a product. row_costs.hpp chooses the rows.
#pragma once

#include "impl/core/reorder.hpp"
#include "impl/gpu/spgemm/structure.hpp"

namespace reprosparse::impl::gpu {

struct CountEntries {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::count_entries";
  Indices a_offsets;
  RowList rows;
  Indices counts;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    counts.set(i, a_offsets[rows[i] + 1] - a_offsets[rows[i]]);
  }
};

/// The entries of A in the listed rows, numbered from 0.
struct ListedEntries {
  Factors factors;
  RowList rows;
  Indices first_entries;

  REPROSPARSE_DEVICE Index owner(Index entry) const {
    return first_entries.lower_bound(0, rows.count, entry + 1) - 1;
  }
  REPROSPARSE_DEVICE Index in_a(Index entry, Index owner) const {
    return factors.a_offsets[rows[owner]] + entry - first_entries[owner];
  }
};

struct CountProducts {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::count_products";
  ListedEntries listed;
  Indices counts;

  REPROSPARSE_DEVICE void operator()(Index entry) const {
    counts.set(entry, listed.factors.span(listed.in_a(entry, listed.owner(entry))).length);
  }
};

struct ExpandProducts {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::expand";
  ListedEntries listed;
  Index entries;
  Indices first_products;
  Index columns;
  Indices keys;
  Indices a_entries;
  Indices b_entries;

  REPROSPARSE_DEVICE void operator()(Index product) const {
    const Index entry = first_products.lower_bound(0, entries, product + 1) - 1;
    const Index owner = listed.owner(entry);
    const Index a_entry = listed.in_a(entry, owner);
    const Index b_entry = listed.factors.span(a_entry).begin + product - first_products[entry];
    keys.set(product, owner * columns + listed.factors.b_columns[b_entry]);
    a_entries.set(product, a_entry);
    b_entries.set(product, b_entry);
  }
};

/// Sorting leaves each row's products where they were, so the runs before them are known.
struct CountRuns {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::count_runs";
  ListedEntries listed;
  Indices first_products;
  /// Absent if there are no products.
  Indices runs_before;
  Indices first_runs;
  Indices counts;
  Tier* tiers;

  REPROSPARSE_DEVICE void operator()(Index i) const {
    const auto first_run = [&](Index owner) {
      return runs_before.or_identity(first_products[listed.first_entries[owner]]);
    };
    first_runs.set(i, first_run(i));
    counts.set(listed.rows[i], first_run(i + 1) - first_run(i));
    tiers[listed.rows[i]] = Tier::sorted;
  }
};

struct RunsByLength {
  Indices starts;

  REPROSPARSE_DEVICE int operator()(Index run) const {
    return starts[run + 1] - starts[run] > tuning::short_run ? 0 : no_bin;
  }
};

/// Counts the first bin of `rows`. If memory runs out, it leaves `counts` and `tiers` as they were.
template <class Gpu>
SortedRows sort_rows(Space space, const Pattern& a, const Pattern& b, const Bins& rows,
                     const ProductStructure& structure, Indices counts, Tier* tiers) {
  const Lifetime lifetime = structure.setup.lifetime;
  const auto indices = [&](Index count, Index largest, Lifetime kept = Lifetime::call) {
    return allocate_indices(space, "ReproSparse::spgemm::sorted_rows", count, largest, kept);
  };
  const RowList list = rows[0];
  const IndexBuffer first_entries = indices(list.count + 1, a.nnz);
  for_each<Gpu>(space, list.count, CountEntries{a.offsets, list, first_entries.view()});
  const Index entries = space.backend->prefix_sums(space, first_entries.view(), list.count);
  const ListedEntries listed{Factors(a, b), list, first_entries.view()};
  const IndexBuffer first_products = indices(entries + 1, structure.product_bound);
  for_each<Gpu>(space, entries, CountProducts{listed, first_products.view()});
  const Index products = space.backend->prefix_sums(space, first_products.view(), entries);

  SortedRows result;
  result.rows = rows;
  result.first_runs = indices(list.count, products, lifetime);
  Runs runs;
  if (products > 0) {
    const Index key_bound = list.count * b.cols;
    IndexBuffer keys = indices(products, key_bound);
    const IndexBuffer a_entries = indices(products, a.nnz);
    const IndexBuffer b_entries = indices(products, b.nnz);
    for_each<Gpu>(space, products,
                  ExpandProducts{listed, entries, first_products.view(), b.cols, keys.view(),
                                 a_entries.view(), b_entries.view()});
    const Sorted sorted =
        space.backend->sort(space, keys.view(), products, key_bound, Lifetime::call);
    keys = {};
    const Indices order = sorted.order.view();
    result.a_entries = gathered(space, a_entries.view(), order, products, a.nnz, lifetime);
    result.b_entries = gathered(space, b_entries.view(), order, products, b.nnz, lifetime);
    runs = find_runs(space, sorted.keys.view(), sorted.keys.view(), products, lifetime);
    result.runs = runs.count;
    result.run_starts = runs.starts;
    result.long_runs = bin_rows<Gpu>(space, runs.count, RunsByLength{runs.starts.view()}, lifetime);
  }
  for_each<Gpu>(space, list.count,
                CountRuns{listed, first_products.view(), runs.runs_before.view(),
                          result.first_runs.view(), counts, tiers});
  return result;
}

}  // namespace reprosparse::impl::gpu
