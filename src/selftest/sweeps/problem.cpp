#include "selftest/sweeps/problem.hpp"

#include <algorithm>

namespace reprosparse::checking {
namespace {

/// The same pattern with other values, for a plan to start from. None is zero, nor any sum of them.
HostMatrix with_ones(HostMatrix a) {
  for (Index i = 0; i < length(a.rows); ++i) {
    for (Entry& entry : a.rows[i]) {
      entry.value = entry.column == i ? static_cast<double>(1 + a.rows[i].size()) : 1;
    }
  }
  return a;
}

Vectors filled_like(const Vectors& x) { return {x.size(), Vector(x.at(0).size(), -7)}; }

template <class Call>
void as_application(const Target& target, const Call& call) {
  const FloatEnvironment application(target.modes);
  call();
}

}  // namespace

HostMatrix with_strong_diagonal(Inputs& inputs, ScalarKind scalar, HostMatrix a) {
  const Reference r(scalar);
  for (Index i = 0; i < length(a.rows); ++i) {
    Row& row = a.rows[i];
    const auto precedes = [](const Entry& p, const Entry& q) { return p.column < q.column; };
    if (std::none_of(row.begin(), row.end(), [&](const Entry& e) { return e.column == i; })) {
      row.insert(std::is_sorted(row.begin(), row.end(), precedes)
                     ? std::lower_bound(row.begin(), row.end(), Entry{i, 0}, precedes)
                     : row.begin() + inputs.below(length(row) + 1),
                 {i, 0});
    }
    for (Entry& entry : row) {
      if (entry.column == i) {
        const double fraction = static_cast<double>(inputs.below(Index{1} << 52)) * 0x1p-52;
        const double size = static_cast<double>(row.size()) * (1 + fraction);
        entry.value = r.stored({i % 3 == 0 ? -size : size, 2 * size * fraction});
      }
    }
  }
  return a;
}

void verify(const Target& target, const TriangularProblem& problem) {
  const Space space = target.space;
  const Vectors expected = reference_result(target.scalar, problem);
  const DeviceMatrix a(target, with_ones(problem.a), problem.storage);
  const auto plan = detail::plan_triangular(space, a.raw(), a.owner(), problem.options);
  a.set_values(problem.a);

  const DeviceVectors b(target, problem.b, problem.storage);
  const DeviceVectors x(target, filled_like(problem.b), problem.storage);
  as_application(
      target, [&] { detail::triangular_solve(space, a.raw(), b.raw(), x.raw(), problem.options); });
  require_same("a single triangular solve", x.download(), expected);

  const DeviceVectors planned(target, filled_like(problem.b), problem.storage);
  as_application(target, [&] {
    if (problem.options.copy_values) {
      plan->update_values(space, a.raw());
      a.spoil_values();
    }
    plan->solve(space, a.raw(), b.raw(), planned.raw());
    plan->solve(space, a.raw(), b.raw(), b.raw());
  });
  require_same("a planned triangular solve", planned.download(), expected);
  require_same("a triangular solve in place", b.download(), expected);
}

void verify(const Target& target, const GaussSeidelProblem& problem) {
  const Space space = target.space;
  const DeviceMatrix a(target, with_ones(problem.a), problem.storage);
  const auto plan = detail::plan_gauss_seidel(space, a.raw(), a.owner(), problem.options);
  a.set_values(problem.a);
  const DeviceVectors b(target, problem.b, problem.storage);
  const DeviceVectors x(target, problem.x, problem.storage);
  const detail::Number omega = to_number(target.scalar, problem.omega);
  as_application(target, [&] {
    if (problem.options.copy_values) {
      plan->update_values(space, a.raw());
      a.spoil_values();
    }
    plan->apply(space, a.raw(), b.raw(), x.raw(), problem.direction, problem.count, omega);
  });
  require_same("Gauss-Seidel", x.download(), reference_result(target.scalar, problem));
}

void verify(const Target& target, const IluProblem& problem) {
  const Space space = target.space;
  const ReferenceIlu expected = reference_result(target.scalar, problem);
  const DeviceMatrix a(target, with_ones(problem.a), problem.storage);
  const auto plan = detail::plan_ilu(space, a.raw(), a.owner(), problem.options);
  plan->numeric(space, a.raw());
  a.set_values(problem.a);
  const std::vector<unsigned char> before = a.bytes();
  try {
    as_application(target, [&] { plan->numeric(space, a.raw()); });
  } catch (const Error& error) {
    const std::string message = error.what();
    if (message.find("zero pivot in row " + std::to_string(expected.zero_pivot) + " ") ==
        std::string::npos) {
      throw;
    }
    return;
  }
  if (expected.zero_pivot >= 0 || a.bytes() != before) {
    throw Mismatch("ILU passes a zero pivot, or changes A");
  }
  const Storage plain{problem.storage.wide_offsets, problem.storage.wide_columns};
  const DeviceMatrix factors(target, plan->rows(), plan->rows(), plan->nnz(), plain);
  plan->require_factors(factors.raw());
  plan->write_factors(space, factors.raw());
  require_same("the factors of ILU", factors.download(), expected.factors);

  const DeviceVectors b(target, problem.b, problem.storage);
  const DeviceVectors x(target, filled_like(problem.b), problem.storage);
  a.spoil_values();
  as_application(target, [&] {
    plan->apply(space, b.raw(), x.raw());
    plan->apply(space, b.raw(), b.raw());
  });
  require_same("the solves of ILU", x.download(), expected.x);
  require_same("the solves of ILU in place", b.download(), expected.x);
}

}  // namespace reprosparse::checking
