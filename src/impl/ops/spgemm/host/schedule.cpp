#include "impl/ops/spgemm/host/schedule.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace reprosparse::impl::host {
namespace {

/// The lengths of the rows of B that a sample of A's entries picks, in rising order.
std::array<Index, 64> sampled_lengths(const Pattern& a, const Pattern& b) {
  std::array<Index, 64> lengths{};
  Index i = 0;
  for (Index& length : lengths) {
    const Index row = a.columns[drawn(i++, a.nnz)];
    length = b.offsets[row + 1] - b.offsets[row];
  }
  std::sort(lengths.begin(), lengths.end());
  return lengths;
}

/// Whether a few of a sample of A's entries pick a row of B that is not in the cache: one far from
/// the previous entry's, and not next to those of other recent ones. At 100 ns a miss, it takes
/// only a few to pay for fetching all ahead.
bool is_scattered(const Pattern& a, const Pattern& b) {
  constexpr Index samples = 64;
  constexpr Index recent_entries = 64;
  constexpr Index near_rows = 64;
  Index misses = 0;
  for (Index i = 0; i < samples && b.nnz > least_uncached_entries; ++i) {
    const Index k = drawn(i, a.nnz);
    const Index jump = b.offsets[a.columns[k]] - b.offsets[a.columns[larger<Index>(k - 1, 0)]];
    bool is_miss = std::abs(jump) > least_uncached_entries;
    for (Index other = larger<Index>(k - recent_entries, 0); other < k && is_miss; ++other) {
      is_miss = std::abs(a.columns[other] - a.columns[k]) > near_rows;
    }
    misses += is_miss ? 1 : 0;
  }
  return misses >= 2;
}

/// For each row and one more, the work before it: its products, its entries of A, and itself.
Buffer weigh_rows(Space space, const Pattern& a, const Pattern& b) {
  Buffer buffer =
      allocate<Index>(space, "ReproSparse::spgemm::weights", a.rows + 1, Lifetime::call);
  auto* const weights = buffer.as<Index>();
  fill_indices(space, {weights, true}, a.rows, 1);
  // Workers share the entries, not the rows, since one row may hold them all.
  const auto weigh = [weights, a, b_offsets = b.offsets](Index row, Range part) {
    Index weight = 0;
    for (Index k = part.begin; k < part.end; ++k) {
      weight += 1 + b_offsets[a.columns[k] + 1] - b_offsets[a.columns[k]];
    }
    if (part.begin > a.offsets[row] || part.end < a.offsets[row + 1]) {
      __atomic_fetch_add(&weights[row], weight, __ATOMIC_RELAXED);
    } else {
      weights[row] += weight;
    }
  };
  Workers(space, work_of(a))
      .run_ranges("ReproSparse::spgemm::weigh_rows", a.nnz,
                  [&](Range entries, int /*worker*/) { for_each_row_part(a, entries, weigh); });
  prefix_sums(space, {buffer.memory.get(), true}, a.rows);
  return buffer;
}

/// The tiles that keep a row's accumulator in the cache: one, if a window can sweep the row.
Index tiles_for_cache(Index products, Index entries, Index cols) {
  const Index searches = capped_product(cols / widest_window + 1, entries);
  const bool is_hashed = cols > widest_window && products / products_per_search <= searches;
  return is_hashed && products >= most_hashed_products
             ? divide_up(smaller(products, cols), tile_products)
             : 1;
}

}  // namespace

Schedule schedule_product(Space space, const Pattern& a, const Pattern& b,
                          const SpgemmSetup& setup) {
  Schedule schedule;
  const auto lengths = sampled_lengths(a, b);
  const auto samples = static_cast<Index>(lengths.size());
  schedule.products = capped_product(
      a.nnz, divide_up(std::accumulate(lengths.begin(), lengths.end(), Index{0}), samples));
  const Index usual = lengths[samples - samples / 8];
  schedule.is_scattered = is_scattered(a, b);
  schedule.is_restriction = a.nnz >= least_restricting_row * a.rows &&
                            a.nnz < most_restricting_picks * b.rows &&
                            b.nnz > least_uncached_entries;
  schedule.listed_b_length = usual <= longest_listed_b_row && !schedule.is_scattered ? usual : 0;
  const Index threads = Workers::available(space);
  const Index most_in_row = capped_product(setup.longest_a_row, setup.longest_b_row + 1);
  const Index most_in_task = larger(
      most_in_row, capped_product(a.nnz / threads / spgemm_tasks_per_worker, setup.longest_b_row));
  const bool may_idle = threads > 1 && most_in_task >= least_split_products &&
                        most_in_task > schedule.products / threads / 2;
  const bool may_spill = b.cols > widest_window && most_in_row >= most_hashed_products;
  if (!may_idle && !may_spill) {
    schedule.longest_whole_row = setup.longest_a_row;
    return schedule;
  }

  const Buffer weights = weigh_rows(space, a, b);
  const Index* const before = weights.as<Index>();
  const Index total = before[a.rows];
  schedule.products = total - work_of(a);
  schedule.is_uneven = true;
  const Index share = std::clamp(total / threads / spgemm_tasks_per_worker,
                                 least_task_work / work_per_product, most_hashed_products);
  schedule.longest_whole_row = smaller(share, setup.longest_a_row);
  Index affordable_pieces = most_pieces_per_entry * (a.nnz + b.nnz);
  Index expanded_products = 0;
  for (Index row = 0; row < a.rows;) {
    const Index end =
        std::upper_bound(before + row, before + a.rows + 1, before[row] + share) - before - 1;
    if (end > row) {
      schedule.tasks.push_back({row, end});
      row = end;
      continue;
    }
    const Index weight = before[row + 1] - before[row];
    const Index entries = a.offsets[row + 1] - a.offsets[row];
    const Index of_identity = setup.smooths ? b.offsets[row + 1] - b.offsets[row] : 0;
    const Index products = weight - entries - 1 + of_identity;
    const Index shares = divide_up(weight, divide_up(total, threads * tiles_per_worker));
    const bool idles =
        threads > 1 && weight >= least_split_products && weight > total / threads / 2;
    const Index tiles =
        std::min({larger(idles ? shares : 1, tiles_for_cache(products, entries, b.cols)), b.cols,
                  most_tiles});
    if (const Index pieces = smaller(products, entries * tiles);
        tiles > 1 && pieces <= affordable_pieces) {
      LongRow cut{row, TileEnds(a, b, row, tiles), std::min({shares, entries, threads}), products};
      const bool expands =
          products <= smaller(affordable_pieces, largest_int32 - expanded_products) &&
          cut.tiles.scatters(a, b, row);
      affordable_pieces -= expands ? products : pieces;
      expanded_products += expands ? products : 0;
      (expands ? schedule.expanded_rows : schedule.pieced_rows).push_back(std::move(cut));
    } else {
      schedule.tasks.push_back({row, row + 1});
      schedule.longest_whole_row = larger(schedule.longest_whole_row, entries);
    }
    ++row;
  }
  return schedule;
}

}  // namespace reprosparse::impl::host
