#include "impl/distributed/right_factor.hpp"

#include <functional>
#include <numeric>
#include <utility>

namespace reprosparse::impl {
namespace {

/// Where the rows start that have these lengths, and where the last one ends.
IndexBuffer starts_from(Space space, Index first, const Locals& lengths) {
  std::vector<Index> starts(lengths.size() + 1, first);
  std::inclusive_scan(lengths.begin(), lengths.end(), starts.begin() + 1, std::plus<>(), first);
  return on_device(space, starts, Lifetime::call);
}

}  // namespace

RightFactor::RightFactor(Space space, const ColumnMap& of_a, const RankPattern& b,
                         ColumnOrder order, Lifetime lifetime)
    : own_entries_(b.pattern.nnz), block_entries_(b.block.entries()), rows_{b.pattern, b.storage} {
  const Halo& halo = of_a.halo(space);
  const OrderedPattern leaving =
      select_rows(space, {b.pattern}, halo.device_places(), halo.exchange().sent(), lifetime);
  look_up(space, leaving.pattern.columns, leaving.pattern.nnz, b.column_at.view(),
          leaving.pattern.columns);
  const Shipment in = ship_rows(space, leaving.pattern, *b.map, halo.exchange());
  sent_ = leaving.storage.order;
  exchange_ = in.entries;
  map_ = in.wider.map;
  const ColumnRanking ranking =
      order == ColumnOrder::global ? map_->ranking(space, lifetime) : ColumnRanking{};
  column_at_ = ranking.column_at;
  rows_.pattern.cols = map_->size();
  if (in.lengths.empty() && ranking.rank_of.view().data == nullptr) {
    return;
  }

  const Shape shape{of_a.size(), map_->size(), own_entries_ + exchange_.received()};
  if (!b.is_scratch || b.storage.nnz < shape.nnz) {
    rows_.storage = DerivedPattern::with_shape(space, shape, lifetime);
  }
  rows_.pattern = {shape.rows, shape.cols, shape.nnz, rows_.storage.offsets.view(),
                   rows_.storage.columns.view()};
  if (shape.nnz > 0) {
    write_rows(space, b, in, ranking.rank_of.view());
  }
  if (order == ColumnOrder::local) {
    sort_arrivals(space, in, lifetime);
  }
}

void RightFactor::write_rows(Space space, const RankPattern& b, const Shipment& in,
                             Indices ranks) const {
  const Pattern& all = rows_.pattern;
  const Index own_rows = all.rows - static_cast<Index>(in.lengths.size());
  look_up(space, all.offsets, own_rows, {}, b.pattern.offsets);
  gather_indices(space, all.offsets.from(own_rows), all.rows - own_rows + 1,
                 starts_from(space, own_entries_, in.lengths).view());
  const IndexBuffer moved = on_device(space, in.wider.moved, Lifetime::call);
  look_up(space, moved.view(), static_cast<Index>(in.wider.moved.size()), ranks, moved.view());
  Indices table = moved.view_or(ranks);
  IndexBuffer joined;
  if (b.column_at.view().data != nullptr) {
    joined = allocate_indices(space, distributed_label, b.map->size(), all.cols, Lifetime::call);
    look_up(space, joined.view(), b.map->size(), table, b.column_at.view());
    table = joined.view();
  }
  look_up(space, all.columns, own_entries_, table, b.pattern.columns);
  look_up(space, all.columns.from(own_entries_), exchange_.received(), ranks,
          on_device(space, in.columns, Lifetime::call).view());
}

void RightFactor::sort_arrivals(Space space, const Shipment& in, Lifetime lifetime) {
  const IndexBuffer starts = starts_from(space, 0, in.lengths);
  const Pattern arrived{static_cast<Index>(in.lengths.size()), map_->size(), exchange_.received(),
                        starts.view(), rows_.pattern.columns.from(own_entries_)};
  unsorted_.emplace(space, arrived, nullptr, lifetime).apply(space, arrived.columns);
}

Factor RightFactor::with_values(Space space, const void* own, ScalarKind scalar,
                                Buffer& room) const {
  // A row of blocks has its values together, so it moves as if each block had.
  const std::size_t bytes = block_entries_ * size_of(scalar);
  void* values = const_cast<void*>(own);
  if (exchange_.received() > 0 && room.bytes < rows_.pattern.nnz * bytes) {
    Buffer longer = allocate_items(space, rows_.pattern.nnz, bytes, Lifetime::call);
    values = longer.memory.get();
    copy_items(space, values, own, own_entries_, bytes);
    room = std::move(longer);
  }
  void* const arrived = item_at(values, own_entries_, bytes);
  // A copy, which takes its buffers with it.
  Exchange(exchange_).send(space, values, sent_.view(), arrived, bytes);
  if (unsorted_) {
    unsorted_->apply(space, arrived, bytes);
  }
  return {rows_.pattern, values};
}

}  // namespace reprosparse::impl
