#include "selftest/solvers/problem.hpp"

#include <numeric>

#include "selftest/solvers/coarsening.hpp"
#include "selftest/solvers/multigrid.hpp"
#include "selftest/sweeps/problem.hpp"

namespace reprosparse::checking {
namespace {

/// A visitor of a `PreconditionerSetup`.
struct ReferencePreconditioner {
  Algebra rules;
  const SolveProblem& problem;

  VectorMap operator()(const JacobiOptions& /*options*/) const {
    Vector inverse = ReferenceDiagonal(rules, problem.a).diagonal;
    for (Value& value : inverse) {
      value = rules.divide(1, value);
    }
    return [*this, inverse](const Vector& b) { return rules.entrywise(inverse, b); };
  }

  VectorMap operator()(const ChebyshevOptions& options) const {
    const Vector inverse = ReferenceDiagonal(rules, problem.a).damped_inverse;
    std::vector<Index> numbers(inverse.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    const ReferenceChebyshev polynomial(ReferenceSpectrum(rules, problem.a, inverse, numbers).top,
                                        4.0 * options.degree * options.degree, options.degree);
    return [*this, inverse, polynomial](const Vector& b) {
      return polynomial.smooth(rules, problem.a, inverse, b);
    };
  }

  VectorMap operator()(const GaussSeidelOptions& options) const {
    return [*this, options](const Vector& b) {
      return reference_result(rules.scalar(),
                              GaussSeidelProblem{problem.a, {b}, {Vector(b.size())}, options})[0];
    };
  }

  VectorMap operator()(const IluOptions& options) const {
    return [*this, options](const Vector& b) {
      return reference_result(rules.scalar(), IluProblem{problem.a, {b}, options}).x[0];
    };
  }

  VectorMap operator()(const detail::MultigridSetup& setup) const {
    const Vectors& xyz = problem.coordinates;
    const Index per_node =
        xyz.empty() ? setup.options.unknowns_per_node.value_or(1) : problem.a.cols / length(xyz[0]);
    const bool is_updated = !problem.earlier.rows.empty();
    ReferenceMultigrid multigrid(
        rules.scalar(), is_updated ? problem.earlier : problem.a, setup.options, per_node,
        xyz.empty() || per_node == 1 ? problem.near_null_space
                                     : reference_rigid_modes(rules, xyz, per_node));
    if (is_updated) {
      multigrid.update_values(problem.a);
    }
    return [multigrid](const Vector& b) { return multigrid.apply(b); };
  }
};

Vector first_guess_of(const SolveProblem& problem) {
  return problem.first_guess.empty() ? Vector(problem.b.size()) : problem.first_guess;
}

Vectors summary_of(const SolveResult& result) {
  return {
      {static_cast<double>(result.reason), static_cast<double>(result.iterations), result.residual},
      Vector(result.history.begin(), result.history.end())};
}

}  // namespace

std::vector<std::optional<detail::PreconditionerSetup>> all_preconditioners() {
  return {std::nullopt,         JacobiOptions{}, ChebyshevOptions{},
          GaussSeidelOptions{}, IluOptions{},    detail::MultigridSetup{}};
}

ReferenceSolve reference_result(ScalarKind scalar, const SolveProblem& problem) {
  const Algebra rules(scalar);
  return reference_solve(
      scalar, [&](const Vector& x) { return rules.times(problem.a, x); },
      problem.preconditioner
          ? std::visit(ReferencePreconditioner{rules, problem}, *problem.preconditioner)
          : VectorMap(),
      problem.b, first_guess_of(problem), problem.options);
}

DeviceSolve::DeviceSolve(const Target& target, const SolveProblem& problem)
    : a(target, problem.earlier.rows.empty() ? problem.a : problem.earlier, problem.storage),
      b(target, {problem.b}, problem.storage),
      x(target, {first_guess_of(problem)}, problem.storage),
      target_(target) {
  std::optional<detail::PreconditionerSetup> setup = problem.preconditioner;
  std::optional<DeviceVectors> modes;
  if (auto* const multigrid = setup ? std::get_if<detail::MultigridSetup>(&*setup) : nullptr) {
    if (!problem.coordinates.empty()) {
      const Target of_doubles{target.space, ScalarKind::real64};
      multigrid->coordinates =
          modes.emplace(of_doubles, problem.coordinates, problem.storage).raw();
    } else if (!problem.near_null_space.empty()) {
      multigrid->near_null_space =
          modes.emplace(target, problem.near_null_space, problem.storage).raw();
    }
  }
  if (setup) {
    const FloatEnvironment application(target.modes);
    preconditioner = detail::plan_preconditioner(target.space, a.raw(), {}, {}, *setup);
  }
  if (!problem.earlier.rows.empty()) {
    a.set_values(problem.a);
    const FloatEnvironment application(target.modes);
    preconditioner->update_values(target.space, a.raw(), {});
  }
}

SolveResult DeviceSolve::run(const SolveOptions& options) const {
  detail::SolveOperands in{a.raw(), {}, b.raw(), x.raw()};
  if (preconditioner) {
    in.preconditioner = preconditioner.get();
  }
  const FloatEnvironment application(target_.modes);
  return detail::solve(target_.space, in, options);
}

SolveResult verify(const Target& target, const SolveProblem& problem) {
  const ReferenceSolve expected = reference_result(target.scalar, problem);
  const DeviceSolve device(target, problem);
  SolveResult result = device.run(problem.options);
  require_same("a solve's reason, iterations and residual, then its history", summary_of(result),
               summary_of(expected.result));
  require_same("a solve", device.x.download(), {expected.x});
  return result;
}

}  // namespace reprosparse::checking
