#include "impl/solvers/smoothers/spectrum.hpp"

#include <array>
#include <tuple>

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/solvers/dots.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

/// With 0, these are near the roots of Chebyshev's polynomial on [0, 1.1], which suppresses the
/// lower eigenvalues far sooner than plain powers do. With two, multigrid took up to 9% more
/// iterations.
constexpr double second_shift = 1.06;
constexpr double later_shifts[] = {0.34, 0.76};

/// The contract's default x, by global number.
template <class Scalar>
struct RandomStart {
  static constexpr const char* label = "ReproSparse::chebyshev::random_start";
  Scalar* x;
  RowNumbers number;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const auto bits = static_cast<double>(mix(number(i)) >> 11);
    x[i] = from_double<Scalar>(subtract(multiply(bits, 0x1p-52), 1.0));
  }
};

/// The vectors of an estimate. The first starts as a random one.
class Probe {
 public:
  Probe(Space space, Ranks& ranks, const RankMatrix& a, const Unknowns& rows)
      : space_(space),
        dots_(space, ranks, 2),
        vectors_(space, "ReproSparse::multigrid::estimate", rows.rows(), 3, a.scalar,
                 Lifetime::call) {
    visit_scalar(a.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      for_each(space, rows.rows(),
               RandomStart<Scalar>{vectors_.storage.as<Scalar>(), RowNumbers(rows)});
    });
  }

  Dense operator[](Index column) const { return vectors_[column]; }

  /// The real parts of the dots of the first two columns with the third. It waits.
  std::array<double, 2> dots() const {
    dots_.add(columns_of(vectors_, 0, 2), vectors_[2]);
    auto sums = read(space_, reinterpret_cast<const std::array<LongAccumulator, 4>*>(dots_.sums()));
    fill_indices(space_, {dots_.sums(), true}, Index{4} * LongAccumulator::size, 0);
    return {sums[0].round<double>(), sums[parts_of(vectors_.scalar)].round<double>()};
  }

 private:
  Space space_;
  Dots dots_;
  Vectors vectors_;
};

}  // namespace

Spectrum estimate_spectrum(Space space, Ranks& ranks, const RankMatrix& a, const Unknowns& rows,
                           const Dense& inverse_diagonal, bool may_be_skew) {
  const Probe at(space, ranks, a, rows);
  const Dense x = at[0];
  const Dense w = at[1];
  const Dense product = at[2];
  const auto find_w = [&] {
    a.multiply(space, 1, x, 0, product, product);
    scale(space, 1.0, inverse_diagonal, product, w);
  };
  // For w = D^-1 * A * x, the dots x . A * w and w . A * x differ by twice the skew part's square.
  Spectrum spectrum;
  find_w();
  const double both_parts = may_be_skew ? at.dots()[1] : 0;
  a.multiply(space, 1, w, 0, product, product);
  if (may_be_skew) {
    spectrum.skew = divide(subtract(both_parts, at.dots()[0]), add(both_parts, both_parts));
  }
  detail::update(space, {detail::EntryTerm::d_times_x, Weight(1.0).as(a.scalar), product,
                         inverse_diagonal, Weight(-second_shift).as(a.scalar), w, x});
  for (const auto& [shift, from, to] :
       {std::tuple{later_shifts[0], x, w}, std::tuple{later_shifts[1], w, x}}) {
    a.multiply(space, 1, from, 0, to, to,
               {real_number(1, a.scalar), inverse_diagonal, real_number(-shift, a.scalar), from});
  }
  // The Rayleigh quotient in A's inner product. A matrix that is not definite may give anything.
  find_w();
  const auto [energy, next_energy] = at.dots();
  const double top = divide(next_energy, energy);
  spectrum.top = top >= 0.5 && top <= eigenvalue_bound ? top : eigenvalue_bound;
  return spectrum;
}

}  // namespace reprosparse::impl
