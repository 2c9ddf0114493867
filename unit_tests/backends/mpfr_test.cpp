// Exact summation against MPFR.
#include <mpfr.h>

#include "selftest/reference.hpp"
#include "support/backend_test.hpp"
#include "support/hard_sums.hpp"

namespace reprosparse::test {
namespace {

double mpfr_total(const Terms& terms, bool to_single) {
  // Enough bits for every partial sum of doubles to be exact.
  constexpr mpfr_prec_t precision = 2200;
  mpfr_t sum;
  mpfr_init2(sum, precision);
  mpfr_set_zero(sum, 1);
  for (const double term : terms) {
    mpfr_add_d(sum, sum, term, MPFR_RNDN);
  }
  const double rounded = to_single ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
  mpfr_clear(sum);
  return std::isnan(rounded) ? std::numeric_limits<double>::quiet_NaN() : rounded;
}

/// The sums with a factor of 1, as a complex product makes them: NaN spreads to the other part.
Vector mpfr_totals(const std::vector<Terms>& sums, ScalarKind scalar) {
  Vector totals;
  for (const Terms& terms : sums) {
    Terms imaginary;
    for (const double term : terms) {
      imaginary.push_back(is_complex(scalar) ? term * 0 : 0);
    }
    totals.emplace_back(mpfr_total(terms, is_single(scalar)), mpfr_total(imaginary, false));
  }
  return totals;
}

ON_EACH_BACKEND_AND_TYPE(Mpfr);

TEST(MpfrAndTheReference, Agree) {
  for (const ScalarKind scalar : {ScalarKind::real32, ScalarKind::real64}) {
    const std::vector<Terms> sums = hard_sums(scalar);
    EXPECT_TRUE(same_bits(reference_result(scalar, as_rows(sums)), {mpfr_totals(sums, scalar)}));
  }
}

TEST_P(Mpfr, AgreesWithExactSpmv) {
  const std::vector<Terms> sums = hard_sums(target.scalar);
  EXPECT_TRUE(gives(as_rows(sums), mpfr_totals(sums, target.scalar)));
}

TEST_P(Mpfr, AgreesWithDot) {
  const std::vector<Terms> sums = hard_sums(target.scalar);
  Vector dots;
  for (const Terms& terms : sums) {
    dots.push_back(device_dot(target, Vector(terms.size(), 1), {terms.begin(), terms.end()}));
  }
  EXPECT_TRUE(same_bits(Vectors{dots}, Vectors{mpfr_totals(sums, target.scalar)}));
}

}  // namespace
}  // namespace reprosparse::test
