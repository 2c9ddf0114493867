#include "impl/ops/jacobi/jacobi_product.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

bool forms_smoother(const host::Launcher& /*launcher*/, const Product::Operand& a) {
  return host::forms_smoother(a.pattern.cols, a.stats.longest_row);
}

template <class Launcher>
bool forms_smoother(const Launcher& /*launcher*/, const Product::Operand& /*a*/) {
  return gpu::is_launcher<Launcher>;
}

}  // namespace

Product::Operand JacobiProduct::left_factor(Space space, Product::Operand a,
                                            const Product::Terms& terms) {
  a.smooths = a.pattern.nnz > 0 &&
              with_launcher(space, [&](auto launcher) { return forms_smoother(launcher, a); });
  if (a.smooths) {
    return a;
  }
  return {space, matrix_.emplace(space, a.pattern, terms.scalar, terms.lifetime).pattern()};
}

void JacobiProduct::multiply(Space space, Pass pass, const Factor& a, const Factor& b,
                             const Factor& c, const Smoother& smoother) {
  if (matrix_) {
    product_.multiply(space, pass, matrix_->fill(space, a.pattern, a.values, smoother), b, c);
  } else {
    product_.multiply(space, pass, a, b, c, smoother);
  }
}

}  // namespace reprosparse::impl
