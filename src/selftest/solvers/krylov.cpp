// The Krylov methods as textbook loops, which leave as soon as they are done.
#include "selftest/solvers/krylov.hpp"

#include <algorithm>
#include <optional>

namespace reprosparse::checking {
namespace {

/// Builds a correction for one residual. `stop` says why it ended, unless it ran out of steps.
struct ReferencePass : Algebra {
  const VectorMap& a;
  const VectorMap& m;
  double first_norm;
  double target;
  double ceiling;
  Index most_steps;
  std::vector<double> norms = {};
  std::optional<StopReason> stop = {};

  bool goes_on() const { return !stop && length(norms) < most_steps; }

  bool divides(Value divisor, StopReason if_zero) {
    if (!stop && !std::isfinite(size(divisor))) {
      stop = StopReason::not_finite;
    } else if (!stop && size(divisor) == 0) {
      stop = if_zero;
    }
    return !stop;
  }

  void record(double norm) {
    if (!std::isfinite(norm)) {
      stop = StopReason::not_finite;
      return;
    }
    norms.push_back(norm);
    if (norm <= target || norm > ceiling) {
      stop = norm <= target ? StopReason::converged : StopReason::divergence;
    }
  }

  bool is_definite(double form, double last) {
    if (divides(form, StopReason::indefinite) && last != 0 && (form < 0) != (last < 0)) {
      stop = StopReason::indefinite;
    }
    return !stop;
  }

  Vector cg(Vector r) {
    Vector x(r.size());
    Vector p = x;
    for (double last_rho = 0, last_curvature = 0; goes_on();) {
      const Vector z = m(r);
      const double rho = dot(r, z).re;
      if (!is_definite(rho, last_rho)) {
        break;
      }
      p = axpby(1, z, norms.empty() ? 0 : rho / last_rho, p);
      const Vector ap = a(p);
      const double curvature = dot(p, ap).re;
      if (!is_definite(curvature, last_curvature)) {
        break;
      }
      const Value alpha = stored(rho / curvature);
      x = axpby(alpha, p, norms.empty() ? 0 : 1, x);
      r = axpby(negative(alpha), ap, 1, r);
      record(root(dot(r, r).re));
      last_rho = rho;
      last_curvature = curvature;
    }
    return x;
  }

  Vector bicgstab(Vector r) {
    const Vector shadow = r;
    Vector x(r.size());
    Vector p = r;
    for (Value rho = dot(r, r); goes_on();) {
      const Vector y = m(p);
      const Vector v = a(y);
      const Value slope = dot(shadow, v);
      if (!divides(slope, StopReason::breakdown)) {
        break;
      }
      const Value alpha = divide(rho, slope);
      x = axpby(alpha, y, norms.empty() ? 0 : 1, x);
      r = axpby(negative(alpha), v, 1, r);
      const Vector z = m(r);
      const Vector t = a(z);
      const Value squares = dot(t, t);
      if (size(squares) != 0 && !divides(squares, StopReason::breakdown)) {
        break;
      }
      const Value omega = size(squares) == 0 ? 0 : divide(conjugate(dot(r, t)), squares);
      x = axpby(omega, z, 1, x);
      r = axpby(negative(omega), t, 1, r);
      record(root(dot(r, r).re));
      const Value next_rho = dot(shadow, r);
      if (divides(omega, StopReason::breakdown) && divides(next_rho, StopReason::breakdown)) {
        const Value beta = multiply(divide(next_rho, rho), divide(alpha, omega));
        p = axpby(1, r, beta, axpby(negative(omega), v, 1, p));
        rho = next_rho;
      }
    }
    return x;
  }

  Vector combination(const Vectors& columns, const Vector& weights) const {
    HostMatrix dense{length(weights), std::vector<Row>(columns[0].size())};
    for (Index j = 0; j < dense.cols; ++j) {
      for (Index i = 0; i < length(dense.rows); ++i) {
        dense.rows[i].push_back({j, columns[j][i]});
      }
    }
    return times(dense, weights);
  }

  /// Takes the basis out of w, twice, and returns the sums of the dots.
  Vector orthogonalise(const Vectors& basis, Vector& w) const {
    Vectors dots(2);
    for (Vector& sweep : dots) {
      for (const Vector& column : basis) {
        sweep.push_back(dot(column, w));
      }
      w = axpby(-1, combination(basis, sweep), 1, w);
    }
    return axpby(1, dots[0], 1, dots[1]);
  }

  Vector gmres(const Vector& r, bool is_flexible) {
    Vectors basis{scaled(1 / first_norm, r)};
    Vectors directions;
    Vectors triangle;
    std::vector<std::pair<Value, Value>> rotations;
    Vector g{stored(first_norm)};
    while (goes_on()) {
      Vector w = a(directions.emplace_back(m(basis.back())));
      Vector h = orthogonalise(basis, w);
      const double below = root(dot(w, w).re);
      for (Index i = 0; i < length(rotations); ++i) {
        const auto [c, s] = rotations[i];
        const Value upper = add(multiply(c, h[i]), multiply(s, h[i + 1]));
        h[i + 1] = subtract(multiply(conjugate(c), h[i + 1]), multiply(s, h[i]));
        h[i] = upper;
      }
      const double modulus = is_complex(scalar()) ? norm({h.back()}) : size(h.back());
      const ScalarKind pair = is_single(scalar()) ? ScalarKind::complex32 : ScalarKind::complex64;
      const double pivot = reference_norm2(pair, {Value(modulus, below)});
      if (!divides(pivot, StopReason::breakdown)) {
        break;
      }
      const auto [c, s] =
          rotations.emplace_back(divide(conjugate(h.back()), pivot), divide(below, pivot));
      h.back() = pivot;
      triangle.push_back(h);
      const Value last = g.back();
      g.back() = multiply(c, last);
      g.push_back(negative(multiply(s, last)));
      record(size(g.back()));
      basis.push_back(scaled(1 / below, w));
    }
    g.resize(norms.size());
    for (Index i = length(g) - 1; i >= 0; --i) {
      for (Index j = i + 1; j < length(g); ++j) {
        g[i] = subtract(g[i], multiply(triangle[j][i], g[j]));
      }
      g[i] = divide(g[i], triangle[i][i]);
    }
    return is_flexible ? combination(directions, g) : m(combination(basis, g));
  }

  Vector correction(Solver solver, const Vector& r) {
    if (solver == Solver::cg) {
      return cg(r);
    }
    return solver == Solver::bicgstab ? bicgstab(r) : gmres(r, solver == Solver::flexible_gmres);
  }
};

/// Why a solve ends after a pass that has not brought the residual within the tolerance, if it
/// does.
std::optional<StopReason> reason_after(std::optional<StopReason> stop, bool has_improved,
                                       bool is_at_limit) {
  if (stop && stop != StopReason::converged && stop != StopReason::breakdown) {
    return stop;
  }
  if (is_at_limit) {
    return StopReason::iteration_limit;
  }
  if (has_improved) {
    return std::nullopt;
  }
  return stop == StopReason::breakdown ? StopReason::breakdown : StopReason::stagnation;
}

}  // namespace

ReferenceSolve reference_solve(ScalarKind scalar, const VectorMap& a,
                               const VectorMap& preconditioner, const Vector& b, const Vector& x,
                               const SolveOptions& options) {
  const Algebra rules(scalar);
  const VectorMap m = preconditioner ? preconditioner : [](const Vector& r) { return r; };
  const bool is_gmres = options.solver == Solver::gmres || options.solver == Solver::flexible_gmres;
  const double tolerance = options.tolerance.value_or(is_single(scalar) ? 1e-5 : 1e-8);
  const double epsilon = is_single(scalar) ? 0x1p-23 : 0x1p-52;
  const double b_norm = rules.norm(b);
  ReferenceSolve out{x, {}};
  SolveResult& result = out.result;
  Vector r = rules.norm(x) == 0 ? b : rules.axpby(1, b, -1, a(x));
  result.history = {rules.norm(r) / b_norm};
  std::optional<StopReason> stop;
  for (double before = HUGE_VAL;;) {
    const double r_norm = rules.norm(r);
    result.residual = plain_nan(r_norm / b_norm);
    const auto reason =
        reason_after(std::isfinite(r_norm) ? stop : StopReason::not_finite,
                     r_norm < (1 - 0x1p-10) * before, result.iterations == options.max_iterations);
    if (result.residual <= tolerance || reason) {
      result.reason = result.residual <= tolerance ? StopReason::converged : *reason;
      return out;
    }
    before = r_norm;
    const double unit = std::ldexp(1.0, std::ilogb(r_norm));
    const double first_norm = r_norm / unit;
    const double wanted =
        std::min(tolerance / result.residual, stop == StopReason::converged ? 0.5 : 1);
    const Index left = options.max_iterations - result.iterations;
    ReferencePass pass{rules,
                       a,
                       m,
                       first_norm,
                       first_norm * std::max(wanted, epsilon),
                       first_norm / epsilon,
                       is_gmres ? std::min<Index>({left, options.restart, length(b)}) : left};
    const Vector correction = pass.correction(options.solver, rules.scaled(1 / unit, r));
    for (const double norm : pass.norms) {
      result.history.push_back(norm * unit / b_norm);
      ++result.iterations;
    }
    stop = pass.stop;
    if (stop != StopReason::not_finite && !pass.norms.empty()) {
      out.x = rules.axpby(unit, correction, 1, out.x);
      r = rules.axpby(1, b, -1, a(out.x));
    }
  }
}

}  // namespace reprosparse::checking
