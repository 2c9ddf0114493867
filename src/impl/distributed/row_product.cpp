#include "impl/distributed/row_product.hpp"

#include <numeric>
#include <utility>

#include "impl/ops/spgemm/block_factors.hpp"

namespace reprosparse::impl {
namespace {

PatternStats stats_of(Space space, const Pattern& a) {
  return a.nnz > 0 ? pattern_stats(space, a) : PatternStats{};
}

BlockProduct::Operand operand_of(const Pattern& pattern, const PatternStats& stats,
                                 const RankPattern& like) {
  BlockProduct::Operand operand({pattern, stats}, like.block);
  operand.mode = like.conjugate ? Mode::conjugate : Mode::normal;
  return operand;
}

/// Where the rows start that have these lengths, and where the last one ends.
IndexBuffer starts_from(Space space, Index first, const Locals& lengths) {
  std::vector<Index> starts(lengths.size() + 1, first);
  std::inclusive_scan(lengths.begin(), lengths.end(), starts.begin() + 1, std::plus<>(), first);
  return on_device(space, starts, Lifetime::call);
}

/// out[k] = table[in[k]], where the table may be absent, and `out` may be `in`.
void look_up(Space space, Indices out, Index count, Indices table, Indices in) {
  if (table.data != nullptr) {
    gather_indices(space, out, count, table, in);
  } else if (out.data != in.data) {
    gather_indices(space, out, count, in);
  }
}

/// With room for the rows that the next factor's ghosts will bring, if they are not much longer
/// than the own ones.
Shape with_room(const Shape& own, const ColumnMap& of_next) {
  const Index mean_length = divide_up(own.nnz, larger<Index>(own.rows, 1));
  const Index spare = (of_next.size() - of_next.own()) * mean_length * 3 / 2;
  return {of_next.size(), own.cols, own.nnz + smaller(own.nnz, spare)};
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
    const BlockProduct::Operand of_right =
        operand_of(right.pattern(), stats_of(space, right.pattern()), b);
    BlockProduct product(space,
                         operand_of(a.pattern, a.stats ? *a.stats : stats_of(space, a.pattern), a),
                         of_right, terms_);
    Step& step = steps_.emplace_back(Step{a, std::move(right), of_right, std::move(product)});
    b = {};
    const Factor extended = step.right.with_values(space, b_values, terms_.scalar, between);
    const auto fill = [&](const Factor& c) {
      multiply(space, step, Pass::fill, values(k), extended, c);
    };
    const Shape shape = step.product.shape();
    if (k > 0) {
      const Shape roomy = with_room(shape, *factors[k - 1].map);
      const DerivedPattern storage =
          DerivedPattern::with_shape(space, repeats ? shape : roomy, terms.lifetime);
      const Pattern c{shape.rows, shape.cols, shape.nnz, storage.offsets.view(),
                      storage.columns.view()};
      Buffer c_values = allocate_values(space, step, roomy);
      fill({c, c_values.memory.get()});
      b = step.right.as_factor(c, storage, step.product.block());
      b.is_scratch = !repeats;
      b_values = c_values.memory.get();
      between = std::move(c_values);
      if (repeats) {
        step.ranked = storage;
      } else {
        steps_.clear();
      }
      continue;
    }
    if (repeats) {
      step.ranked = DerivedPattern::with_shape(space, shape, terms.lifetime);
    }
    const Factor out = room(shape);
    Pattern& c = result_.pattern;
    c = {shape.rows, shape.cols, shape.nnz, out.pattern.offsets, out.pattern.columns};
    const Pattern filled = repeats ? step.ranked.view() : c;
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
        BlockProduct(space, operand_of(sorted.pattern, stats_of(space, sorted.pattern), a),
                     step.right_operand, terms_),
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

Buffer RowProduct::allocate_values(Space space, const Step& step, const Shape& shape) const {
  return allocate_items(space, shape.nnz, step.product.block().entries() * size_of(terms_.scalar),
                        Lifetime::call);
}

void RowProduct::refresh(Space space, const FactorValues& values, void* out) {
  const void* b_values = values(steps_.size());
  Buffer between;
  std::size_t k = steps_.size();
  for (Step& step : steps_) {
    const Factor b = step.right.with_values(space, b_values, terms_.scalar, between);
    Buffer c = --k > 0 ? allocate_values(space, step,
                                         with_room(step.product.shape(), *steps_.back().left.map))
                       : Buffer{};
    multiply(space, step, Pass::refresh, values(k), b,
             {step.ranked.view(), k > 0 ? c.memory.get() : out});
    b_values = c.memory.get();
    between = std::move(c);
  }
}

}  // namespace reprosparse::impl
