// Timed products on one back end. The matrices must already be there.
#pragma once

#include <chrono>
#include <cstdint>

#include "cli/arrays.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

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

inline bool transposes(Mode mode) {
  return mode == Mode::transpose || mode == Mode::conjugate_transpose;
}

/// y = op(A) * x, for the default x and the sizes of `a`.
SpmvProblem default_problem(const detail::Matrix& a, const SpmvOptions& options);

Timed<Dense> run_spmv(Space space, const Sparse& a, const SpmvProblem& problem);
Timed<Sparse> run_spgemm(Space space, const Sparse& a, const Sparse& b,
                         const SpgemmOptions& options);
/// The entries of the product, from its symbolic phase alone.
std::int64_t count_entries(Space space, const Sparse& a, const Sparse& b,
                           const SpgemmOptions& options);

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
