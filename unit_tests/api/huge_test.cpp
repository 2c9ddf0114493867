// More than 2^31 entries, made and checked on the device. That takes 32 GB, so without
// REPROSPARSE_HUGE_TESTS=1 the tests run in miniature and then report that they were skipped.
// All values are small integers, whose sums are exact in any order.
#include <gtest/gtest.h>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {

using Huge = CsrMatrix<Usual, Exec, int, std::int64_t>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

KOKKOS_INLINE_FUNCTION int value_at(Index k) { return static_cast<int>(k % 7) + 1; }

/// Row i has `width` adjacent columns from i * `slope`, and the last row has `last` of them.
Huge make_bands(Index rows, Index width, Index last, Index slope) {
  const Index nnz = (rows - 1) * width + last;
  const auto bare = Kokkos::view_alloc(Kokkos::WithoutInitializing, "huge");
  Huge a{rows, (rows - 1) * slope + last, decltype(Huge::offsets)(bare, rows + 1),
         decltype(Huge::columns)(bare, nnz), decltype(Huge::values)(bare, nnz)};
  Kokkos::parallel_for(
      Range(0, rows + 1), KOKKOS_LAMBDA(Index i) { a.offsets(i) = i < rows ? i * width : nnz; });
  Kokkos::parallel_for(
      Range(0, nnz), KOKKOS_LAMBDA(Index k) {
        const Index row = k / width < rows ? k / width : rows - 1;
        a.columns(k) = static_cast<int>(row * slope + k - row * width);
        a.values(k) = value_at(k);
      });
  return a;
}

Index wrong_rows(const Huge& a, const Kokkos::View<Usual*>& y) {
  Index wrong = 0;
  Kokkos::parallel_reduce(
      Range(0, a.rows),
      KOKKOS_LAMBDA(Index i, Index & count) {
        int sum = 0;
        for (Index k = a.offsets(i); k < a.offsets(i + 1); ++k) {
          sum += value_at(k) * value_at(a.columns(k));
        }
        count += y(i) == Usual(sum) ? 0 : 1;
      },
      wrong);
  return wrong;
}

/// C must be the dense product of bands with two columns and two rows.
Index wrong_entries(const Huge& c) {
  Index wrong = 0;
  Kokkos::parallel_reduce(
      Range(0, c.rows * c.cols),
      KOKKOS_LAMBDA(Index k, Index & count) {
        const Index i = k / c.cols;
        const Index j = k % c.cols;
        const int sum = value_at(2 * i) * value_at(j) + value_at(2 * i + 1) * value_at(c.cols + j);
        const bool right =
            c.offsets(i + 1) == (i + 1) * c.cols && c.columns(k) == j && c.values(k) == Usual(sum);
        count += right ? 0 : 1;
      },
      wrong);
  return wrong;
}

namespace {

constexpr const char* miniature = "ran in miniature: set REPROSPARSE_HUGE_TESTS=1 for 2^31 entries";

Index scaled(Index rows) { return huge_tests_wanted() ? rows : rows / 10'000; }

TEST(HugeMatrices, SpmvTakesMoreThan2To31Entries) {
  const Exec exec;
  const Huge a = make_bands(scaled(80'000'000), 27, 100'000, 1);
  const auto x = make_bands(1, a.cols, a.cols, 0).values;
  const Kokkos::View<Usual*> y("y", a.rows);
  for (const Summation summation : all_summations) {
    spmv(exec, a, x, y, {Mode::normal, summation});
    EXPECT_EQ(wrong_rows(a, y), 0);
    Kokkos::deep_copy(y, 0);
    SpmvPlan(exec, a, {Mode::normal, summation}).apply(exec, a, x, y);
    EXPECT_EQ(wrong_rows(a, y), 0);
    Kokkos::deep_copy(y, 0);
  }
  if (!huge_tests_wanted()) {
    GTEST_SKIP() << miniature;
  }
  EXPECT_GT(a.values.size(), std::size_t{1} << 31);
}

TEST(HugeMatrices, SpgemmMakesMoreThan2To31Entries) {
  const Exec exec;
  for (const auto& [rows, cols] : {std::pair{46'400, 46'400}, std::pair{21'500'000, 100}}) {
    const Huge a = make_bands(scaled(rows), 2, 2, 0);
    const Huge b = make_bands(2, cols, cols, 0);
    SpgemmPlan plan(exec, a, b);
    ASSERT_EQ(plan.nnz(), a.rows * cols);
    const Huge c = plan.numeric(exec, a, b);
    EXPECT_EQ(wrong_entries(c), 0);
    Kokkos::deep_copy(c.values, 0);
    plan.numeric(exec, a, b, c);
    EXPECT_EQ(wrong_entries(c), 0);
  }
  if (!huge_tests_wanted()) {
    GTEST_SKIP() << miniature;
  }
}

}  // namespace
}  // namespace reprosparse::test
