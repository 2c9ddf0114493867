// The commands trsv and ilu.
#include <memory>

#include "cli/commands.hpp"
#include "cli/steps.hpp"
#include "reprosparse/detail/ops/ilu.hpp"
#include "reprosparse/detail/ops/triangular.hpp"

namespace reprosparse::cli {
namespace {

Timed<Dense> run_trsv(Space space, const Sparse& a, const Dense& host_b,
                      const TriangularOptions& options) {
  Timed<Dense> x{upload(space, host_b)};
  std::unique_ptr<detail::TriangularState> plan;
  x.setup_seconds =
      seconds_of(space, [&] { plan = detail::plan_triangular(space, a, {}, options); });
  x.seconds = seconds_of(space, [&] { plan->solve(space, a, x.value, x.value); });
  x.fingerprint = detail::fingerprint(space, x.value);
  return x;
}

Timed<Sparse> run_ilu(Space space, const Sparse& a, int level) {
  Timed<Sparse> lu;
  std::unique_ptr<detail::IluState> plan;
  lu.setup_seconds = seconds_of(space, [&] { plan = detail::plan_ilu(space, a, {}, {level}); });
  lu.seconds = seconds_of(space, [&] { plan->numeric(space, a); });
  lu.value = allocate(space, a.scalar, a.rows, a.cols, plan->nnz());
  plan->write_factors(space, lu.value);
  lu.fingerprint = detail::fingerprint(space, lu.value);
  return lu;
}

}  // namespace

void trsv(const Settings& settings, Space space, std::ostream& out) {
  const LoadedSystem in = load_system(settings, space);
  const Sparse& a = in.a;
  const Dense& b = in.host_b;
  const TriangularOptions options{settings.triangle, settings.unit_diagonal, settings.mode};
  const auto x = warmed_up([&] { return run_trsv(space, a, b, options); });
  const std::string fingerprint = finish(settings, space, x);
  out << "A: " << describe(a) << "\nb: " << shape_text(b.rows, b.cols)
      << "\ntriangle: " << (settings.triangle == Triangle::lower ? "lower" : "upper")
      << (settings.unit_diagonal ? ", unit diagonal" : "") << "\nmode: " << mode_text(settings.mode)
      << "\nbackend: " << describe(space) << "\ninput: " << milliseconds_text(in.seconds)
      << "\ntime: " << milliseconds_text(x.seconds) << " (after "
      << milliseconds_text(x.setup_seconds) << " for the plan)\n"
      << fingerprint;
}

void ilu(const Settings& settings, Space space, std::ostream& out) {
  Input input(settings.a);
  const ScalarKind scalar = scalar_kind(settings.single_precision, input.is_complex());
  input.require_room(scalar, false);
  double input_seconds = 0;
  const Sparse a = load(space, input, scalar, input_seconds);

  const auto lu = warmed_up([&] { return run_ilu(space, a, settings.level); });
  const std::string fingerprint = finish(settings, space, lu);
  out << "A: " << describe(a) << "\nLU: " << describe(lu.value) << "\nlevel: " << settings.level
      << "\nbackend: " << describe(space) << "\ninput: " << milliseconds_text(input_seconds)
      << "\ntime: " << milliseconds_text(lu.setup_seconds + lu.seconds) << " (of which "
      << milliseconds_text(lu.setup_seconds) << " symbolic)\n"
      << fingerprint;
}

}  // namespace reprosparse::cli
