// SpMV as the API defines it. A transposed mode is mode N on the transposed pattern, which is why
// it needs no atomics.
#include <memory>
#include <numeric>
#include <utility>

#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/reorder.hpp"
#include "impl/core/survey.hpp"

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

/// Does the whole product, and says so, if it needs no entry of A.
bool done_without_matrix(Space space, const SpmvOperands& in) {
  const bool alpha_is_zero = visit_scalar(
      in.a.scalar, [&](auto zero) { return is_zero(bit_cast<decltype(zero)>(in.alpha)); });
  if (!alpha_is_zero && in.a.num_values > 0 && in.y.cols > 0) {
    return false;
  }
  for_each(space, in.y.rows, UpdateWithoutMatrix{in.a.scalar, in.alpha, in.beta, in.y});
  return true;
}

SpmvCall call_for(const SpmvOperands& in, const SpmvOptions& options,
                  const DerivedPattern& transpose) {
  return {transposes(options.mode) ? transpose.view() : pattern_of(in.a),
          in.a.values,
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
      : backend_(space.backend), owner_(std::move(owner)), options_(options) {
    if (options.vectors < 1) {
      fail("SpmvOptions::vectors is ", options.vectors, "; it must be at least 1");
    }
    const Survey facts = survey(space, "A", a, Lifetime::plan);
    known_ = KnownPattern("A", a, facts.hash);
    if (a.num_values == 0) {
      return;
    }
    SpmvSetup setup{a.scalar, options, facts.longest_row};
    if (transposes(options.mode)) {
      transpose_ = transposed(space, pattern_of(a), Lifetime::plan);
      setup.longest_row = survey(space, transpose_.view()).longest_row;
    }
    kernel_ = backend_->plan_spmv(space, pattern_for(a), setup);
    copy_values(space, a);
    // The plan may now be used on any instance.
    backend_->fence(space);
  }

  void apply(Space space, const SpmvOperands& in) override {
    check_backend(space, backend_);
    known_.check(space, in.a);
    check_vectors(in, options_.mode);
    if (done_without_matrix(space, in)) {
      return;
    }
    SpmvCall call = call_for(in, options_, transpose_);
    if (options_.copy_values) {
      call.values = values_.memory.get();
      call.value_order = {};
    }
    kernel_->apply(space, call);
  }

  void update_values(Space space, const Matrix& a) override {
    check_backend(space, backend_);
    known_.check(space, a);
    copy_values(space, a);
  }

  std::size_t memory_bytes() const override {
    return transpose_.bytes() + values_.bytes + (kernel_ ? kernel_->memory_bytes() : 0);
  }

 private:
  Pattern pattern_for(const Matrix& a) const {
    return transposes(options_.mode) ? transpose_.view() : pattern_of(a);
  }

  void copy_values(Space space, const Matrix& a) {
    if (!options_.copy_values || !kernel_) {
      return;
    }
    if (!values_.memory) {
      values_ = allocate_values(space, "ReproSparse::spmv::values", a.num_values, a.scalar,
                                Lifetime::plan);
    }
    for_each(
        space, a.num_values,
        GatherValues{a.scalar, values_.memory.get(), a.values, transpose_.order.view(), false});
  }

  const Backend* backend_;
  detail::Owner owner_;
  SpmvOptions options_;
  KnownPattern known_;
  DerivedPattern transpose_;
  Buffer values_;
  std::unique_ptr<SpmvKernel> kernel_;
};

void one_shot(Space space, const SpmvOperands& in, const SpmvOptions& options) {
  check_sizes("A", in.a);
  check_vectors(in, options.mode);
  if (done_without_matrix(space, in)) {
    return;
  }
  DerivedPattern transpose;
  if (transposes(options.mode)) {
    survey(space, "A", in.a, Lifetime::call);
    transpose = transposed(space, pattern_of(in.a), Lifetime::call);
  }
  space.backend->spmv(space, call_for(in, options, transpose));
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
