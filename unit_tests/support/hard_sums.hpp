// Sums on which anything short of exact arithmetic goes wrong.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "selftest/spmv/problem.hpp"

namespace reprosparse::test {

using Terms = std::vector<double>;

/// Ties, subnormals, overflow on the way and at the end, infinities and NaN.
template <class Real>
std::vector<Terms> edge_sums() {
  using Limits = std::numeric_limits<Real>;
  const double half = Limits::epsilon() / 2;
  const double tiny = Limits::denorm_min();
  const double least = Limits::min();
  const double most = Limits::max();
  const double half_at_most = std::ldexp(half, Limits::max_exponent - 1);
  const double inf = Limits::infinity();
  return {{},
          {-0.0},
          {1, -1},
          {1, half},
          {1, half, tiny},
          {1, half, -tiny},
          {1 + 2 * half, half},
          {1 + 2 * half, half, -tiny},
          {1, -half / 2},
          {1, -half / 2, -tiny},
          {most, 1, half, -most},
          {tiny, tiny, tiny},
          {least, -tiny},
          {least, least, tiny},
          {1, tiny, -1},
          {most, most, -most},
          {most, most, -most, -most, tiny},
          {most, most},
          {most, half_at_most},
          {most, half_at_most, -tiny},
          {inf, 1},
          {inf, inf},
          {inf, -most, -most, -most},
          {inf, -inf},
          {Limits::quiet_NaN(), inf, 1}};
}

/// The edge sums with both signs, bare and hidden among terms that cancel, and random sums.
inline std::vector<Terms> hard_sums(checking::ScalarKind scalar) {
  using checking::Index;
  std::vector<Terms> sums;
  for (const checking::Values values : {checking::Values::plain, checking::Values::spread}) {
    checking::Inputs inputs(scalar, 200, values);
    for (const Terms& edge :
         checking::is_single(scalar) ? edge_sums<float>() : edge_sums<double>()) {
      for (const Index pairs : {0, 3, 40, 300}) {
        Terms terms = edge;
        const double sign = inputs.below(2) == 0 ? 1 : -1;
        for (double& term : terms) {
          term *= sign;
        }
        for (const checking::Value& value : inputs.vector(pairs)) {
          terms.insert(terms.end(), {value.re, -value.re});
        }
        inputs.shuffle(terms);
        sums.push_back(terms);
      }
    }
    for (const Index size : inputs.lengths(100, 1, 600)) {
      Terms& terms = sums.emplace_back();
      for (const checking::Value& value : inputs.vector(size)) {
        terms.push_back(value.re);
      }
    }
  }
  return sums;
}

/// An exact SpMV whose row i has the terms of sum i.
inline checking::SpmvProblem as_rows(const std::vector<Terms>& sums) {
  checking::SpmvProblem problem;
  problem.a.cols = 1;
  for (const Terms& terms : sums) {
    checking::Row& row = problem.a.rows.emplace_back();
    for (const double term : terms) {
      row.push_back({0, term});
    }
  }
  problem.x = {checking::Vector(1, 1)};
  problem.y = {checking::Vector(sums.size())};
  problem.options.summation = Summation::exact;
  return problem;
}

}  // namespace reprosparse::test
