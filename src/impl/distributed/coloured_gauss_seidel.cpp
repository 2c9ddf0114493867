#include "impl/distributed/coloured_gauss_seidel.hpp"

#include <numeric>
#include <optional>
#include <vector>

#include "impl/ops/gauss_seidel/coloured_sweeps.hpp"
#include "impl/runtime/host_indices.hpp"
#include "impl/solvers/smoothers/diagonal.hpp"

namespace reprosparse::impl {
namespace {

/// Those of the whole graph of A + A^T, for this rank's rows.
RowLabels colours_over_ranks(Space space, NetworkRanks& ranks, const RankMatrix& a,
                             const Unknowns& rows) {
  RankMatrix flipped = ranks.adjoint(space, a, rows, Lifetime::call);
  const WiderMap both = ColumnMap::of(a)->with(space, ColumnMap::of(flipped)->ghosts());
  OrderedPattern straight{a.pattern};
  renumber_columns(space, straight.pattern, straight.storage, both.moved, both.map->size(),
                   Lifetime::call);
  Locals table(rows.rows());
  std::iota(table.begin(), table.end(), 0);
  table.insert(table.end(), both.added.begin(), both.added.end());
  renumber_columns(space, flipped.pattern, flipped.pattern_storage, table, both.map->size(),
                   Lifetime::call);
  const IndexBuffer numbers = both.map->all_numbers(space);
  return greedy_colours(space, {straight.pattern, flipped.pattern, numbers.view()},
                        [&](Indices colours, const Totals& own) {
                          both.map->update(space, colours.data, width_of(colours));
                          return ranks.join(own);
                        });
}

class GaussSeidelOverRanks final : public RankPreconditioner {
 public:
  GaussSeidelOverRanks(Space space, NetworkRanks& ranks, const RankMatrix& a, const Unknowns& rows)
      : ranks_(ranks), rows_(rows) {
    Diagonal(space, a).check(space, ranks_, rows_);
    const RowLabels colours = colours_over_ranks(space, ranks, a, rows);
    std::optional<ColourOrder> order;
    if (rows.rows() > 0) {
      order.emplace(space, rows.rows(), colours);
    }
    const IndexBuffer ghost_slots = plan_halos(space, *ColumnMap::of(a), colours,
                                               order ? order->rows.view() : Indices{}, a.scalar);
    if (order) {
      const Terms terms(space, {a.pattern, {}}, Side::both, true, {a.scalar});
      sweeps_.emplace(space, terms, *order, PackingOptions{a.scalar, true, false, true}, 1,
                      GhostSlots{ghost_slots.view(), a.pattern.cols - a.pattern.rows});
      sweeps_->assign(space, a.values);
    }
  }

  void update_values(Space space, const RankMatrix& a) override {
    Diagonal(space, a).check(space, ranks_, rows_);
    if (sweeps_) {
      sweeps_->assign(space, a.values);
    }
  }

  void apply(Space space, const Dense& b, const Dense& x) override {
    if (!sweeps_) {
      return;
    }
    const std::size_t bytes = size_of(x.scalar);
    scale(space, 0.0, x, x);
    sweeps_->run(space, nullptr, b, x, {Sweep::symmetric, 1, {}}, [&](Index colour, void* known) {
      halos_[colour].update(space, known, item_at(known, first_slots_[colour], bytes), bytes);
    });
  }

  std::size_t memory_bytes() const override { return sweeps_ ? sweeps_->bytes() : 0; }

 private:
  /// The ghosts follow the own rows, colour by colour. Returns the slot of each.
  IndexBuffer plan_halos(Space space, const ColumnMap& map, const RowLabels& colours, Indices order,
                         ScalarKind scalar) {
    const auto ghosts = static_cast<Index>(map.ghosts().size());
    const auto of_ghosts = [&](Indices own) {
      const IndexBuffer copies{allocate_items(space, ghosts, width_of(own), Lifetime::call),
                               own.wide};
      map.halo(space).update(space, own.data, copies.view().data, width_of(own));
      return copies;
    };
    const IndexBuffer their_colours = of_ghosts(colours.of_row.view());
    const IndexBuffer their_slots =
        of_ghosts(inverse_of(space, order, map.own(), Lifetime::call).view());
    const HostIndices colour_of(space, their_colours.view(), ghosts);
    const HostIndices slot_of(space, their_slots.view(), ghosts);

    std::vector<std::vector<Index>> by_colour(colours.count);
    // A rank that owns no rows may have ghosts, but runs no sweep.
    for (Index k = 0; k < ghosts && map.own() > 0; ++k) {
      by_colour[colour_of[k]].push_back(k);
    }
    Locals slots(ghosts);
    Index next = map.own();
    for (const std::vector<Index>& members : by_colour) {
      first_slots_.push_back(next);
      std::vector<Address> addresses;
      for (const Index k : members) {
        addresses.push_back(map.ghosts()[k]);
        addresses.back().place = static_cast<int>(slot_of[k]);
        slots[k] = static_cast<std::int32_t>(next++);
      }
      halos_.emplace_back(space, map.network(), addresses)
          .exchange()
          .reserve(space, size_of(scalar));
    }
    return on_device(space, slots, Lifetime::call);
  }

  Ranks& ranks_;
  Unknowns rows_;
  /// Absent on a rank with no rows, which no other has ghosts of.
  std::optional<ColouredSweeps> sweeps_;
  std::vector<Halo> halos_;
  std::vector<Index> first_slots_;
};

}  // namespace

std::unique_ptr<RankPreconditioner> make_coloured_gauss_seidel(Space space, NetworkRanks& ranks,
                                                               const RankMatrix& a,
                                                               const Unknowns& rows) {
  return std::make_unique<GaussSeidelOverRanks>(space, ranks, a, rows);
}

}  // namespace reprosparse::impl
