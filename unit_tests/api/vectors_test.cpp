// The vector kernels on Views, and what Kokkos Tools sees of the public calls.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"

namespace reprosparse::test {
namespace {

using Real = detail::real_of<Usual>;
using Vector = Kokkos::View<Usual*>;

class VectorApi : public testing::Test {
 protected:
  template <class View>
  void expect(const View& found, const checking::Vector& expected) const {
    EXPECT_EQ(fingerprint(exec, found), fingerprint(exec, vector_view<Usual>(expected)));
  }

  template <class T>
  static T value_of(const Kokkos::View<T>& view) {
    T value{};
    Kokkos::deep_copy(value, view);
    return value;
  }

  Exec exec;
  Workspace workspace{exec};
  Vector x = vector_view<Usual>({1, -2, 2});
  Vector y = vector_view<Usual>({4, 8, 16});
};

TEST_F(VectorApi, UpdatesEntries) {
  const Vector z("z", 3);
  axpby(exec, 2, x, 0.5, y, z);
  expect(z, {4, 0, 12});
  axpby(exec, 1, x, -1, z);
  expect(z, {-3, -2, -10});
  scale(exec, 3, y, z);
  scale(exec, 0.5, z);
  expect(z, {6, 12, 24});
  multiply_entries(exec, 2, y, y, 1, z);
  expect(z, {38, 140, 536});
  multiply_entries(exec, y, y, z);
  divide_entries(exec, z, y, z);
  reciprocal(exec, z, z);
  expect(z, {0.25, 0.125, 0.0625});
}

TEST_F(VectorApi, ReturnsSumsAndNorms) {
  EXPECT_EQ(sum(exec, x), Usual(1));
  EXPECT_EQ(norm1(exec, x), 5);
  EXPECT_EQ(norm_inf(exec, x), 2);
}

TEST_F(VectorApi, KeepsScalarsOnTheDevice) {
  const Kokkos::View<Usual> product("product");
  const Kokkos::View<Real> norm("norm");
  dot(exec, x, y, product, workspace);
  norm2(exec, x, norm, workspace);
  axpby(exec, product, x, norm, y);
  expect(y, {32, -16, 88});
  sum(exec, y, product, workspace);
  EXPECT_EQ(value_of(product), Usual(104));
  norm1(exec, y, norm, workspace);
  EXPECT_EQ(value_of(norm), 136);
  norm_inf(exec, y, norm, workspace);
  EXPECT_EQ(value_of(norm), 88);
}

TEST_F(VectorApi, OrthogonalisesAgainstABasis) {
  const Kokkos::View<Usual**, Kokkos::LayoutRight> basis("basis", 3, 2);
  scale(exec, 1, vector_view<Usual>({1, 0, 0}), Kokkos::subview(basis, Kokkos::ALL, 0));
  scale(exec, 1, vector_view<Usual>({0, 0, 1}), Kokkos::subview(basis, Kokkos::ALL, 1));
  const Vector dots("dots", 2);
  const Vector again("again", 2);
  dot(exec, basis, y, dots, workspace);
  gemv(exec, 1, basis, y, 0, again, Mode::conjugate_transpose);
  expect(dots, {4, 16});
  expect(again, {4, 16});
  gemv(exec, -1, basis, dots, 1, y, Mode::normal, workspace);
  expect(y, {0, 8, 0});
  scale(exec, dots, basis);
  expect(Kokkos::subview(basis, Kokkos::ALL, 1), {0, 0, 16});
}

std::vector<std::string> regions;
int depth = 0;

TEST_F(VectorApi, KokkosToolsSeesARegionAroundEachCallEvenIfItThrows) {
  namespace tools = Kokkos::Tools::Experimental;
  const auto a = csr_of<Usual>({3, {{{0, 1}}, {{1, 1}}, {{2, 1}}}});
  tools::set_push_region_callback([](const char* name) {
    if (depth++ == 0) {
      regions.emplace_back(name);
    }
  });
  tools::set_pop_region_callback([] { --depth; });
  spmv(exec, a, x, y);
  spgemm(exec, a, a);
  SpaddPlan(exec, a, a).numeric(exec, 1, a, 1, a);
  norm1(exec, x);
  EXPECT_THROW(axpby(exec, 1, x, 1, Vector("short", 2)), Error);
  tools::set_push_region_callback(nullptr);
  tools::set_pop_region_callback(nullptr);
  EXPECT_EQ(depth, 0);
  EXPECT_THAT(regions,
              testing::ElementsAre("ReproSparse::spmv", "ReproSparse::spgemm",
                                   "ReproSparse::spadd::symbolic", "ReproSparse::spadd::numeric",
                                   "ReproSparse::norm1", "ReproSparse::axpby"));
}

}  // namespace
}  // namespace reprosparse::test
