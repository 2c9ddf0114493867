#include "impl/distributed/owned_rows.hpp"

#include <utility>
#include <vector>

#include "impl/launch/launch.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

/// The maximum counts from the end to the first entry that has the column of the one before, but
/// another holder.
struct FindSharedEntry {
  static constexpr const char* label = "ReproSparse::distributed::find_shared_entry";
  Pattern a;
  Indices order;
  /// Where each sender's values start. Own values come before all.
  Indices starts;
  Index senders;

  REPROSPARSE_INLINE Index holder(Index k) const {
    return starts.lower_bound(0, senders, order[k] + 1);
  }
  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    if (k > 0 && a.columns[k] == a.columns[k - 1] && holder(k) != holder(k - 1) &&
        a.offsets[a.row_of(k)] != k) {
      totals.raise(0, a.nnz - k);
    }
  }
};

/// A row for each column of the placement's map.
OrderedPattern rows_by_column(Space space, const Pattern& a, const Placement& rows,
                              Lifetime lifetime) {
  Locals sources(rows.map->size(), -1);
  for (Index row = 0; row < rows.count; ++row) {
    std::int32_t& source = sources[rows.columns.empty() ? row : rows.columns[row]];
    if (source >= 0) {
      fail("a row map lists the same index twice on one rank");
    }
    source = static_cast<std::int32_t>(row);
  }
  return select_rows(space, {a}, on_device(space, sources, Lifetime::call).view(), rows.map->size(),
                     lifetime);
}

}  // namespace

OwnedRows::OwnedRows(Space space, const PlacedPattern& a, bool transposed, Lifetime lifetime,
                     ColumnOrder order)
    : lifetime_(lifetime), own_values_(a.pattern.nnz), rows_{a.pattern} {
  const Placement& down = transposed ? a.columns : a.rows;
  const Placement& across = transposed ? a.rows : a.columns;
  map_ = across.map;
  if (transposed) {
    renumber_columns(space, rows_.pattern, rows_.storage, down.columns, down.map->size(),
                     Lifetime::call);
    rows_ = OrderedPattern::of(impl::transposed(space, rows_.pattern, lifetime));
  } else if (!down.columns.empty() || down.count != down.map->size() || a.pattern.nnz == 0) {
    rows_ = rows_by_column(space, a.pattern, down, lifetime);
  }
  renumber_columns(space, rows_.pattern, rows_.storage, across.columns, map_->size(), lifetime);

  const Network::Words ghosts = map_->network()->maximum(
      {down.map->size() - down.map->own(), a.rows.map->size() - a.rows.map->own()});
  if (ghosts[0] > 0) {
    deliver(space, *down.map);
  }
  const ColumnMap* const numbers = order == ColumnOrder::global ? map_.get() : nullptr;
  stats_ = unsorted_.emplace(space, rows_.pattern, numbers, lifetime).stats();
  if (unsorted_->entries() == 0) {
    unsorted_.reset();
  }
  if (rows_.order().data != nullptr) {
    sort(space);
  }
  if (ghosts[1] > 0 && arrivals() > 0) {
    require_one_holder(space, *down.map, transposed);
  }
}

/// Afterwards the rows have arrays of their own, and an order.
void OwnedRows::list_values(Space space) {
  if (rows_.order().data == nullptr) {
    const Locals none;
    rows_ =
        with_arrivals(space, rows_, rows_.pattern.rows, {none, none, none, own_values_}, lifetime_);
  }
}

void OwnedRows::deliver(Space space, const ColumnMap& row_map) {
  const Halo& halo = row_map.halo(space);
  Pattern leaving = rows_.pattern;
  leaving.rows -= row_map.own();
  leaving.offsets = leaving.offsets.from(row_map.own());
  const Shipment in = ship_rows(space, leaving, *map_, halo.exchange().reversed());
  exchange_ = in.entries;

  const Index kept = rows_.pattern.nnz - exchange_->sent();
  list_values(space);
  sent_ = gathered(space, rows_.order().from(kept), {}, exchange_->sent(), own_values_, lifetime_);
  renumber_columns(space, rows_.pattern, rows_.storage, in.wider.moved, in.wider.map->size(),
                   Lifetime::call);
  rows_ = with_arrivals(space, rows_, row_map.own(),
                        {halo.places(), in.lengths, in.columns, own_values_}, lifetime_);
  map_ = in.wider.map;
}

std::optional<RowSort> OwnedRows::leave_few_unsorted() {
  return unsorted_ && are_few(unsorted_->entries()) ? std::exchange(unsorted_, {}) : std::nullopt;
}

void OwnedRows::sort(Space space) {
  if (!unsorted_) {
    return;
  }
  list_values(space);
  unsorted_->apply(space, rows_.pattern.columns);
  unsorted_->apply(space, rows_.order());
  unsorted_.reset();
}

void OwnedRows::sort_copy(Space space) {
  if (unsorted_) {
    keep_pattern(space);
    unsorted_->apply(space, rows_.pattern.columns);
  }
}

void OwnedRows::keep_pattern(Space space) {
  Pattern& a = rows_.pattern;
  const auto keep = [&](Indices& array, IndexBuffer& storage, Index count) {
    if (!storage.buffer.memory) {
      storage = {allocate_items(space, count, width_of(array), lifetime_), array.wide};
      copy_items(space, storage.view().data, array.data, count, width_of(array));
      array = storage.view();
    }
  };
  keep(a.offsets, rows_.storage.offsets, a.rows + 1);
  keep(a.columns, rows_.storage.columns, a.nnz);
}

/// Parts of an entry on several ranks would be added in an order that follows the partition.
void OwnedRows::require_one_holder(Space space, const ColumnMap& row_map, bool transposed) const {
  std::vector<Index> starts{own_values_};
  for (const detail::Peer& peer : exchange_->from()) {
    starts.push_back(starts.back() + peer.count);
  }
  const IndexBuffer device_starts = on_device(space, starts, Lifetime::call);
  const Pattern& a = rows_.pattern;
  const auto senders = static_cast<Index>(starts.size()) - 1;
  const Index k =
      a.nnz -
      static_cast<Index>(
          reduce(space, a.nnz, FindSharedEntry{a, rows_.order(), device_starts.view(), senders})
              .maxima[0]);
  if (k == a.nnz) {
    return;
  }
  const auto holder = [&](Index entry) {
    const Index sender =
        Indices(starts.data(), true).lower_bound(0, senders, read(space, rows_.order(), entry) + 1);
    return sender == 0 ? map_->network()->rank() : exchange_->from()[sender - 1].rank;
  };
  const Index row = HostIndices(space, a.offsets, a.rows + 1).view().lower_bound(0, a.rows, k) - 1;
  const Index i = read(space, row_map.numbers().own, row);
  const Index j = read(space, map_->all_numbers(space).view(), read(space, a.columns, k));
  fail("entry (", transposed ? j : i, ", ", transposed ? i : j, ") is stored on ranks ",
       holder(k - 1), " and ", holder(k),
       ": assemble the matrix first, so that one rank holds each entry");
}

void OwnedRows::reserve(Space space, ScalarKind scalar) const {
  if (exchange_) {
    exchange_->reserve(space, size_of(scalar));
    reserve_items(space, inbox_, arrivals(), size_of(scalar));
  }
}

ItemSources OwnedRows::fetch(Space space, const void* values, ScalarKind scalar) const {
  if (exchange_) {
    reserve(space, scalar);
    exchange_->send(space, values, sent_.view(), inbox_.memory.get(), size_of(scalar));
  }
  return {values, own_values_, inbox_.memory.get()};
}

void* OwnedRows::values(Space space, const void* own, ScalarKind scalar, Buffer& room,
                        Lifetime lifetime) const {
  const ItemSources sources = fetch(space, own, scalar);
  if (rows_.order().data == nullptr && !unsorted_) {
    return const_cast<void*>(own);
  }
  room = allocate_items(space, rows_.pattern.nnz, size_of(scalar), lifetime);
  move_items(space, room.memory.get(), {}, sources, rows_.order(), rows_.pattern.nnz,
             size_of(scalar));
  if (unsorted_) {
    unsorted_->apply(space, room.memory.get(), size_of(scalar));
  }
  return room.memory.get();
}

}  // namespace reprosparse::impl
