// Included ahead of Kokkos Kernels, which would make them system headers and hide their warnings.
#include <reprosparse/kokkos_kernels/gmres.hpp>
#include <reprosparse/kokkos_kernels/spiluk.hpp>
#include <reprosparse/kokkos_kernels/sptrsv.hpp>

#include <KokkosSparse_LUPrec.hpp>
#include <KokkosSparse_gmres.hpp>
#include <KokkosSparse_spiluk.hpp>
#include <KokkosSparse_sptrsv.hpp>
#include <cmath>
#include <functional>

#include "kokkos_kernels/small_matrices.hpp"

namespace reprosparse::test {
namespace {

using KokkosSparse::Experimental::SPTRSVAlgorithm;

/// The calls that a user of `spiluk` makes.
struct Factors {
  KernelHandle handle;
  int rows;
  int block;
  Offsets l_offsets{"L", static_cast<std::size_t>(rows + 1)};
  Offsets u_offsets{"U", static_cast<std::size_t>(rows + 1)};
  Columns l_columns;
  Columns u_columns;
  Values l_values;
  Values u_values;

  Factors(int block_rows, std::size_t room, int block_size = 1)
      : rows(block_rows), block(block_size), l_columns("L", room), u_columns("U", room) {
    handle.create_spiluk_handle(KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_TP1, rows,
                                room, room, block > 1 ? block : 0);
  }

  template <class AOffsets>
  void symbolic(int level, AOffsets offsets, Columns columns) {
    sparse::spiluk_symbolic(&handle, level, offsets, columns, l_offsets, l_columns, u_offsets,
                            u_columns);
    Kokkos::resize(l_columns, handle.get_spiluk_handle()->get_nnzL());
    Kokkos::resize(u_columns, handle.get_spiluk_handle()->get_nnzU());
    l_values = Values("L", l_columns.size() * block * block);
    u_values = Values("U", u_columns.size() * block * block);
  }

  template <class AOffsets>
  void numeric(AOffsets offsets, Columns columns, Values values) {
    sparse::spiluk_numeric(&handle, 0, offsets, columns, values, l_offsets, l_columns, l_values,
                           u_offsets, u_columns, u_values);
  }

  void of(const Arrays& a, int level = 0) {
    symbolic(level, a.offsets, a.columns);
    numeric(a.offsets, a.columns, a.values);
  }
  void of(const Crs<>& a, int level = 0) {
    symbolic(level, a.graph.row_map, a.graph.entries);
    numeric(a.graph.row_map, a.graph.entries, a.values);
  }

  Crs<> l() const { return {"L", rows, rows, l_columns.size(), l_values, l_offsets, l_columns}; }
  Crs<> u() const { return {"U", rows, rows, u_columns.size(), u_values, u_offsets, u_columns}; }
};

void solve_triangle(KernelHandle& handle, const Crs<>& t, const Dense<>& b, const Dense<>& x) {
  sparse::sptrsv_solve(&handle, t.graph.row_map, t.graph.entries, t.values, b, x);
}

TEST_F(Hook, SpilukAndSptrsvGiveTheBitsOfTheCoresIlu) {
  for (const int level : {0, 1, 2}) {
    const Crs<> a = dominant_matrix(101, 1 + level);
    Factors factors(101, 101 * 101);
    factors.of(a, level);
    IluPlan plan(Exec(), a, {level});
    plan.numeric(Exec(), a);
    EXPECT_EQ(factors.l_values.size() + factors.u_values.size(), plan.nnz() + std::size_t{101});

    const auto b = random_vector(101, 5);
    const Dense<> x("x", 101);
    plan.apply(Exec(), b, x);
    for (const auto algorithm : {SPTRSVAlgorithm::SEQLVLSCHD_RP, SPTRSVAlgorithm::SEQLVLSCHD_TP1,
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUSPARSE
                                 SPTRSVAlgorithm::SPTRSV_CUSPARSE,
#endif
                                 SPTRSVAlgorithm::SEQLVLSCHD_TP1CHAIN}) {
      KernelHandle lower;
      KernelHandle upper;
      lower.create_sptrsv_handle(algorithm, 101, true);
      upper.create_sptrsv_handle(algorithm, 101, false);
      sparse::sptrsv_symbolic(&lower, factors.l_offsets, factors.l_columns, factors.l_values);
      const Dense<> y("y", 101);
      solve_triangle(lower, factors.l(), b, y);
      solve_triangle(upper, factors.u(), y, y);
      EXPECT_EQ(bits(y), bits(x)) << level;
      EXPECT_TRUE(upper.get_sptrsv_handle()->is_symbolic_complete());
    }
  }
  EXPECT_EQ(bypassed_calls(), Calls{});
}

TEST_F(Hook, SptrsvFollowsNewValuesASortAndOtherArrays) {
  const auto b = random_vector(101, 5);
  const Dense<> x("x", 101);
  const Dense<> ours("x", 101);
  KernelHandle handle;
  handle.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, 101, true);
  const auto expect_solved = [&](const Crs<>& t) {
    solve_triangle(handle, t, b, x);
    triangular_solve(Exec(), t, b, ours);
    EXPECT_EQ(bits(x), bits(ours));
  };
  const Crs<> a = random_matrix(101, 101, 1);
  sparse::sptrsv_symbolic(&handle, a.graph.row_map, a.graph.entries);
  expect_solved(a);
  randomised(a.values, 7);
  expect_solved(a);
  expect_solved(sorted(a));
  expect_solved(dominant_matrix(101, 2));

  // Another pattern at the same addresses, which the symbolic phase announces.
  const Numbers ones{1, 1, 1};
  const Arrays t({{1, 0, 0}, {0, 1, 0}, {2, 0, 1}});
  const Dense<> y("y", 3);
  handle.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, 3, true);
  for (const Table& next :
       {Table{{1, 0, 0}, {0, 1, 0}, {2, 0, 1}}, Table{{1, 0, 0}, {2, 1, 0}, {0, 0, 1}}}) {
    const Arrays sorted_rows(next);
    Kokkos::deep_copy(t.offsets, sorted_rows.offsets);
    Kokkos::deep_copy(t.columns, sorted_rows.columns);
    Kokkos::deep_copy(t.values, sorted_rows.values);
    sparse::sptrsv_symbolic(&handle, t.offsets, t.columns);
    sparse::sptrsv_solve(&handle, t.offsets, t.columns, t.values, to_view<Dense<>>(ones), y);
    EXPECT_EQ(times(next, to_vector(y)), ones);
  }
}

TEST_F(Hook, AZeroOnTheDiagonalOfASolveFollowsIeee) {
  const Arrays t({{0, 0}, {1, 1}}, 1, std::greater_equal<>());
  KernelHandle handle;
  handle.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, 2, true);
  const Dense<> x("x", 2);
  sparse::sptrsv_symbolic(&handle, t.offsets, t.columns, t.values);
  sparse::sptrsv_solve(&handle, t.offsets, t.columns, t.values, to_view<Dense<>>(Numbers{1, 1}), x);
  EXPECT_EQ(to_vector(x), (Numbers{HUGE_VAL, -HUGE_VAL}));
}

TEST_F(Hook, SpilukIgnoresFurtherColumnsAndRaisesZeroPivots) {
  // Row 0 has no diagonal entry, the pivot of row 2 cancels, and column 3 is past the last row.
  Factors factors(3, 9);
  factors.of(Arrays({{0, 0, 0, 7}, {0, 2, 4, 0}, {0, 1, 2, 7}}));
  EXPECT_EQ(to_vector(factors.l_columns), (std::vector{0, 1, 1, 2}));
  EXPECT_EQ(to_vector(factors.l_values), (Numbers{1, 1, 0.5, 1}));
  EXPECT_EQ(to_vector(factors.u_columns), (std::vector{0, 1, 2, 2}));
  EXPECT_EQ(to_vector(factors.u_values), (Numbers{1e6, 2, 4, 1e6}));
}

TEST_F(Hook, BadSpilukArgumentsLeaveTheFactorsAndTheHandleIntact) {
  const Crs<> a = dominant_matrix(101, 1);
  Factors cramped(101, 101);
  EXPECT_THAT([&] { cramped.of(a); }, fails_with("L has room for 101 entries"));
  EXPECT_EQ(to_vector(cramped.l_offsets), std::vector<std::size_t>(102));

  Factors factors(101, a.nnz());
  factors.of(a);
  const std::uint64_t before = bits(factors.u());
  const Crs<> other = dominant_matrix(101, 2);
  EXPECT_THAT([&] { factors.numeric(other.graph.row_map, other.graph.entries, other.values); },
              fails_with("do not have the patterns"));
  EXPECT_EQ(bits(factors.u()), before);
  const Crs<> copy = dominant_matrix(101, 1);
  Kokkos::deep_copy(factors.u_values, 0);
  factors.numeric(copy.graph.row_map, copy.graph.entries, copy.values);
  EXPECT_EQ(bits(factors.u()), before);
}

/// Small integers where `keeps(i, j)`, and `diagonal` there.
template <class Keeps>
Table masked(std::size_t size, double diagonal, std::mt19937_64& engine, const Keeps& keeps) {
  Table table = small_table(size, size, engine);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      table[i][j] = keeps(i, j) ? table[i][j] : 0;
    }
    table[i][i] = diagonal;
  }
  return table;
}

TEST_F(Hook, ABlockFactorisationRecoversItsFactors) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937_64 engine(seed);
    const std::size_t block = 2 + seed % 3;
    const std::size_t size = 4 * block;
    const Table l = masked(size, 1, engine, [&](auto i, auto j) { return j / block < i / block; });
    const Table within =
        masked(size, 1, engine, [&](auto i, auto j) { return j < i && j / block == i / block; });
    const Table u = times(within, masked(size, 2, engine, std::less<>()));
    Factors factors(4, 16, static_cast<int>(block));
    factors.of(Arrays(times(l, u), block, [](auto /*i*/, auto /*j*/) { return true; }));
    EXPECT_EQ(to_vector(factors.l_values),
              to_vector(Arrays(l, block, std::greater_equal<>()).values));
    EXPECT_EQ(to_vector(factors.u_values), to_vector(Arrays(u, block, std::less_equal<>()).values));
  }
}

TEST_F(Hook, ABlockSolveExchangesRowsWithinItsDenseDiagonalBlocks) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937_64 engine(seed);
    const std::size_t block = 2 + seed % 3;
    const std::size_t size = 4 * block;
    const bool is_lower = seed % 2 == 0;
    const auto keeps = [&](auto i, auto j) { return is_lower ? j <= i : j >= i; };
    Table t = masked(size, 2, engine, [&](auto i, auto j) {
      return i / block == j / block ? j > i : keeps(i / block, j / block);
    });
    for (std::size_t first = 0; first < size; first += block) {
      std::swap(t[first], t[first + block - 1]);
    }
    const Numbers solution = small_integers(size, engine);
    const Arrays arrays(t, block, keeps);
    KernelHandle handle;
    handle.create_sptrsv_handle(SPTRSVAlgorithm::SEQLVLSCHD_TP1, 4, is_lower, block);
    sparse::sptrsv_symbolic(&handle, arrays.offsets, arrays.columns);
    const Dense<> x("x", size);
    sparse::sptrsv_solve(&handle, arrays.offsets, arrays.columns, arrays.values,
                         to_view<Dense<>>(times(t, solution)), x);
    EXPECT_EQ(to_vector(x), solution) << seed;
  }
}

class GmresHook : public Hook {
 protected:
  using Flag = KernelHandle::GMRESHandleType::Flag;

  GmresHook() { handle.create_gmres_handle(5, 1e-10); }
  auto& settings() { return *handle.get_gmres_handle(); }

  Crs<> a = dominant_matrix(101, 1);
  Dense<> b = random_vector(101, 2);
  Dense<> x{"x", 101};
  KernelHandle handle;
};

TEST_F(GmresHook, GivesTheBitsOfTheCoresSolver) {
  Factors factors(101, a.nnz());
  factors.of(a);
  KokkosSparse::Experimental::LUPrec<Crs<>, KernelHandle> preconditioner(factors.l(), factors.u());
  KokkosSparse::Experimental::gmres(&handle, a, b, x, &preconditioner);

  const Dense<> ours("x", 101);
  Preconditioner ilu(Exec(), a, IluOptions{});
  const SolveResult result = solve(Exec(), a, ilu, b, ours, {Solver::gmres, 1e-10, 1000, 5});
  EXPECT_EQ(bits(x), bits(ours));
  EXPECT_EQ(settings().get_conv_flag_val(), Flag::Conv);
  EXPECT_EQ(settings().get_num_iters(), result.iterations);
  EXPECT_EQ(settings().get_end_rel_res(), result.residual);
  EXPECT_EQ(bypassed_calls(), Calls{});
}

TEST_F(GmresHook, TellsWhyItStopped) {
  handle.create_gmres_handle(2, 1e-10, 1);
  KokkosSparse::Experimental::gmres(&handle, a, b, x);
  EXPECT_EQ(settings().get_conv_flag_val(), Flag::NoConv);
  EXPECT_EQ(settings().get_num_iters(), 4);

  Kokkos::deep_copy(Kokkos::subview(b, 3), NAN);
  EXPECT_THAT([&] { KokkosSparse::Experimental::gmres(&handle, a, b, x); }, fails_with("NaN"));
}

}  // namespace
}  // namespace reprosparse::test
