// Triangular solves, Gauss-Seidel and ILU, with rows of each length that has a kernel of its own.
#include <numeric>

#include "selftest/blocks/problem.hpp"
#include "selftest/checks.hpp"
#include "selftest/sweeps/problem.hpp"

namespace reprosparse::checking {
namespace {

/// Rows with `terms` entries on either side, the nearest of them `gap` away.
HostMatrix banded(Inputs& inputs, ScalarKind scalar, Index rows, Index terms, Index gap) {
  std::vector<Index> diagonals(2 * terms);
  std::iota(diagonals.begin(), diagonals.begin() + terms, 1 - gap - terms);
  std::iota(diagonals.begin() + terms, diagonals.end(), gap);
  return with_strong_diagonal(inputs, scalar, inputs.stencil(rows, diagonals));
}

/// A full first and last row, and a full first column.
HostMatrix arrow(Inputs& inputs, ScalarKind scalar, Index rows) {
  HostMatrix a{rows, {}};
  for (Index i = 0; i < rows; ++i) {
    a.rows.push_back(
        inputs.row(i == 0 || i == rows - 1 ? rows : 1, 0, i % (rows - 1) == 0 ? rows : 1));
  }
  return with_strong_diagonal(inputs, scalar, a);
}

/// Blocks in which each of `left` rows meets each of `right` others.
HostMatrix two_coloured(Inputs& inputs, ScalarKind scalar, Index blocks, Index left, Index right) {
  HostMatrix a{blocks * (left + right), {}};
  for (Index i = 0; i < a.cols; ++i) {
    const Index first = i - i % (left + right);
    a.rows.push_back(i - first < left ? inputs.row(right, first + left, right)
                                      : inputs.row(left, first, left));
  }
  return with_strong_diagonal(inputs, scalar, a);
}

void verify_triangles(const Target& target) {
  Inputs inputs(target.scalar, 60);
  for (const Index terms : {3, 7, 13, 25, 50, 70}) {
    const Index rows = 100 + 2400 / terms;
    TriangularProblem problem{banded(inputs, target.scalar, rows, terms, rows / 8),
                              inputs.vectors(rows, 1)};
    problem.options = {terms % 2 == 0 ? Triangle::upper : Triangle::lower, false,
                       terms == 7 ? Mode::conjugate : Mode::normal, terms == 13};
    verify(target, problem);
  }
  verify(target, TriangularProblem{arrow(inputs, target.scalar, 600), inputs.vectors(600, 1)});
  // A GPU analyses fewer rows with one team.
  constexpr Index many_rows = 16'500;
  verify(target, TriangularProblem{with_strong_diagonal(inputs, target.scalar,
                                                        inputs.stencil(many_rows, {-700, -450})),
                                   inputs.vectors(many_rows, 1)});
}

/// Unsorted rows with duplicates, blocks, transposes and several right-hand sides.
void verify_irregular_triangles(const Target& target) {
  Inputs inputs(target.scalar, 61);
  HostMatrix a = inputs.random_matrix(90, 90, 9);
  a.rows[5] = {{5, 1}, {2, inputs.value()}, {5, 1}, {70, inputs.value()}};
  a = with_strong_diagonal(inputs, target.scalar, a);
  verify(target, TriangularProblem{a,
                                   inputs.vectors(90, 3),
                                   {Triangle::lower, false, Mode::conjugate_transpose, true, 2},
                                   {true, true, true, Layout::padded_right, 5, 3}});
  TriangularProblem blocks{with_blocks(inputs, inputs.stencil(20, {-4, -1, 0, 3}), 3, 3),
                           inputs.vectors(60, 1),
                           {Triangle::upper, true}};
  blocks.storage.block_rows = blocks.storage.block_cols = 3;
  verify(target, blocks);
}

void verify_gauss_seidel(const Target& target) {
  Inputs inputs(target.scalar, 62);
  const auto check = [&](const HostMatrix& a, const GaussSeidelOptions& options, Value omega) {
    const Index rows = length(a.rows);
    verify(target, GaussSeidelProblem{a, inputs.vectors(rows, options.vectors),
                                      inputs.vectors(rows, options.vectors), options,
                                      Sweep::symmetric, 1, omega});
  };
  check(banded(inputs, target.scalar, 150, 3, 20), {Ordering::colours, true}, 1.25);
  // A GPU launches each colour apart if it has more entries than the device has threads.
  const Index entries = 3 * Index{target.space.backend->concurrency(target.space)} + 300;
  for (const Index terms : {6, 12, 30}) {
    check(two_coloured(inputs, target.scalar, entries / (2 * terms * terms) + 1, terms, terms),
          {Ordering::colours, terms != 12}, terms == 6 ? 1.25 : 1);
  }
  for (const Index hubs : {2, 12}) {
    check(two_coloured(inputs, target.scalar, entries / (2 * hubs * 260) + 1, hubs, 260),
          {Ordering::colours}, 1);
  }
  check(with_strong_diagonal(inputs, target.scalar, inputs.random_matrix(80, 80, 6)),
        {Ordering::natural, false, 2}, inputs.value());
}

void verify_ilu(const Target& target) {
  Inputs inputs(target.scalar, 63);
  const auto check = [&](const HostMatrix& a, const IluOptions& options) {
    verify(target, IluProblem{a, inputs.vectors(length(a.rows), 1), options});
  };
  check(with_strong_diagonal(inputs, target.scalar, inputs.stencil(90, {-10, -9, -1, 1, 9, 10})),
        {});
  check(banded(inputs, target.scalar, 60, 12, 6), {0, Ordering::natural, true});
  check(banded(inputs, target.scalar, 50, 40, 2), {});
  // Only in wide levels do rows of this length share a wave.
  check(two_coloured(inputs, target.scalar, 71, 10, 10), {});
  check(arrow(inputs, target.scalar, 70), {});
  check(with_strong_diagonal(inputs, target.scalar, inputs.random_matrix(50, 50, 5)),
        {2, Ordering::colours});
}

}  // namespace

void add_sweep_checks(Checks& checks) {
  checks.push_back({"triangular/row_lengths", verify_triangles});
  checks.push_back({"triangular/irregular", verify_irregular_triangles});
  checks.push_back({"gauss_seidel/orderings", verify_gauss_seidel});
  checks.push_back({"ilu/levels_and_orderings", verify_ilu});
}

}  // namespace reprosparse::checking
