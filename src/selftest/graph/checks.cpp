// The colouring and the independent set.
#include "selftest/checks.hpp"
#include "selftest/graph/problem.hpp"

namespace reprosparse::checking {
namespace {

void verify_graphs(const Target& target) {
  Inputs inputs(target.scalar, 70);
  verify(target, GraphProblem{inputs.stencil(300, {-17, -1, 0, 1, 17})});
  // A clique needs more colours than one word has bits.
  verify(target, GraphProblem{filled(66, 66, 1)});
  GraphProblem renumbered{inputs.random_matrix(200, 200, 4)};
  for (Index row = 0; row < 200; ++row) {
    renumbered.global_rows.push_back((row * 77 % 200) << 33);
  }
  verify(target, renumbered);
}

}  // namespace

void add_graph_checks(Checks& checks) {
  checks.push_back({"graph/colours_and_independent_set", verify_graphs, false});
}

}  // namespace reprosparse::checking
