#include "impl/ops/triangular/host/substitute.hpp"

#include "impl/launch/host/workers.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/numerics/row_sum.hpp"

namespace reprosparse::impl::host {
namespace {

template <class Scalar>
void substitute_one(const Terms& terms, const TriangularOptions& options, const Scalar* values,
                    const Scalar* b, Index b_stride, Scalar* x, Index x_stride) {
  const TermsView view = terms.view();
  const SummedValues diagonal = terms.diagonal();
  const Direction direction{view.rows, terms.side() == Side::lower};
  const bool conjugate = conjugates(options.mode);
  const auto term = [&](Index k) {
    return multiply(conjugate_if(conjugate, values[view.order.or_identity(k)]),
                    x[view.columns[k] * x_stride]);
  };
  for (Index step = 0; step < view.rows; ++step) {
    const Index row = direction(step);
    const Scalar z = subtract(b[row * b_stride], row_sum<Summation::ordered, Scalar>(
                                                     view.begins[row], view.ends[row], term));
    x[row * x_stride] =
        canonical(options.unit_diagonal ? z : divide(z, diagonal.of(row, values, conjugate)));
  }
}

}  // namespace

void substitute(Space space, const Terms& terms, const TriangularOptions& options,
                const void* values, const Dense& b, const Dense& x) {
  visit_scalar(x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    Workers(space, (terms.rows() + terms.count()) * x.cols)
        .run("ReproSparse::triangular::substitute", x.cols, [&](Index vector, int /*worker*/) {
          substitute_one(terms, options, static_cast<const Scalar*>(values),
                         &Strided<const Scalar>(b)(0, vector), b.row_stride,
                         &Strided<Scalar>(x)(0, vector), x.row_stride);
        });
  });
}

}  // namespace reprosparse::impl::host
