// The transpose, as a stable sort of the entries by column.
#include "impl/ops/transpose/transpose.hpp"

#include "impl/checks/matrix_operation.hpp"
#include "impl/launch/launch.hpp"
#include "reprosparse/detail/ops/assembly.hpp"

namespace reprosparse {
namespace impl {
namespace {

template <class Launcher>
IndexBuffer run_transpose(const Launcher& launcher, const TransposeCall& call, Lifetime lifetime) {
  const Space space = launcher.space;
  const Pattern& a = call.a;
  const Sorted by_column = sort(space, a.columns, a.nnz, a.cols, lifetime);
  // A caller's result must stay untouched if one of these cannot allocate.
  const IndexBuffer guide = row_guide(space, a);
  offsets_of_rows(space, call.out, by_column.keys.view());
  rows_of_entries(space, call.out.columns, a, guide.view(), by_column.order.view());
  if (call.values == nullptr) {
    return by_column.order;
  }
  gather_values(space, call.scalar, call.out_values, a.nnz, call.values, by_column.order.view(),
                call.conjugate);
  return {};
}

IndexBuffer transpose(Space space, const TransposeCall& call, Lifetime lifetime) {
  return with_launcher(space,
                       [&](auto launcher) { return run_transpose(launcher, call, lifetime); });
}

/// A plan keeps the transposed pattern. A single call goes straight into its result.
class Transpose {
 public:
  using In = detail::TransposeOperands;

  static OperandList list(const In& in) { return {in.a.scalar, {{"A", in.a}}}; }

  Transpose(Space space, const In& /*in*/, const Inputs& inputs, Mode mode, Lifetime lifetime)
      : shape_{inputs[0].pattern.cols, inputs[0].pattern.rows, inputs[0].pattern.nnz},
        conjugate_(conjugates(mode)) {
    if (!transposes(mode)) {
      fail("a transpose takes Mode::transpose or Mode::conjugate_transpose");
    }
    if (lifetime == Lifetime::plan || shape_.nnz == 0) {
      pattern_ = transposed(space, inputs[0].pattern, lifetime);
    }
  }

  Shape shape() const { return shape_; }
  std::size_t memory_bytes() const { return pattern_ ? pattern_->bytes() : 0; }
  void write_offsets(Space space, Indices offsets) const {
    gather_indices(space, offsets, shape_.rows + 1, pattern_.value().offsets.view());
  }

  void compute(Space space, Pass pass, const In& in, const Inputs& inputs,
               const Factor& out) const {
    const Factor& a = inputs[0];
    if (!pattern_) {
      transpose(space, {a.pattern, out.pattern, a.values, out.values, in.a.scalar, conjugate_},
                Lifetime::call);
      return;
    }
    if (pass == Pass::fill) {
      pattern_->write(space, out.pattern);
    }
    gather_values(space, in.a.scalar, out.values, shape_.nnz, a.values, pattern_->order.view(),
                  conjugate_);
  }

 private:
  Shape shape_;
  bool conjugate_;
  std::optional<DerivedPattern> pattern_;
};

}  // namespace

DerivedPattern transposed(Space space, const Pattern& a, Lifetime lifetime) {
  DerivedPattern result = DerivedPattern::with_shape(space, {a.cols, a.rows, a.nnz}, lifetime);
  if (a.nnz > 0) {
    result.order = transpose(space, {a, result.view()}, lifetime);
  }
  return result;
}

}  // namespace impl

detail::ResultPointer<detail::TransposeOperands> detail::plan_result(Space space,
                                                                     const TransposeOperands& in,
                                                                     Mode mode, Owner owner,
                                                                     Lifetime lifetime) {
  return std::make_unique<impl::MatrixOperation<impl::Transpose, TransposeOperands>>(
      space, in, mode, std::move(owner), lifetime);
}

}  // namespace reprosparse
