// Exact dot products and their rounding.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/exact.hpp"
#include "impl/host/float_environment.hpp"

namespace reprosparse::detail {
namespace {

using impl::LongAccumulator;

static_assert(exact_sum_words == 2 * LongAccumulator::size);

LongAccumulator load_part(const std::int64_t* words, std::ptrdiff_t part) {
  LongAccumulator sum{};
  std::copy_n(words + part * LongAccumulator::size, LongAccumulator::size, sum.words);
  return sum;
}

template <class Real>
Number number_of(Real re, Real im) {
  const impl::Complex<Real> parts{re, im};
  Number number;
  std::memcpy(number.bytes, &parts, sizeof(parts));
  return number;
}

}  // namespace

void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) {
  impl::check_scalar("y", y.scalar, x.scalar);
  if (x.rows != y.rows || x.cols != 1 || y.cols != 1) {
    impl::fail("dot needs two vectors of one length, but x is ", impl::shape_text(x.rows, x.cols),
               " and y is ", impl::shape_text(y.rows, y.cols));
  }
  std::int64_t found[exact_sum_words] = {};
  if (x.rows > 0) {
    space.backend->dot(space, x, y, found);
  }
  // With the carries done, callers can add many such sums word by word.
  for (std::ptrdiff_t part = 0; part < 2; ++part) {
    LongAccumulator sum = load_part(found, part);
    sum.carry();
    std::copy_n(sum.words, LongAccumulator::size, words + part * LongAccumulator::size);
  }
}

Number round_exact_sum(const std::int64_t* words, ScalarKind scalar) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    return number_of(load_part(words, 0).round<Real>(), load_part(words, 1).round<Real>());
  });
}

Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar) {
  const impl::FloatEnvironment environment;
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    // Volatile, so that the root is taken while the environment stands.
    const volatile Real root = std::sqrt(load_part(words, 0).round<Real>());
    return number_of(impl::canonical(root), Real{});
  });
}

}  // namespace reprosparse::detail
