#include <cmath>
#include <limits>

#include "distributed.hpp"
#include "traffic.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using TpetraReduction = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, TpetraReduction, layouts(), name_of);

/// The sum of a few numbers, as a dot with ones.
double sum_of(const std::vector<double>& numbers, Layout layout) {
  const MapPtr map = make_map(static_cast<std::int64_t>(numbers.size()), layout);
  Vector x(map);
  Vector ones(map);
  ones.putScalar(1);
  for (const Global row : map->getLocalElementList()) {
    x.replaceGlobalValue(row, numbers[row]);
  }
  return dot(x, ones);
}

TEST_P(TpetraReduction, DotsAndNormsAreThoseOfOneNode) {
  const MapPtr map = make_map(1000, GetParam());
  const std::vector<double> products = dots(*sample(map, 3), *sample(map, 3, 3));
  const std::vector<double> norms = norms2(*sample(map, 3));
  for (int j = 0; j < 3; ++j) {
    const auto x = Kokkos::subview(whole_sample(1000, 3), Kokkos::ALL, j);
    const auto y = Kokkos::subview(whole_sample(1000, 3, 3), Kokkos::ALL, j);
    EXPECT_EQ(products.at(j), reprosparse::dot(Exec(), x, y));
    EXPECT_EQ(norms.at(j), reprosparse::norm2(Exec(), x));
    EXPECT_EQ(norms.at(j), norm2(*sample(map, 3)->getVector(j)));
  }
}

TEST_P(TpetraReduction, NormsAreRightOverTheWholeRange) {
  const std::vector<double> factors{0x1p600, 1, 0, 0x1p-600};
  const auto x = sample(make_map(100, GetParam()), 4);
  const std::vector<double> usual = norms2(*x);
  x->scale(Teuchos::arrayViewFromVector(factors));
  const std::vector<double> norms = norms2(*x);
  for (std::size_t j = 0; j < factors.size(); ++j) {
    EXPECT_EQ(norms.at(j), usual.at(j) * factors[j]);
  }
  const MapPtr map = make_map(2, GetParam());
  Vector pair(map);
  for (const Global row : map->getLocalElementList()) {
    pair.replaceGlobalValue(row, row == 0 ? 0x3p-1074 : 0x4p-1074);
  }
  EXPECT_EQ(norm2(pair), 0x5p-1074);
}

TEST_P(TpetraReduction, NothingIsRoundedBetweenRanks) {
  const double huge = std::numeric_limits<double>::max();
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(sum_of({huge, huge, 0x1p-1074, -huge, -huge}, GetParam()), 0x1p-1074);
  EXPECT_EQ(sum_of({-1, -0x1p-53, -0x1p-200}, GetParam()), -1 - 0x1p-52);
  EXPECT_EQ(sum_of({infinity, 1, infinity}, GetParam()), infinity);
  EXPECT_TRUE(std::isnan(sum_of({infinity, 1, -infinity}, GetParam())));
  EXPECT_EQ(sum_of({}, GetParam()), 0);
}

TEST_P(TpetraReduction, FingerprintsAreThoseOfOneNode) {
  const Whole a = generators::generate("wide:30:200:9");
  EXPECT_EQ(fingerprint(*distribute(a, GetParam())), reprosparse::fingerprint(Exec(), one_node(a)));
  EXPECT_EQ(fingerprint(*sample(make_map(50, GetParam()), 2)),
            reprosparse::fingerprint(Exec(), whole_sample(50, 2)));
}

TEST(ReplicatedVectors, CountOnce) {
  const auto x = sample(Teuchos::rcp(new Map(50, 0, world(), Tpetra::LocallyReplicated)));
  const auto whole = Kokkos::subview(whole_sample(50), Kokkos::ALL, 0);
  EXPECT_EQ(norms2(*x).at(0), reprosparse::norm2(Exec(), whole));
  EXPECT_EQ(fingerprint(*x), reprosparse::fingerprint(Exec(), whole));
}

TEST(Allreduces, AreOneForEachReductionAndAtMostOneForAnApply) {
  if (world()->getSize() == 1) {
    GTEST_SKIP() << "needs two ranks";
  }
  const auto a = distribute(generators::generate("poisson7:4"), Layout::scattered);
  const Operator<double> checked(a);
  const Operator<double> unchecked(a, {Summation::ordered, false});
  const auto x = sample(a->getDomainMap(), 3);
  const auto y = sample(a->getRangeMap(), 3);
  const auto allreduces = [](const auto& work) {
    perf::take_traffic();
    work();
    return perf::take_traffic().allreduces;
  };
  EXPECT_EQ(allreduces([&] { dots(*x, *y); }), 1);
  EXPECT_EQ(allreduces([&] { norms2(*x); }), 1);
  EXPECT_EQ(allreduces([&] { fingerprint(*a); }), 1);
  EXPECT_EQ(allreduces([&] { checked.apply(*x, *y); }), 1);
  EXPECT_EQ(allreduces([&] { unchecked.apply(*x, *y); }), 0);
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
