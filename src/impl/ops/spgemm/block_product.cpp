#include "impl/ops/spgemm/block_product.hpp"

#include "impl/ops/spgemm/block_sums.hpp"
#include "impl/ops/spgemm/gpu/block_windows.hpp"
#include "impl/ops/spgemm/host/loops.hpp"

namespace reprosparse::impl {
namespace {

/// In scalars.
Shape shape_of(const BlockProduct::Operand& a) {
  const BlockSize block = a.block.under(a.mode);
  return {a.shape().rows * block.rows, a.shape().cols * block.cols, 0};
}

}  // namespace

BlockProduct::BlockProduct(Space space, const Operand& a, const Operand& b,
                           const Product::Terms& terms)
    : scalar_(terms.scalar), a_(a), b_(b), product_(plan(space, a, b, terms)) {}

Product BlockProduct::plan(Space space, const Operand& a, const Operand& b,
                           const Product::Terms& terms) {
  if (!has_blocks()) {
    return {space, a, b, terms};
  }
  check_product_sizes(shape_of(a), shape_of(b));
  if (a_.block.cols != b_.block.rows) {
    fail("block sizes do not match: cannot multiply blocks of ",
         shape_text(a_.block.rows, a_.block.cols), " by blocks of ",
         shape_text(b_.block.rows, b_.block.cols));
  }
  return {space, a_.prepare(space, a, false, terms.lifetime),
          b_.prepare(space, b, true, terms.lifetime), terms};
}

Product::Operand BlockProduct::Prepared::prepare(Space space, const Operand& a, bool sorts,
                                                 Lifetime lifetime) {
  derived = a.derive(space, sorts, lifetime);
  Product::Operand plain = a;
  if (derived) {
    plain = {space, derived->view()};
  }
  plain.mode = Mode::normal;
  has_duplicates = plain.stats.has_repeats;
  return plain;
}

void BlockProduct::multiply(Space space, Pass pass, const Factor& a, const Factor& b,
                            const Factor& c, BlockLayout layout) {
  if (!has_blocks() || pass == Pass::fill) {
    multiply_numbers(space, pass, a, b, c);
  }
  if (!has_blocks() || shape().nnz == 0) {
    return;
  }
  visit_scalar(scalar_, [&](auto zero) {
    using Scalar = decltype(zero);
    const auto typed = [layout](const Prepared& prepared, const Factor& factor) {
      return BlockFactor<Scalar>{prepared.factor(factor).pattern,
                                 prepared.derived ? prepared.derived->order.view() : Indices{},
                                 static_cast<const Scalar*>(factor.values),
                                 prepared.block,
                                 prepared.mode,
                                 layout};
    };
    const BlockFactors<Scalar> factors{typed(a_, a),
                                       typed(b_, b),
                                       a_.has_duplicates,
                                       b_.has_duplicates,
                                       c.pattern,
                                       static_cast<Scalar*>(c.values),
                                       scalar_};
    with_launcher(space, [&](auto launcher) { sum_blocks(launcher, factors); });
  });
}

}  // namespace reprosparse::impl
