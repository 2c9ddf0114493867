#include "impl/ops/spgemm/host/expanded_rows.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/sort_columns.hpp"

namespace reprosparse::impl::host {
namespace {

/// These loops wait for memory, so they are compiled for no particular instruction set.
struct AnyIsa {};

constexpr const char* label = "ReproSparse::spgemm::expanded_rows";

Factors<AnyIsa> factors_of(const Pattern& a, const Pattern& b) {
  SpgemmTask task;
  task.call.a = a;
  task.call.b = b;
  return Factors<AnyIsa>(task);
}

}  // namespace

ExpandedRows::ExpandedRows(Space space, const Pattern& a, const Pattern& b,
                           std::vector<LongRow> rows, const SpgemmSetup& setup)
    : tiles_(space, a, std::move(rows), setup.lifetime),
      first_products_(tiles_.chunks().size() + 1) {
  deal_columns(space, a, b, setup.lifetime);
  ranks_ = allocate<std::int32_t>(space, label, tiles_.items(), setup.lifetime);
  rank_columns(space);
  products_ = allocate(space, label, tiles_.items(), size_of(setup.scalar), setup.lifetime);
}

void ExpandedRows::deal_columns(Space space, const Pattern& a, const Pattern& b,
                                Lifetime lifetime) {
  const auto for_each_product = [&](Index c, const auto& visit) {
    const Factors<AnyIsa> factors = factors_of(a, b);
    const TileEnds& ends = tiles_.ends(tiles_.chunks()[c]);
    factors.walk(tiles_.chunks()[c].entries, [&](Index /*k*/, Range b_row) {
      for (Index q = b_row.begin; q < b_row.end; ++q) {
        visit(ends.tile_of(factors.b_column(q)), factors.b_column(q));
      }
    });
  };
  const Buffer counters = tiles_.deal(space, [&](Index c, Index* counts) {
    for_each_product(c, [=](Index tile, std::int32_t /*column*/) { ++counts[tile]; });
    first_products_[c + 1] =
        std::accumulate(counts, counts + tiles_.ends(tiles_.chunks()[c]).count(), Index{0});
  });
  std::partial_sum(first_products_.begin(), first_products_.end(), first_products_.begin());
  places_ = allocate<std::int32_t>(space, label, tiles_.items(), lifetime);
  columns_ = allocate<std::int32_t>(space, label, tiles_.items(), lifetime);
  tiles_.for_each_chunk(space, "ReproSparse::spgemm::deal_columns", [&](Index c) {
    Index* const next = counters.as<Index>() + tiles_.chunks()[c].counters;
    auto* const columns = columns_.as<std::int32_t>();
    std::int32_t* place = places_.as<std::int32_t>() + first_products_[c];
    for_each_product(c, [&](Index tile, std::int32_t column) {
      const Index own = next[tile]++;
      *place++ = static_cast<std::int32_t>(own);
      columns[own] = column;
      prefetch<AnyIsa>(columns + own, cache_line_bytes);
    });
  });
}

void ExpandedRows::rank_columns(Space space) const {
  const Indices firsts = tiles_.first_items();
  Index longest = 0;
  for (Index tile = 0; tile < tiles_.count(); ++tile) {
    longest = larger(longest, firsts[tile + 1] - firsts[tile]);
  }
  // Each worker sorts in room of its own, unless one huge tile makes room for every tile smaller.
  const Workers workers = tiles_.workers(space);
  const Index room = smaller(workers.count() * longest, tiles_.items());
  const Buffer scratch = allocate<PlacedColumn>(space, label, 2 * room, Lifetime::call);
  workers.run("ReproSparse::spgemm::rank_columns", tiles_.count(), [&](Index tile, int worker) {
    const auto size = static_cast<std::int32_t>(firsts[tile + 1] - firsts[tile]);
    PlacedColumn* const items =
        scratch.as<PlacedColumn>() + 2 * (room < tiles_.items() ? worker * longest : firsts[tile]);
    std::int32_t* const columns = columns_.as<std::int32_t>() + firsts[tile];
    std::int32_t* const ranks = ranks_.as<std::int32_t>() + firsts[tile];
    for (std::int32_t place = 0; place < size; ++place) {
      items[place] = {columns[place], static_cast<std::uint32_t>(place)};
    }
    const PlacedColumn* const sorted = radix_sort_columns<AnyIsa>(items, items + size, size);
    std::int32_t rank = -1;
    for (std::int32_t i = 0, last = -1; i < size; last = sorted[i++].column) {
      rank += sorted[i].column != last ? 1 : 0;
      columns[rank] = sorted[i].column;
      ranks[sorted[i].place] = rank;
    }
    tiles_.c_offsets().set(tile, rank + 1);
  });
}

template <class Scalar>
void ExpandedRows::deal_products(Space space, const SpgemmCall& call) const {
  tiles_.for_each_chunk(space, "ReproSparse::spgemm::deal_products", [&](Index c) {
    const auto* const a_values = static_cast<const Scalar*>(call.a_values);
    const auto* const b_values = static_cast<const Scalar*>(call.b_values);
    auto* const products = products_.as<Scalar>();
    const std::int32_t* place = places_.as<std::int32_t>() + first_products_[c];
    factors_of(call.a, call.b)
        .walk(
            tiles_.chunks()[c].entries,
            [&](Index k, Range b_row) {
              const Scalar a = a_values[k];
              for (Index q = b_row.begin; q < b_row.end; ++q, ++place) {
                products[*place] = multiply(a, b_values[q]);
                prefetch<AnyIsa>(products + *place, cache_line_bytes);
              }
            },
            b_values);
  });
}

template <class Scalar>
void ExpandedRows::add_products(Space space, const SpgemmCall& call, bool columns_are_known) const {
  tiles_.workers(space).run(
      "ReproSparse::spgemm::add_products", tiles_.count(), [&](Index tile, int /*worker*/) {
        const Range places{tiles_.first_items()[tile], tiles_.first_items()[tile + 1]};
        if (places.begin == places.end) {
          return;
        }
        const Index first = tiles_.c_offsets()[tile];
        const Index size = tiles_.c_offsets()[tile + 1] - first;
        const auto* const ranks = ranks_.as<std::int32_t>();
        const auto* const products = products_.as<Scalar>();
        Scalar* const sums = static_cast<Scalar*>(call.c_values) + first;
        std::fill_n(sums, size, Scalar{});
        for (Index place = places.begin; place < places.end; ++place) {
          sums[ranks[place]] = add(sums[ranks[place]], products[place]);
        }
        std::transform(sums, sums + size, sums, [](Scalar sum) { return canonical(sum); });
        const Indices c_columns = call.c.columns;
        const std::int32_t* const columns = columns_.as<std::int32_t>() + places.begin;
        for (Index rank = 0; rank < size && !columns_are_known; ++rank) {
          c_columns.set(first + rank, columns[rank]);
        }
      });
}

void ExpandedRows::write(Space space, const SpgemmCall& call, bool columns_are_known) const {
  visit_scalar(call.scalar, [&](auto zero) {
    deal_products<decltype(zero)>(space, call);
    add_products<decltype(zero)>(space, call, columns_are_known);
  });
}

std::size_t ExpandedRows::memory_bytes() const {
  return tiles_.memory_bytes() + places_.bytes + ranks_.bytes + products_.bytes + columns_.bytes;
}

}  // namespace reprosparse::impl::host
