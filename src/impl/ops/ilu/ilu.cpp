// The ILU plan. Its two solves keep copies of the factors in their own order, which a numeric phase
// replaces only if it succeeds.
#include "reprosparse/detail/ops/ilu.hpp"

#include <optional>
#include <utility>

#include "impl/checks/result_checks.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/graph/graph.hpp"
#include "impl/ops/ilu/elimination.hpp"
#include "impl/ops/sweep/ordered_sweep.hpp"
#include "impl/ops/sweep/permuted_vectors.hpp"
#include "impl/ops/transpose/transpose.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct DivideByPivots {
  static constexpr const char* label = "ReproSparse::ilu::divide";
  const Scalar* pivots;
  Strided<Scalar> x;
  Index vectors;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const auto size = magnitude(bit_cast<RealOf<Scalar>>(pivots[row]));
    for (Index vector = 0; vector < vectors; ++vector) {
      Scalar& value = x(row, vector);
      if constexpr (is_complex<Scalar>) {
        value = canonical(Scalar{divide(value.re, size), divide(value.im, size)});
      } else {
        value = canonical(divide(value, size));
      }
    }
  }
};

/// The factors of a matrix with at least one row, and the solves with them.
class Factorisation {
 public:
  Factorisation(Space space, const ScalarPattern& a, ScalarKind scalar, const IluOptions& options)
      : scalar_(scalar),
        rows_(order_of(space, a, scalar, options.ordering)),
        permuted_(workspace_for(space, a.pattern.rows, options.vectors)),
        lu_(space, a, options.level, rows_.view(), permuted_ ? permuted_->places() : Indices{}) {
    const ScalarPattern lu{lu_.pattern(), {}, true};
    const Terms lower(space, lu, Side::lower, true, {scalar});
    const Terms upper(space, lu, Side::upper, true, {scalar});
    elimination_ = std::make_unique<Elimination>(space, lu_, lower, upper, scalar);
    const auto solve = [&](const Terms& terms, bool divides, bool conjugate) {
      return std::make_unique<OrderedSweep>(space, terms, terms.side() == Side::lower,
                                            PackingOptions{scalar, divides, conjugate, true},
                                            options.vectors, Lifetime::plan);
    };
    forward_ = solve(lower, false, false);
    if (!options.symmetric) {
      backward_ = solve(upper, true, false);
      return;
    }
    const ScalarPattern flipped =
        ScalarPattern::of(transposed(space, lu.pattern, Lifetime::call), true);
    backward_ = solve(Terms(space, flipped, Side::upper, false, {scalar}), false, true);
    pivots_ = allocate_values(space, "ReproSparse::ilu::pivots", rows(), scalar, Lifetime::plan);
  }

  /// Returns A's row of the first zero pivot, if there is one.
  std::optional<Index> factor(Space space, const void* values) const {
    if (const Index zero = elimination_->run(space, lu_, values); zero < rows()) {
      return permuted_ ? read(space, rows_.view(), zero) : zero;
    }
    forward_->assign(space, elimination_->factors());
    backward_->assign(space, elimination_->factors());
    if (pivots_.memory) {
      gather_values(space, scalar_, pivots_.memory.get(), rows(), elimination_->factors(),
                    elimination_->diagonals());
    }
    return std::nullopt;
  }

  void apply(Space space, const Dense& b, const Dense& x) const {
    if (!permuted_) {
      return solve(space, b, x);
    }
    for (Index first = 0; first < x.cols; first += permuted_->vectors()) {
      const Index count = smaller<Index>(permuted_->vectors(), x.cols - first);
      const Dense own = permuted_->load(space, 0, columns_of(b, first, count));
      solve(space, own, own);
      permuted_->store(space, own, columns_of(x, first, count));
    }
  }

  void write(Space space, const Matrix& out) const {
    gather_indices(space, out.offsets, rows() + 1, lu_.pattern().offsets);
    gather_indices(space, out.columns, nnz(), lu_.pattern().columns);
    gather_values(space, scalar_, out.values, nnz(), elimination_->factors(), {});
  }

  Index rows() const { return lu_.pattern().rows; }
  Index nnz() const { return lu_.pattern().nnz; }
  std::size_t bytes() const {
    return rows_.buffer.bytes + (permuted_ ? permuted_->bytes() : 0) + lu_.bytes() +
           elimination_->bytes() + forward_->bytes() + backward_->bytes() + pivots_.bytes;
  }

 private:
  static IndexBuffer order_of(Space space, const ScalarPattern& a, ScalarKind scalar,
                              Ordering ordering) {
    // It names a missing diagonal by A's own row, and before any fill can supply it.
    const Terms checked(space, a, Side::lower, true, {scalar});
    const Index rows = a.pattern.rows;
    if (ordering == Ordering::natural) {
      return {};
    }
    const ColourOrder order(space, rows, greedy_colours(space, Graph(space, a.pattern).view()));
    return gathered(space, order.rows.view(), {}, rows, rows, Lifetime::plan);
  }

  std::optional<PermutedVectors> workspace_for(Space space, Index rows, int vectors) const {
    if (!rows_.buffer.memory) {
      return std::nullopt;
    }
    return PermutedVectors(space, rows_.view(), rows, scalar_, 1, vectors);
  }

  void solve(Space space, const Dense& b, const Dense& x) const {
    forward_->run(space, nullptr, b, x);
    if (pivots_.memory) {
      visit_scalar(scalar_, [&](auto zero) {
        using Scalar = decltype(zero);
        for_each(space, rows(),
                 DivideByPivots<Scalar>{pivots_.as<Scalar>(), Strided<Scalar>(x), x.cols});
      });
    }
    backward_->run(space, nullptr, x, x);
  }

  ScalarKind scalar_;
  /// A's row for each of the factors'. Absent in natural order.
  IndexBuffer rows_;
  std::optional<PermutedVectors> permuted_;
  FactorPattern lu_;
  std::unique_ptr<Elimination> elimination_;
  std::unique_ptr<OrderedSweep> forward_;
  std::unique_ptr<OrderedSweep> backward_;
  /// Only in the symmetric form.
  Buffer pivots_;
};

class PlannedIlu final : public detail::IluState {
 public:
  PlannedIlu(Space space, const Matrix& a, detail::Owner owner, const IluOptions& options)
      : owner_(std::move(owner)), a_(space, a, Lifetime::plan), one_at_a_time_(space) {
    checked_vectors("IluOptions", options.vectors);
    if (options.level < 0) {
      fail("IluOptions::level is ", options.level, "; it must not be negative");
    }
    if (a.rows > 0) {
      factors_.emplace(space, a_.in_scalars(space), a.scalar, options);
    }
    // The plan may now be used on any instance.
    space.backend->fence(space);
  }

  Index rows() const override { return a_.rows(); }
  Index nnz() const override { return factors_ ? factors_->nnz() : 0; }

  void numeric(Space space, const Matrix& a) override {
    const void* const values = a_.values_of(space, a);
    std::optional<Index> zero_pivot;
    one_at_a_time_(space, [&] {
      last_succeeded_ = false;
      zero_pivot = factors_ ? factors_->factor(space, values) : std::nullopt;
      last_succeeded_ = !zero_pivot;
      can_apply_ = can_apply_ || last_succeeded_;
    });
    space.backend->fence(space);
    if (zero_pivot) {
      fail("the factorisation of A meets a zero pivot in row ", *zero_pivot, counted_from_zero);
    }
  }

  void apply(Space space, const Dense& b, const Dense& x) override {
    a_.check_space(space);
    a_.check_vectors(b, x, true);
    one_at_a_time_(space, [&] {
      if (!can_apply_) {
        fail("the plan has no factors yet: call numeric first");
      }
      if (factors_) {
        factors_->apply(space, b, x);
      }
    });
  }

  void require_factors(const Matrix& out) const override {
    if (!last_succeeded_) {
      fail("the plan has no factors to return: the last call of numeric failed, or there was none");
    }
    check_scalar("the result", out.scalar, a_.scalar());
    ResultChecks::require_fits({rows(), rows(), nnz()}, out.offsets, out.columns);
  }

  void write_factors(Space space, const Matrix& out) override {
    a_.check_space(space);
    one_at_a_time_(space, [&] {
      factors_ ? factors_->write(space, out) : fill_indices(space, out.offsets, 1, 0);
    });
  }

  std::size_t memory_bytes() const override {
    return a_.bytes() + (factors_ ? factors_->bytes() : 0);
  }

 private:
  detail::Owner owner_;
  KnownSquare a_;
  OneAtATime one_at_a_time_;
  std::optional<Factorisation> factors_;
  bool can_apply_ = false;
  bool last_succeeded_ = false;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<IluState> plan_ilu(Space space, const Matrix& a, Owner owner,
                                   const IluOptions& options) {
  return std::make_unique<impl::PlannedIlu>(space, a, std::move(owner), options);
}

}  // namespace reprosparse::detail
