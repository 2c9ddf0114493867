// The products of a multigrid set-up.
#include "selftest/checks.hpp"
#include "selftest/multigrid/problem.hpp"

namespace reprosparse::checking {
namespace {

void verify_galerkin(const Target& target) {
  Inputs inputs(target.scalar, 18);
  const HostMatrix a = inputs.stencil(30, {-5, -1, 0, 1, 5});
  const HostMatrix p = inputs.random_matrix(30, 10, 4);
  verify(target, GalerkinProblem{p, a, p, {Mode::conjugate_transpose, Mode::normal, {}}});
  verify(target, GalerkinProblem{inputs.random_matrix(8, 30, 20), a, p});
}

void verify_jacobi(const Target& target) {
  Inputs inputs(target.scalar, 19);
  const HostMatrix a = inputs.random_matrix(30, 30, 12);
  verify(target, jacobi_problem(inputs, a, inputs.random_matrix(30, 10, 4)));
}

}  // namespace

void add_multigrid_checks(Checks& checks) {
  checks.push_back({"spgemm/galerkin", verify_galerkin});
  checks.push_back({"spgemm/jacobi", verify_jacobi});
}

}  // namespace reprosparse::checking
