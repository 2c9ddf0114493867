#include "impl/solvers/multigrid/transfer.hpp"

#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/solvers/multigrid/dense_inverse.hpp"
#include "impl/solvers/precision.hpp"

namespace reprosparse::impl {
namespace {

/// The size of the terms of each coarse diagonal entry: R's squares times the fine `magnitudes`.
template <class Value>
struct RestrictMagnitudes {
  static constexpr const char* label = "ReproSparse::multigrid::magnitudes";
  using Scalar = double;

  Factor r;
  const double* fine;
  double* coarse;

  REPROSPARSE_INLINE Range entries(Index row) const {
    return {r.pattern.offsets[row], r.pattern.offsets[row + 1]};
  }
  REPROSPARSE_INLINE RestrictMagnitudes terms(Index /*row*/, Index /*vector*/) const {
    return *this;
  }
  REPROSPARSE_INLINE double operator()(Index k) const {
    const double size = size_of_value(static_cast<const Value*>(r.values)[k]);
    return multiply(multiply(size, size), fine[r.pattern.columns[k]]);
  }
  REPROSPARSE_INLINE void store(Index row, Index /*vector*/, double sum) const {
    coarse[row] = sum;
  }
};

Buffer restricted_magnitudes(Space space, const RankMatrix& r, ScalarKind scalar, Buffer fine) {
  constexpr const char* label = "ReproSparse::multigrid::magnitudes";
  if (r.ghosts) {
    const Buffer own =
        std::exchange(fine, allocate<double>(space, label, r.pattern.cols, Lifetime::call));
    gather_indices(space, {fine.memory.get(), true}, static_cast<Index>(own.bytes / sizeof(double)),
                   {own.memory.get(), true});
    r.update_ghosts(space, fine.as<double>());
  }
  Buffer coarse = allocate<double>(space, label, r.pattern.rows, Lifetime::call);
  const auto restrict_with = [&](auto zero) {
    sum_rows<Summation::ordered>(
        space, {r.pattern.rows, r.pattern.nnz},
        RestrictMagnitudes<decltype(zero)>{r, fine.as<double>(), coarse.as<double>()});
  };
  // R may be in a precision that the library was not built for.
  visit_scalar(scalar, [&](auto zero) {
    r.scalar == scalar ? restrict_with(zero) : restrict_with(SingleOf<decltype(zero)>{});
  });
  return coarse;
}

}  // namespace

std::optional<Transfer> Transfer::from(Space space, Ranks& ranks, LevelSystem& fine,
                                       StrongCouplings strong,
                                       const std::optional<Smoother>& jacobi,
                                       const MultigridOptions& options) {
  const Unknowns& rows = fine.rows;
  if (rows.per_node > 1) {
    Diagonal(space, ranks.node_couplings(space, fine.a, rows))
        .damped_inverse(space, Lifetime::call, &strong, options.strength_threshold);
  }
  Aggregates aggregates = aggregate(space, ranks, strong, rows);
  Unknowns& coarse = aggregates.coarse;
  const bool has_constants = fine.modes.are_constants();
  coarse.per_node = has_constants ? rows.per_node : static_cast<int>(fine.modes.vectors.cols);
  if (coarse.all_nodes == 0 || 5 * coarse.all_rows() > 4 * rows.all_rows()) {
    return std::nullopt;
  }
  // A rank gets R's rows with the aggregates, and those of the first R reach all of A's.
  if (fine.is_coarse) {
    coarse = ranks.gather(space, coarse, DenseInverse::most_rows);
  }
  const ScalarKind scalar = fine.a.scalar;
  Tentative tentative = tentative_prolongator(space, ranks, aggregates, rows, fine.modes, scalar,
                                              jacobi ? Lifetime::call : Lifetime::plan);
  fine.modes = std::move(tentative.coarse_modes);

  Transfer transfer;
  // Moving weak entries to the diagonal keeps only the constant of a scalar problem.
  const RankMatrix& smoothing = rows.per_node == 1 && has_constants ? strong.matrix : fine.a;
  transfer.p_ = jacobi ? ranks.smoothed(space, *jacobi, smoothing, tentative.prolongator)
                       : tentative.prolongator;
  transfer.kept_ = options.single_precision ? single_kind(scalar) : scalar;
  if (options.single_precision) {
    round_to_single(space, transfer.p_);
  }
  transfer.r_ = ranks.adjoint(space, transfer.p_, rows, Lifetime::plan);
  transfer.galerkin_ = ranks.galerkin({rows.per_node, coarse.per_node});
  transfer.coarse_ = coarse;
  return transfer;
}

LevelSystem Transfer::coarsen(Space space, Ranks& ranks, LevelSystem& fine) {
  LevelSystem coarse{{},
                     coarse_,
                     restricted_magnitudes(space, r_, fine.a.scalar, std::move(fine.magnitudes)),
                     fine.modes,
                     true};
  coarse.a = galerkin_->compute(space, r_, fine.a, p_);
  // The product's workspace is the peak of the set-up, so these wait until it has gone.
  if (!p_.spmv) {
    for (RankMatrix* matrix : {&p_, &r_}) {
      *matrix = in_precision(space, *matrix, kept_, Lifetime::plan);
      matrix->spmv = ranks.plan(space, *matrix);
    }
  }
  return coarse;
}

}  // namespace reprosparse::impl
