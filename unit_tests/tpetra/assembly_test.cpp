#include "distributed.hpp"

namespace reprosparse::tpetra::testbed {
namespace {

using ElementAssembly = EachLayout;
INSTANTIATE_TEST_SUITE_P(Maps, ElementAssembly, layouts(), name_of);

/// This rank's share of some elements.
template <class Order = Kokkos::LayoutRight>
struct SomeElements {
  Kokkos::View<int**, Order, Kokkos::HostSpace> unknowns;
  Kokkos::View<double***, Order, Kokkos::HostSpace> matrices;
  Kokkos::View<double**, Order, Kokkos::HostSpace> loads;

  /// Seeded, among 50 unknowns. Some are constrained, and some repeat within an element.
  SomeElements(const MapPtr& elements, int seed) {
    const std::size_t count = elements->getLocalNumElements();
    unknowns = decltype(unknowns)("unknowns", count, 4);
    matrices = decltype(matrices)("matrices", count, 4, 4);
    loads = decltype(loads)("loads", count, 4);
    for (int e = 0; e < static_cast<int>(count); ++e) {
      const Global number = elements->getGlobalElement(e);
      for (int i = 0; i < 4; ++i) {
        unknowns(e, i) = static_cast<int>(fingerprint_entry(number, i, 0.0) % 50) - 5;
        loads(e, i) = wide_number(number, 16 + i, seed);
        for (int j = 0; j < 4; ++j) {
          matrices(e, i, j) = wide_number(number, 4 * i + j, seed);
        }
      }
    }
  }
};

TEST_P(ElementAssembly, ContributionsAreRoundedOnceAndUnnamedRowsGetTheDiagonal) {
  const MapPtr rows = make_map(3, GetParam());
  const MapPtr elements = make_map(3, Layout::scattered);
  const std::size_t count = elements->getLocalNumElements();
  const Kokkos::View<Global**, Kokkos::HostSpace> unknowns("unknowns", count, 3);
  const Kokkos::View<double***, Kokkos::HostSpace> matrices("matrices", count, 3, 3);
  const Kokkos::View<double**, Kokkos::HostSpace> loads("loads", count, 3);
  for (int e = 0; e < static_cast<int>(count); ++e) {
    const double term = std::array{0x1p70, 1.0, -0x1p70}[elements->getGlobalElement(e)];
    for (int i = 0; i < 3; ++i) {
      unknowns(e, i) = std::array{2, -1, 0}[i];
      loads(e, i) = term * (i + 1);
      for (int j = 0; j < 3; ++j) {
        matrices(e, i, j) = term * (3 * i + j + 1);
      }
    }
  }
  AssemblyPlan<Crs> plan(rows, unknowns);
  EXPECT_EQ(fingerprint(*plan.numeric(matrices, 5)),
            fingerprint_entry(0, 0, 9.0) + fingerprint_entry(0, 2, 7.0) +
                fingerprint_entry(1, 1, 5.0) + fingerprint_entry(2, 0, 3.0) +
                fingerprint_entry(2, 2, 1.0));
  const auto b = sample(rows);
  plan.numeric_into(loads, *b);
  EXPECT_EQ(fingerprint(*b), fingerprint_entry(0, 0, 3.0) + fingerprint_entry(1, 0, 0.0) +
                                 fingerprint_entry(2, 0, 1.0));
}

TEST_P(ElementAssembly, NeitherThePartitionNorTheOrderOfElementsMatters) {
  const MapPtr all = make_map(200, Layout::contiguous, alone());
  const MapPtr mine = make_map(200, GetParam() == Layout::gaps ? Layout::scattered : Layout::gaps);
  AssemblyPlan<Crs> one(make_map(50, Layout::contiguous, alone()), SomeElements(all, 0).unknowns);
  AssemblyPlan<Crs> plan(make_map(50, GetParam()), SomeElements(mine, 0).unknowns);
  const auto a = plan.numeric(SomeElements(mine, 0).matrices);
  for (int seed = 0; seed < 4; ++seed) {
    const SomeElements whole(all, seed);
    const SomeElements<Kokkos::LayoutLeft> part(mine, seed);
    const auto expected = one.numeric(whole.matrices);
    if (seed > 0) {
      plan.numeric_into(part.matrices, *a);
    }
    EXPECT_EQ(fingerprint(*a), fingerprint(*expected));
    EXPECT_EQ(fingerprint(*plan.numeric(part.matrices)), fingerprint(*expected));
    // Each column of the matrices serves as a load.
    const auto b = sample(a->getRowMap(), 4);
    const auto expected_b = sample(expected->getRowMap(), 4);
    plan.numeric_into(part.matrices, *b);
    one.numeric_into(whole.matrices, *expected_b);
    EXPECT_EQ(fingerprint(*b), fingerprint(*expected_b));
  }
}

TEST(ElementAssemblyError, AMistakeOnOneRankLeavesTheMatrixUntouchedAndThePlanUsable) {
  const MapPtr rows = make_map(50, Layout::scattered);
  const MapPtr elements = make_map(70, Layout::contiguous);
  const SomeElements first(elements, 0);
  const SomeElements second(elements, 1);
  const SomeElements more(make_map(140, Layout::contiguous), 1);
  AssemblyPlan<Crs> plan(rows, first.unknowns);
  const auto a = plan.numeric(first.matrices);
  const auto foreign = AssemblyPlan<Crs>(rows, first.unknowns).numeric(first.matrices);
  expect_error(from_last_rank("the number of elements is"),
               [&] { plan.numeric_into((on_last_rank() ? more : second).matrices, *a); });
  expect_error(from_last_rank("the matrix is not on this plan's graph"),
               [&] { plan.numeric_into(second.matrices, on_last_rank() ? *foreign : *a); });
  expect_error("b is not distributed by the plan's map",
               [&] { plan.numeric_into(first.loads, *sample(elements)); });
  EXPECT_EQ(fingerprint(*a), fingerprint(*foreign));
  plan.numeric_into(second.matrices, *a);
  EXPECT_NE(fingerprint(*a), fingerprint(*foreign));

  if (on_last_rank()) {
    first.unknowns(0, 0) = 50;
  }
  expect_error(from_last_rank("index 50 is missing"),
               [&] { const AssemblyPlan<Crs> refused(rows, first.unknowns); });
}

}  // namespace
}  // namespace reprosparse::tpetra::testbed
