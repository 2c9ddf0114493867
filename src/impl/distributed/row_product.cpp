#include "impl/distributed/row_product.hpp"

#include <utility>

#include "impl/ops/spgemm/block_factors.hpp"

namespace reprosparse::impl {
namespace {

BlockProduct::Operand operand_of(const Pattern& pattern, const PatternStats& stats,
                                 const RankPattern& like) {
  BlockProduct::Operand operand({pattern, stats}, like.block);
  operand.mode = like.conjugate ? Mode::conjugate : Mode::normal;
  return operand;
}

/// With room for the rows that the next factor's ghosts will bring, if they are not much longer
/// than the own ones.
Shape with_room(const Shape& own, const ColumnMap& of_next) {
  const Index mean_length = divide_up(own.nnz, larger<Index>(own.rows, 1));
  const Index spare = (of_next.size() - of_next.own()) * mean_length * 3 / 2;
  return {of_next.size(), own.cols, own.nnz + smaller(own.nnz, spare)};
}

}  // namespace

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
        operand_of(right.pattern(), pattern_stats(space, right.pattern()), b);
    BlockProduct product(
        space, operand_of(a.pattern, a.stats ? *a.stats : pattern_stats(space, a.pattern), a),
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
        BlockProduct(space, operand_of(sorted.pattern, pattern_stats(space, sorted.pattern), a),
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
