// Rows of C that the whole device works on: expand, sort and compress.
//
// The products of these rows are listed in the contract's order, and each row's are sorted by
// column. The sort is stable, so each entry of C is a run of the list, in the order in which it
// must be added. The cost is the same for every product, however long and scattered the rows are,
// but the plan keeps two indices a product. row_costs.hpp chooses the rows.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/gpu/expansion.hpp"
#include "impl/ops/spgemm/gpu/structure.hpp"

namespace reprosparse::impl::gpu {

/// The sorted products of one team's stretch. A wave takes adjacent rounds of one product a lane.
template <class Gpu>
struct SortedStretches {
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  static constexpr int per_thread = Stretch::most_keys / team_size;
  using Scratch = TeamScan<Gpu, int, team_size>;

  const Stretch* stretches;
  NarrowColumns columns;
  /// For each stretch, its runs or their prefix sums. Then comes their total.
  Index* runs;

  struct Marks {
    /// The thread's first product.
    Index first;
    int columns[per_thread];
    /// A bit for each round in which the thread's product starts a run.
    unsigned starts;
  };

  template <class Team>
  REPROSPARSE_DEVICE Marks find_starts(const Team& team, const Stretch& stretch) const {
    const Index row_begin = stretches[stretch.teams.begin].keys.begin;
    const int lane = team.rank() % Gpu::lanes;
    Marks marks{stretch.keys.begin + Index{team.rank() - lane} * per_thread + lane, {}, 0};
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      if (const Index i = marks.first + Index{j} * Gpu::lanes; i < stretch.keys.end) {
        const int column = marks.columns[j] = columns[i];
        const int before = columns[larger(i - 1, row_begin)];
        marks.starts |= i == row_begin || before != column ? 1U << j : 0;
      }
    }
    return marks;
  }
};

/// It puts the products' entries in sorted order on the way.
template <class Gpu>
struct CountRuns : SortedStretches<Gpu> {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::count_runs";
  using Base = SortedStretches<Gpu>;
  Indices order;
  Indices entry_pairs;
  Indices a_entries;
  Indices b_entries;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, typename Base::Scratch& scan) const {
    const Stretch stretch = this->stretches[team.index()];
    const auto marks = this->find_starts(team, stretch);
    const int total = scan(team, count_bits(marks.starts)).total;
    if (team.rank() == 0) {
      this->runs[team.index()] = total;
    }
    if (stretch.keys.begin == stretch.keys.end) {
      return;
    }
    Index pairs[Base::per_thread][2];
    REPROSPARSE_UNROLL
    for (Index j = 0; j < Base::per_thread; ++j) {
      const Index source = order[smaller(marks.first + j * Gpu::lanes, stretch.keys.end - 1)];
      pairs[j][0] = entry_pairs[2 * source];
      pairs[j][1] = entry_pairs[2 * source + 1];
    }
    REPROSPARSE_UNROLL
    for (Index j = 0; j < Base::per_thread; ++j) {
      if (const Index i = marks.first + j * Gpu::lanes; i < stretch.keys.end) {
        a_entries.set(i, pairs[j][0]);
        b_entries.set(i, pairs[j][1]);
      }
    }
  }
};

/// Writes each run's start and column, and each row's count.
template <class Gpu>
struct ListRuns : SortedStretches<Gpu> {
  static constexpr const char* label = "ReproSparse::spgemm::sorted_rows::list_runs";
  using Base = SortedStretches<Gpu>;
  const StretchSource* sources;
  RowList rows;
  Indices first_runs;
  Indices run_starts;
  Indices run_columns;
  Indices counts;
  Tier* tiers;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, typename Base::Scratch& scan) const {
    const Stretch stretch = this->stretches[team.index()];
    const auto marks = this->find_starts(team, stretch);
    const auto wave = team.template group<Gpu::lanes>();
    const Index first_run = this->runs[team.index()];
    Index before = first_run + wave.shuffle(scan(team, count_bits(marks.starts)).before, 0);
    REPROSPARSE_UNROLL
    for (int j = 0; j < Base::per_thread; ++j) {
      const bool starts = (marks.starts >> j & 1) != 0;
      const std::uint64_t lanes = wave.ballot(starts);
      const Index run = before + count_before(wave, lanes);
      if (starts) {
        run_starts.set(run, marks.first + Index{j} * Gpu::lanes);
        run_columns.set(run, marks.columns[j]);
      }
      before += count_bits(lanes);
    }
    if (team.rank() == 0 && team.index() == stretch.teams.begin) {
      const Index owner = sources[team.index()].owner;
      first_runs.set(owner, first_run);
      counts.set(rows[owner], this->runs[stretch.teams.end] - first_run);
      tiers[rows[owner]] = Tier::sorted;
    }
    if (team.rank() == 0 && team.index() == team.count() - 1) {
      run_starts.set(this->runs[team.count()], stretch.keys.end);
    }
  }
};

/// Counts the first bin of `rows`. If memory runs out, it leaves `counts` and `tiers` as they were.
template <class Gpu>
SortedRows sort_rows(Space space, const Pattern& a, const Pattern& b, const Bins& rows,
                     const ProductStructure& structure, Indices counts, Tier* tiers) {
  const auto kept = [&](Index count, Index largest) {
    return allocate_indices(space, "ReproSparse::spgemm::sorted_rows", count, largest,
                            structure.setup.lifetime);
  };
  ExpandedProducts products = expand_products<Gpu>(space, a, b, rows[0], structure.product_bound);
  const Index teams = products.teams;
  const auto* const stretches = products.stretches.as<Stretch>();
  const Sorted sorted = radix_sort<Gpu>(space, products.columns.view(),
                                        {products.count, teams, stretches}, b.cols, Lifetime::call);
  products.columns = {};

  SortedRows result;
  result.rows = rows;
  ProductRuns& runs = result.runs;
  runs.products = products.count;
  runs.a_entries = kept(products.count, a.nnz);
  runs.b_entries = kept(products.count, b.nnz);
  const Buffer run_counts =
      allocate<Index>(space, "ReproSparse::spgemm::run_counts", teams + 1, Lifetime::call);
  const SortedStretches<Gpu> base{stretches, NarrowColumns(sorted.keys.view()),
                                  run_counts.as<Index>()};
  Gpu::launch(space, teams,
              CountRuns<Gpu>{base, sorted.order.view(), products.entry_pairs.view(),
                             runs.a_entries.view(), runs.b_entries.view()});
  products.entry_pairs = {};
  runs.count = prefix_sums(space, {base.runs, true}, teams);

  runs.starts = kept(runs.count + 1, products.count);
  runs.team_runs = kept(runs.teams() + 1, runs.count);
  result.first_runs = kept(rows.total(), runs.count);
  result.run_columns = kept(runs.count, b.cols);
  Gpu::launch(
      space, teams,
      ListRuns<Gpu>{base, products.sources.as<StretchSource>(), rows[0], result.first_runs.view(),
                    runs.starts.view(), result.run_columns.view(), counts, tiers});
  share_out_runs<Gpu>(space, runs);
  return result;
}

}  // namespace reprosparse::impl::gpu
