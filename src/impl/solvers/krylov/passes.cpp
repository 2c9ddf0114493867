#include "impl/solvers/krylov/passes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// A pass that leaves more of the true residual than this has stagnated.
constexpr double least_reduction = 1 - 0x1p-10;

struct StartPass {
  static constexpr const char* label = "ReproSparse::solve::start_pass";
  Progress* progress;
  double target;
  double ceiling;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    *progress = {Halt::none, 0, target, ceiling, {}};
  }
};

struct Ending {
  StopReason reason;
  const char* message;
};

Ending ending_of(Halt halt) {
  switch (halt) {
    case Halt::not_finite:
      return {StopReason::not_finite,
              "a NaN or an infinity came from A, from the preconditioner or from an overflow"};
    case Halt::indefinite_matrix:
      return {StopReason::indefinite,
              "A is indefinite, or singular with b outside its range, which CG cannot solve"};
    case Halt::indefinite_preconditioner:
      return {StopReason::indefinite,
              "the preconditioner is indefinite, as A may be, which CG cannot solve"};
    case Halt::breakdown:
      return {StopReason::breakdown, "breakdown: the method would divide by zero"};
    case Halt::divergence:
      return {StopReason::divergence, "divergence: the residual grew without bound"};
    case Halt::reached_target:
      return {StopReason::stagnation,
              "stagnation: rounding errors keep the true residual above the tolerance, or A is "
              "singular with b outside its range"};
    case Halt::none:
      break;
  }
  return {StopReason::stagnation, "stagnation: a whole restart cycle made no progress"};
}

/// The steps to queue before the next look: most of those that the rate so far predicts. It changes
/// no bit.
int steps_ahead(const Progress& seen, double first_norm) {
  const double norm = seen.norms[(seen.steps - 1) % Progress::kept_norms];
  const double needed = seen.steps * std::log(seen.target / norm) / std::log(norm / first_norm);
  const int most = smaller(2 * seen.steps, int{Progress::kept_norms});
  return norm < first_norm && needed < 1.5 * most ? larger(static_cast<int>(needed / 1.5), 1)
                                                  : most;
}

class Passes {
 public:
  Passes(const KrylovSystem& system, const Dense& b, const Dense& x, const SolveOptions& options,
         const Fingerprint& fingerprint)
      : system_(system),
        b_(b),
        x_(x),
        options_(options),
        fingerprint_(fingerprint),
        tolerance_(options.tolerance.value_or(is_single(x.scalar) ? 1e-5 : 1e-8)),
        dots_(system.space, system.ranks, 1),
        progress_(
            allocate<Progress>(system.space, "ReproSparse::solve::progress", 1, Lifetime::call)) {
    auto* const progress = progress_.as<Progress>();
    if (options.solver == Solver::cg) {
      method_ = make_cg(system, progress);
    } else if (options.solver == Solver::bicgstab) {
      method_ = make_bicgstab(system, progress);
    } else {
      const Totals rows = system.ranks.join({{static_cast<std::uint64_t>(x.rows)}, {}});
      pass_steps_ = static_cast<int>(
          std::min<Index>({options.restart, options.max_iterations, Index(rows.sums[0])}));
      method_ = make_gmres(system, progress, pass_steps_, options.solver != Solver::gmres);
    }
  }

  SolveResult run() {
    const Ending ending = solve();
    result_.reason = ending.reason;
    result_.message = ending.message;
    system_.space.backend->fence(system_.space);
    return std::move(result_);
  }

 private:
  Ending solve() {
    constexpr Ending converged{StopReason::converged, "converged"};
    b_norm_ = dots_.norm(b_);
    if (b_norm_ == 0) {
      scale(system_.space, 0.0, x_, x_);
      report(0, [&] { return x_; });
      return converged;
    }
    const double x_size = dots_.largest(x_);
    find_residual(x_size == 0);
    report(result_.residual, [&] { return x_; });
    if (!is_finite(b_norm_)) {
      return {StopReason::not_finite, is_finite(dots_.largest(b_))
                                          ? "the norm of b overflows"
                                          : "b holds a NaN or an infinity"};
    }
    if (!is_finite(x_size)) {
      return {StopReason::not_finite, "the first guess x holds a NaN or an infinity"};
    }
    Halt halt = Halt::none;
    for (bool improved = true;;) {
      if (!is_finite(r_norm_)) {
        return ending_of(Halt::not_finite);
      }
      if (result_.residual <= tolerance_) {
        return converged;
      }
      const bool can_restart =
          halt == Halt::none || halt == Halt::reached_target || halt == Halt::breakdown;
      if (can_restart && result_.iterations == options_.max_iterations) {
        return {StopReason::iteration_limit, "the limit of iterations was reached"};
      }
      if (!can_restart || !improved) {
        return ending_of(halt);
      }
      const double before = r_norm_;
      halt = make_pass(halt == Halt::reached_target);
      improved = r_norm_ < multiply(least_reduction, before);
    }
  }

  /// Leaves b - A * x in the method's `residual`.
  void find_residual(bool x_is_zero) {
    const Dense r = method_->residual();
    if (x_is_zero) {
      scale(system_.space, 1.0, b_, r);
    } else {
      scale(system_.space, 1.0, x_, method_->spare());
      system_.a.apply(system_.space, method_->spare(), r);
      combine(system_.space, 1.0, b_, -1.0, r, r);
    }
    r_norm_ = x_is_zero ? b_norm_ : dots_.norm(r);
    result_.residual = canonical(divide(r_norm_, b_norm_));
  }

  /// Updates x and its residual, unless the pass meets a NaN.
  Halt make_pass(bool fell_short) {
    const Space space = system_.space;
    const bool single = is_single(x_.scalar);
    const int largest_exponent = single ? 126 : 1022;
    const double unit =
        std::ldexp(1.0, std::clamp(std::ilogb(r_norm_), -largest_exponent, largest_exponent));
    const double first_norm = divide(r_norm_, unit);
    scale(space, divide(1.0, unit), method_->residual(), method_->residual());

    // Below the rounding error of its first residual, a recurrence says nothing of the true one.
    const double epsilon = single ? 0x1p-23 : 0x1p-52;
    const double wanted = divide(tolerance_, result_.residual);
    const double reduction = larger(fell_short ? smaller(wanted, 0.5) : wanted, epsilon);
    for_each(space, 1,
             StartPass{progress_.as<Progress>(), multiply(first_norm, reduction),
                       divide(first_norm, epsilon)});

    const Progress seen = iterate(first_norm, unit);
    if (seen.halt != Halt::not_finite && seen.steps > 0) {
      combine(space, unit, method_->correction(seen.steps), 1.0, x_, x_);
      find_residual(false);
    }
    return seen.halt;
  }

  Progress iterate(double first_norm, double unit) {
    const Space space = system_.space;
    const int most_steps = smaller(pass_steps_, options_.max_iterations - result_.iterations);
    const bool looks_at_each = options_.monitor || space.backend->is_host();
    Progress seen{};
    while (seen.runs() && seen.steps < most_steps) {
      const int first = seen.steps;
      const int ahead = looks_at_each || first == 0 ? 1 : steps_ahead(seen, first_norm);
      for (int step = first; step - first < ahead && step < most_steps; ++step) {
        method_->step(step, first_norm);
      }
      seen = read(space, progress_.as<Progress>());
      for (int step = first; step < seen.steps; ++step) {
        ++result_.iterations;
        report(divide(multiply(seen.norms[step % Progress::kept_norms], unit), b_norm_), [&] {
          combine(space, unit, method_->correction(seen.steps), 1.0, x_, method_->spare());
          return method_->spare();
        });
      }
    }
    return seen;
  }

  template <class Iterate>
  void report(double residual, const Iterate& iterate) {
    result_.history.push_back(residual);
    if (options_.monitor) {
      options_.monitor(
          {result_.iterations, residual, options_.fingerprints ? fingerprint_(iterate()) : 0});
    }
  }

  const KrylovSystem& system_;
  Dense b_;
  Dense x_;
  const SolveOptions& options_;
  const Fingerprint& fingerprint_;
  double tolerance_;
  Dots dots_;
  Buffer progress_;
  std::unique_ptr<KrylovMethod> method_;
  int pass_steps_ = std::numeric_limits<int>::max();
  double b_norm_ = 0;
  double r_norm_ = 0;
  SolveResult result_;
};

}  // namespace

SolveResult solve_in_passes(const KrylovSystem& system, const Dense& b, const Dense& x,
                            const SolveOptions& options, const Fingerprint& fingerprint) {
  if (options.tolerance && !(*options.tolerance >= 0)) {
    fail("the tolerance is ", *options.tolerance, "; it must be 0 or more");
  }
  if (options.max_iterations < 0) {
    fail("SolveOptions::max_iterations is ", options.max_iterations, "; it must not be negative");
  }
  if (options.restart < 1) {
    fail("SolveOptions::restart is ", options.restart, "; it must be at least 1");
  }
  return Passes(system, b, x, options, fingerprint).run();
}

}  // namespace reprosparse::impl
