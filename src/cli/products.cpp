#include "cli/products.hpp"

#include <algorithm>
#include <memory>

#include "cli/input.hpp"

namespace reprosparse::cli {

SpmvProblem default_problem(const detail::Matrix& a, const SpmvOptions& options) {
  // Each vector is held twice: on the host and on the back end.
  require_memory(
      "SpMV with " + std::to_string(a.rows) + " x " + std::to_string(a.cols) + " as A's size",
      2 * static_cast<double>(a.rows + a.cols) * static_cast<double>(size_of(a.scalar)));
  const bool flipped = transposes(options.mode);
  return {options,
          parse_number("alpha", "1", a.scalar),
          {},
          default_x(a.scalar, flipped ? a.rows : a.cols),
          zeros(a.scalar, flipped ? a.cols : a.rows, 1)};
}

Timed<Dense> run_spmv(Space space, const Sparse& a, const SpmvProblem& problem) {
  const Dense x = upload(space, problem.host_x);
  Timed<Dense> y{upload(space, problem.host_y)};
  SpmvOptions options = problem.options;
  constexpr std::int64_t most_vectors_with_workspace = 64;
  options.vectors =
      static_cast<int>(std::clamp<std::int64_t>(x.cols, 1, most_vectors_with_workspace));

  std::unique_ptr<detail::SpmvState> plan;
  y.setup_seconds =
      seconds_of(space, [&] { plan = detail::plan_spmv(space, a, nullptr, options); });
  y.seconds = seconds_of(space, [&] {
    plan->apply(space, {problem.alpha, a, x, problem.beta, y.value});
  });
  y.fingerprint = detail::fingerprint(space, y.value);
  return y;
}

}  // namespace reprosparse::cli
