// The commands spmv, spgemm and spadd.
#include <optional>

#include "cli/commands.hpp"
#include "cli/steps.hpp"
#include "io/numbers.hpp"

namespace reprosparse::cli {
namespace {

/// Loads A and B, and reports on `run(a, b)`. Other operands may make the value type `complex`.
template <class Run>
void on_two_matrices(const Settings& settings, Space space, bool complex, std::ostream& out,
                     const Run& run) {
  Input a_input(settings.a);
  std::optional<Input> b_input;
  complex |= a_input.is_complex();
  if (settings.b != settings.a) {
    complex |= b_input.emplace(settings.b).is_complex();
  }
  const ScalarKind scalar = scalar_kind(settings.single_precision, complex);
  a_input.require_room(scalar, false);
  if (b_input) {
    b_input->require_room(scalar, false);
  }
  double input_seconds = 0;
  const Sparse a = load(space, a_input, scalar, input_seconds);
  const Sparse b = b_input ? load(space, *b_input, scalar, input_seconds) : a;

  const auto c = warmed_up([&] { return run(a, b); });
  const std::string fingerprint = finish(settings, space, c);
  out << "A: " << describe(a) << "\nB: " << describe(b) << "\nC: " << describe(c.value)
      << "\nbackend: " << describe(space) << "\ninput: " << milliseconds_text(input_seconds)
      << "\ntime: " << milliseconds_text(c.setup_seconds + c.seconds) << " (of which "
      << milliseconds_text(c.setup_seconds) << " symbolic)\n"
      << fingerprint;
}

}  // namespace

void spmv(const Settings& settings, Space space, std::ostream& out) {
  Input a_input(settings.a);
  std::optional<Input> x_input;
  std::optional<Input> y_input;
  bool complex = a_input.is_complex() || io::is_complex_word(settings.alpha) ||
                 io::is_complex_word(settings.beta);
  if (!settings.x.empty()) {
    complex |= x_input.emplace(settings.x).is_complex();
  }
  if (!settings.y.empty()) {
    complex |= y_input.emplace(settings.y).is_complex();
  }
  const ScalarKind scalar = scalar_kind(settings.single_precision, complex);
  const detail::Number alpha = parse_number("--alpha", settings.alpha, scalar);
  const detail::Number beta = parse_number("--beta", settings.beta, scalar);
  a_input.require_room(scalar, true);

  double input_seconds = 0;
  const Sparse a = load(space, a_input, scalar, input_seconds);
  SpmvProblem problem = default_problem(a, {settings.mode, settings.summation});
  problem.alpha = alpha;
  problem.beta = beta;
  Dense& x = problem.host_x;
  const std::int64_t x_rows = x.rows;
  const std::int64_t y_rows = problem.host_y.rows;
  const std::string reason =
      " for A of " + shape_text(a.rows, a.cols) + " in mode " + mode_text(settings.mode);
  if (x_input) {
    x = x_input->load_dense(scalar);
    require_vectors("x", settings.x, x, x_rows, reason);
  }
  if (y_input) {
    problem.host_y = y_input->load_dense(scalar);
    require_shape("y", settings.y, problem.host_y, y_rows, x.cols, reason);
  } else if (x.cols != 1) {
    require_memory("y of " + shape_text(y_rows, x.cols), 2 * static_cast<double>(y_rows) *
                                                             static_cast<double>(x.cols) *
                                                             static_cast<double>(size_of(scalar)));
    problem.host_y = zeros(scalar, y_rows, x.cols);
  }

  const auto y = warmed_up([&] { return run_spmv(space, a, problem); });
  const std::string fingerprint = finish(settings, space, y);
  out << "A: " << describe(a) << "\nx: " << shape_text(x.rows, x.cols)
      << "\ny: " << shape_text(y.value.rows, y.value.cols) << "\nmode: " << mode_text(settings.mode)
      << "\nsummation: " << summation_text(settings.summation) << "\nbackend: " << describe(space)
      << "\ninput: " << milliseconds_text(input_seconds)
      << "\ntime: " << milliseconds_text(y.seconds) << " (after "
      << milliseconds_text(y.setup_seconds) << " for the plan)\n"
      << fingerprint;
}

void spgemm(const Settings& settings, Space space, std::ostream& out) {
  on_two_matrices(settings, space, false, out, [&](const Sparse& a, const Sparse& b) {
    return run_operation(space, detail::SpgemmOperands{a, b},
                         SpgemmOptions{settings.mode, settings.mode_b, {}});
  });
}

void spadd(const Settings& settings, Space space, std::ostream& out) {
  const bool is_complex =
      io::is_complex_word(settings.alpha) || io::is_complex_word(settings.b_factor);
  on_two_matrices(settings, space, is_complex, out, [&](const Sparse& a, const Sparse& b) {
    const detail::SpaddOperands in{a, b, parse_number("--alpha", settings.alpha, a.scalar),
                                   parse_number("--beta", settings.b_factor, a.scalar)};
    return run_operation(space, in, SpaddOptions{settings.mode, settings.mode_b});
  });
}

}  // namespace reprosparse::cli
