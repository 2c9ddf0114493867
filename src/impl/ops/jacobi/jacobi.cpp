// S * B, where S = I - omega * D^-1 * A keeps the entries of I apart from those of A. S becomes a
// matrix only if the back end does not form its rows as it goes.
#include "impl/checks/matrix_operation.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spgemm/product.hpp"
#include "impl/ops/spgemm/smoother_matrix.hpp"
#include "reprosparse/detail/ops/multigrid.hpp"

namespace reprosparse {
namespace impl {
namespace {

bool forms_smoother(const host::Launcher& /*launcher*/, const Inputs& inputs) {
  return host::forms_smoother(inputs[0].pattern.cols, inputs[0].stats().longest_row);
}

template <class Launcher>
bool forms_smoother(const Launcher& /*launcher*/, const Inputs& /*inputs*/) {
  return gpu::is_launcher<Launcher>;
}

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
      : product_(space, smoother(space, inputs, options, in.a.scalar, lifetime), Operand(inputs[1]),
                 {in.a.scalar, lifetime, options.memory_budget}) {}

  Shape shape() const { return product_.shape(); }
  static BlockSize block() { return {}; }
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
      return product_.multiply(space, pass, inputs[0], inputs[1], out, {in.omega, d});
    }
    product_.multiply(space, pass,
                      matrix_->fill(space, inputs[0].pattern, inputs[0].values, {in.omega, d}),
                      inputs[1], out);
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
    left.smooths = a.nnz > 0 && with_launcher(space, [&](auto launcher) {
                     return forms_smoother(launcher, inputs);
                   });
    if (left.smooths) {
      return left;
    }
    return {space, matrix_.emplace(space, a, scalar, lifetime).pattern()};
  }

  std::optional<SmootherMatrix> matrix_;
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
