// SpMV as the API defines it. A transposed mode is mode N on the transposed pattern, which is why
// it needs no atomics.
#include <memory>
#include <numeric>
#include <utility>

#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/known_pattern.hpp"
#include "impl/core/reorder.hpp"

namespace reprosparse::impl {
namespace {

using detail::SpmvOperands;

bool overlaps_itself(const Dense& y) {
  if (y.rows == 0 || y.cols == 0) {
    return false;
  }
  if (y.row_stride == 0 || y.col_stride == 0) {
    return (y.rows > 1 && y.row_stride == 0) || (y.cols > 1 && y.col_stride == 0);
  }
  // The fewest steps down a column that lead as far as some steps along a row.
  const Index common = std::gcd(y.row_stride, y.col_stride);
  return y.col_stride / common < y.rows && y.row_stride / common < y.cols;
}

void check_vectors(const SpmvOperands& in, Mode mode) {
  check_scalar("x", in.x.scalar, in.a.scalar);
  check_scalar("y", in.y.scalar, in.a.scalar);
  const Index rows = transposes(mode) ? in.a.cols : in.a.rows;
  const Index cols = transposes(mode) ? in.a.rows : in.a.cols;
  if (in.x.rows != cols || in.y.rows != rows || in.x.cols != in.y.cols) {
    fail("sizes do not match: ", transposes(mode) ? "A transposed" : "A", " is ",
         shape_text(rows, cols), ", x is ", shape_text(in.x.rows, in.x.cols), " and y is ",
         shape_text(in.y.rows, in.y.cols));
  }
  if (overlaps_itself(in.y)) {
    fail("y overlaps itself: its strides are ", in.y.row_stride, " and ", in.y.col_stride);
  }
  const Region y = region_of("y", in.y);
  check_apart(y, region_of("x", in.x));
  check_apart(y, "A", in.a);
}

bool needs_matrix(const SpmvOperands& in) {
  return in.y.cols > 0 && !visit_scalar(in.a.scalar, [&](auto zero) {
           return is_zero(bit_cast<decltype(zero)>(in.alpha));
         });
}

void update_without_matrix(Space space, const SpmvOperands& in) {
  for_each(space, in.y.rows, UpdateWithoutMatrix{in.a.scalar, in.alpha, in.beta, in.y});
}

SpmvCall call_for(const Factor& a, const SpmvOperands& in, const SpmvOptions& options,
                  const DerivedPattern& transpose) {
  return {transposes(options.mode) ? transpose.view() : a.pattern,
          a.values,
          transpose.order.view(),
          conjugates(options.mode),
          options.summation,
          in.alpha,
          in.beta,
          in.x,
          in.y};
}

class PlannedSpmv final : public detail::SpmvState {
 public:
  PlannedSpmv(Space space, const Matrix& a, detail::Owner owner, const SpmvOptions& options)
      : backend_(space.backend),
        owner_(std::move(owner)),
        options_(options),
        known_(space, "A", a, Lifetime::plan) {
    if (options.vectors < 1) {
      fail("SpmvOptions::vectors is ", options.vectors, "; it must be at least 1");
    }
    Pattern pattern = known_.planned().pattern();
    if (pattern.nnz > 0) {
      SpmvSetup setup{a.scalar, options, known_.planned().facts().longest_row};
      if (transposes(options.mode)) {
        transpose_ = transposed(space, pattern, Lifetime::plan);
        pattern = transpose_.view();
        setup.longest_row = survey(space, pattern).longest_row;
      }
      kernel_ = backend_->plan_spmv(space, pattern, setup);
      copy_values(space, known_.planned().factor(a), a.scalar);
    }
    // The plan may now be used on any instance.
    backend_->fence(space);
  }

  void apply(Space space, const SpmvOperands& in) override {
    check_backend(space, backend_);
    const CheckedPattern a = known_.check(space, in.a);
    check_vectors(in, options_.mode);
    if (!kernel_ || !needs_matrix(in)) {
      return update_without_matrix(space, in);
    }
    SpmvCall call = call_for(a.factor(in.a), in, options_, transpose_);
    if (options_.copy_values) {
      call.values = values_.memory.get();
      call.value_order = {};
    }
    kernel_->apply(space, call);
  }

  void update_values(Space space, const Matrix& a) override {
    check_backend(space, backend_);
    copy_values(space, known_.check(space, a).factor(a), a.scalar);
  }

  std::size_t memory_bytes() const override {
    return known_.planned().bytes() + transpose_.bytes() + values_.bytes +
           (kernel_ ? kernel_->memory_bytes() : 0);
  }

 private:
  void copy_values(Space space, const Factor& a, ScalarKind scalar) {
    if (!options_.copy_values || !kernel_) {
      return;
    }
    if (!values_.memory) {
      values_ = allocate_values(space, "ReproSparse::spmv::values", a.pattern.nnz, scalar,
                                Lifetime::plan);
    }
    for_each(space, a.pattern.nnz,
             GatherValues{scalar, values_.memory.get(), a.values, transpose_.order.view(), false});
  }

  const Backend* backend_;
  detail::Owner owner_;
  SpmvOptions options_;
  KnownPattern known_;
  DerivedPattern transpose_;
  Buffer values_;
  std::unique_ptr<SpmvKernel> kernel_;
};

void multiply_once(Space space, const Factor& a, const SpmvOperands& in,
                   const SpmvOptions& options) {
  if (a.pattern.nnz == 0 || a.pattern.rows == 0 || !needs_matrix(in)) {
    return update_without_matrix(space, in);
  }
  const DerivedPattern transpose =
      transposes(options.mode) ? transposed(space, a.pattern, Lifetime::call) : DerivedPattern{};
  space.backend->spmv(space, call_for(a, in, options, transpose));
}

/// Modes N and C trust the columns, whose check would cost a third of the product. On a device they
/// trust the offsets too, whose check would cost a fence.
void one_shot(Space space, const SpmvOperands& in, const SpmvOptions& options) {
  check_sizes("A", in.a);
  check_vectors(in, options.mode);
  const bool checks_all = checks_every_call();
  if (!needs_matrix(in) && !checks_all) {
    update_without_matrix(space, in);
  } else if (transposes(options.mode)) {
    const CheckedPattern a(space, "A", in.a, Depth::columns, Lifetime::call);
    multiply_once(space, a.factor(in.a), in, options);
  } else if (checks_all || space.backend->is_synchronous() || !is_plain(in.a) || in.a.cols == 0) {
    const auto a =
        CheckedPattern::in_place(space, "A", in.a, checks_all ? Depth::columns : Depth::offsets);
    multiply_once(space, a.factor(in.a), in, options);
  } else {
    multiply_once(space, {pattern_of(in.a), in.a.values}, in, options);
  }
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

void spmv(Space space, const SpmvOperands& operands, const SpmvOptions& options) {
  impl::one_shot(space, operands, options);
}

std::unique_ptr<SpmvState> plan_spmv(Space space, const Matrix& a, Owner owner,
                                     const SpmvOptions& options) {
  return std::make_unique<impl::PlannedSpmv>(space, a, std::move(owner), options);
}

}  // namespace reprosparse::detail
