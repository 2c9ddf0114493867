#pragma once

#include "reprosparse/detail/ops/multigrid.hpp"
#include "selftest/spgemm/problem.hpp"

namespace reprosparse::checking {

struct GalerkinProblem {
  static constexpr const char* name = "Galerkin product";
  HostMatrix r;
  HostMatrix a;
  HostMatrix p;
  SpgemmOptions options = {};
  Storage storage = {};

  detail::GalerkinOperands operands(Uploads& upload) const {
    return {upload(r), upload(a), upload(p)};
  }
  HostMatrix reference(const Reference& rules) const {
    return reference_product(rules, rules.apply(options.mode_a, r), reference_product(rules, a, p));
  }
};

struct JacobiProblem {
  static constexpr const char* name = "Jacobi product";
  HostMatrix a;
  HostMatrix b;
  Value omega;
  Vector inverse_diagonal;
  SpgemmOptions options = {};
  Storage storage = {};

  detail::JacobiOperands operands(Uploads& upload) const {
    return {upload(a), upload(b), upload(omega), upload(inverse_diagonal)};
  }
  HostMatrix reference(const Reference& r) const {
    HostMatrix smoother{a.cols, {}};
    for (Index i = 0; i < length(a.rows); ++i) {
      Row& row = smoother.rows.emplace_back(1, Entry{i, 1});
      for (const Entry& entry : a.rows[i]) {
        const Value damped = r.multiply(r.multiply(omega, inverse_diagonal[i]), entry.value);
        row.push_back({entry.column, r.stored({-damped.re, -damped.im})});
      }
    }
    return reference_product(r, smoother, b);
  }
};

inline JacobiProblem jacobi_problem(Inputs& inputs, const HostMatrix& a, const HostMatrix& b) {
  return {a, b, inputs.value(), inputs.vector(length(a.rows))};
}

}  // namespace reprosparse::checking
