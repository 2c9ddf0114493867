// Products that a GPU merges: rows on both sides of each limit of the masks, and nodes.
#include "selftest/checks.hpp"
#include "selftest/multigrid/problem.hpp"

namespace reprosparse::checking {
namespace {

/// Rows of A of every width in lanes, whose rows of C have one plane, several, or too many.
void verify_widths(const Target& target) {
  Inputs inputs(target.scalar, 26);
  const HostMatrix a = inputs.matrix(around_powers_of_two(1, 512), 600, Columns::shuffled);
  for (const Index cols : {20, 100, 300}) {
    verify(target, SpgemmProblem{a, inputs.random_matrix(600, cols, cols / 6, Columns::sorted)});
  }
  const HostMatrix short_rows = inputs.matrix(around_powers_of_two(1, 64), 70, Columns::repeated);
  verify(target,
         jacobi_problem(inputs, short_rows, inputs.random_matrix(70, 90, 9, Columns::sorted)));
}

/// Rows of B that are loaded at once, and one entry too long for that.
void verify_short_b_rows(const Target& target) {
  Inputs inputs(target.scalar, 32);
  std::vector<Index> a_lengths = around_powers_of_two(1, 128);
  a_lengths.resize(2 * a_lengths.size(), 5);  // Or so many long rows would get another kernel.
  const HostMatrix a = inputs.matrix(a_lengths, 150, Columns::repeated);
  for (const Index longest : {1, 2, 8, 9}) {
    std::vector<Index> lengths = inputs.lengths(a.cols, 0, longest);
    lengths.back() = longest;
    const HostMatrix b = inputs.matrix(lengths, 20 * longest);
    verify(target, SpgemmProblem{a, b});
    verify(target, jacobi_problem(inputs, a, b));
  }
}

/// One team gets many rows, whose masks take several passes.
void verify_passes(const Target& target) {
  Inputs inputs(target.scalar, 27, Values::special);
  HostMatrix a = inputs.matrix(inputs.lengths(12, 25, 60), 80);
  a.rows.insert(a.rows.begin() + 5, 3, Row{});
  verify(target, with_many_rows(SpgemmProblem{a, inputs.matrix(inputs.lengths(80, 20, 40), 200)}));
}

/// The masks outgrow A and B, and get room only once the size of C is known.
void verify_large_masks(const Target& target) {
  Inputs inputs(target.scalar, 28);
  verify(target, SpgemmProblem{inputs.matrix(inputs.lengths(150, 3, 6), 9, Columns::repeated),
                               inputs.matrix(std::vector<Index>(9, 60), 250)});
}

void verify_nodes(const Target& target, Values values) {
  Inputs inputs(target.scalar, 29, values);
  const HostMatrix graph = inputs.random_matrix(20, 20, 7, Columns::sorted);
  const std::vector<Index> threes(20, 3);
  const HostMatrix even = inputs.with_unknowns(graph, threes, threes);
  verify(target, SpgemmProblem{even, inputs.revalued(even)});

  const std::vector<Index> sizes = inputs.lengths(20, 1, 7);
  const HostMatrix uneven = inputs.with_unknowns(graph, sizes, sizes);
  const HostMatrix p = inputs.with_unknowns(inputs.matrix(inputs.lengths(20, 1, 3), 9), sizes,
                                            std::vector<Index>(9, 6));
  verify(target, jacobi_problem(inputs, uneven, p));
  verify(target, GalerkinProblem{p, uneven, p, {Mode::transpose, Mode::normal, {}}});
  // B has no twins.
  const HostMatrix plain = inputs.matrix(inputs.lengths(uneven.cols, 4, 9), 70);
  verify(target, SpgemmProblem{uneven, plain});
  verify(target, jacobi_problem(inputs, uneven, plain));
}

/// Some nodes have too many runs or too long a row, and go to the other kernels.
void verify_unmerged_nodes(const Target& target) {
  Inputs inputs(target.scalar, 30);
  const std::vector<Index> pairs(1100, 2);
  const HostMatrix a = inputs.with_unknowns(
      inputs.matrix({3, 127, 128, 129, 0, 1100, 5, 9, 2, 2}, 1100), pairs, pairs);
  const HostMatrix b =
      inputs.with_unknowns(inputs.matrix(inputs.lengths(1100, 2, 3), 20), pairs, pairs);
  verify(target, SpgemmProblem{a, b});
  verify(target, jacobi_problem(inputs, a, b));
}

/// Few rows with long rows of B are all left to teams.
void verify_compact(const Target& target) {
  Inputs inputs(target.scalar, 31);
  const HostMatrix a = inputs.matrix({0, 1, 2, 90, 7}, 100, Columns::repeated);
  HostMatrix b = inputs.random_matrix(100, 1500, 200, Columns::sorted);
  for (Row& row : b.rows) {
    row.push_back({b.cols, inputs.value()});
  }
  ++b.cols;
  verify(target, SpgemmProblem{a, b});
  verify(target, jacobi_problem(inputs, a, b));
}

}  // namespace

void add_merged_checks(Checks& checks) {
  checks.insert(checks.end(), {{"spgemm/merged/widths", verify_widths, false},
                               {"spgemm/merged/short_b_rows", verify_short_b_rows, false},
                               {"spgemm/merged/passes", verify_passes},
                               {"spgemm/merged/large_masks", verify_large_masks, false},
                               {"spgemm/nodes", [](auto& t) { verify_nodes(t, Values::plain); }},
                               {"spgemm/nodes/special_values",
                                [](auto& t) { verify_nodes(t, Values::special); }, false},
                               {"spgemm/nodes/unmerged", verify_unmerged_nodes, false},
                               {"spgemm/compact", verify_compact, false}});
}

}  // namespace reprosparse::checking
