#include "impl/distributed/row_product.hpp"

#include <numeric>
#include <utility>

#include "impl/ops/spgemm/block_factors.hpp"

namespace reprosparse::impl {
namespace {

BlockProduct::Operand operand_of(Space space, const Pattern& pattern, const RankPattern& like) {
  BlockProduct::Operand operand(
      {pattern, pattern.nnz > 0 ? pattern_stats(space, pattern) : PatternStats{}}, like.block);
  operand.mode = like.conjugate ? Mode::conjugate : Mode::normal;
  return operand;
}

}  // namespace

RightFactor::RightFactor(Space space, const ColumnMap& of_a, const RankPattern& b,
                         ColumnOrder order, Lifetime lifetime)
    : own_entries_(b.pattern.nnz), block_entries_(b.block.entries()), rows_{b.pattern, b.storage} {
  const Halo& halo = of_a.halo(space);
  const OrderedPattern leaving =
      select_rows(space, {b.pattern}, halo.device_places(), halo.exchange().sent(), lifetime);
  const Indices column_at = b.column_at.view();
  if (column_at.data != nullptr) {
    gather_indices(space, leaving.pattern.columns, leaving.pattern.nnz, column_at,
                   leaving.pattern.columns);
  }
  Shipment in = ship_rows(space, leaving.pattern, *b.map, halo.exchange());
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

  const DerivedPattern all = DerivedPattern::with_shape(
      space, {of_a.size(), map_->size(), own_entries_ + exchange_.received()}, lifetime);
  if (all.nnz > 0) {
    std::vector<Index> offsets(in.lengths.size() + 1, own_entries_);
    std::inclusive_scan(in.lengths.begin(), in.lengths.end(), offsets.begin() + 1, std::plus<>(),
                        own_entries_);
    gather_indices(space, all.offsets.view(), of_a.own(), b.pattern.offsets);
    gather_indices(space, all.offsets.view().from(of_a.own()), static_cast<Index>(offsets.size()),
                   on_device(space, offsets, Lifetime::call).view());
    // out = the ranks of these columns
    const auto write = [](Space on, Indices out, Index count, Indices ranks, Indices columns) {
      ranks.data != nullptr ? gather_indices(on, out, count, ranks, columns)
                            : gather_indices(on, out, count, columns);
    };
    const Indices ranks = ranking.rank_of.view();
    const IndexBuffer moved = on_device(space, in.wider.moved, Lifetime::call);
    write(space, moved.view(), static_cast<Index>(in.wider.moved.size()), ranks, moved.view());
    Indices table = moved.view_or(ranks);
    IndexBuffer joined;
    if (column_at.data != nullptr) {
      joined =
          allocate_indices(space, distributed_label, b.map->size(), map_->size(), Lifetime::call);
      write(space, joined.view(), b.map->size(), table, column_at);
      table = joined.view();
    }
    write(space, all.columns.view(), own_entries_, table, b.pattern.columns);
    write(space, all.columns.view().from(own_entries_), exchange_.received(), ranks,
          on_device(space, in.columns, Lifetime::call).view());
    if (order == ColumnOrder::local) {
      for (Index& offset : offsets) {
        offset -= own_entries_;
      }
      const IndexBuffer starts = on_device(space, offsets, Lifetime::call);
      const Pattern arrived{all.rows - of_a.own(), all.cols, exchange_.received(), starts.view(),
                            all.columns.view().from(own_entries_)};
      unsorted_.emplace(space, arrived, nullptr, lifetime).apply(space, arrived.columns);
    }
  }
  rows_ = OrderedPattern::of(all);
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

RowProduct::RowProduct(Space space, const std::vector<RankPattern>& factors, ColumnOrder order,
                       const FactorValues& values, const Product::Terms& terms,
                       const ResultRoom& room)
    : terms_(terms) {
  const bool repeats = terms.lifetime == Lifetime::plan;
  terms_.fills_at_once = true;
  steps_.reserve(factors.size());
  RankPattern b = factors.back();
  const void* b_values = values(factors.size() - 1);
  Buffer between;
  for (std::size_t k = factors.size() - 1; k-- > 0;) {
    const RankPattern& a = factors[k];
    RightFactor right(space, *a.map, b, order, terms.lifetime);
    const BlockProduct::Operand of_right = operand_of(space, right.pattern(), b);
    BlockProduct product(space, operand_of(space, a.pattern, a), of_right, terms_);
    Step& step = steps_.emplace_back(Step{a, std::move(right), of_right, std::move(product)});
    b = {};
    const Factor extended = step.right.with_values(space, b_values, terms_.scalar, between);
    const auto fill = [&](const Factor& c) {
      multiply(space, step, Pass::fill, values(k), extended, c);
    };
    const Shape shape = step.product.shape();
    DerivedPattern ranked;
    if (k > 0 || repeats) {
      ranked = DerivedPattern::with_shape(space, shape, terms.lifetime);
      step.ranked = repeats ? ranked : DerivedPattern{};
    }
    if (k > 0) {
      Buffer c = room_for(space, step, *factors[k - 1].map);
      fill({ranked.view(), c.memory.get()});
      b = step.right.as_factor(ranked, step.product.block());
      b_values = c.memory.get();
      between = std::move(c);
      if (!repeats) {
        steps_.clear();
      }
      continue;
    }
    const Factor out = room(shape);
    Pattern& c = result_.pattern;
    c = {shape.rows, shape.cols, shape.nnz, out.pattern.offsets, out.pattern.columns};
    const Pattern filled = repeats ? ranked.view() : c;
    fill({filled, out.values});
    step.product.write_offsets(space, c.offsets);
    result_.map = step.right.localise(space, filled, c.columns);
    result_.block = step.product.block();
    c.cols = result_.map->size();
  }
}

void RowProduct::multiply(Space space, Step& step, Pass pass, const void* a_values, const Factor& b,
                          const Factor& c) const {
  const RankPattern& a = step.left;
  step.product.multiply(space, pass, {a.pattern, const_cast<void*>(a_values)}, b, c,
                        BlockLayout::rows);
  if (!a.unsorted || c.pattern.nnz == 0) {
    return;
  }
  const OrderedPattern& sorted = a.unsorted->sorted();
  if (pass == Pass::fill) {
    const RowList& rows = a.unsorted->rows();
    step.correction.emplace(Correction{
        BlockProduct(space, operand_of(space, sorted.pattern, a), step.right_operand, terms_),
        select_rows(space, {c.pattern}, rows.rows.view(), rows.count, terms_.lifetime)});
  }
  const OrderedPattern& rows = step.correction->rows;
  const std::size_t bytes = size_of(terms_.scalar);
  const Buffer left = allocate_items(space, sorted.pattern.nnz, bytes, Lifetime::call);
  const Buffer sums = allocate_items(space, rows.pattern.nnz, bytes, Lifetime::call);
  move_items(space, left.memory.get(), {}, {a_values}, sorted.order(), sorted.pattern.nnz, bytes);
  step.correction->product.multiply(space, pass, {sorted.pattern, left.memory.get()}, b,
                                    {rows.pattern, sums.memory.get()}, BlockLayout::rows);
  move_items(space, c.values, rows.order(), {sums.memory.get()}, {}, rows.pattern.nnz, bytes);
}

std::size_t RowProduct::memory_bytes() const {
  std::size_t bytes = 0;
  for (const Step& step : steps_) {
    bytes += step.right.bytes() + step.product.memory_bytes() + step.ranked.bytes();
  }
  return bytes;
}

/// It has room for the rows that will arrive, if they are not much longer than the own ones.
Buffer RowProduct::room_for(Space space, const Step& step, const ColumnMap& of_next) const {
  const Shape shape = step.product.shape();
  const Index mean_length = divide_up(shape.nnz, larger<Index>(shape.rows, 1));
  const Index spare = smaller(shape.nnz, (of_next.size() - of_next.own()) * mean_length * 3 / 2);
  return allocate_items(space, shape.nnz + spare,
                        step.product.block().entries() * size_of(terms_.scalar), Lifetime::call);
}

void RowProduct::refresh(Space space, const FactorValues& values, void* out) {
  const void* b_values = values(steps_.size());
  Buffer between;
  std::size_t k = steps_.size();
  for (Step& step : steps_) {
    const Factor b = step.right.with_values(space, b_values, terms_.scalar, between);
    Buffer c = --k > 0 ? room_for(space, step, *steps_.back().left.map) : Buffer{};
    multiply(space, step, Pass::refresh, values(k), b,
             {step.ranked.view(), k > 0 ? c.memory.get() : out});
    b_values = c.memory.get();
    between = std::move(c);
  }
}

}  // namespace reprosparse::impl
