// Included ahead of Kokkos Kernels, which would make it a system header and hide its warnings.
#include <reprosparse/kokkos_kernels/gauss_seidel.hpp>

#include <KokkosSparse_gauss_seidel.hpp>
#include <algorithm>
#include <numeric>

#include "kokkos_kernels/small_matrices.hpp"

namespace reprosparse::test {
namespace {

TEST_F(Hook, GaussSeidelGivesTheBitsOfTheCoresSweeps) {
  const Crs<> a = dominant_matrix(101, 1);
  const auto offsets = a.graph.row_map;
  const auto columns = a.graph.entries;
  const auto b = randomised(Dense<double**>("b", 101, 2), 2);
  for (const Ordering ordering : {Ordering::colours, Ordering::natural}) {
    KernelHandle handle;
    ordering == Ordering::colours ? handle.create_gs_handle()
                                  : handle.create_gs_handle(KokkosSparse::CLUSTER_DEFAULT, 8);
    const auto x = randomised(Dense<double**>("x", 101, 2), 3);
    sparse::forward_sweep_gauss_seidel_apply(&handle, 101, 101, offsets, columns, a.values, x, b,
                                             true, true, 1.0, 2);
    const Dense<double**> ours("x", 101, 2);
    GaussSeidelPlan plan(Exec(), a, {ordering});
    plan.apply(Exec(), a, b, ours, Sweep::forward, 2);

    scale(Exec(), 1.5, a.values);
    sparse::gauss_seidel_numeric(&handle, 101, 101, offsets, columns, a.values, false);
    sparse::backward_sweep_gauss_seidel_apply(&handle, 101, 101, offsets, columns, a.values, x, b,
                                              false, true, 0.9, 1);
    sparse::symmetric_gauss_seidel_apply(&handle, 101, 101, offsets, columns, a.values, x, b, false,
                                         false, 1.1, 2);
    plan.apply(Exec(), a, b, ours, Sweep::backward, 1, 0.9);
    plan.apply(Exec(), a, b, ours, Sweep::symmetric, 2, 1.1);
    EXPECT_EQ(bits(x), bits(ours));
  }
  EXPECT_EQ(taken_calls(), (Calls{{"gauss_seidel_apply", 6}, {"gauss_seidel_numeric", 4}}));
}

/// A problem with two columns past its last row, and the textbook's sweeps on it.
struct SmallSystem {
  static constexpr int rows = 4;
  static constexpr int cols = rows + 2;

  std::mt19937_64 engine;
  Table a = small_table(rows, cols, engine);
  Numbers b = small_integers(rows, engine);
  Numbers x = small_integers(cols, engine);
  Numbers d = Numbers(rows, 0.25);
  bool gives_d;

  explicit SmallSystem(unsigned seed) : engine(seed), gives_d(seed % 2 == 1) {
    for (int i = 0; i < rows; ++i) {
      a[i][i] = 4;
      d[i] = gives_d ? 0.5 * static_cast<double>(engine() % 3) : d[i];
    }
  }

  /// One symmetric sweep through the hook.
  Numbers run(KernelHandle& handle, double omega) const {
    const Arrays arrays(a);
    sparse::gauss_seidel_symbolic(&handle, rows, cols, arrays.offsets, arrays.columns, false);
    gives_d ? sparse::gauss_seidel_numeric(&handle, rows, cols, arrays.offsets, arrays.columns,
                                           arrays.values, to_view<Values>(d), false)
            : sparse::gauss_seidel_numeric(&handle, rows, cols, arrays.offsets, arrays.columns,
                                           arrays.values, false);
    const auto found = to_view<Dense<>>(x);
    sparse::symmetric_gauss_seidel_apply(&handle, rows, cols, arrays.offsets, arrays.columns,
                                         arrays.values, found, to_view<Dense<>>(b), false, true,
                                         omega, 1);
    return to_vector(found);
  }

  /// The rows by the core's colours, for a matrix of these blocks.
  std::vector<int> coloured_order(const Arrays& square, int block) const {
    const Columns colours("colours", rows);
    colour_rows(Exec(),
                Bsr{rows, rows, block, block, square.offsets, square.columns, square.values},
                colours);
    std::vector<int> order(rows);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [colour = to_vector(colours)](int i, int j) { return colour[i] < colour[j]; });
    return order;
  }

  void sweep_there_and_back(std::vector<int> order, double omega) {
    const std::vector<int> there = order;
    order.insert(order.end(), there.rbegin(), there.rend());
    for (const int i : order) {
      x[i] += omega * d[i] * (b[i] - times(a, x)[i]);
    }
  }

  void two_stage_sweep(bool is_forward, bool is_compact, double omega, double gamma, int inner) {
    Table triangle(rows, Numbers(rows));
    Numbers r = times(a, x);
    Numbers z(rows);
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < rows; ++j) {
        triangle[i][j] = j != i && (j < i) == is_forward ? a[i][j] : 0;
      }
      r[i] = b[i] - r[i] + (is_compact ? times(triangle, x)[i] + a[i][i] * x[i] / omega : 0);
      z[i] = gamma * d[i] * r[i];
    }
    for (int sweep = 0; sweep < inner; ++sweep) {
      const Numbers t = times(triangle, z);
      for (int i = 0; i < rows; ++i) {
        z[i] = gamma * d[i] * (r[i] - omega * t[i]) + (1 - gamma) * z[i];
      }
    }
    for (int i = 0; i < rows; ++i) {
      x[i] = (is_compact ? 0 : x[i]) + omega * z[i];
    }
  }
};

TEST_F(Hook, GaussSeidelReadsFurtherColumnsAndUsesAGivenDiagonal) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SmallSystem system(seed);
    const double omega = seed < 8 ? 1 : 0.5;
    KernelHandle handle;
    handle.create_gs_handle();
    const Numbers found = system.run(handle, omega);
    const Arrays square(system.a, 1, [&](std::size_t i, std::size_t j) {
      return j < SmallSystem::rows && system.a[i][j] != 0;
    });
    system.sweep_there_and_back(system.coloured_order(square, 1), omega);
    EXPECT_EQ(found, system.x) << seed;
  }
}

TEST_F(Hook, TwoStageGaussSeidelFollowsEachSetting) {
  for (unsigned seed = 0; seed < 48; ++seed) {
    SmallSystem system(seed);
    const bool is_compact = (seed & 2U) != 0;
    const double omega = (seed & 4U) != 0 ? 0.5 : 1;
    const double gamma = (seed & 8U) != 0 ? 0.5 : 1;
    const int inner = static_cast<int>(seed / 16);
    KernelHandle handle;
    handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE);
    handle.set_gs_twostage_compact_form(is_compact);
    handle.set_gs_set_inner_damp_factor(gamma);
    handle.set_gs_set_num_inner_sweeps(inner);
    const Numbers found = system.run(handle, omega);
    system.two_stage_sweep(true, is_compact, omega, gamma, inner);
    system.two_stage_sweep(false, is_compact, omega, gamma, inner);
    EXPECT_EQ(found, system.x) << seed;
  }
}

TEST_F(Hook, WithOneStageItSolvesEachTriangleExactly) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    SmallSystem system(seed);
    const bool is_compact = (seed & 2U) != 0;
    KernelHandle handle;
    handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE);
    handle.set_gs_twostage(false, SmallSystem::rows);
    handle.set_gs_twostage_compact_form(is_compact);
    const Numbers found = system.run(handle, 1);
    // As many Jacobi sweeps as rows solve a triangle.
    system.two_stage_sweep(true, is_compact, 1, 1, SmallSystem::rows);
    system.two_stage_sweep(false, is_compact, 1, 1, SmallSystem::rows);
    EXPECT_EQ(found, system.x) << seed;
  }
}

template <KokkosSparse::SparseMatrixFormat Format>
void expect_block_sweeps(unsigned seed) {
  SmallSystem system(seed);
  const auto all = [](std::size_t /*i*/, std::size_t /*j*/) { return true; };
  const Arrays blocks(system.a, 2, all);
  const Values values = Format == KokkosSparse::SparseMatrixFormat::BSR
                            ? blocks.values
                            : Arrays(system.a, 1, all).values;
  KernelHandle handle;
  handle.create_gs_handle();
  const auto x = to_view<Dense<>>(system.x);
  sparse::block_gauss_seidel_symbolic(&handle, 2, 3, 2, blocks.offsets, blocks.columns, false);
  sparse::block_gauss_seidel_numeric<Format>(&handle, 2, 3, 2, blocks.offsets, blocks.columns,
                                             values, false);
  sparse::symmetric_block_gauss_seidel_apply<Format>(&handle, 2, 3, 2, blocks.offsets,
                                                     blocks.columns, values, x,
                                                     to_view<Dense<>>(system.b), false, true, 1, 1);
  const Arrays square(system.a, 2, [](std::size_t /*i*/, std::size_t j) { return j < 2; });
  system.sweep_there_and_back(system.coloured_order(square, 2), 1);
  EXPECT_EQ(to_vector(x), system.x);
}

TEST_F(Hook, BlockGaussSeidelTakesBothLayoutsOfTheValues) {
  expect_block_sweeps<KokkosSparse::SparseMatrixFormat::BSR>(0);
  expect_block_sweeps<KokkosSparse::SparseMatrixFormat::CRS>(2);
  EXPECT_EQ(bypassed_calls(), Calls{});
}

TEST_F(Hook, NewValuesReachTheSweepsWhereTheyDoInKokkosKernels) {
  const Arrays a(Table{{2}});
  const auto b = to_view<Dense<>>(Numbers{8});
  const auto sweep = [&](KernelHandle& handle, double value) {
    const auto x = to_view<Dense<>>(Numbers{1});
    Kokkos::deep_copy(a.values, value);
    sparse::forward_sweep_gauss_seidel_apply(&handle, 1, 1, a.offsets, a.columns, a.values, x, b,
                                             false, true, 1, 1);
    return to_vector(x)[0];
  };
  KernelHandle handle;
  handle.create_gs_handle();
  EXPECT_EQ(sweep(handle, 2), 4);
  EXPECT_EQ(sweep(handle, 4), 4);
  handle.get_gs_handle()->set_call_numeric(false);
  EXPECT_EQ(sweep(handle, 4), 2);

  handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE);
  EXPECT_EQ(sweep(handle, 2), 4);
  EXPECT_EQ(sweep(handle, 4), 3);
}

TEST_F(Hook, AShortVectorIsRefusedBeforeXIsZeroed) {
  const Crs<> a = dominant_matrix(101, 1);
  const auto x = random_vector(101, 2);
  const std::uint64_t before = bits(x);
  KernelHandle handle;
  handle.create_gs_handle();
  EXPECT_THAT(
      [&] {
        sparse::symmetric_gauss_seidel_apply(&handle, 101, 101, a.graph.row_map, a.graph.entries,
                                             a.values, x, random_vector(100, 3), true, true, 1, 1);
      },
      fails_with("has 100 rows, but needs 101"));
  EXPECT_EQ(bits(x), before);
}

}  // namespace
}  // namespace reprosparse::test
