// Included ahead of Kokkos Kernels, which would make it a system header and hide its warnings.
#include <reprosparse/kokkos_kernels/spmv.hpp>

#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>
#include <vector>

#include "kokkos_kernels/fixture.hpp"

namespace reprosparse::test {
namespace {

constexpr int n = 101;
constexpr std::array<std::pair<const char*, Mode>, 4> modes{{{"N", Mode::normal},
                                                             {"C", Mode::conjugate},
                                                             {"T", Mode::transpose},
                                                             {"H", Mode::conjugate_transpose}}};

template <class X = Dense<>>
using Handle = KokkosSparse::SPMVHandle<Device, Crs<>, X, X>;

/// The bits of op(A) * x from ReproSparse's own API.
template <class A, class X>
std::uint64_t expected(const A& a, const X& x, const SpmvOptions& options = {}) {
  const bool transposed =
      options.mode == Mode::transpose || options.mode == Mode::conjugate_transpose;
  auto layout = x.layout();
  layout.dimension[0] = transposed ? a.numCols() : a.numRows();
  const X y("y", layout);
  reprosparse::spmv(Exec(), a, x, y, options);
  return bits(y);
}

template <class Matrix>
void expect_our_bits_in_every_mode() {
  using Scalar = typename Matrix::value_type;
  kokkos_kernels::reset_counters();
  const auto a = random_matrix<Matrix>(n, n, 1);
  const auto x = random_vector<Scalar>(n, 3);
  for (const auto& [letter, mode] : modes) {
    const auto y = random_vector<Scalar>(n, 4);
    const auto ours = random_vector<Scalar>(n, 4);
    KokkosSparse::spmv(letter, 2.5, a, x, -0.75, y);
    reprosparse::spmv(Exec(), Scalar(2.5), a, x, Scalar(-0.75), ours, {mode});
    EXPECT_EQ(bits(y), bits(ours)) << letter;
  }
  EXPECT_EQ(counters().spmv, 4U);
}

TEST(KokkosKernelsBsrMatrix, IsTakenAsABsr) {
  const Crs<> a = sorted(random_matrix(3 * 31, n, 1));
  const Crs<> widened("widened", a.numRows(), n + 1, a.nnz(), a.values, a.graph.row_map,
                      a.graph.entries);
  const KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, std::size_t> theirs(
      widened, 3);
  const auto ours = to_bsr(Exec(), widened, 3, 3);
  EXPECT_EQ(bits(theirs), bits(ours));
  const auto x = random_vector(n + 1, 2);
  const auto y = random_vector(a.numRows(), 3);
  SpmvPlan(Exec(), theirs).apply(Exec(), theirs, x, y);
  const std::uint64_t found = bits(y);
  reprosparse::spmv(Exec(), to_csr(Exec(), theirs), x, y);
  EXPECT_EQ(found, bits(y));
  const auto transposed = reprosparse::transpose<std::decay_t<decltype(theirs)>>(Exec(), theirs);
  EXPECT_EQ(transposed.blockDim(), 3);
  EXPECT_EQ(bits(transposed), bits(reprosparse::transpose(Exec(), to_csr(Exec(), theirs))));
}

TEST_F(Hook, SpmvTakesEveryModeAndType) {
  expect_our_bits_in_every_mode<Crs<>>();
  expect_our_bits_in_every_mode<Crs<double, std::int64_t, int>>();
  expect_our_bits_in_every_mode<Crs<double, int, unsigned>>();
#if REPROSPARSE_HAS_FLOAT
  expect_our_bits_in_every_mode<Crs<float, int, int>>();
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT
  expect_our_bits_in_every_mode<Crs<Kokkos::complex<float>, int, std::int64_t>>();
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  expect_our_bits_in_every_mode<Crs<Kokkos::complex<double>, std::int64_t, std::size_t>>();
#endif
}

// The fingerprints come from a NumPy model of the contract.
constexpr std::uint64_t ordered_fingerprint = 0xad11b224fbd043ed;
constexpr std::uint64_t exact_fingerprint = 0x3f209113e60c9eb7;

TEST_F(Hook, SpmvGivesTheContractsBitsInAllFourForms) {
  const auto a = random_matrix(n, n, 1);
  const auto x = random_vector(n, 3);
  const std::array<Dense<>, 4> y{Dense<>("y", n), Dense<>("y", n), Dense<>("y", n),
                                 Dense<>("y", n)};
  Handle<> handle;
  KokkosSparse::spmv("N", 1, a, x, 0, y[0]);
  KokkosSparse::spmv(Exec(), "N", 1, a, x, 0, y[1]);
  KokkosSparse::spmv(&handle, "N", 1, a, x, 0, y[2]);
  KokkosSparse::spmv(Exec(), &handle, "N", 1, a, x, 0, y[3]);
  for (const Dense<>& result : y) {
    EXPECT_EQ(bits(result), ordered_fingerprint);
  }
  EXPECT_EQ(counters().spmv, 4U);
  EXPECT_EQ(counters().bypassed, 0U);
}

TEST_F(Hook, NativeSpmvIsLeftToKokkosKernelsWhoseBitsDiffer) {
  const Dense<> y("y", n);
  Handle<> handle(KokkosSparse::SPMV_NATIVE);
  KokkosSparse::spmv(&handle, "N", 1, random_matrix(n, n, 1), random_vector(n, 3), 0, y);
  EXPECT_GT(norm2(Exec(), y), 0);
  EXPECT_NE(bits(y), ordered_fingerprint);
  EXPECT_EQ(counters().spmv, 0U);
  EXPECT_EQ(counters().bypassed, 1U);
}

template <class To, class View>
Dense<To*> cast_to(const View& view) {
  const auto from = to_vector(view);
  return to_view<Dense<To*>>(std::vector<To>(from.begin(), from.end()));
}

TEST_F(Hook, MixedTypesMultiplyInTheWidestAndRoundOnce) {
  const auto single = random_matrix<Crs<float>>(n, n, 1);
  const Crs<> wide("wide", n, n, single.nnz(), cast_to<double>(single.values), single.graph.row_map,
                   single.graph.entries);
  const auto single_x = random_vector<float>(n, 3);
  const auto x = cast_to<double>(single_x);
  const Dense<> y("y", n);
  KokkosSparse::spmv("T", 1, single, x, 0, y);
  EXPECT_EQ(bits(y), expected(wide, x, {Mode::transpose}));
  KokkosSparse::spmv("N", 1, single, single_x, 0, y);
  EXPECT_EQ(bits(y), expected(wide, x));

  const auto single_y = cast_to<float>(y);
  Kokkos::deep_copy(y, cast_to<double>(single_y));
  KokkosSparse::spmv("N", 0.3, wide, single_x, 0.7, single_y);
  reprosparse::spmv(Exec(), 0.3, wide, x, 0.7, y);
  EXPECT_EQ(to_vector(single_y), to_vector(cast_to<float>(y)));
  EXPECT_EQ(taken_calls(), (Calls{{"spmv", 3}}));
  EXPECT_EQ(counters().bypassed, 0U);
}

TEST_F(Hook, ABlockMatrixGivesTheBitsOfItsEntries) {
  using Blocks = KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, std::size_t>;
  const Crs<> pattern = sorted(random_matrix(n, n, 1));
  const Blocks a("A", n, n, pattern.nnz(), random_vector(9 * static_cast<int>(pattern.nnz()), 2),
                 pattern.graph.row_map, pattern.graph.entries, 3);
  const auto x = random_vector(3 * n, 3);
  const Dense<> y("y", 3 * n);
  KokkosSparse::SPMVHandle<Device, Blocks, Dense<>, Dense<>> handle;
  for (const auto& [letter, mode] : modes) {
    reprosparse::spmv(Exec(), to_csr(Exec(), a), x, y, {mode});
    const std::uint64_t wanted = bits(y);
    for (int call = 0; call < 4; ++call) {
      Kokkos::deep_copy(y, 0);
      call < 3 ? KokkosSparse::spmv(letter, 1, a, x, 0, y)
               : KokkosSparse::spmv(&handle, letter, 1, a, x, 0, y);
      EXPECT_EQ(bits(y), wanted) << letter << call;
    }
  }
  EXPECT_EQ(counters().spmv, 16U);
}

// On a GPU, the kernel changes with the second call, and then meets rows that it did not expect.
TEST_F(Hook, ALargeProductWithNoHandleKeepsItsBitsWhenItsRowsChange) {
  constexpr int size = 20'011;
  const Crs<> a = random_matrix(size, size, 1);
  const auto x = random_vector(size, 3);
  const Dense<> y("y", size);
  for (int call = 0; call < 4; ++call) {
    if (call == 3) {
      const Offsets offsets(const_cast<std::size_t*>(a.graph.row_map.data()), size + 1);
      Kokkos::deep_copy(Kokkos::subview(offsets, std::pair(1, 5000)), 0);
    }
    KokkosSparse::spmv("N", 1, a, x, 0, y);
    EXPECT_EQ(bits(y), expected(a, x)) << call;
  }
}

TEST_F(Hook, ACallThatNamesItsTemplateArgumentsIsTaken) {
  const Dense<> y("y", n);
  KokkosSparse::spmv<Exec, double, Crs<>, Dense<>, double, Dense<>>(
      Exec(), "N", 1, random_matrix(n, n, 1), random_vector(n, 3), 0, y);
  EXPECT_EQ(bits(y), ordered_fingerprint);
}

TEST_F(Hook, AHandleKeepsOnePlanForEachMode) {
  const auto a = sorted(random_matrix(n, n, 1));
  const auto x = random_vector(n, 3);
  const Dense<> y("y", n);
  Handle<> handle(KokkosSparse::SPMV_MERGE_PATH);
  for (unsigned round = 0; round < 3; ++round) {
    randomised(a.values, round);
    for (const auto& [letter, mode] : modes) {
      KokkosSparse::spmv(&handle, letter, 1, a, x, 0, y);
      EXPECT_EQ(bits(y), expected(a, x, {mode})) << letter;
    }
  }
  EXPECT_EQ(counters().spmv_plans, 4U);
  EXPECT_EQ(a.graph.entries.use_count(), 1);
}

TEST_F(Hook, AFastSetupHandlePlansOnItsSecondCall) {
  const auto a = sorted(random_matrix(n, n, 1));
  const Dense<> y("y", n);
  Handle<> handle(KokkosSparse::SPMV_FAST_SETUP);
  for (const unsigned plans : {0U, 1U, 1U}) {
    KokkosSparse::spmv(&handle, "N", 1, a, random_vector(n, 3), 0, y);
    EXPECT_EQ(bits(y), expected(a, random_vector(n, 3)));
    EXPECT_EQ(counters().spmv_plans, plans);
  }
}

TEST_F(Hook, ATransposeFollowsASortUnderItsHandle) {
  const Crs<> a("A", 2, 2, 3, to_view<Crs<>::values_type>(std::vector{2, 1, 3}),
                to_view<Dense<std::size_t*>>(std::vector{0, 2, 3}),
                to_view<Crs<>::index_type>(std::vector{1, 0, 1}));
  const auto x = to_view<Dense<>>(std::vector{1, 10});
  const Dense<> y("y", 2);
  Handle<> handle;
  KokkosSparse::spmv(&handle, "T", 1, a, x, 0, y);
  KokkosSparse::spmv(&handle, "T", 1, sorted(a), x, 0, y);
  EXPECT_EQ(bits(y), bits(to_view<Dense<>>(std::vector{1, 32})));
}

/// Large enough for plans to keep the columns in a form of their own.
constexpr int many = 10007;

TEST_F(Hook, EveryModeFollowsASortThatOnlyAHashCanSee) {
  const auto x = random_vector(many, 3);
  const Dense<> y("y", many);
  for (const auto& [letter, mode] : modes) {
    const auto a = sorted(random_matrix(many, many, 1));
    // Two neighbours change places, inside a row that no sample takes.
    const auto offsets = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a.graph.row_map);
    const auto columns = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a.graph.entries);
    int row = 1;
    while (offsets(row + 1) - offsets(row) < 4) {
      ++row;
    }
    std::swap(columns(offsets(row) + 1), columns(offsets(row) + 2));
    Kokkos::deep_copy(a.graph.entries, columns);
    Handle<> handle;
    KokkosSparse::spmv(&handle, letter, 1, a, x, 0, y);
    KokkosSparse::spmv(&handle, letter, 1, sorted(a), x, 0, y);
    EXPECT_EQ(bits(y), expected(a, x, {mode})) << letter;
  }
}

TEST_F(Hook, AHostsHandleFollowsAnotherMatrixInTheSameArrays) {
  if (!std::is_same_v<Memory, Kokkos::HostSpace>) {
    GTEST_SKIP() << "a device's indices are not sampled";
  }
  const auto a = sorted(random_matrix(many, many, 1));
  const auto x = random_vector(many, 3);
  const Dense<> y("y", many);
  Handle<> handle;
  KokkosSparse::spmv(&handle, "N", 1, a, x, 0, y);
  std::for_each_n(a.graph.entries.data(), a.nnz(), [](int& column) { column /= 2; });
  KokkosSparse::spmv(&handle, "N", 1, a, x, 0, y);
  EXPECT_EQ(bits(y), expected(a, x));
}

TEST_F(Hook, ABlockOfRowsIsTakenOnEveryCall) {
  const auto block = rows_of(sorted(random_matrix(n, n, 1)), 20, 70);
  const auto trimmed = transpose<Crs<>>(Exec(), transpose(Exec(), block));
  ASSERT_LT(trimmed.nnz(), block.graph.entries.extent(0));
  for (const auto algorithm : {KokkosSparse::SPMV_DEFAULT, KokkosSparse::SPMV_FAST_SETUP}) {
    Handle<> handle(algorithm);
    for (int call = 0; call < 12; ++call) {
      const auto [letter, mode] = modes[call % 4];
      const bool transposed = call % 4 >= 2;
      const auto x = random_vector(transposed ? 50 : n, 3);
      const Dense<> planned("y", transposed ? n : 50);
      const Dense<> once("y", planned.size());
      KokkosSparse::spmv(&handle, letter, 1, block, x, 0, planned);
      KokkosSparse::spmv(letter, 1, block, x, 0, once);
      EXPECT_EQ(bits(planned), expected(trimmed, x, {mode})) << letter;
      EXPECT_EQ(bits(once), bits(planned)) << letter;
    }
  }
}

TEST_F(Hook, AHandleGivenAnotherMatrixPlansAgain) {
  const auto x = random_vector(n, 3);
  const Dense<> y("y", n);
  Handle<> handle;
  for (const auto& a : {random_matrix(n, n, 1), random_matrix(n, n, 5)}) {
    KokkosSparse::spmv(&handle, "T", 1, a, x, 0, y);
    EXPECT_EQ(bits(y), expected(a, x, {Mode::transpose}));
  }
  EXPECT_EQ(counters().spmv_plans, 2U);
}

TEST_F(Hook, ARepeatedTransposeWithNoHandleIsPlannedYetSeesEveryChange) {
  const auto a = random_matrix(67, n, 1);
  const auto x = random_vector(67, 3);
  const Dense<> y("y", n);
  const auto expect_product = [&](unsigned plans) {
    KokkosSparse::spmv("T", 1, a, x, 0, y);
    EXPECT_EQ(bits(y), expected(a, x, {Mode::transpose}));
    EXPECT_EQ(counters().spmv_plans, plans);
  };
  expect_product(0);
  expect_product(1);
  randomised(a.values, 7);
  expect_product(1);
  Kokkos::deep_copy(Kokkos::subview(a.graph.entries, 0), 50);
  expect_product(1);
  expect_product(2);
  EXPECT_THAT([&] { KokkosSparse::spmv("T", 1, a, y, 0, x); }, fails_with("sizes do not match"));
}

TEST_F(Hook, OnlyRecentTransposesAreKept) {
  const Dense<> y("y", n);
  std::vector<Crs<>> matrices;
  for (int rows = 1; rows <= 17; ++rows) {
    matrices.push_back(random_matrix(rows, n, 1));
  }
  const auto multiply = [&](const Crs<>& a) {
    KokkosSparse::spmv("H", 1, a, Dense<>("x", a.numRows()), 0, y);
  };
  std::for_each(matrices.begin(), matrices.end(), multiply);
  std::for_each(matrices.rbegin(), matrices.rend(), multiply);
  EXPECT_EQ(counters().spmv_plans, 16U);
}

TEST_F(Hook, MultivectorsOfAnyWidthShareAHandle) {
  using Left = Dense<double**>;
  const auto a = sorted(random_matrix(n, n, 1));
  Handle<Left> handle;
  for (const int width : {3, 1, 9}) {
    const auto x = randomised(Left("x", n, width), 3);
    const Left y("y", n, width);
    KokkosSparse::spmv(&handle, "N", 1, a, x, 0, y);
    EXPECT_EQ(bits(y), expected(a, x));
  }
  EXPECT_EQ(counters().spmv_multivector, 3U);
  EXPECT_EQ(counters().spmv_plans, 2U);
}

TEST_F(Hook, StridedAndMisalignedVectorsAreTaken) {
  const auto x = Kokkos::subview(Dense<double**, Kokkos::LayoutRight>("x", n, 3), Kokkos::ALL(), 1);
  const auto y = Kokkos::subview(Dense<>("y", n + 1), std::pair(1, n + 1));
  Kokkos::deep_copy(x, random_vector(n, 3));
  KokkosSparse::spmv("N", 1, random_matrix(n, n, 1), x, 0, y);
  EXPECT_EQ(bits(y), ordered_fingerprint);
}

TEST_F(Hook, ProductsThatOnlyScaleYAreTaken) {
  const auto y = to_view<Dense<>>(std::vector{3.0});
  KokkosSparse::spmv("N", 0, random_matrix(1, n, 1), random_vector(n, 3), 2, y);
  EXPECT_EQ(bits(y), fingerprint_entry(0, 0, 6.0));
  KokkosSparse::spmv("N", 1, Crs<>(), Dense<>(), 0, Dense<>());
  EXPECT_EQ(counters().spmv, 2U);
}

TEST_F(Hook, BadSpmvArgumentsLeaveYAndTheHandleIntact) {
  const auto a = random_matrix(n, n, 1);
  const auto x = random_vector(n, 3);
  const Dense<> y("y", n);
  const auto before = bits(y);
  Handle<> handle;
  EXPECT_THAT([&] { KokkosSparse::spmv(&handle, "X", 1, a, x, 0, y); }, fails_with("mode is 'X'"));
  EXPECT_THAT([&] { KokkosSparse::spmv(&handle, "N", 1, a, random_vector(7, 3), 0, y); },
              fails_with("sizes do not match"));
  EXPECT_EQ(bits(y), before);
  KokkosSparse::spmv(&handle, "N", 1, a, x, 0, y);
  EXPECT_EQ(bits(y), ordered_fingerprint);
}

// The variable is read once, so CTest runs each of the next two in a process of its own.

TEST(DISABLED_Environment, ExactSummationAppliesToTheHookAlone) {
  const auto a = random_matrix(n, n, 1);
  const auto x = random_vector(n, 3);
  const Dense<> once("y", n);
  const Dense<> planned("y", n);
  Handle<> handle;
  KokkosSparse::spmv("N", 1, a, x, 0, once);
  KokkosSparse::spmv(&handle, "N", 1, a, x, 0, planned);
  EXPECT_EQ(bits(once), exact_fingerprint);
  EXPECT_EQ(bits(planned), exact_fingerprint);
  EXPECT_EQ(expected(a, x, {Mode::normal, Summation::ordered}), ordered_fingerprint);
}

TEST(DISABLED_Environment, AnUnknownSummationIsAnError) {
  EXPECT_THAT(
      [] {
        KokkosSparse::spmv("N", 1, random_matrix(n, n, 1), Dense<>("x", n), 0, Dense<>("y", n));
      },
      fails_with("REPROSPARSE_SUMMATION is 'kahan', but must be 'ordered' or 'exact'"));
}

}  // namespace
}  // namespace reprosparse::test
