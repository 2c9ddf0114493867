// Included ahead of Kokkos Kernels, which would make it a system header and hide its warnings.
#include <reprosparse/kokkos_kernels/spgemm.hpp>

#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <numeric>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "kokkos_kernels/fixture.hpp"

namespace reprosparse::test {
namespace {

// From a NumPy model of the contract.
constexpr std::uint64_t product_fingerprint = 0xb1149114b44d7aef;

class SpgemmHook : public Hook {
 protected:
  SpgemmHook() { handle.create_spgemm_handle(); }

  void symbolic() { KokkosSparse::spgemm_symbolic(handle, a, false, b, false, c); }
  void numeric() { KokkosSparse::spgemm_numeric(handle, a, false, b, false, c); }

  template <class Diagonal>
  void jacobi(double omega, const Diagonal& inverse_diagonal) {
    const Dense<std::size_t*> offsets("offsets", a.numRows() + 1);
    Kokkos::deep_copy(offsets, c.graph.row_map);
    KokkosSparse::Experimental::spgemm_jacobi(
        &handle, a.numRows(), b.numRows(), b.numCols(), a.graph.row_map, a.graph.entries, a.values,
        false, b.graph.row_map, b.graph.entries, b.values, false, offsets, c.graph.entries,
        c.values, omega, inverse_diagonal);
  }

  Crs<> a = random_matrix(101, 101, 1);
  Crs<> b = random_matrix(101, 211, 5);
  Crs<> c;
  KernelHandle handle;
};

template <class Matrix>
void expect_our_one_shot_product() {
  kokkos_kernels::reset_counters();
  const auto a = random_matrix<Matrix>(53, 101, 1);
  const auto b = random_matrix<Matrix>(101, 211, 5);
  EXPECT_EQ(bits(KokkosSparse::spgemm<Matrix>(a, false, b, false)), bits(spgemm(Exec(), a, b)));
  EXPECT_EQ(counters().spgemm_one_shot, 1U);
}

TEST_F(Hook, OneShotSpgemmTakesEveryType) {
  expect_our_one_shot_product<Crs<double, std::int64_t, int>>();
#if REPROSPARSE_HAS_FLOAT
  expect_our_one_shot_product<Crs<float, int, int>>();
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT
  expect_our_one_shot_product<Crs<Kokkos::complex<float>, int, std::int64_t>>();
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  expect_our_one_shot_product<Crs<Kokkos::complex<double>, std::int64_t, std::size_t>>();
#endif
}

TEST_F(SpgemmHook, OneShotGivesTheContractsBits) {
  EXPECT_EQ(bits(KokkosSparse::spgemm<Crs<>>(a, false, b, false)), product_fingerprint);
  EXPECT_EQ(counters().spgemm_one_shot, 1U);
}

TEST_F(SpgemmHook, OurOwnApiTakesAndReturnsACrsMatrix) {
  const auto product = spgemm<Crs<>>(Exec(), a, b);
  static_assert(std::is_same_v<decltype(product), const Crs<>>);
  EXPECT_EQ(product.numRows(), 101);
  EXPECT_EQ(product.numCols(), 211);
  EXPECT_EQ(bits(product), product_fingerprint);

  // A plan shares the matrices' own arrays, and writes into those of the result.
  SpgemmPlan plan(Exec(), a, b);
  EXPECT_GT(a.graph.entries.use_count(), 1);
  c = plan.numeric<Crs<>>(Exec(), a, b);
  const auto values = c.values;
  Kokkos::deep_copy(values, 0);
  plan.numeric(Exec(), a, b, c);
  EXPECT_EQ(bits(values), bits(product.values));
}

TEST_F(SpgemmHook, EveryAlgorithmButDebugIsTaken) {
  using namespace KokkosSparse;
  for (const auto algorithm : {SPGEMM_DEFAULT, SPGEMM_SERIAL, SPGEMM_KK, SPGEMM_KK_MEMORY}) {
    handle.create_spgemm_handle(algorithm);
    symbolic();
    numeric();
    EXPECT_EQ(bits(c), product_fingerprint);
    EXPECT_TRUE(handle.get_spgemm_handle()->are_entries_computed());
  }
  EXPECT_EQ(counters().spgemm_symbolic, 4U);
  EXPECT_EQ(counters().spgemm_numeric, 4U);
  EXPECT_EQ(counters().bypassed, 0U);
}

TEST_F(SpgemmHook, DebugIsLeftToKokkosKernelsWhichFindsTheSamePattern) {
  handle.create_spgemm_handle(KokkosSparse::SPGEMM_DEBUG);
  KokkosSparse::sort_crs_matrix(a);
  KokkosSparse::sort_crs_matrix(b);
  symbolic();
  numeric();
  EXPECT_EQ(counters().bypassed, 2U);
  EXPECT_EQ(counters().spgemm_symbolic + counters().spgemm_numeric, 0U);
  const auto ours = spgemm(Exec(), a, b);
  EXPECT_EQ(bits(Csr{101, 211, c.graph.row_map, c.graph.entries, ours.values}), bits(ours));
}

TEST_F(SpgemmHook, ABlockProductIsTakenAndLaidOutAsKokkosKernelsOwn) {
  using namespace KokkosSparse;
  using Blocks = Experimental::BsrMatrix<double, int, Device, void, std::size_t>;
  sort_crs_matrix(a);
  // Sums of small integers are exact in any order.
  std::vector<double> integers(4 * a.nnz());
  std::iota(integers.begin(), integers.end(), 1);
  const Blocks factor("A", 101, 101, a.nnz(), to_view<Values>(integers), a.graph.row_map,
                      a.graph.entries, 2);
  const auto square = [&](SPGEMMAlgorithm algorithm) {
    handle.create_spgemm_handle(algorithm);
    Blocks product;
    block_spgemm_symbolic(handle, factor, false, factor, false, product);
    block_spgemm_numeric(handle, factor, false, factor, false, product);
    return bits(product.values);
  };
  const auto expected = square(SPGEMM_DEBUG);
  EXPECT_EQ(square(SPGEMM_DEFAULT), expected);
  EXPECT_EQ(square(SPGEMM_KK), expected);
  EXPECT_EQ(counters().spgemm_symbolic, 2U);
  EXPECT_EQ(counters().spgemm_numeric, 2U);
  EXPECT_EQ(counters().bypassed, 2U);
}

TEST_F(SpgemmHook, AfterAnotherSymbolicPhaseTheColumnsAreWrittenAgain) {
  symbolic();
  numeric();
  Kokkos::deep_copy(c.graph.entries, 0);
  sparse::spgemm_symbolic(&handle, 101, 101, 211, a.graph.row_map, a.graph.entries, false,
                          b.graph.row_map, b.graph.entries, false, Offsets("offsets", 102));
  numeric();
  EXPECT_EQ(bits(c), product_fingerprint);
}

TEST_F(SpgemmHook, RepeatedNumericFollowsNewValues) {
  symbolic();
  numeric();
  randomised(a.values, 7);
  numeric();
  EXPECT_EQ(bits(c), bits(spgemm(Exec(), a, b)));
  b.values = randomised(Crs<>::values_type("values", b.nnz()), 8);
  numeric();
  EXPECT_EQ(bits(c), bits(spgemm(Exec(), a, b)));
  EXPECT_EQ(counters().spgemm_numeric, 1U);
  EXPECT_EQ(counters().spgemm_repeated_numeric, 2U);
}

TEST_F(SpgemmHook, LaterPhasesFollowASortOfEitherFactor) {
  const auto inverse_diagonal = randomised(Dense<double**>("inverse", 101, 1), 9);
  for (const bool smooths : {false, true}) {
    a = random_matrix(101, 101, 1);
    b = random_matrix(101, 211, 5);
    handle.create_spgemm_handle();
    symbolic();
    for (Crs<>* factor : {&a, &b}) {
      for (int call = 0; call < 3; ++call) {
        smooths ? jacobi(0.7, inverse_diagonal) : numeric();
      }
      sorted(*factor);
      smooths ? jacobi(0.7, inverse_diagonal) : numeric();
      EXPECT_EQ(bits(c), bits(smooths ? reprosparse::jacobi(Exec(), 0.7, inverse_diagonal, a, b)
                                      : spgemm(Exec(), a, b)));
    }
  }
}

TEST_F(SpgemmHook, ABlockOfRowsIsAFactorLikeAnyOther) {
  a = rows_of(a, 20, 70);
  const auto expected = bits(rows_of(spgemm<Crs<>>(Exec(), random_matrix(101, 101, 1), b), 20, 70));
  EXPECT_EQ(bits(KokkosSparse::spgemm<Crs<>>(a, false, b, false)), expected);
  symbolic();
  numeric();
  numeric();
  EXPECT_EQ(bits(c), expected);
}

TEST_F(SpgemmHook, NumericFillsNewAndOversizedArraysEachTime) {
  const Dense<std::size_t*> offsets("offsets", 102);
  sparse::spgemm_symbolic(&handle, 101, 101, 211, a.graph.row_map, a.graph.entries, false,
                          b.graph.row_map, b.graph.entries, false, offsets);
  const std::pair<std::size_t, std::size_t> used(0, handle.get_spgemm_handle()->get_c_nnz());
  for (const int spare : {0, 0, 0, 9}) {
    Dense<int*> columns("columns", used.second + spare);
    Dense<> values("values", used.second + spare);
    sparse::spgemm_numeric(&handle, 101, 101, 211, a.graph.row_map, a.graph.entries, a.values,
                           false, b.graph.row_map, b.graph.entries, b.values, false, offsets,
                           columns, values);
    EXPECT_EQ(
        bits(Csr{101, 211, offsets, Kokkos::subview(columns, used), Kokkos::subview(values, used)}),
        product_fingerprint);
  }
}

TEST_F(SpgemmHook, ASecondSymbolicPhaseWritesTheOffsetsAgain) {
  symbolic();
  symbolic();
  const auto ours = spgemm(Exec(), a, b);
  EXPECT_EQ(bits(Csr{101, 211, c.graph.row_map, ours.columns, ours.values}), product_fingerprint);
}

TEST_F(SpgemmHook, ThePlanGoesWithItsHandle) {
  symbolic();
  EXPECT_GT(a.graph.entries.use_count(), 1);
  handle.destroy_spgemm_handle();
  EXPECT_EQ(a.graph.entries.use_count(), 1);
}

TEST_F(SpgemmHook, EmptyFactorsGiveAnEmptyProduct) {
  b = Crs<>("B", 101, 7, 0, Crs<>::values_type(), Dense<std::size_t*>("offsets", 102),
            Crs<>::index_type());
  symbolic();
  numeric();
  EXPECT_EQ(c.nnz(), 0U);
  EXPECT_NO_THROW(validate(c));
  EXPECT_EQ(KokkosSparse::spgemm<Crs<>>(a, false, b, false).numCols(), 7);
}

TEST_F(SpgemmHook, JacobiGivesOurBitsEachTime) {
  const auto inverse_diagonal = randomised(Dense<double**>("inverse", 101, 1), 9);
  symbolic();
  for (const double omega : {0.7, 1.3}) {
    jacobi(omega, inverse_diagonal);
    EXPECT_EQ(bits(c), bits(reprosparse::jacobi(Exec(), omega, inverse_diagonal, a, b)));
  }
  EXPECT_EQ(counters().spgemm_jacobi, 2U);
  numeric();
  EXPECT_EQ(bits(c), product_fingerprint);
}

TEST_F(SpgemmHook, JacobiTakesTheWideLocalMatrixOfADistributedOne) {
  a = random_matrix(53, 101, 1);
  const auto inverse_diagonal = randomised(Dense<double**>("inverse", 53, 1), 9);
  symbolic();
  jacobi(0.7, inverse_diagonal);
  EXPECT_EQ(c.numRows(), 53);
  EXPECT_EQ(bits(c), bits(reprosparse::jacobi(Exec(), 0.7, inverse_diagonal, a, b)));
}

TEST_F(SpgemmHook, JacobiRefusesAMatrixWithNoDiagonal) {
  a = Crs<>("A", 101, 101, 0, Crs<>::values_type(), Dense<std::size_t*>("offsets", 102),
            Crs<>::index_type());
  symbolic();
  EXPECT_THAT([&] { jacobi(1, Dense<double**>("inverse", 101, 1)); }, fails_with("diagonal"));
}

TEST_F(SpgemmHook, MisuseIsRefusedAndTheHandleStaysUsable) {
  EXPECT_THAT([&] { numeric(); }, fails_with("call spgemm_symbolic"));
  EXPECT_THROW(KokkosSparse::spgemm<Crs<>>(a, true, b, false), std::invalid_argument);
  EXPECT_THROW(KokkosSparse::spgemm<Crs<>>(b, false, a, false), std::invalid_argument);
  EXPECT_THROW(KokkosSparse::spgemm_symbolic(handle, a, true, b, false, c), std::runtime_error);
  symbolic();
  EXPECT_THROW(KokkosSparse::spgemm_numeric(handle, random_matrix(101, 101, 2), false, b, false, c),
               std::exception);
  numeric();
  EXPECT_EQ(bits(c), product_fingerprint);
}

}  // namespace
}  // namespace reprosparse::test
