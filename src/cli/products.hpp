// Timed products on one back end. The matrices must already be there.
#pragma once

#include <chrono>
#include <cstdint>

#include "cli/arrays.hpp"
#include "reprosparse/detail/ops/spadd.hpp"
#include "reprosparse/detail/ops/spgemm.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

template <class Work>
double seconds_of(Space space, Work work) {
  const Stopwatch watch;
  work();
  space.backend->fence(space);
  return watch.seconds();
}

template <class Value>
struct Timed {
  Value value;
  std::uint64_t fingerprint = 0;
  /// The plan, or the symbolic phase.
  double setup_seconds = 0;
  double seconds = 0;
};

/// y = alpha * op(A) * x + beta * y, with its vectors on the host.
struct SpmvProblem {
  SpmvOptions options;
  detail::Number alpha;
  detail::Number beta;
  Dense host_x;
  Dense host_y;
};

/// y = op(A) * x, for the default x and the sizes of `a`.
SpmvProblem default_problem(const detail::Matrix& a, const SpmvOptions& options);

Timed<Dense> run_spmv(Space space, const Sparse& a, const SpmvProblem& problem);

/// An operation that makes a matrix, as one call.
template <class In, class Options>
Timed<Sparse> run_operation(Space space, const In& in, const Options& options) {
  Timed<Sparse> c;
  detail::ResultPointer<In> plan;
  c.setup_seconds =
      seconds_of(space, [&] { plan = plan_result(space, in, options, {}, impl::Lifetime::call); });
  c.seconds = seconds_of(space, [&] {
    c.value = allocate(space, in.a.scalar, plan->rows(), plan->cols(), plan->nnz());
    plan->fill(space, in, c.value, nullptr);
  });
  plan.reset();
  c.fingerprint = detail::fingerprint(space, c.value);
  return c;
}

/// A first run also pays for starting threads and loading kernels. So a quick one is run again.
template <class Run>
auto warmed_up(Run run) {
  constexpr double quick_seconds = 0.25;
  auto result = run();
  if (result.setup_seconds + result.seconds < quick_seconds) {
    result = {};
    result = run();
  }
  return result;
}

}  // namespace reprosparse::cli
