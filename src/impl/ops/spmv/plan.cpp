// The SpMV plan: a known pattern, its transpose and values if need be, and a back end's kernel.
#include <memory>
#include <utility>

#include "impl/checks/known_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/reductions/on_device.hpp"
#include "impl/ops/spmv/copied_values.hpp"
#include "impl/ops/spmv/staging.hpp"

namespace reprosparse::impl {
namespace {

class PlannedSpmv final : public detail::SpmvState {
 public:
  PlannedSpmv(Space space, const Matrix& a, detail::Owner owner, const SpmvOptions& options)
      : backend_(space.backend),
        owner_(std::move(owner)),
        block_rows_(a.block_rows),
        block_cols_(a.block_cols),
        known_(space, name_of_blocks(a), matrix_of_blocks(a), Lifetime::plan),
        op_(space, a, known_.planned().pattern(), options, Lifetime::plan) {
    if (options.vectors < 1) {
      fail("SpmvOptions::vectors is ", options.vectors, "; it must be at least 1");
    }
    if (known_.planned().pattern().nnz > 0) {
      analyse(space, a);
    }
    // The plan may now be used on any instance.
    backend_->fence(space);
  }

  void apply(Space space, const SpmvOperands& in) override {
    const CheckedPattern a = check(space, in.a);
    check_vectors(space, in, op_.options.mode);
    if (a.pattern().nnz == 0 || !needs_matrix(in)) {
      update_without_matrix(space, in);
    } else {
      SpmvCall call = op_.call(a.factor(in.a), in);
      if (op_.options.copy_values) {
        values_.replace_in(call);
      }
      if (in.dot && fuse_dot(space, *in.dot, call)) {
        return;
      }
      run(space, call);
    }
    if (in.dot) {
      reduce_on_device(space, Reduction::dot, in.dot->w, in.y, in.dot->results, *in.dot->scratch);
    }
  }

  void update_values(Space space, const Matrix& a) override {
    const CheckedPattern checked = check(space, a);
    if (op_.options.copy_values && checked.pattern().nnz > 0) {
      values_.assign(space, op_, checked.factor(a), a.scalar);
    }
  }

  std::size_t memory_bytes() const override {
    return known_.planned().bytes() + op_.transpose.bytes() + values_.bytes() +
           (staging_ ? staging_->bytes() : 0) + (kernel_ ? kernel_->memory_bytes() : 0);
  }

 private:
  void analyse(Space space, const Matrix& a) {
    const CheckedPattern& checked = known_.planned();
    Pattern pattern = op_.pattern(checked.pattern());
    SpmvSetup setup{a.scalar, op_.options, op_.blocks, checked.stats().longest_row, {}};
    if (transposes(op_.options.mode)) {
      setup.longest_row = pattern_stats(space, pattern).longest_row;
    }
    if (op_.options.copy_values) {
      values_.assign(space, op_, checked.factor(a), a.scalar);
    }
    plan_staging(space, pattern, a.scalar);
    if (staging_) {
      pattern = staging_->pattern(pattern);
      setup.is_staged = true;
    }
    if (!op_.options.copy_values) {
      setup.value_order = op_.transpose.order.view();
    }
    if (!transposes(op_.options.mode) && op_.options.vectors == 1) {
      const std::size_t quarter = (pattern.nnz * (size_of(a.scalar) + (a.columns.wide ? 8 : 4)) +
                                   impl::bytes_of(a.offsets)) /
                                  4;
      setup.most_bytes = quarter + smaller(op_.options.memory_budget, quarter * 4) -
                         smaller(checked.bytes(), quarter);
    }
    kernel_ =
        with_launcher(space, [&](auto launcher) { return plan_spmv(launcher, pattern, setup); });
  }

  void plan_staging(Space space, const Pattern& pattern, ScalarKind scalar) {
    try {
      if (transposes(op_.options.mode) && !op_.options.copy_values) {
        staging_ = Staging::of_values(space, op_, scalar);
      }
      if (staging_) {
        op_.transpose.columns = op_.transpose.order = {};
      } else {
        staging_ = Staging::of_x(space, op_, pattern, scalar);
      }
    } catch (const OutOfMemory&) {
      return;  // Staging only saves time.
    }
  }

  void run(Space space, const SpmvCall& call) const {
    const auto sum = [&](const SpmvCall& part) {
      kernel_ ? kernel_->apply(space, part) : run_unplanned(space, part);
    };
    if (!staging_) {
      return sum(call);
    }
    for (Index vector = 0; vector < call.x.cols; ++vector) {
      sum(staging_->stage(space, call.vectors(vector, 1)));
    }
  }

  CheckedPattern check(Space space, const Matrix& a) const {
    check_backend(space, backend_);
    if (a.block_rows != block_rows_ || a.block_cols != block_cols_) {
      fail("the plan was built for another pattern: A has blocks of ",
           shape_text(a.block_rows, a.block_cols), ", not ", shape_text(block_rows_, block_cols_));
    }
    return known_.check(space, matrix_of_blocks(a));
  }

  /// Does the whole call in one pass, or else returns false.
  bool fuse_dot(Space space, const detail::DotWithResult& dot, SpmvCall call) const {
    if (!kernel_ || !kernel_->takes_dot() || dot.w.cols != 1 ||
        call.y.rows > LongAccumulator::terms_between_carries) {
      return false;
    }
    call.dot = {dot.w, zeroed_sum(space, *dot.scratch)};
    run(space, call);
    round_on_device(space, call.dot.sums, dot.results);
    return true;
  }

  const Backend* backend_;
  detail::Owner owner_;
  int block_rows_;
  int block_cols_;
  KnownPattern known_;
  Operator op_;
  CopiedValues values_;
  std::optional<Staging> staging_;
  std::unique_ptr<SpmvKernel> kernel_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<SpmvState> plan_spmv(Space space, const Matrix& a, Owner owner,
                                     const SpmvOptions& options) {
  return std::make_unique<impl::PlannedSpmv>(space, a, std::move(owner), options);
}

}  // namespace reprosparse::detail
