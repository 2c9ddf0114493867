// What is left to Kokkos Kernels must say so.
#include <KokkosBlas.hpp>
#include <KokkosBlas1_iamax.hpp>
#include <KokkosBlas1_swap.hpp>
#include <KokkosBlas1_team_dot.hpp>
#include <KokkosBlas3_trmm.hpp>
#include <KokkosGraph_Distance2Color.hpp>
#include <KokkosSparse_mdf.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <string>

#include "kokkos_kernels/small_matrices.hpp"
#include "support/scoped_variable.hpp"

namespace reprosparse::test {

struct TeamDot {
  Dense<> x;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team,
                                  double& sum) const {
    sum = KokkosBlas::Experimental::dot(team, x, x);
  }
};

namespace {

using Matrix = Dense<double**>;

Matrix filled(const Numbers& by_columns) {
  Matrix a("A", 2, 2);
  Kokkos::deep_copy(Dense<>(a.data(), 4), to_view<Dense<>>(by_columns));
  return a;
}

TEST_F(Hook, AnUncoveredCallRunsAndIsCountedAndWarnedOfOnce) {
  const Matrix a = filled({1, 2, 3, 4});
  const Matrix c("C", 2, 2);
  testing::internal::CaptureStderr();
  KokkosBlas::gemm("N", "N", 1.0, a, a, 0.0, c);
  const std::string first = testing::internal::GetCapturedStderr();
  testing::internal::CaptureStderr();
  KokkosBlas::gemm("N", "N", 1.0, a, a, 1.0, c);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(first, testing::StartsWith("ReproSparse warning: KokkosBlas::gemm is left to"));
  EXPECT_EQ(to_vector(c), (Numbers{14, 20, 30, 44}));
  EXPECT_EQ(bypassed_calls(), (Calls{{"KokkosBlas::gemm", 2}}));
  EXPECT_EQ(counters().bypassed, 2U);
}

TEST_F(Hook, StrictModeThrowsBeforeAnythingIsWritten) {
  const ScopedVariable strict("REPROSPARSE_STRICT", "1");
  const Matrix a = filled({1, 2, 3, 4});
  const Matrix c = filled({5, 5, 5, 5});
  for (int call = 0; call < 2; ++call) {
    EXPECT_THAT([&] { KokkosBlas::trmm("L", "L", "N", "N", 1.0, a, c); },
                fails_with("REPROSPARSE_STRICT: KokkosBlas::trmm"));
  }
  EXPECT_EQ(to_vector(c), (Numbers{5, 5, 5, 5}));
}

TEST_F(Hook, CallsWhoseBitsCannotVaryPassStrictMode) {
  const ScopedVariable strict("REPROSPARSE_STRICT", "1");
  const auto x = to_view<Dense<>>(Numbers{-1, 2});
  const Dense<> y("y", 2);
  const auto integers = to_view<Columns>(std::vector{3, -4});
  KokkosBlas::abs(y, x);
  KokkosBlas::swap(x, y);
  KokkosBlas::axpy(2, integers, integers);
  EXPECT_EQ(to_vector(x), (Numbers{1, 2}));
  EXPECT_EQ(KokkosBlas::dot(integers, integers), 225);
}

TEST_F(Hook, CallsWithAndWithoutAStructAreReportedByName) {
  const Arrays arrays({{2, 0}, {1, 4}});
  const Crs<> a("A", 2, 2, 3, arrays.values, arrays.offsets, arrays.columns);
  const auto x = to_view<Dense<>>(Numbers{3, -4});
  EXPECT_EQ(KokkosBlas::iamax(x), 2U);
  EXPECT_EQ(KokkosBlas::nrm2w_squared(x, x), 2);
  KokkosBlas::update(1, to_view<Dense<float*>>(std::vector{1.0F, 2.0F}), 1, x, 0, x);
  EXPECT_EQ(to_vector(x), (Numbers{4, -2}));

  KernelHandle handle;
  handle.create_distance2_graph_coloring_handle();
  KokkosGraph::Experimental::bipartite_color_columns(&handle, 2, 2, arrays.offsets, arrays.columns);
  KokkosSparse::Experimental::MDF_handle<Crs<>> mdf(a);
  KokkosSparse::Experimental::mdf_symbolic(a, mdf);
  KokkosSparse::Experimental::mdf_numeric(a, mdf);
  EXPECT_EQ(bypassed_calls(), (Calls{{"KokkosBlas::update", 1},
                                     {"KokkosBlas::iamax", 1},
                                     {"KokkosBlas::nrm2w", 1},
                                     {"KokkosGraph::bipartite_color_columns", 1},
                                     {"KokkosSparse::mdf_numeric", 1}}));
}

// As a later release might write a new form of the call.
TEST_F(Hook, ASignatureThatNoOverloadFitsIsReportedByItsStruct) {
  using Borrowed =
      KokkosSparse::CrsMatrix<const double, const int, Device,
                              Kokkos::MemoryTraits<Kokkos::Unmanaged>, const std::size_t>;
  const Crs<> a = dominant_matrix(101, 1);
  const Crs<> c = KokkosSparse::Impl::SPGEMM_NOREUSE<Crs<>, Borrowed, Borrowed>::spgemm_noreuse(
      Borrowed(a), false, Borrowed(a), false);
  EXPECT_EQ(c.nnz(), spgemm(Exec(), a, a).values.size());
  EXPECT_EQ(bypassed_calls(), (Calls{{"KokkosSparse::spgemm", 1}}));
}

// Its report comes when the program starts, and kokkos_kernels_in_kernels looks for it.
TEST_F(Hook, ATeamsCallRunsAsItDid) {
  double sum = 0;
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<Exec>(1, 1), TeamDot{to_view<Dense<>>(Numbers{3, 4})},
                          sum);
  EXPECT_EQ(sum, 25);
}

}  // namespace
}  // namespace reprosparse::test
