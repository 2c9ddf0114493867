// `Ranks` where there is one: each operation is the library's own kernel.
#include "impl/launch/launch.hpp"
#include "impl/ops/blocks/whole_blocks.hpp"
#include "impl/ops/jacobi/jacobi_product.hpp"
#include "impl/ops/spgemm/block_factors.hpp"
#include "impl/ops/spmv/operands.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "impl/solvers/local_galerkin.hpp"
#include "impl/solvers/vectors.hpp"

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

class LocalSpmv final : public RankSpmv {
 public:
  LocalSpmv(Space space, const RankMatrix& a) {
    const SpmvSetup setup{a.scalar, {}, {}, a.stats.longest_row, {}};
    if (a.pattern.nnz > 0) {
      kernel_ = with_launcher(space,
                              [&](auto launcher) { return plan_spmv(launcher, a.pattern, setup); });
    }
  }

  void apply(Space space, const SpmvCall& call) override {
    kernel_ ? kernel_->apply(space, call) : run_unplanned(space, call);
  }
  std::size_t memory_bytes() const override { return kernel_ ? kernel_->memory_bytes() : 0; }

 private:
  std::unique_ptr<SpmvKernel> kernel_;
};

/// `node_couplings`, for a matrix of whole blocks.
template <class Scalar>
struct AddBlockSizes {
  static constexpr const char* label = "ReproSparse::multigrid::block_sizes";
  const Scalar* values;
  BlockSize block;
  Factor out;

  REPROSPARSE_INLINE void operator()(Index node, Index k) const {
    const auto stored = StoredBlock<const Scalar>::of(
        values, block, BlockLayout::rows,
        {out.pattern.offsets[node], out.pattern.offsets[node + 1]}, k);
    Scalar sum{};
    for (int r = 0; r < block.rows; ++r) {
      Scalar of_row{};
      for (int c = 0; c < block.cols; ++c) {
        of_row = add(of_row, from_double<Scalar>(size_of_value(stored(r, c))));
      }
      sum = add(sum, of_row);
    }
    static_cast<Scalar*>(out.values)[k] = sum;
  }
};

class OneDevice final : public Ranks {
 public:
  bool is_alone() const override { return true; }
  void add(Space /*space*/, std::int64_t* /*words*/, Index /*count*/) override {}
  Totals join(const Totals& own) override { return own; }
  Index count_before(Index /*count*/) override { return 0; }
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
    if (!blocks) {
      return Ranks::node_couplings(space, a, rows);
    }
    RankMatrix couplings{{blocks->view()}};
    couplings.pattern_storage = *blocks;
    couplings = couplings.with_values(allocate_values(space, "ReproSparse::multigrid::sizes",
                                                      blocks->nnz, a.scalar, Lifetime::call),
                                      a.scalar);
    visit_scalar(a.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      for_each_entry(space, couplings.pattern,
                     AddBlockSizes<Scalar>{static_cast<const Scalar*>(a.values), block, couplings});
    });
    return couplings;
  }

  std::unique_ptr<RankGalerkin> galerkin(BlockSize nodes) override { return local_galerkin(nodes); }
  std::shared_ptr<RankSpmv> plan(Space space, const RankMatrix& a) override {
    return std::make_shared<LocalSpmv>(space, a);
  }
};

}  // namespace

Ranks& one_device() {
  static OneDevice ranks;
  return ranks;
}

}  // namespace reprosparse::impl
