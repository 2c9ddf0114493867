// Kokkos Kernels' ILU(k), from the core's pattern and elimination.
#include "impl/checks/result_checks.hpp"
#include "impl/ops/ilu/elimination.hpp"
#include "impl/ops/parts/block_factors.hpp"
#include "impl/ops/parts/part.hpp"
#include "interop/kokkos_kernels/planned_arrays.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::impl {

/// The factors of a square matrix with a whole diagonal and at least one row, in scalars.
class ScalarFactors {
 public:
  ScalarFactors(Space space, const Matrix& a, int level)
      : a_(space, a, Lifetime::plan), lu_(space, a_.in_scalars(space), level, {}, {}) {
    const ScalarPattern lu{lu_.pattern(), {}, true};
    elimination_.emplace(space, lu_, Terms(space, lu, Side::lower, true, {a.scalar}),
                         Terms(space, lu, Side::upper, true, {a.scalar}), a.scalar);
  }

  const Pattern& pattern() const { return lu_.pattern(); }

  /// Returns the values of L and U. Kokkos Kernels takes 10^6 for a zero pivot and goes on, so here
  /// that is added to A's entry, and the elimination starts again.
  const void* factor(Space space, const void* values) const {
    const Index rows = pattern().rows;
    Index zero = elimination_->run(space, lu_, values);
    if (zero == rows) {
      return elimination_->factors();
    }
    const Buffer raised = allocate_values(space, "ReproSparse::spiluk::values", pattern().nnz,
                                          a_.scalar(), Lifetime::call);
    gather_sums(space, a_.scalar(), raised.memory.get(), pattern().nnz, lu_.first_values(), values);
    const FactorPattern as_they_lie(space, {pattern(), {}, true}, 0, {}, {});
    for (Index before = -1; zero < rows;) {
      if (std::exchange(before, zero) >= zero) {
        fail("the factorisation of A meets a zero pivot in row ", zero, counted_from_zero);
      }
      raise_zero_pivots(space, a_.scalar(), rows, elimination_->diagonals(),
                        elimination_->factors(), raised.memory.get());
      zero = elimination_->run(space, as_they_lie, raised.memory.get());
    }
    return elimination_->factors();
  }

 private:
  KnownSquare a_;
  FactorPattern lu_;
  std::optional<Elimination> elimination_;
};

namespace {

void require_room(const char* name, const char* of, Index room, Index needed) {
  if (room < needed) {
    fail("KokkosSparse::spiluk: ", name, " has room for ", room, " ", of, ", but needs ", needed);
  }
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::kokkos_kernels::detail {

using core::Lifetime;

/// For the pattern of A's blocks.
class IncompleteLu::Plan {
 public:
  Plan(Space space, const Matrix& graph, int fill)
      : Plan(space, graph, fill, {space, "A", graph, impl::Depth::columns, Lifetime::call}) {}

  void factor(Space space, const Matrix& a, const Matrix& l, const Matrix& u) {
    const int block = a.block_rows;
    const auto room_for = [&](const impl::Pattern& pattern) {
      return impl::allocate_values(space, "ReproSparse::spiluk::values",
                                   pattern.nnz * block * block, a.scalar, Lifetime::call);
    };
    const void* values = impl::values_from(a, first_entry_);
    impl::Buffer copied;
    if (const auto& copy = square_.copy()) {
      copied = room_for(square_.pattern());
      copy->gather(space, a.scalar, block, values, copied.memory.get());
      values = copied.memory.get();
    }
    impl::Buffer blocks;
    if (block > 1 && block != block_) {
      in_scalars_.emplace(space, impl::as_matrix(square_.pattern(), a.scalar, nullptr, block),
                          level);
      block_ = block;
    }
    const void* factors = (block > 1 ? in_scalars_ : factors_)->factor(space, values);
    if (block > 1) {
      blocks = room_for(factors_->pattern());
      impl::make_block_factors(space, a.scalar, factors_->pattern(), block, factors,
                               blocks.memory.get());
      factors = blocks.memory.get();
    }
    lower.gather(space, a.scalar, block, factors, l.values, true);
    upper.gather(space, a.scalar, block, factors, u.values);
  }

  Sizes sizes() const { return {lower.pattern().nnz, upper.pattern().nnz}; }

  const impl::PlannedArrays arrays;
  const int level;
  impl::Part lower;
  impl::Part upper;

 private:
  Plan(Space space, const Matrix& graph, int fill, const impl::CheckedPattern& checked)
      : arrays(space, graph),
        level(fill),
        first_entry_(checked.first_entry()),
        square_(space, checked, impl::square | impl::new_diagonal, Lifetime::plan) {
    factors_.emplace(space, impl::as_matrix(square_.pattern(), graph.scalar, nullptr), level);
    lower = {space, factors_->pattern(), impl::below | impl::new_diagonal, Lifetime::plan};
    upper = {space, factors_->pattern(), impl::on_diagonal | impl::above, Lifetime::plan};
  }

  impl::Index first_entry_;
  impl::SquarePart square_;
  std::optional<impl::ScalarFactors> factors_;
  /// The fill of whole blocks is that of their pattern, so these have the same in blocks.
  std::optional<impl::ScalarFactors> in_scalars_;
  int block_ = 1;
};

IncompleteLu::IncompleteLu() = default;
IncompleteLu::~IncompleteLu() = default;

IncompleteLu::Sizes IncompleteLu::symbolic(Space space, const Matrix& a, int level, const Matrix& l,
                                           const Matrix& u) {
  if (a.rows == 0) {
    return {};
  }
  auto plan = std::make_unique<Plan>(space, a, level);
  const Sizes sizes = plan->sizes();
  impl::require_room("L", "offsets", l.offsets.size, a.rows + 1);
  impl::require_room("U", "offsets", u.offsets.size, a.rows + 1);
  impl::require_room("L", "entries", l.columns.size, sizes.lower);
  impl::require_room("U", "entries", u.columns.size, sizes.upper);
  impl::ResultChecks::require_fits(plan->lower.pattern().shape(), l.offsets, l.columns);
  impl::ResultChecks::require_fits(plan->upper.pattern().shape(), u.offsets, u.columns);
  plan->lower.write_pattern(space, l);
  plan->upper.write_pattern(space, u);
  space.backend->fence(space);
  plan_ = std::move(plan);
  return sizes;
}

void IncompleteLu::numeric(Space space, const Matrix& a, int level, const Matrix& l,
                           const Matrix& u) {
  if (a.rows == 0) {
    return;
  }
  const Matrix graph = impl::matrix_of_blocks(a);
  if (!plan_ || !plan_->arrays.still_holds(space, graph)) {
    auto plan = std::make_unique<Plan>(space, graph, plan_ ? plan_->level : level);
    const auto is_written = [&](const impl::Part& part, const Matrix& factor) {
      return core::summarise(space, impl::as_matrix(part.pattern(), a.scalar, nullptr)).hash ==
             core::summarise(space, factor).hash;
    };
    if (!is_written(plan->lower, l) || !is_written(plan->upper, u)) {
      impl::fail("KokkosSparse::spiluk_numeric: L and U do not have the patterns that ",
                 "spiluk_symbolic gives for this A");
    }
    plan_ = std::move(plan);
  }
  impl::require_room("L", "values", l.num_values, plan_->sizes().lower * impl::block_entries(a));
  impl::require_room("U", "values", u.num_values, plan_->sizes().upper * impl::block_entries(a));
  plan_->factor(space, a, l, u);
  space.backend->fence(space);
}

}  // namespace reprosparse::kokkos_kernels::detail
