// R * (A * P) on one device. It keeps the pattern of A * P, but not its values. Where all three
// factors consist of whole blocks, it works on the patterns of the blocks.
#include "impl/solvers/local_galerkin.hpp"

#include <array>
#include <optional>

#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/ops/blocks/whole_blocks.hpp"
#include "impl/ops/spgemm/block_product.hpp"
#include "impl/ops/spgemm/host/banded_product.hpp"
#include "impl/solvers/precision.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* galerkin_label = "ReproSparse::multigrid::values";

class RepeatedProduct {
 public:
  using Operand = BlockProduct::Operand;

  RepeatedProduct(Space space, const Operand& a, const Operand& b, ScalarKind scalar)
      : scalar_(scalar),
        a_(a.pattern),
        b_(b.pattern),
        product_(space, a, b, {scalar, Lifetime::plan, {}, false}),
        c_(DerivedPattern::with_shape(space, product_.shape(), Lifetime::plan)) {}

  /// Fills the pattern. What it returns are the values only if there are no blocks.
  Buffer fill(Space space, void* a, void* b, Lifetime lifetime) {
    Buffer c = allocate_values(space, galerkin_label, c_.nnz, scalar_, lifetime);
    product_.multiply_numbers(space, Pass::fill, {a_, a}, {b_, b}, {c_.view(), c.memory.get()});
    return c;
  }

  Buffer room_for_values(Space space, Lifetime lifetime) const {
    return allocate_values(space, galerkin_label, c_.nnz * block().entries(), scalar_, lifetime);
  }

  Buffer values(Space space, void* a, void* b, Lifetime lifetime) {
    Buffer c = room_for_values(space, lifetime);
    product_.multiply(space, Pass::refresh, {a_, a}, {b_, b}, {c_.view(), c.memory.get()},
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
    std::optional<Buffer> c;
    if (!second_) {
      c = plan(space, r, a, p);
    }
    return result_.with_values(c ? *c : values(space, r, a, p), a.scalar);
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = first_->plan_bytes() + first_->pattern().bytes() + second_->plan_bytes();
    for (const auto& pattern : blocks_) {
      bytes += pattern ? pattern->bytes() : 0;
    }
    return bytes + (has_blocks() ? second_->pattern().bytes() : 0);
  }

 private:
  using Operand = RepeatedProduct::Operand;

  bool has_blocks() const { return blocks_.back().has_value(); }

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

  /// Finds the patterns. With no blocks, that gives the first values too.
  std::optional<Buffer> plan(Space space, const RankMatrix& r, const RankMatrix& a,
                             const RankMatrix& p) {
    const auto [of_r, of_a, of_p] = operands(space, {&r, &a, &p});
    first_.emplace(space, of_a, of_p, a.scalar);
    const Buffer ap = first_->fill(space, a.values, p.values, Lifetime::call);
    second_.emplace(space, of_r, Operand(space, first_->pattern().view(), first_->block()),
                    a.scalar);
    const Buffer c = second_->fill(space, r.values, ap.memory.get(),
                                   has_blocks() ? Lifetime::call : Lifetime::plan);

    DerivedPattern& pattern = result_.pattern_storage = second_->pattern();
    if (has_blocks()) {
      const BlockSize block = second_->block();
      pattern = DerivedPattern::with_shape(
          space, {r.pattern.rows, p.pattern.cols, pattern.nnz * block.entries()}, Lifetime::plan);
      write_expanded_pattern(space, second_->pattern().view(), block, pattern.view());
    }
    result_.pattern = pattern.view();
    result_.stats = pattern_stats(space, result_.pattern);
    return has_blocks() ? std::nullopt : std::optional(c);
  }

  Buffer values(Space space, const RankMatrix& r, const RankMatrix& a, const RankMatrix& p) {
    if (has_blocks() && space.backend->is_host() && a.scalar == ScalarKind::real64) {
      host::TripleProduct product{nodes_,
                                  {blocks_[0]->view(), r.values},
                                  {blocks_[1]->view(), a.values},
                                  {blocks_[2]->view(), p.values},
                                  is_single(p.scalar),
                                  {first_->pattern().view()},
                                  {second_->pattern().view()}};
      if (host::can_multiply_in_bands(product)) {
        Buffer c = second_->room_for_values(space, Lifetime::plan);
        product.c.values = c.memory.get();
        host::multiply_in_bands(space, product);
        return c;
      }
    }
    // Each of these copies lasts for one product.
    const auto widened = [&](const RankMatrix& factor) {
      return in_precision(space, factor, a.scalar, Lifetime::call);
    };
    const Buffer ap = first_->values(space, a.values, widened(p).values, Lifetime::call);
    return second_->values(space, widened(r).values, ap.memory.get(), Lifetime::plan);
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
