// SpMV as the API defines it. A transposed mode is mode N on the transposed pattern, which is why
// it needs no atomics.
#include "reprosparse/detail/ops/spmv.hpp"

#include <memory>
#include <utility>

#include "impl/checks/known_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spmv/kernel.hpp"
#include "impl/ops/transpose/transpose.hpp"

namespace reprosparse::impl {
namespace {

using detail::SpmvOperands;

void check_vectors(const SpmvOperands& in, Mode mode) {
  check_scalar("x", in.x.scalar, in.a.scalar);
  check_scalar("y", in.y.scalar, in.a.scalar);
  const Index rows = transposes(mode) ? in.a.cols : in.a.rows;
  const Index cols = transposes(mode) ? in.a.rows : in.a.cols;
  check_product_sizes(mode, rows, cols, in.x, in.y);
  check_apart(region_of("y", in.y), "A", in.a);
}

bool needs_matrix(const SpmvOperands& in) {
  return in.y.cols > 0 && !visit_scalar(in.a.scalar, [&](auto zero) {
           return is_zero(bit_cast<decltype(zero)>(in.alpha));
         });
}

/// An SpMV that reads no matrix, because alpha is 0 or every row is empty.
template <class Scalar>
struct UpdateWithoutMatrix {
  static constexpr const char* label = "ReproSparse::spmv::without_matrix";
  Scalar alpha;
  Scalar beta;
  Dense y;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Update<Scalar> update(alpha, beta);
    for (Index column = 0; column < y.cols; ++column) {
      Scalar& entry = Strided<Scalar>(y)(i, column);
      is_zero(alpha) ? update.without_sum(entry) : update(Scalar{}, entry);
    }
  }
};

void update_without_matrix(Space space, const SpmvOperands& in) {
  visit_scalar(in.a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(
        space, in.y.rows,
        UpdateWithoutMatrix<Scalar>{bit_cast<Scalar>(in.alpha), bit_cast<Scalar>(in.beta), in.y});
  });
}

void run_checked(Space space, const SpmvCall& call) {
  with_launcher(space, [&](auto launcher) { run_spmv(launcher, call); });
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
      SpmvSetup setup{a.scalar, options, known_.planned().stats().longest_row};
      if (transposes(options.mode)) {
        transpose_ = transposed(space, pattern, Lifetime::plan);
        pattern = transpose_.view();
        setup.longest_row = pattern_stats(space, pattern).longest_row;
      }
      kernel_ =
          with_launcher(space, [&](auto launcher) { return plan_spmv(launcher, pattern, setup); });
      copy_values(space, known_.planned().factor(a), a.scalar);
    }
    // The plan may now be used on any instance.
    backend_->fence(space);
  }

  void apply(Space space, const SpmvOperands& in) override {
    check_backend(space, backend_);
    const CheckedPattern a = known_.check(space, in.a);
    check_vectors(in, options_.mode);
    if (a.pattern().nnz == 0 || !needs_matrix(in)) {
      return update_without_matrix(space, in);
    }
    SpmvCall call = call_for(a.factor(in.a), in, options_, transpose_);
    if (options_.copy_values) {
      call.values = values_.memory.get();
      call.value_order = {};
    }
    kernel_ ? kernel_->apply(space, call) : run_checked(space, call);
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
    if (!options_.copy_values || a.pattern.nnz == 0) {
      return;
    }
    if (!values_.memory) {
      values_ = allocate_values(space, "ReproSparse::spmv::values", a.pattern.nnz, scalar,
                                Lifetime::plan);
    }
    gather_values(space, scalar, values_.memory.get(), a.pattern.nnz, a.values,
                  transpose_.order.view());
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
  run_checked(space, call_for(a, in, options, transpose));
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
  } else if (checks_all || space.backend->is_host() || !is_plain(in.a) || in.a.cols == 0) {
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
