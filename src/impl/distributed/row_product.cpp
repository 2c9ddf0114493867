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
                         Lifetime lifetime)
    : own_entries_(b.pattern.nnz), block_entries_(b.block.entries()), rows_{b.pattern, b.storage} {
  const Halo& halo = of_a.halo(space);
  const OrderedPattern leaving =
      select_rows(space, {b.pattern}, halo.device_places(), halo.exchange().sent(), lifetime);
  Shipment in = ship_rows(space, leaving.pattern, *b.map, halo.exchange());
  sent_ = leaving.storage.order;
  exchange_ = in.entries;
  map_ = in.wider.map;
  const ColumnRanking ranking = map_->ranking(space, lifetime);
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
    write(space, all.columns.view(), own_entries_, moved.view_or(ranks), b.pattern.columns);
    write(space, all.columns.view().from(own_entries_), exchange_.received(), ranks,
          on_device(space, in.columns, Lifetime::call).view());
  }
  rows_ = OrderedPattern::of(all);
}

Factor RightFactor::with_values(Space space, const void* own, ScalarKind scalar,
                                Buffer& room) const {
  // A row of blocks has its values together, so it moves as if each block had.
  const std::size_t bytes = block_entries_ * size_of(scalar);
  void* values = const_cast<void*>(own);
  if (exchange_.received() > 0) {
    room = allocate_items(space, rows_.pattern.nnz, bytes, Lifetime::call);
    values = room.memory.get();
    copy_items(space, values, own, own_entries_, bytes);
  }
  // A copy, which takes its buffers with it.
  Exchange(exchange_).send(space, own, sent_.view(), item_at(values, own_entries_, bytes), bytes);
  return {rows_.pattern, values};
}

RowProduct::RowProduct(Space space, const std::vector<RankPattern>& factors,
                       const std::vector<const void*>& values, Product::Terms terms,
                       const ResultRoom& room)
    : scalar_(terms.scalar) {
  const bool repeats = terms.lifetime == Lifetime::plan;
  terms.fills_at_once = true;
  steps_.reserve(factors.size());
  RankPattern b = factors.back();
  const void* b_values = values.back();
  Buffer between;
  for (std::size_t k = factors.size() - 1; k-- > 0;) {
    const RankPattern& a = factors[k];
    RightFactor right(space, *a.map, b, terms.lifetime);
    BlockProduct product(space, operand_of(space, a.pattern, a),
                         operand_of(space, right.pattern(), b), terms);
    Step& step = steps_.emplace_back(Step{a, std::move(right), std::move(product)});
    Buffer longer;
    const Factor extended = step.right.with_values(space, b_values, scalar_, longer);
    if (longer.memory) {
      between = {};
    }

    const Shape shape = step.product.shape();
    RankPattern& c = step.result;
    Buffer c_values;
    Factor out;
    if (k == 0) {
      out = room(shape);
    } else {
      c.storage = DerivedPattern::with_shape(space, shape, terms.lifetime);
      c_values = room_for(space, step);
      out = {c.storage.view(), c_values.memory.get()};
    }
    out.pattern = {shape.rows, shape.cols, shape.nnz, out.pattern.offsets, out.pattern.columns};
    if (repeats) {
      step.ranked = DerivedPattern::with_shape(space, shape, Lifetime::plan);
    }
    const Pattern ranked = repeats ? step.ranked.view() : out.pattern;
    step.product.multiply(space, Pass::fill, {a.pattern, const_cast<void*>(values[k])}, extended,
                          {ranked, out.values}, BlockLayout::rows);
    step.product.write_offsets(space, out.pattern.offsets);
    c.map = step.right.localise(space, ranked, out.pattern.columns);
    c.pattern = out.pattern;
    c.pattern.cols = c.map->size();
    c.block = step.product.block();
    b = c;
    b_values = out.values;
    between = std::move(c_values);
    if (k > 0) {
      // The next step keeps what it needs of these.
      c = {};
    }
  }
}

std::size_t RowProduct::memory_bytes() const {
  std::size_t bytes = 0;
  for (const Step& step : steps_) {
    bytes += step.right.bytes() + step.product.memory_bytes() + step.ranked.bytes();
  }
  return bytes;
}

Buffer RowProduct::room_for(Space space, const Step& step) const {
  return allocate_items(space, step.product.shape().nnz,
                        step.product.block().entries() * size_of(scalar_), Lifetime::call);
}

void RowProduct::refresh(Space space, const std::vector<const void*>& values, void* out) {
  const void* b_values = values.back();
  Buffer between;
  std::size_t k = steps_.size();
  for (Step& step : steps_) {
    Buffer longer;
    const Factor b = step.right.with_values(space, b_values, scalar_, longer);
    Buffer c = --k > 0 ? room_for(space, step) : Buffer{};
    step.product.multiply(space, Pass::refresh, {step.left.pattern, const_cast<void*>(values[k])},
                          b, {step.ranked.view(), k > 0 ? c.memory.get() : out}, BlockLayout::rows);
    b_values = c.memory.get();
    between = std::move(c);
  }
}

}  // namespace reprosparse::impl
