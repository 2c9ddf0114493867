// S * B, where S = I - omega * D^-1 * A keeps the entries of I apart from those of A. S becomes a
// matrix only if the back end does not form its rows as it goes.
#include "impl/checks/matrix_operation.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spgemm/product.hpp"
#include "reprosparse/detail/ops/multigrid.hpp"

namespace reprosparse {
namespace impl {
namespace {

/// The pattern of I - omega * D^-1 * A: each row of A with the diagonal put in front.
/// It runs over the rows, and one more for the last offset.
struct SmootherPattern {
  static constexpr const char* label = "ReproSparse::jacobi::pattern";
  Pattern out;
  Pattern a;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index begin = a.nnz == 0 ? 0 : a.offsets[row];
    out.offsets.set(row, begin + row);
    if (row == a.rows) {
      return;
    }
    out.columns.set(begin + row, row);
    const Index end = a.nnz == 0 ? 0 : a.offsets[row + 1];
    for (Index k = begin; k < end; ++k) {
      out.columns.set(k + row + 1, a.columns[k]);
    }
  }
};

template <class Scalar>
struct SmootherValues {
  static constexpr const char* label = "ReproSparse::jacobi::values";
  Factor out;
  const Scalar* a_values;
  Smoother smoother;

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    const SmootherRow<Scalar> entries(smoother, row);
    static_cast<Scalar*>(out.values)[k] =
        k == out.pattern.offsets[row] ? one<Scalar>() : entries(a_values[k - row - 1]);
  }
};

class Jacobi {
 public:
  using In = detail::JacobiOperands;
  using Operand = Product::Operand;

  static OperandList list(const In& in) {
    return {in.a.scalar,
            {{"A", in.a}, {"B", in.b}},
            {region_of("the inverse diagonal", in.inverse_diagonal)}};
  }

  Jacobi(Space space, const In& in, const Inputs& inputs, const SpgemmOptions& options,
         Lifetime lifetime)
      : budget_(options.memory_budget),
        product_(space, smoother(space, inputs, options, in.a.scalar, lifetime), Operand(inputs[1]),
                 in.a.scalar, lifetime) {}

  Shape shape() const { return product_.shape(); }
  std::size_t memory_bytes() const {
    return product_.memory_bytes() + (matrix_ ? matrix_->bytes() : 0);
  }
  void write_offsets(Space space, Indices offsets) const { product_.write_offsets(space, offsets); }

  void compute(Space space, Pass pass, const In& in, const Inputs& inputs, const Factor& out) {
    const Dense& d = in.inverse_diagonal;
    check_scalar("the inverse diagonal", d.scalar, in.a.scalar);
    if (d.rows != in.a.rows || d.cols != 1) {
      fail("sizes do not match: A has ", in.a.rows, " rows and the inverse diagonal is ",
           shape_text(d.rows, d.cols));
    }
    if (!matrix_) {
      return product_.multiply(space, pass, inputs[0], inputs[1], out, budget_, {in.omega, d});
    }
    const Factor s = matrix_->factor();
    visit_scalar(d.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      for_each_entry(
          space, s.pattern,
          SmootherValues<Scalar>{s, static_cast<const Scalar*>(inputs[0].values), {in.omega, d}});
    });
    product_.multiply(space, pass, s, inputs[1], out, budget_);
  }

 private:
  Operand smoother(Space space, const Inputs& inputs, const SpgemmOptions& options,
                   ScalarKind scalar, Lifetime lifetime) {
    const Pattern& a = inputs[0].pattern;
    if (a.rows > a.cols) {
      fail("a Jacobi product needs an A with no more rows than columns, not ",
           shape_text(a.rows, a.cols));
    }
    if (options.mode_a != Mode::normal || options.mode_b != Mode::normal) {
      fail("a Jacobi product takes no mode");
    }
    Operand left(inputs[0]);
    left.smooths = a.nnz > 0 && space.backend->is_host() &&
                   host::forms_smoother(left.stats.longest_row, inputs[1].stats().longest_row);
    if (left.smooths) {
      return left;
    }
    matrix_.emplace(space, Shape{a.rows, a.cols, a.nnz + a.rows}, scalar, lifetime);
    for_each(space, a.rows + 1, SmootherPattern{matrix_->pattern.view(), a});
    return {space, *matrix_};
  }

  std::optional<std::size_t> budget_;
  std::optional<Intermediate> matrix_;
  Product product_;
};

}  // namespace
}  // namespace impl

detail::ResultPointer<detail::JacobiOperands> detail::plan_result(Space space,
                                                                  const JacobiOperands& in,
                                                                  const SpgemmOptions& options,
                                                                  Owner owner, Lifetime lifetime) {
  return std::make_unique<impl::MatrixOperation<impl::Jacobi, JacobiOperands>>(
      space, in, options, std::move(owner), lifetime);
}

}  // namespace reprosparse
