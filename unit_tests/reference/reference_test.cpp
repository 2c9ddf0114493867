// The reference, on cases small enough to do by hand, and against fingerprints from SciPy.
#include "selftest/reference.hpp"

#include <cmath>
#include <fstream>
#include <limits>

#include "selftest/gradient/problem.hpp"
#include "selftest/pinned.hpp"
#include "selftest/vectors/problem.hpp"
#include "support/backend_test.hpp"
#include "support/read_matrix.hpp"

namespace reprosparse::test {
namespace {

const Reference real(ScalarKind::real64);
const Reference single(ScalarKind::real32);
const Reference complex(ScalarKind::complex64);

Vectors spmv(const Reference& rules, Value alpha, const HostMatrix& a, const Vectors& x, Value beta,
             const Vectors& y, const SpmvOptions& options) {
  return reference_result(rules.scalar(), SpmvProblem{a, x, y, alpha, beta, options, {}});
}

/// Adding 1 to this changes nothing, and adding 2 does.
constexpr double big = 0x1p53;
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// The ordered sum of `size` terms: `big` first, ones at two places, and zeros.
double big_and_ones_at(Index size, Index first, Index second) {
  Vector terms(size);
  terms[0] = big;
  terms[first] = 1;
  terms[second] = 1;
  return real.sum(terms, Summation::ordered).re;
}

Vectors column(Vector x) { return {std::move(x)}; }

TEST(Reference, DealsTermsToEightLanes) {
  EXPECT_EQ(big_and_ones_at(17, 8, 16), big);
  EXPECT_EQ(big_and_ones_at(17, 4, 12), big + 2);
}

TEST(Reference, JoinsTheLanesInTheContractsTree) {
  EXPECT_EQ(big_and_ones_at(8, 2, 6), big + 2);
  EXPECT_EQ(big_and_ones_at(8, 1, 3), big + 2);
  EXPECT_EQ(big_and_ones_at(8, 2, 4), big);
  EXPECT_EQ(big_and_ones_at(8, 2, 3), big);
  EXPECT_EQ(big_and_ones_at(8, 4, 5), big);
}

TEST(Reference, SumsChunksOf256ByTheSameRules) {
  EXPECT_EQ(big_and_ones_at(300, 256, 264), big + 2);
  EXPECT_EQ(big_and_ones_at(300, 255, 257), big);
  EXPECT_EQ(big_and_ones_at(5000, 8 * 256, 16 * 256), big);
  EXPECT_EQ(big_and_ones_at(70'000, 256 * 256, 264 * 256), big + 2);
}

TEST(Reference, StartsEverySumFromPositiveZero) {
  EXPECT_FALSE(std::signbit(real.sum({-0.0}, Summation::ordered).re));
  EXPECT_FALSE(std::signbit(real.sum({-0.0}, Summation::exact).re));
  EXPECT_TRUE(
      same_bits(reference_product(real, filled(1, 1, -1), filled(1, 1, 0)), filled(1, 1, 0)));
}

TEST(Reference, SamplesTheGradientOnThePattern) {
  const HostMatrix a{2, {{{1, 9}}, {{1, 9}, {0, 9}}}};
  const auto gradient = [&](Mode mode) {
    return column(reference_gradient(complex, a, mode, {{{0, 1}, 2}}, {{3, 5}}));
  };
  EXPECT_TRUE(same_bits(gradient(Mode::normal), column({6, 10, {0, -5}})));
  EXPECT_TRUE(same_bits(gradient(Mode::conjugate), column({6, 10, {0, 5}})));
  EXPECT_TRUE(same_bits(gradient(Mode::transpose), column({{0, -5}, 10, 6})));
}

TEST(Reference, RoundsAnExactSumOnce) {
  EXPECT_EQ(sum_exactly({big, 1, 1}, false), big + 2);
  EXPECT_EQ(sum_exactly({big, 1}, false), big);
  EXPECT_EQ(sum_exactly({big, 3}, false), big + 4);
  EXPECT_EQ(sum_exactly({-big, -1, -0x1p-1074}, false), -big - 2);
  EXPECT_EQ(sum_exactly({0x1p1023, 0x1p1023, -0x1p1023}, false), 0x1p1023);
  EXPECT_EQ(sum_exactly({0x1p24, 1, 0x1p-100}, true), 0x1p24 + 2);
  EXPECT_EQ(sum_exactly({0x1p127, 0x1p127}, true), inf);
  EXPECT_TRUE(std::isnan(sum_exactly({inf, -inf}, false)));
}

TEST(Reference, RoundsEachFloatOperationToFloat) {
  EXPECT_EQ(single.sum({0x1p24, 1, 1}, Summation::ordered).re, 0x1p24);
  EXPECT_EQ(reference_dot(single.scalar(), {1 + 0x1p-13, -1}, {1 + 0x1p-13, 1}).re, 0x1p-12);
}

TEST(Reference, AppliesAlphaAndBeta) {
  const HostMatrix a{2, {{{0, 1}, {1, 2}}, {}}};
  const Vectors x = column({3, 4});
  EXPECT_TRUE(same_bits(spmv(real, 2, a, x, 3, column({1, 5}), {}), column({25, 15})));
  EXPECT_TRUE(same_bits(spmv(real, -1, a, x, 0, column({nan, nan}), {}), column({-11, -0.0})));
  EXPECT_TRUE(
      same_bits(spmv(real, 0, a, column({nan, nan}), 2, column({1, -nan}), {}), column({2, nan})));
}

TEST(Reference, DoesNotMultiplyByOne) {
  const Vectors y = column({{inf, 2}});
  EXPECT_TRUE(same_bits(spmv(complex, 1, filled(1, 1, 0), column({0}), 1, y, {}), y));
}

TEST(Reference, ConjugatesAndTransposes) {
  const HostMatrix a{2, {{{1, {1, 2}}, {1, {3, 4}}}, {{1, {5, 6}}, {0, {7, 8}}}}};
  EXPECT_TRUE(same_bits(complex.apply(Mode::conjugate_transpose, a),
                        {2, {{{1, {7, -8}}}, {{0, {1, -2}}, {0, {3, -4}}, {1, {5, -6}}}}}));
  EXPECT_TRUE(same_bits(
      spmv(complex, 1, filled(1, 1, {1, 2}), column({{3, 4}}), 0, column({0}), {Mode::conjugate}),
      column({{11, -2}})));
}

TEST(Reference, AddsProductsInTheOrderOfAThenB) {
  const HostMatrix b{3, {{{2, big}, {0, 7}}, {{2, 1}, {2, 1}}}};
  EXPECT_TRUE(same_bits(reference_product(real, {2, {{{0, 1}, {1, 1}}, {{1, 1}, {0, 1}}}}, b),
                        {3, {{{0, 7}, {2, big}}, {{0, 7}, {2, big + 2}}}}));
}

TEST(Reference, PutsTheIdentityFirstInAJacobiProduct) {
  const HostMatrix a{2, {{{1, -1}, {1, -1}}, {{0, 0x1p-50}}}};
  const HostMatrix b{1, {{{0, big}}, {{0, 1}}}};
  EXPECT_TRUE(
      same_bits(JacobiProblem{a, b, 0.5, {2, 4}}.reference(real), {1, {{{0, big}}, {{0, -15}}}}));
}

TEST(Reference, AssemblesDuplicatesInInputOrder) {
  const HostCoo a{
      2, 3, {{1, 2, 1}, {0, 1, -0.0}, {1, 2, 1}, {1, 0, -0.0}, {1, 2, big}, {1, 0, -0.0}}};
  EXPECT_TRUE(
      same_bits(AssemblyProblem{a}.reference(real), {3, {{{1, -0.0}}, {{0, 0}, {2, big + 2}}}}));
}

TEST(Reference, ConjugatesTheLeftSideOfADot) {
  EXPECT_TRUE(
      same_bits(column({reference_dot(complex.scalar(), {{1, 2}}, {{3, 4}})}), column({{11, -2}})));
  EXPECT_EQ(reference_norm2(complex.scalar(), {{3, 4}, {0, 12}}), 13);
}

TEST(Reference, AddsTheEntriesOfABeforeThoseOfB) {
  const HostMatrix ones{3, {{{2, 1}, {0, 5}, {2, 1}}}};
  const HostMatrix large{3, {{{2, big}, {1, -0.0}}}};
  EXPECT_TRUE(
      same_bits(SpaddProblem{ones, large}.reference(real), {3, {{{0, 5}, {1, 0}, {2, big + 2}}}}));
  EXPECT_TRUE(same_bits(SpaddProblem{large, ones, 1, 1}.reference(real),
                        {3, {{{0, 5}, {1, 0}, {2, big}}}}));
  EXPECT_TRUE(
      same_bits(SpaddProblem{ones, ones, 0, -2}.reference(real), {3, {{{0, -10}, {2, -4}}}}));
}

TEST(Reference, AssemblesExactlyIfAsked) {
  const AssemblyProblem problem{{1, 1, {{0, 0, big}, {0, 0, 1}, {0, 0, 1}}},
                                {false, Summation::exact}};
  EXPECT_TRUE(same_bits(problem.reference(real), filled(1, 1, big + 2)));
}

TEST(Reference, UpdatesEntryByEntry) {
  const auto updated = [](detail::EntryTerm term, Value beta, Value y) {
    return reference_result(ScalarKind::real64,
                            UpdateProblem{term, {{3}, {beta}}, {{4}}, {{8}}, {{y}}})[0][0]
        .re;
  };
  EXPECT_EQ(updated(detail::EntryTerm::x, -1, 2), 10);
  EXPECT_EQ(updated(detail::EntryTerm::d_times_x, 0, nan), 96);
  EXPECT_EQ(updated(detail::EntryTerm::x_over_d, 1, 1), 2.5);
  EXPECT_EQ(updated(detail::EntryTerm::one_over_x, 0, inf), 0.75);
}

TEST(Reference, SumsAGemvInOrderAndItsTransposeExactly) {
  const Vectors ones{Vector(3, 1)};
  const GemvProblem normal{Mode::normal, {}, {{big}, {1}, {1}}, ones, {{0}}};
  const GemvProblem transposed{Mode::transpose, {}, {{big, 1, 1}}, ones, {{0}}};
  EXPECT_EQ(reference_result(ScalarKind::real64, normal)[0][0].re, big);
  EXPECT_EQ(reference_result(ScalarKind::real64, transposed)[0][0].re, big + 2);
}

TEST(Reference, TakesSumsAndNorms) {
  const auto of = [](detail::Reduction kind) {
    return reference_result(ScalarKind::complex64, kind, {{3, -4}, {-1, 0}}, {});
  };
  EXPECT_TRUE(same_bits(column({of(detail::Reduction::sum)}), column({{2, -4}})));
  EXPECT_EQ(of(detail::Reduction::norm1).re, 8);
  EXPECT_EQ(of(detail::Reduction::norm_inf).re, 5);
}

TEST(Reference, GivesThePinnedFingerprints) {
  for (const ScalarKind scalar :
       {ScalarKind::real32, ScalarKind::real64, ScalarKind::complex32, ScalarKind::complex64}) {
    const Reference reference(scalar);
    const Pinned cases = pinned(scalar);
    for (const PinnedSpmv& spmv : cases.spmv) {
      EXPECT_EQ(reference.fingerprint(reference_result(scalar, spmv.problem)), spmv.fingerprint);
    }
    EXPECT_EQ(reference.fingerprint(reference_result(scalar, cases.square)),
              cases.square_fingerprint);
  }
}

/// The columns spmv, spmv_T, spmv_H, spmv_exact and square of a file's expected fingerprints.
std::vector<std::uint64_t> expected_fingerprints(const std::string& name) {
  std::ifstream table(data_dir() / "matrices" / "expected.tsv");
  std::string word;
  while (table >> word && word != name) {
  }
  std::vector<std::uint64_t> row(5);
  table >> std::hex >> row[0] >> row[1] >> row[2] >> row[3] >> word >> row[4];
  return row;
}

TEST(Reference, AgreesWithSciPyOnPublicMatrices) {
  if (!has_data()) {
    GTEST_SKIP() << "REPROSPARSE_DATA_DIR has no matrices";
  }
  for (const auto& [name, scalar] : {std::pair{"adder_dcop_05.mtx.gz", ScalarKind::real64},
                                     std::pair{"young1c.mtx.gz", ScalarKind::complex64}}) {
    const Reference reference(scalar);
    const HostMatrix a = read_matrix(name);
    const Vectors x = Inputs(scalar, 0).vectors(a.cols, 1);
    std::vector<std::uint64_t> found;
    for (const SpmvOptions& options :
         {SpmvOptions{}, SpmvOptions{Mode::transpose}, SpmvOptions{Mode::conjugate_transpose},
          SpmvOptions{Mode::normal, Summation::exact}}) {
      found.push_back(reference.fingerprint(
          reference_result(reference.scalar(), SpmvProblem{a, x, x, 1, 0, options, {}})));
    }
    found.push_back(reference.fingerprint(reference_product(reference, a, a)));
    EXPECT_EQ(found, expected_fingerprints(name)) << name;
  }
}

TEST(Comparison, NamesTheFirstDifferingEntry) {
  EXPECT_STREQ(same_bits(column({1, 0.0, 3}), column({1, -0.0, 4})).message(),
               "the result: entry (1, 0) is 0, but should be -0");
  EXPECT_FALSE(same_bits(column({nan}), column({-nan})));
  EXPECT_FALSE(same_bits(HostMatrix{2, {{{0, 1}}}}, HostMatrix{2, {{{1, 1}}}}));
  EXPECT_FALSE(same_bits(HostMatrix{2, {{{0, 1}}}}, filled(1, 2, 1)));
}

}  // namespace
}  // namespace reprosparse::test
