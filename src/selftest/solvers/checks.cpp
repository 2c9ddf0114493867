// Each solver with each preconditioner, and each path of multigrid's set-up.
#include <array>
#include <string>

#include "selftest/checks.hpp"
#include "selftest/solvers/systems.hpp"

namespace reprosparse::checking {
namespace {

/// For each value type and each of `all_preconditioners`: a hash of the iterates of `all_solvers`.
/// The numbers come from the reference. Only a minor release may change them, and it must say so.
constexpr std::array<std::array<std::uint64_t, 6>, 4> pinned_iterates{{
    {0x977af9b84ebc3fa2, 0x4dec1d9713aa9bf4, 0xedb09cc836a2cea3, 0x0b104c72abd13103,
     0x87caa2e7afd1e1c6, 0x276dd643244235bb},
    {0xba4937f087a6ea41, 0xb2b2e98e227087f1, 0xcd276d9853627f67, 0xfce68d0bf2ddfdc6,
     0xecb63f71b9fc8826, 0x81aa6b0f41c897c5},
    {0x44bc07a95a525f95, 0xa87ca0b75a56c842, 0x162cf85d198a5e36, 0xbf58cf4c447673be,
     0xaaf7048d2292d01c, 0x398b9c5fa116f923},
    {0xb0a5a38f321b8171, 0xb89069efb485287a, 0xbb842f8d469ec40a, 0x5a656cc474fcae95,
     0xd9cc0cbe5af4310d, 0x5259dccf894abfda},
}};

void verify_pinned_solves(const Target& target) {
  Inputs inputs(target.scalar, 80);
  SolveProblem problem = diffusion_system(inputs, target.scalar, {17, 11});
  problem.options = {Solver::cg, 0.0, 3, 2};
  const auto preconditioners = all_preconditioners();
  for (std::size_t k = 0; k < preconditioners.size(); ++k) {
    problem.preconditioner = preconditioners[k];
    std::uint64_t hash = 0;
    for (const Solver solver : all_solvers) {
      problem.options.solver = solver;
      const DeviceSolve device(target, problem);
      device.run(problem.options);
      require_same("a solve", device.x.download(), {reference_result(target.scalar, problem).x});
      hash = splitmix(hash + detail::fingerprint(target.space, device.x.raw()));
    }
    require_same_fingerprint("the solves with preconditioner " + std::to_string(k), hash,
                             pinned_iterates.at(static_cast<std::size_t>(target.scalar)).at(k));
  }
}

void verify_with_multigrid(const Target& target, SolveProblem problem,
                           const MultigridOptions& options = {}) {
  problem.preconditioner = detail::MultigridSetup{options};
  problem.options.max_iterations = 2;
  verify(target, problem);
}

/// Three levels, weak couplings and constrained rows, on values that replace others.
void verify_scalar_hierarchy(const Target& target) {
  Inputs inputs(target.scalar, 81);
  const auto system = [&] {
    SolveProblem problem = diffusion_system(inputs, target.scalar, {40, 17, 0x1p-6});
    constrain(problem, 55, true);
    constrain(problem, 300, false);
    return problem;
  };
  SolveProblem problem = system();
  problem.earlier = system().a;
  verify_with_multigrid(target, problem);
}

void verify_nodes(const Target& target) {
  Inputs inputs(target.scalar, 82);
  SolveProblem solid = truss_system(inputs, target.scalar, 5, 4, 3);
  verify_with_multigrid(target, solid);
  solid.earlier = truss_system(inputs, target.scalar, 5, 4, 3).a;
  verify_with_multigrid(target, solid);
  // Its nodes lack whole blocks.
  SolveProblem flat = truss_system(inputs, target.scalar, 10, 9, 1);
  constrain(flat, 31, true);
  verify_with_multigrid(target, flat, {{}, 0.25, 3, false});
}

/// These end by themselves, so a GPU queues iterations past the end.
void verify_endings(const Target& target) {
  Inputs inputs(target.scalar, 83);
  SolveProblem singular = diffusion_system(inputs, target.scalar, {15, 12, 1, false});
  singular.preconditioner = detail::MultigridSetup{};
  singular.options.tolerance = 1e-3;
  verify(target, singular);
  SolveProblem flow = diffusion_system(inputs, target.scalar, {15, 12, 1, true, 8});
  flow.preconditioner = detail::MultigridSetup{};
  flow.options = {Solver::gmres, 1e-2};
  flow.first_guess = inputs.vector(flow.a.cols);
  verify(target, flow);
  verify_with_multigrid(target, diffusion_system(inputs, target.scalar, {3, 2}));
}

}  // namespace

void add_solver_checks(Checks& checks) {
  checks.push_back({"solve/pinned", verify_pinned_solves});
  checks.push_back({"solve/scalar_hierarchy", verify_scalar_hierarchy});
  checks.push_back({"solve/nodes", verify_nodes});
  checks.push_back({"solve/singular_and_skew", verify_endings});
}

}  // namespace reprosparse::checking
