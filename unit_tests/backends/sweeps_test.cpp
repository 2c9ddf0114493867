// Triangular solves, Gauss-Seidel, ILU and the graph algorithms, against the reference: on seeded
// random problems, and on the shapes and values that could make a row wait for ever.
#include <cmath>
#include <cstring>
#include <numeric>

#include "selftest/graph/problem.hpp"
#include "selftest/sweeps/problem.hpp"
#include "support/draw.hpp"
#include "support/hostile_modes.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND_AND_TYPE(SweepProperty);
ON_EACH_BACKEND(SweepShapes);

/// A square matrix with a whole diagonal, in CSR or in blocks.
struct Square {
  HostMatrix a;
  Storage storage;
  Vectors b;

  Square(Draw& draw, ScalarKind scalar, int bits) : storage(draw.storage()) {
    const int block = draw.inputs.below(4) == 0 ? 2 + static_cast<int>(draw.inputs.below(3)) : 1;
    const Index nodes = draw.size(bits) / block;
    HostMatrix pattern = draw.matrix(nodes, nodes, nodes * draw.size(block > 1 ? 3 : 5));
    pattern = with_strong_diagonal(draw.inputs, scalar, pattern);
    a = with_strong_diagonal(draw.inputs, scalar, with_blocks(draw.inputs, pattern, block, block));
    storage.block_rows = storage.block_cols = block;
    b = draw.inputs.vectors(nodes * block, draw.coin() ? 1 : 1 + draw.size(2));
  }
};

int size_bits(Load load) { return load == Load::simulated ? 7 : 11; }
Ordering ordering(Draw& draw) { return draw.coin() ? Ordering::natural : Ordering::colours; }
int workspace(Draw& draw) { return 1 + static_cast<int>(draw.size(2)); }

TEST_P(SweepProperty, TriangularSolvesHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 90); ++seed) {
    Draw draw(target.scalar, seed);
    Square square(draw, target.scalar, size_bits(load()));
    const TriangularOptions options{draw.coin() ? Triangle::lower : Triangle::upper,
                                    draw.inputs.below(4) == 0, draw.mode(), draw.coin(),
                                    workspace(draw)};
    if (options.unit_diagonal && square.storage.block_rows == 1) {
      square.a = draw.matrix(square.a.cols, square.a.cols, square.a.cols * draw.size(3));
    }
    ASSERT_TRUE(agrees(TriangularProblem{square.a, square.b, options, square.storage}))
        << "seed " << seed;
  }
}

TEST_P(SweepProperty, GaussSeidelHasTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 60); ++seed) {
    Draw draw(target.scalar, seed);
    const Square square(draw, target.scalar, size_bits(load()));
    ASSERT_TRUE(agrees(GaussSeidelProblem{square.a,
                                          square.b,
                                          draw.inputs.vectors(square.a.cols, length(square.b)),
                                          {ordering(draw), draw.coin(), workspace(draw)},
                                          static_cast<Sweep>(draw.inputs.below(3)),
                                          1 + static_cast<int>(draw.inputs.below(2)),
                                          draw.coin() ? 1 : draw.factor(),
                                          square.storage}))
        << "seed " << seed;
  }
}

TEST_P(SweepProperty, IluHasTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 60); ++seed) {
    Draw draw(target.scalar, seed);
    const int level = draw.coin() ? 0 : static_cast<int>(draw.size(3));
    const Square square(draw, target.scalar, size_bits(load()) - (level > 0 ? 3 : 1));
    const IluOptions options{level, ordering(draw), draw.inputs.below(3) == 0, workspace(draw)};
    ASSERT_TRUE(agrees(IluProblem{square.a, square.b, options, square.storage})) << "seed " << seed;
  }
}

TEST_P(SweepProperty, IluTellsApartTheRowsOfANodeThatDifferInOneColumn) {
  for (int seed = 0; seed < trials(load(), 12); ++seed) {
    Draw draw(target.scalar, seed);
    const int unknowns = 2 + seed % 4;
    const HostMatrix nodes = draw.inputs.stencil(12, {-3, -1, 0, 1, 3});
    HostMatrix a = with_blocks(draw.inputs, nodes, unknowns, unknowns);
    for (Row& row : a.rows) {
      if (row.back().column + 1 < a.cols && draw.inputs.below(3) == 0) {
        ++row.back().column;
      }
    }
    ASSERT_TRUE(agrees(IluProblem{with_strong_diagonal(draw.inputs, target.scalar, a),
                                  draw.inputs.vectors(a.cols, 1)}))
        << "seed " << seed;
  }
}

TEST_P(SweepShapes, ColoursAndIndependentSetsAreTheGreedyOnes) {
  for (int seed = 0; seed < trials(load(), 60); ++seed) {
    Draw draw(target.scalar, seed);
    const Square square(draw, target.scalar, size_bits(load()));
    GraphProblem problem{square.a, {}, square.storage};
    if (square.storage.block_rows == 1) {
      problem.a = draw.matrix(square.a.cols, square.a.cols, square.a.cols * draw.size(3));
    }
    if (draw.coin()) {
      problem.global_rows.resize(square.a.cols);
      std::iota(problem.global_rows.begin(), problem.global_rows.end(),
                Index{1} << (30 + draw.inputs.below(4)));
      draw.inputs.shuffle(problem.global_rows);
    }
    ASSERT_TRUE(agrees(problem)) << "seed " << seed;
  }
}

/// Every operation that waits for earlier rows.
testing::AssertionResult all_agree(const Target& target, Inputs& inputs, const HostMatrix& a) {
  const Vectors b = inputs.vectors(a.cols, 1);
  return succeeds([&] {
    verify(target, TriangularProblem{a, b});
    verify(target, TriangularProblem{a, b, {Triangle::upper, false, Mode::normal, true}});
    verify(target, GaussSeidelProblem{a, b, inputs.vectors(a.cols, 1)});
    verify(target, IluProblem{a, b});
  });
}

Index rows_for(Load load, Index simulated, Index heavy) {
  if (load == Load::simulated) {
    return simulated;
  }
  return load == Load::heavy ? heavy : heavy / 10;
}

/// The 7-point stencil on a grid of these sizes.
HostMatrix grid(Inputs& inputs, ScalarKind scalar, Index line, Index lines, Index planes) {
  const Index plane = line * lines;
  HostMatrix a = inputs.stencil(plane * planes, {-plane, -line, -1, 1, line, plane});
  for (Index i = 0; i < a.cols; ++i) {
    Row& row = a.rows[i];
    const auto wraps = [&](const Entry& entry) {
      const Index step = std::abs(entry.column - i);
      const Index whole = step == 1 ? line : plane;
      return step < plane && entry.column / whole != i / whole;
    };
    row.erase(std::remove_if(row.begin(), row.end(), wraps), row.end());
  }
  return with_strong_diagonal(inputs, scalar, a);
}

TEST_P(SweepShapes, MeshesAreSharedAmongThreadsAndTeams) {
  const Index side = load() == Load::simulated ? 5 : 30;
  EXPECT_TRUE(all_agree(target, inputs, grid(inputs, target.scalar, side, side, side)));
}

TEST_P(SweepProperty, GridsOfAnyShapeHaveTheReferencesBits) {
  for (int seed = 0; seed < trials(load(), 12); ++seed) {
    Draw draw(target.scalar, seed);
    const Index most = load() == Load::simulated ? 4 : 24;
    const Index line = 9 + draw.inputs.below(seed % 3 == 0 ? 8 * most : most);
    const Index lines = 2 + draw.inputs.below(most);
    const Index planes = 1 + draw.inputs.below(seed % 3 == 0 ? 2 : most);
    EXPECT_TRUE(
        all_agree(target, draw.inputs, grid(draw.inputs, target.scalar, line, lines, planes)))
        << "seed " << seed;
  }
}

/// Lines whose rows need one or two far ones, and mostly their neighbours. The row at either end of
/// a line needs one nearby instead, or none.
HostMatrix ragged_lines(Draw& draw, ScalarKind scalar, Index line, Index lines) {
  const Index near = line - 2 + draw.inputs.below(5);
  const Index far = near + 1 + draw.inputs.below(4 * line);
  const Index rows = line * lines;
  const std::vector<Index> stencils[] = {
      {-near, -1, 1, near}, {-far, -near, -1, 1, near, far}, {-far, -near, near, far}};
  HostMatrix a = draw.inputs.stencil(rows, stencils[draw.inputs.below(3)]);
  const auto cut = [&](Index i, Index side) {
    Row& row = a.rows[i];
    const auto is_cut = [&](const Entry& entry) { return (entry.column - i) * side > 0; };
    row.erase(std::remove_if(row.begin(), row.end(), is_cut), row.end());
    const Index column = i + side * (2 + draw.inputs.below(2 * line));
    if (draw.inputs.below(3) == 0 && column >= 0 && column < rows) {
      row.insert(side < 0 ? row.begin() : row.end(), {column, 1});
    }
  };
  for (Index first = 0; first < rows; first += line) {
    cut(first, -1);
    cut(first + line - 1, 1);
  }
  return with_strong_diagonal(draw.inputs, scalar, a);
}

TEST_P(SweepProperty, LinesAdvanceTogetherOnlyIfTheyMay) {
  for (int seed = 0; seed < trials(load(), 90); ++seed) {
    Draw draw(target.scalar, seed);
    const Index most = load() == Load::simulated ? 4 : 24;
    const Index line = 4 + draw.inputs.below(most);
    const HostMatrix a = ragged_lines(draw, target.scalar, line, 2 + draw.inputs.below(most));
    const TriangularOptions options{draw.coin() ? Triangle::lower : Triangle::upper,
                                    draw.inputs.below(4) == 0,
                                    draw.coin() ? Mode::normal : draw.mode(), draw.coin()};
    Vectors b = draw.inputs.vectors(a.cols, 2);
    // Its successors soon get NaNs.
    b[1][draw.inputs.below(a.cols)] = HUGE_VAL;
    ASSERT_TRUE(agrees(TriangularProblem{a, b, options})) << "seed " << seed;
  }
}

TEST_P(SweepShapes, WideLevelsOfScatteredRowsAreSharedToo) {
  const Index rows = rows_for(load(), 300, 100'000);
  const HostMatrix a = inputs.random_matrix(rows, rows, 7, Columns::sorted);
  EXPECT_TRUE(all_agree(target, inputs, with_strong_diagonal(inputs, target.scalar, a)));
}

TEST_P(SweepShapes, ManyShortRowsHaveFewerLanesInTheAnalysis) {
  if (load() == Load::simulated) {
    GTEST_SKIP() << "too many rows for the simulator";
  }
  const Index rows = (Index{1} << 17) + 1;
  for (const std::vector<Index>& diagonals :
       {std::vector<Index>{-3'000, -70, -1}, {-9'000, -3'001, -3'000, -70, -2, -1}}) {
    const HostMatrix a =
        with_strong_diagonal(inputs, target.scalar, inputs.stencil(rows, diagonals));
    EXPECT_TRUE(agrees(TriangularProblem{a, inputs.vectors(rows, 1)}));
  }
}

TEST_P(SweepShapes, AChainOfAMillionRowsEnds) {
  const Index rows = rows_for(load(), 70, 1'000'000);
  const HostMatrix a = with_strong_diagonal(inputs, target.scalar, inputs.stencil(rows, {-1}));
  EXPECT_TRUE(agrees(TriangularProblem{a, inputs.vectors(rows, 1)}));
  const Index fewer = rows_for(load(), 40, 50'000);
  EXPECT_TRUE(all_agree(
      target, inputs, with_strong_diagonal(inputs, target.scalar, inputs.stencil(fewer, {-1, 1}))));
}

TEST_P(SweepShapes, DenseFirstAndLastRowsEnd) {
  // Over 65,536 terms take a third level of the ordered sum.
  const Index rows = rows_for(load(), 530, 70'000);
  HostMatrix a{rows, std::vector<Row>(rows)};
  a.rows.front() = inputs.row(rows, 0, rows);
  a.rows.back() = inputs.row(rows, 0, rows);
  EXPECT_TRUE(all_agree(target, inputs, with_strong_diagonal(inputs, target.scalar, a)));
}

TEST_P(SweepShapes, RowsAtEveryLimitOfAKernelHaveTheReferencesBits) {
  for (const Index terms : around_powers_of_two(4, load() == Load::simulated ? 8 : 512)) {
    const Index rows = terms + 3;
    HostMatrix a{rows, std::vector<Row>(rows)};
    a.rows.front() = inputs.row(terms, 1, terms);
    a.rows[rows - 2] = inputs.row(terms, 0, terms);
    a.rows.back() = inputs.row(terms, 2, terms);
    EXPECT_TRUE(all_agree(target, inputs, with_strong_diagonal(inputs, target.scalar, a)))
        << terms << " terms";
  }
}

TEST_P(SweepShapes, TrianglesAtTheLimitsOfOneTeamsAnalysisHaveTheReferencesBits) {
  const auto solves = [&](Index rows, const std::vector<Index>& diagonals) {
    const HostMatrix a =
        with_strong_diagonal(inputs, target.scalar, inputs.stencil(rows, diagonals));
    return agrees(TriangularProblem{a, inputs.vectors(rows, 1)});
  };
  for (const Index rows : {16'384, 16'385}) {
    EXPECT_TRUE(solves(rows, {0})) << rows << " rows";
    EXPECT_TRUE(solves(rows, {-90, -40})) << rows << " rows";
  }
  // Long rows in many narrow levels ask for more tiles than the team has keys for.
  std::vector<Index> band(25);
  std::iota(band.begin(), band.end(), -32);
  EXPECT_TRUE(solves(9'000, band));
}

/// Overwrites a value with the bits that a GPU's rows take for a result that has not come yet.
void write_all_ones(Space space, void* values, ScalarKind scalar, Index k) {
  const std::vector<unsigned char> ones(impl::size_of(scalar), 0xff);
  space.backend->upload(space, static_cast<char*>(values) + k * ones.size(), ones.data(),
                        ones.size());
}

TEST_P(SweepProperty, ANanOfAllOnesIsANanLikeAnyOther) {
  constexpr Index rows = 12;
  const Value nan = Reference(target.scalar).stored({std::nan(""), std::nan("")});
  HostMatrix a = with_strong_diagonal(inputs, target.scalar, inputs.stencil(rows, {-2, 2}));
  Vectors b = inputs.vectors(rows, 1);
  a.rows[0][1].value = b[0][5] = nan;
  const DeviceMatrix matrix(target, a);
  write_all_ones(space, matrix.raw().values, target.scalar, 1);
  const auto spoilt_b = [&] {
    DeviceVectors vectors(target, b);
    write_all_ones(space, vectors.raw().data, target.scalar, 5);
    return vectors;
  };

  for (const TriangularOptions& options :
       {TriangularOptions{Triangle::lower, true}, TriangularOptions{Triangle::upper}}) {
    const DeviceVectors x = spoilt_b();
    detail::triangular_solve(space, matrix.raw(), x.raw(), x.raw(), options);
    EXPECT_TRUE(
        same_bits(x.download(), reference_result(target.scalar, TriangularProblem{a, b, options})));
  }
  const DeviceVectors x = spoilt_b();
  detail::plan_gauss_seidel(space, matrix.raw(), {}, {})
      ->apply(space, matrix.raw(), spoilt_b().raw(), x.raw(), Sweep::forward, 1,
              to_number(target.scalar, 1));
  EXPECT_TRUE(
      same_bits(x.download(),
                reference_result(target.scalar, GaussSeidelProblem{a, b, b, {}, Sweep::forward})));
  const DeviceVectors z = spoilt_b();
  const auto ilu = detail::plan_ilu(space, matrix.raw(), {}, {});
  ilu->numeric(space, matrix.raw());
  ilu->apply(space, z.raw(), z.raw());
  EXPECT_TRUE(same_bits(z.download(), reference_result(target.scalar, IluProblem{a, b}).x));
}

TEST_P(SweepProperty, AnEmptySumIsPlusZero) {
  // Rows 1 to 40 have that many terms of -0, and b = -0. A sum of -0 would make x = +0.
  HostMatrix a{41, std::vector<Row>(41)};
  for (const Index terms : {3, 7, 15, 31, 40}) {
    for (Index i = 1; i <= terms; ++i) {
      a.rows[i].assign(i, {0, 1});
    }
    EXPECT_TRUE(agrees(
        TriangularProblem{a, {Vector(41, -0.0)}, {Triangle::lower, true, Mode::normal, true}}));
  }
}

}  // namespace
}  // namespace reprosparse::test
