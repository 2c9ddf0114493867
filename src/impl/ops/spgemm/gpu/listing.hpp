// Lists all products of a small C by entry (product_runs.hpp), from its pattern.
//
// A small product leaves most of the device idle, so it takes as long as its longest chain of
// loads. With this list, that is two.
#pragma once

#include <cstddef>

#include "impl/ops/spgemm/gpu/structure.hpp"

namespace reprosparse::impl::gpu {

/// Over C's entries. Each searches the rows of B for its column. The first launch leaves its number
/// of products in `starts`; after their prefix sums, the second lists them.
struct ListProducts {
  static constexpr const char* label = "ReproSparse::spgemm::record::list";
  Factors factors;
  Pattern c;
  Indices starts;
  /// Absent in the first launch.
  Indices a_entries;
  Indices b_entries;

  REPROSPARSE_DEVICE void operator()(Index k) const {
    const bool lists = a_entries.data != nullptr;
    const Index row = c.row_of(k);
    const auto column = static_cast<int>(c.columns[k]);
    Index next = lists ? starts[k] : 0;
    for (Index entry = factors.a_offsets[row]; entry < factors.a_offsets[row + 1]; ++entry) {
      const Span span = factors.span(entry);
      const Index end = span.begin + span.length;
      for (Index found = factors.b_columns.lower_bound(span.begin, end, column);
           found < end && factors.b_columns[found] == column; ++found, ++next) {
        if (lists) {
          a_entries.set(next, entry);
          b_entries.set(next, found);
        }
      }
    }
    if (!lists) {
      starts.set(k, next);
    }
  }
};

/// Has no runs if the product is too large for that, or for the budget.
template <class Gpu>
ProductRuns list_products(Space space, const ProductStructure& structure, const SpgemmCall& call,
                          std::size_t budget) {
  const SpgemmSetup& setup = structure.setup;
  if (setup.smooths || structure.sorted.runs.count > 0 ||
      larger(structure.nnz, structure.merged.products) > tuning::listed_products ||
      setup.longest_a_row > tuning::listed_row_entries ||
      (setup.b_has_duplicates && structure.product_bound > tuning::listed_products)) {
    return {};
  }
  const auto kept = [&](Index count, Index largest) {
    return allocate_indices(space, "ReproSparse::spgemm::record", count, largest, Lifetime::plan);
  };
  const auto fits = [&](const ProductRuns& runs) {
    const auto size = [](Index largest) { return largest > largest_int32 ? 8 : 4; };
    return static_cast<std::size_t>(runs.products * (size(call.a.nnz) + size(call.b.nnz)) +
                                    (runs.count + runs.teams() + 2) * size(0)) <= budget;
  };
  ProductRuns runs;
  runs.count = structure.nnz;
  runs.products = larger(structure.nnz, structure.merged.products);
  if (!fits(runs)) {
    return {};
  }
  static_assert(tuning::listed_products * tuning::listed_row_entries <= largest_int32);
  runs.starts = kept(runs.count + 1, largest_int32);
  ListProducts list{Factors(call.a, call.b), call.c, runs.starts.view(), {}, {}};
  for_each<Gpu>(space, runs.count, list);
  runs.products = prefix_sums(space, runs.starts.view(), runs.count);
  if (runs.products > tuning::listed_products || !fits(runs)) {
    return {};
  }
  runs.a_entries = kept(runs.products, call.a.nnz);
  runs.b_entries = kept(runs.products, call.b.nnz);
  runs.team_runs = kept(runs.teams() + 1, runs.count);
  list.a_entries = runs.a_entries.view();
  list.b_entries = runs.b_entries.view();
  for_each<Gpu>(space, runs.count, list);
  share_out_runs<Gpu>(space, runs);
  return runs;
}

}  // namespace reprosparse::impl::gpu
