#include "impl/solvers/ranks.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/spgemm/block_factors.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct TakeSizes {
  static constexpr const char* label = "ReproSparse::multigrid::sizes";
  const Scalar* values;
  Scalar* sizes;

  REPROSPARSE_INLINE void operator()(Index k) const {
    sizes[k] = from_double<Scalar>(size_of_value(values[k]));
  }
};

/// A row for each unknown, with a 1 in the column of its node.
template <class Scalar>
struct ListNodes {
  static constexpr const char* label = "ReproSparse::multigrid::list_nodes";
  Factor out;
  int per_node;
  Index first_node;

  REPROSPARSE_INLINE void operator()(Index row) const {
    out.pattern.offsets.set(row, row);
    if (row < out.pattern.rows) {
      out.pattern.columns.set(row, first_node + row / per_node);
      static_cast<Scalar*>(out.values)[row] = one<Scalar>();
    }
  }
};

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

}  // namespace

RankMatrix block_couplings(Space space, const RankMatrix& a, const DerivedPattern& blocks,
                           BlockSize block) {
  RankMatrix couplings{{blocks.view()}};
  couplings.pattern_storage = blocks;
  couplings = couplings.with_values(
      allocate_values(space, "ReproSparse::multigrid::sizes", blocks.nnz, a.scalar, Lifetime::call),
      a.scalar);
  visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each_entry(space, couplings.pattern,
                   AddBlockSizes<Scalar>{static_cast<const Scalar*>(a.values), block, couplings});
  });
  return couplings;
}

RankMatrix Ranks::node_couplings(Space space, const RankMatrix& a, const Unknowns& rows) {
  Unknowns nodes = rows;
  nodes.per_node = 1;
  RankMatrix to_nodes = RankMatrix::allocate(space, {rows.rows(), nodes.all_nodes, rows.rows()},
                                             a.scalar, Lifetime::call);
  to_nodes.stats.longest_row = 1;
  const RankMatrix sizes = a.with_values(allocate_values(space, "ReproSparse::multigrid::sizes",
                                                         a.pattern.nnz, a.scalar, Lifetime::call),
                                         a.scalar);
  const Index first_node = count_before(rows.nodes);
  visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, rows.rows() + 1, ListNodes<Scalar>{to_nodes, rows.per_node, first_node});
    for_each(
        space, a.pattern.nnz,
        TakeSizes<Scalar>{static_cast<const Scalar*>(a.values), sizes.value_storage.as<Scalar>()});
  });
  to_nodes = with_ghosts(space, to_nodes, nodes);
  return product(space, adjoint(space, to_nodes, rows, Lifetime::call),
                 product(space, sizes, to_nodes));
}

RankMatrix RankMatrix::allocate(Space space, const Shape& shape, ScalarKind scalar,
                                Lifetime lifetime) {
  RankMatrix a;
  a.pattern_storage = DerivedPattern::with_shape(space, shape, lifetime);
  a.pattern = a.pattern_storage.view();
  return a.with_values(
      allocate_values(space, "ReproSparse::multigrid::values", shape.nnz, scalar, lifetime),
      scalar);
}

void RankMatrix::multiply(Space space, double alpha, const Dense& x, double beta, const Dense& b,
                          const Dense& y, const detail::ScaledUpdate& update) const {
  SpmvCall call;
  call.a = pattern;
  call.values = values;
  call.is_mixed = scalar != x.scalar;
  call.alpha = real_number(alpha, x.scalar);
  call.beta = real_number(beta, x.scalar);
  call.x = x;
  call.b = b;
  call.y = y;
  call.update = update;
  spmv->apply(space, call);
}

}  // namespace reprosparse::impl
