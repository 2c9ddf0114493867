// The checks of a Jacobi product.
#include "impl/checks/matrix_operation.hpp"
#include "impl/ops/jacobi/jacobi_product.hpp"
#include "reprosparse/detail/ops/multigrid.hpp"

namespace reprosparse {
namespace impl {
namespace {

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
      : product_(space, checked(inputs[0], options), Operand(inputs[1]),
                 {in.a.scalar, lifetime, options.memory_budget}) {}

  Shape shape() const { return product_.shape(); }
  static BlockSize block() { return {}; }
  std::size_t memory_bytes() const { return product_.memory_bytes(); }
  void write_offsets(Space space, Indices offsets) const { product_.write_offsets(space, offsets); }

  void compute(Space space, Pass pass, const In& in, const Inputs& inputs, const Factor& out) {
    const Dense& d = in.inverse_diagonal;
    check_scalar("the inverse diagonal", d.scalar, in.a.scalar);
    if (d.rows != in.a.rows || d.cols != 1) {
      fail("sizes do not match: A has ", in.a.rows, " rows and the inverse diagonal is ",
           shape_text(d.rows, d.cols));
    }
    product_.multiply(space, pass, inputs[0], inputs[1], out, {in.omega, d});
  }

 private:
  static Operand checked(const Input& input, const SpgemmOptions& options) {
    const Pattern& a = input.pattern;
    if (a.rows > a.cols) {
      fail("a Jacobi product needs an A with no more rows than columns, not ",
           shape_text(a.rows, a.cols));
    }
    if (options.mode_a != Mode::normal || options.mode_b != Mode::normal) {
      fail("a Jacobi product takes no mode");
    }
    return Operand(input);
  }

  JacobiProduct product_;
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
