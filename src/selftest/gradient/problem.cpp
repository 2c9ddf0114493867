#include "selftest/gradient/problem.hpp"

namespace reprosparse::checking {

Vector reference_gradient(const Reference& r, const HostMatrix& a, Mode mode, const Vectors& x,
                          const Vectors& g) {
  const bool transposed = impl::transposes(mode);
  Vector gradient;
  for (Index i = 0; i < length(a.rows); ++i) {
    for (const Entry& entry : a.rows[i]) {
      Vector terms;
      for (Index v = 0; v < length(x); ++v) {
        const Value of_y = g[v][transposed ? entry.column : i];
        const Value of_x = x[v][transposed ? i : entry.column];
        terms.push_back(impl::conjugates(mode) ? r.multiply(r.conjugate(of_y), of_x)
                                               : r.multiply(of_y, r.conjugate(of_x)));
      }
      gradient.push_back(plain_nan(r.sum(terms, Summation::ordered)));
    }
  }
  return gradient;
}

void verify_gradient(const Target& target, const HostMatrix& a, Mode mode, const Vectors& x,
                     const Vectors& g, const Storage& storage) {
  const DeviceMatrix matrix(target, a, storage);
  const DeviceVectors of_x(target, x, storage);
  const DeviceVectors of_y(target, g, storage);
  Vector expected(matrix.raw().num_values, -7);
  const DeviceVectors out(target, {expected}, storage);
  {
    const FloatEnvironment application(target.modes);
    detail::spmv_gradient(target.space, matrix.raw(), mode, of_x.raw(), of_y.raw(), out.raw());
  }
  Index k = storage.lead;
  for (const Value value : reference_gradient(Reference(target.scalar), a, mode, x, g)) {
    expected[k++] = value;
  }
  require_same("the gradient", out.download(), Vectors{expected});
}

}  // namespace reprosparse::checking
