#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "selftest/graph/problem.hpp"
#include "selftest/sweeps/problem.hpp"

namespace reprosparse::checking {
namespace {

Value minus(const Reference& r, Value a, Value b) { return r.add(a, {-b.re, -b.im}); }

Value diagonal_of(const Reference& r, const Row& row, Index i) {
  Row on_diagonal;
  std::copy_if(row.begin(), row.end(), std::back_inserter(on_diagonal),
               [&](const Entry& entry) { return entry.column == i; });
  return r.merge(on_diagonal, true).at(0).value;
}

/// b less the row's terms in the columns that `counts` accepts.
template <class Counts>
Value remainder(const Reference& r, const Row& row, Value b, const Vector& x,
                const Counts& counts) {
  Vector terms;
  for (const Entry& entry : row) {
    if (counts(entry.column)) {
      terms.push_back(r.multiply(entry.value, x[entry.column]));
    }
  }
  return minus(r, b, r.sum(terms, Summation::ordered));
}

std::vector<Index> order_of(const HostMatrix& a, Ordering ordering) {
  std::vector<Index> rows(a.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  return ordering == Ordering::natural ? rows : reference_colour_order(a);
}

/// The rows with their fill, which is +0.
HostMatrix with_fill(const Reference& r, const HostMatrix& a, Index most) {
  HostMatrix filled{a.cols, {}};
  std::vector<std::map<Index, Index>> levels(a.rows.size());
  for (Index i = 0; i < length(a.rows); ++i) {
    Row row = a.rows[i];
    for (const Entry& entry : row) {
      levels[i][entry.column] = 0;
    }
    for (auto k = levels[i].begin(); most > 0 && k->first < i; ++k) {
      const auto& above = levels[k->first];
      for (auto j = above.upper_bound(k->first); j != above.end(); ++j) {
        if (const Index level = k->second + j->second + 1; level <= most) {
          const auto [place, is_new] = levels[i].emplace(j->first, level);
          place->second = std::min(place->second, level);
          if (is_new) {
            row.push_back({j->first, 0});
          }
        }
      }
    }
    filled.rows.push_back(r.merge(row, true));
  }
  return filled;
}

Entry* find_entry(Row& row, Index column) {
  const auto found = std::partition_point(row.begin(), row.end(),
                                          [&](const Entry& e) { return e.column < column; });
  return found != row.end() && found->column == column ? &*found : nullptr;
}

void eliminate(const Reference& r, HostMatrix& lu, Index i) {
  Row& row = lu.rows[i];
  for (Entry* l = row.data(); l->column < i; ++l) {
    Row& above = lu.rows[l->column];
    const Entry* const pivot = find_entry(above, l->column);
    l->value = r.divide(l->value, pivot->value);
    for (const Entry* u = pivot + 1; u != above.data() + above.size(); ++u) {
      if (Entry* const target = find_entry(row, u->column)) {
        target->value = minus(r, target->value, r.multiply(l->value, u->value));
      }
    }
  }
  for (Entry& entry : row) {
    entry.value = plain_nan(entry.value);
  }
}

Vector solve_with_factors(ScalarKind scalar, const HostMatrix& lu, Vector x, bool symmetric) {
  const Reference r(scalar);
  x = reference_result(scalar, TriangularProblem{lu, {x}, {Triangle::lower, true}})[0];
  if (!symmetric) {
    return reference_result(scalar, TriangularProblem{lu, {x}, {Triangle::upper}})[0];
  }
  for (Index i = 0; i < length(x); ++i) {
    const double size = std::fabs(diagonal_of(r, lu.rows[i], i).re);
    x[i] = r.stored({x[i].re / size, x[i].im / size});
  }
  return reference_result(
      scalar, TriangularProblem{lu, {x}, {Triangle::lower, true, Mode::conjugate_transpose}})[0];
}

}  // namespace

Vectors reference_result(ScalarKind scalar, const TriangularProblem& problem) {
  const Reference r(scalar);
  const TriangularOptions& options = problem.options;
  const HostMatrix a = r.apply(options.mode, problem.a);
  const bool is_lower = (options.triangle == Triangle::lower) != impl::transposes(options.mode);
  Vectors xs = problem.b;
  for (Vector& x : xs) {
    for (Index step = 0; step < length(x); ++step) {
      const Index i = is_lower ? step : length(x) - 1 - step;
      const Value z =
          remainder(r, a.rows[i], x[i], x, [&](Index j) { return is_lower ? j < i : j > i; });
      x[i] = plain_nan(options.unit_diagonal ? z : r.divide(z, diagonal_of(r, a.rows[i], i)));
    }
  }
  return xs;
}

Vectors reference_result(ScalarKind scalar, const GaussSeidelProblem& problem) {
  const Reference r(scalar);
  const std::vector<Index> forward = order_of(problem.a, problem.options.ordering);
  std::vector<Index> rows;
  for (int sweep = 0; sweep < problem.count; ++sweep) {
    if (problem.direction != Sweep::backward) {
      rows.insert(rows.end(), forward.begin(), forward.end());
    }
    if (problem.direction != Sweep::forward) {
      rows.insert(rows.end(), forward.rbegin(), forward.rend());
    }
  }
  const Value omega = r.stored(problem.omega);
  Vectors xs = problem.x;
  for (Index vector = 0; vector < length(xs); ++vector) {
    Vector& x = xs[vector];
    for (const Index i : rows) {
      const Row& row = problem.a.rows[i];
      const Value z =
          r.divide(remainder(r, row, problem.b[vector][i], x, [&](Index j) { return j != i; }),
                   diagonal_of(r, row, i));
      x[i] = plain_nan(
          omega.re == 1 && omega.im == 0 ? z : r.add(x[i], r.multiply(omega, minus(r, z, x[i]))));
    }
  }
  return xs;
}

ReferenceIlu reference_result(ScalarKind scalar, const IluProblem& problem) {
  const Reference r(scalar);
  const std::vector<Index> rows = order_of(problem.a, problem.options.ordering);
  std::vector<Index> places(rows.size());
  for (Index place = 0; place < length(rows); ++place) {
    places[rows[place]] = place;
  }
  HostMatrix permuted{problem.a.cols, {}};
  for (const Index row : rows) {
    for (Entry& entry : permuted.rows.emplace_back(problem.a.rows[row])) {
      entry.column = places[entry.column];
    }
  }
  ReferenceIlu ilu{with_fill(r, permuted, problem.options.level), -1, problem.b};
  for (Index i = 0; i < length(rows); ++i) {
    eliminate(r, ilu.factors, i);
    if (const Value pivot = find_entry(ilu.factors.rows[i], i)->value;
        pivot.re == 0 && pivot.im == 0) {
      ilu.zero_pivot = rows[i];
      return ilu;
    }
  }
  for (Vector& x : ilu.x) {
    Vector own(x.size());
    std::transform(rows.begin(), rows.end(), own.begin(), [&](Index row) { return x[row]; });
    own = solve_with_factors(scalar, ilu.factors, own, problem.options.symmetric);
    std::transform(places.begin(), places.end(), x.begin(), [&](Index i) { return own[i]; });
  }
  return ilu;
}

}  // namespace reprosparse::checking
