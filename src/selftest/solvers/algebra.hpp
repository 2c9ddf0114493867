// Serial vectors and matrices for the references of the solvers.
#pragma once

#include <cmath>
#include <functional>

#include "selftest/reductions/problem.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

using VectorMap = std::function<Vector(const Vector&)>;

class Algebra : public Reference {
 public:
  using Reference::Reference;

  Value negative(Value a) const { return stored({-a.re, -a.im}); }
  Value subtract(Value a, Value b) const { return add(a, negative(b)); }
  static double size(Value a) { return std::fabs(a.re) + std::fabs(a.im); }
  double root(double a) const { return round(std::sqrt(a)); }
  Value dot(const Vector& x, const Vector& y) const { return reference_dot(scalar(), x, y); }
  double norm(const Vector& x) const { return reference_norm2(scalar(), x); }

  Vector axpby(Value alpha, const Vector& x, Value beta, Vector y) const {
    for (Index i = 0; i < length(y); ++i) {
      y[i] = update(stored(alpha), x[i], stored(beta), y[i]);
    }
    return y;
  }

  Vector scaled(Value alpha, const Vector& x) const { return axpby(alpha, x, 0, x); }

  Vector entrywise(const Vector& d, Vector x) const {
    for (Index i = 0; i < length(x); ++i) {
      x[i] = multiply(d[i], x[i]);
    }
    return x;
  }

  Vector times(const HostMatrix& a, const Vector& x) const {
    Vector y;
    for (const Row& row : a.rows) {
      Vector terms;
      for (const Entry& entry : row) {
        terms.push_back(multiply(entry.value, x[entry.column]));
      }
      y.push_back(plain_nan(sum(terms, Summation::ordered)));
    }
    return y;
  }
};

}  // namespace reprosparse::checking
