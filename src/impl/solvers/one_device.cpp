// `Ranks` where there is one: each operation is the library's own kernel.
#include "impl/ops/blocks/whole_blocks.hpp"
#include "impl/ops/jacobi/jacobi_product.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "impl/solvers/local_galerkin.hpp"
#include "impl/solvers/local_spmv.hpp"

namespace reprosparse::impl {
namespace {

Product::Operand as_operand(const RankMatrix& a) { return {a.pattern, a.stats}; }

template <class AnyProduct>
RankMatrix first_result(Space space, AnyProduct& product, const RankMatrix& a, const RankMatrix& b,
                        Lifetime lifetime, const Smoother& smoother = {}) {
  RankMatrix c = RankMatrix::allocate(space, product.shape(), a.scalar, lifetime);
  product.multiply(space, Pass::fill, a, b, c, smoother);
  c.stats = pattern_stats(space, c.pattern);
  return c;
}

class OneDevice final : public Ranks {
 public:
  bool is_alone() const override { return true; }
  void add(Space /*space*/, std::int64_t* /*words*/, Index /*count*/) override {}
  Totals join(const Totals& own) override { return own; }
  Index count_before(Index /*count*/) override { return 0; }
  Unknowns gather(Space /*space*/, const Unknowns& unknowns, Index /*least_rows*/) override {
    return unknowns;
  }
  RankMatrix with_ghosts(Space /*space*/, RankMatrix a, const Unknowns& /*domain*/) override {
    return a;
  }

  RankMatrix adjoint(Space space, const RankMatrix& a, const Unknowns& /*rows*/,
                     Lifetime lifetime) override {
    RankMatrix result =
        RankMatrix::allocate(space, shape_under(Mode::transpose, a.pattern), a.scalar, lifetime);
    if (a.pattern.nnz > 0) {
      write_transpose(space, {a.pattern, result.pattern, a.values, result.values, a.scalar, true});
    }
    result.stats = pattern_stats(space, result.pattern);
    return result;
  }

  RankMatrix product(Space space, const RankMatrix& a, const RankMatrix& b) override {
    Product product(space, as_operand(a), as_operand(b), {a.scalar, Lifetime::call, {}});
    return first_result(space, product, a, b, Lifetime::call);
  }

  RankMatrix smoothed(Space space, const Smoother& smoother, const RankMatrix& a,
                      const RankMatrix& b) override {
    JacobiProduct product(space, as_operand(a), as_operand(b), {a.scalar, Lifetime::call, {}});
    return first_result(space, product, a, b, Lifetime::plan, smoother);
  }

  RankMatrix node_couplings(Space space, const RankMatrix& a, const Unknowns& rows) override {
    const BlockSize block{rows.per_node, rows.per_node};
    const auto blocks = whole_blocks(space, a.pattern, a.stats, block, Lifetime::call);
    return blocks ? block_couplings(space, a, *blocks, block)
                  : Ranks::node_couplings(space, a, rows);
  }

  std::unique_ptr<RankGalerkin> galerkin(BlockSize nodes) override { return local_galerkin(nodes); }
  std::shared_ptr<RankSpmv> plan(Space space, const RankMatrix& a) override {
    return std::make_shared<LocalSpmv>(space, a.pattern,
                                       SpmvSetup{a.scalar, {}, {}, a.stats.longest_row, {}});
  }
};

}  // namespace

Ranks& one_device() {
  static OneDevice ranks;
  return ranks;
}

}  // namespace reprosparse::impl
