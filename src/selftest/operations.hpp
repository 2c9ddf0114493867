// The table of operations that make a matrix, for the checks and tests that hold for all of them.
#pragma once

#include "selftest/assembly/problem.hpp"
#include "selftest/multigrid/problem.hpp"
#include "selftest/spadd/problem.hpp"
#include "selftest/spgemm/problem.hpp"

namespace reprosparse::checking {

/// Calls `visit` with a problem of each. `a` is square, and `p` has as many rows.
template <class Visit>
void for_each_operation(Inputs& inputs, const HostMatrix& a, const HostMatrix& p,
                        const Visit& visit) {
  visit(SpgemmProblem{a, p});
  visit(GalerkinProblem{p, a, p, {Mode::transpose, Mode::normal, {}}});
  visit(jacobi_problem(inputs, a, p));
  visit(SpaddProblem{p, inputs.random_matrix(length(p.rows), p.cols, 3), inputs.value(),
                     inputs.value()});
  visit(TransposeProblem{p});
  visit(AssemblyProblem{inputs.coo(a.cols, p.cols, 10 * a.cols)});
}

}  // namespace reprosparse::checking
