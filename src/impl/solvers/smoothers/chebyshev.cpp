#include "impl/solvers/smoothers/chebyshev.hpp"

#include <algorithm>
#include <utility>

#include "impl/checks/arguments.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/solvers/smoothers/spectrum.hpp"

namespace reprosparse::impl {
namespace {

/// By its series, since math libraries differ in the last bit.
double cosine(double angle) {
  double sum = 1;
  for (int k = 30; k > 0; k -= 2) {
    sum = subtract(1.0, divide(multiply(sum, multiply(angle, angle)), k * (k - 1.0)));
  }
  return sum;
}

/// The roots of Chebyshev's polynomial on an interval, in Leja's order: each is the farthest from
/// those before it, so that no partial product grows large.
std::vector<double> chebyshev_roots(double low, double high, int degree) {
  constexpr double pi = 0x1.921fb54442d18p1;
  std::vector<double> roots;
  for (int k = 0; k < degree; ++k) {
    const double place = cosine(divide(multiply(pi, k + 0.5), degree));
    roots.push_back(multiply(add(add(high, low), multiply(subtract(high, low), place)), 0.5));
  }
  for (auto next = roots.begin() + 1; next < roots.end(); ++next) {
    const auto distance = [&](double root) {
      double product = 1;
      std::for_each(roots.begin(), next, [&](double other) {
        product = multiply(product, magnitude(subtract(root, other)));
      });
      return product;
    };
    std::iter_swap(next, std::max_element(next, roots.end(), [&](double a, double b) {
                     return distance(a) < distance(b);
                   }));
  }
  return roots;
}

}  // namespace

int checked_degree(const char* name, int degree) {
  constexpr int most = 32;
  if (degree < 1 || degree > most) {
    fail(name, " is ", degree, "; it must be from 1 to ", most);
  }
  return degree;
}

Chebyshev::Chebyshev(Vectors inverse_diagonal, double top, double ratio, int degree)
    : inverse_diagonal_(std::move(inverse_diagonal)) {
  // The polynomial stays below 1 up to high + low, so it is safe however low the estimate was.
  const double safe = divide(multiply(eigenvalue_bound, ratio), add(ratio, 1.0));
  const double high = std::clamp(multiply(top, 1.1), safe, eigenvalue_bound);
  for (const double root : chebyshev_roots(divide(high, ratio), high, degree)) {
    weights_.push_back(divide(1.0, root));
  }
}

void Chebyshev::smooth_from_zero(Space space, const RankMatrix& a, const Dense& b, Dense& x,
                                 Dense& spare) const {
  scale(space, weights_[0], inverse_diagonal_, b, x);
  smooth(space, a, b, x, spare, 1);
}

void Chebyshev::smooth(Space space, const RankMatrix& a, const Dense& b, Dense& x, Dense& spare,
                       int first_step) const {
  for (int step = first_step; step < degree(); ++step) {
    a.multiply(
        space, -1, x, 1, b, spare,
        {real_number(weights_[step], x.scalar), inverse_diagonal_, real_number(1, x.scalar), x});
    std::swap(x, spare);
  }
}

}  // namespace reprosparse::impl
