// R * (A * P) as two planned products. It keeps their plans and the pattern of A * P, but not its
// values. Where all three factors consist of whole blocks, the plans are those of the blocks.
#include "impl/solvers/local_galerkin.hpp"

#include <array>
#include <optional>

#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/ops/blocks/whole_blocks.hpp"
#include "impl/ops/spgemm/block_product.hpp"

namespace reprosparse::impl {
namespace {

class RepeatedProduct {
 public:
  using Operand = BlockProduct::Operand;

  RepeatedProduct(Space space, const Operand& a, const Operand& b, ScalarKind scalar)
      : scalar_(scalar),
        a_(a.pattern),
        b_(b.pattern),
        product_(space, a, b, {scalar, Lifetime::plan, {}, false}),
        c_(DerivedPattern::with_shape(space, product_.shape(), Lifetime::plan)) {}

  Buffer values(Space space, Pass pass, void* a, void* b, Lifetime lifetime) {
    Buffer c = allocate_values(space, "ReproSparse::multigrid::values",
                               c_.nnz * product_.block().entries(), scalar_, lifetime);
    product_.multiply(space, pass, {a_, a}, {b_, b}, {c_.view(), c.memory.get()},
                      BlockLayout::rows);
    return c;
  }

  /// Once it has been filled.
  const DerivedPattern& pattern() const { return c_; }
  BlockSize block() const { return product_.block(); }
  std::size_t plan_bytes() const { return product_.memory_bytes(); }

 private:
  ScalarKind scalar_;
  Pattern a_;
  Pattern b_;
  BlockProduct product_;
  DerivedPattern c_;
};

class LocalGalerkin final : public RankGalerkin {
 public:
  explicit LocalGalerkin(BlockSize nodes) : nodes_(nodes) {}

  RankMatrix compute(Space space, const RankMatrix& r, const RankMatrix& a,
                     const RankMatrix& p) override {
    if (!second_) {
      return first_result(space, r, a, p);
    }
    const Buffer ap = first_->values(space, Pass::refresh, a.values, p.values, Lifetime::call);
    return result_.with_values(
        second_->values(space, Pass::refresh, r.values, ap.memory.get(), Lifetime::plan), a.scalar);
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = first_->plan_bytes() + first_->pattern().bytes() + second_->plan_bytes();
    for (const auto& pattern : blocks_) {
      bytes += pattern ? pattern->bytes() : 0;
    }
    return bytes + (blocks_.back() ? second_->pattern().bytes() : 0);
  }

 private:
  using Operand = RepeatedProduct::Operand;

  std::array<Operand, 3> operands(Space space, const std::array<const RankMatrix*, 3>& factors) {
    const std::array<BlockSize, 3> sizes{
        {{nodes_.cols, nodes_.rows}, {nodes_.rows, nodes_.rows}, nodes_}};
    bool are_blocks = nodes_.entries() > 1;
    for (std::size_t k = 0; k < 3 && are_blocks; ++k) {
      blocks_[k] =
          whole_blocks(space, factors[k]->pattern, factors[k]->stats, sizes[k], Lifetime::plan);
      are_blocks = blocks_[k].has_value();
    }
    if (!are_blocks) {
      blocks_ = {};
    }
    const auto operand = [&](std::size_t k) {
      return blocks_[k] ? Operand(space, blocks_[k]->view(), sizes[k])
                        : Operand({factors[k]->pattern, factors[k]->stats}, {});
    };
    return {operand(0), operand(1), operand(2)};
  }

  RankMatrix first_result(Space space, const RankMatrix& r, const RankMatrix& a,
                          const RankMatrix& p) {
    const auto [of_r, of_a, of_p] = operands(space, {&r, &a, &p});
    first_.emplace(space, of_a, of_p, a.scalar);
    const Buffer ap = first_->values(space, Pass::fill, a.values, p.values, Lifetime::call);
    second_.emplace(space, of_r, Operand(space, first_->pattern().view(), first_->block()),
                    a.scalar);
    const Buffer values =
        second_->values(space, Pass::fill, r.values, ap.memory.get(), Lifetime::plan);

    DerivedPattern& pattern = result_.pattern_storage = second_->pattern();
    if (const BlockSize block = second_->block(); block.entries() > 1) {
      pattern = DerivedPattern::with_shape(
          space, {r.pattern.rows, p.pattern.cols, pattern.nnz * block.entries()}, Lifetime::plan);
      write_expanded_pattern(space, second_->pattern().view(), block, pattern.view());
    }
    result_.pattern = pattern.view();
    result_.stats = pattern_stats(space, result_.pattern);
    return result_.with_values(values, a.scalar);
  }

  BlockSize nodes_;
  /// Of R, A and P, or of none.
  std::array<std::optional<DerivedPattern>, 3> blocks_;
  std::optional<RepeatedProduct> first_;
  std::optional<RepeatedProduct> second_;
  /// With no values.
  RankMatrix result_;
};

}  // namespace

std::unique_ptr<RankGalerkin> local_galerkin(BlockSize nodes) {
  return std::make_unique<LocalGalerkin>(nodes);
}

}  // namespace reprosparse::impl
