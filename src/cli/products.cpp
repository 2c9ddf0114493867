#include "cli/products.hpp"

#include <algorithm>
#include <memory>

#include "cli/input.hpp"
#include "impl/backend.hpp"

namespace reprosparse::cli {
namespace {

template <class Work>
double seconds_of(Space space, Work work) {
  const Stopwatch watch;
  work();
  space.backend->fence(space);
  return watch.seconds();
}

detail::Operands factors(const Sparse& a, const Sparse& b) {
  detail::Operands operands;
  operands.a = static_cast<const detail::Matrix&>(a);
  operands.b = static_cast<const detail::Matrix&>(b);
  return operands;
}

std::unique_ptr<detail::ResultState> symbolic(Space space, const detail::Operands& operands,
                                              const SpgemmOptions& options) {
  return detail::plan_result(space, detail::Operation::product, operands, nullptr, options,
                             detail::Lifetime::call);
}

}  // namespace

SpmvProblem default_problem(const detail::Matrix& a, const SpmvOptions& options) {
  // Each vector is held twice: on the host and on the back end.
  require_memory(
      "SpMV with " + std::to_string(a.rows) + " x " + std::to_string(a.cols) + " as A's size",
      2 * static_cast<double>(a.rows + a.cols) * static_cast<double>(bytes_of(a.scalar)));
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

Timed<Sparse> run_spgemm(Space space, const Sparse& a, const Sparse& b,
                         const SpgemmOptions& options) {
  const detail::Operands operands = factors(a, b);
  Timed<Sparse> c;
  std::unique_ptr<detail::ResultState> plan;
  c.setup_seconds = seconds_of(space, [&] { plan = symbolic(space, operands, options); });
  c.seconds = seconds_of(space, [&] {
    c.value = allocate(space, a.scalar, plan->rows(), plan->cols(), plan->nnz());
    plan->fill(space, operands, c.value, nullptr);
  });
  plan.reset();
  c.fingerprint = detail::fingerprint(space, c.value);
  return c;
}

std::int64_t count_entries(Space space, const Sparse& a, const Sparse& b,
                           const SpgemmOptions& options) {
  return symbolic(space, factors(a, b), options)->nnz();
}

}  // namespace reprosparse::cli
