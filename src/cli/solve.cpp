// The command solve.
#include <unistd.h>

#include <iomanip>
#include <iostream>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/steps.hpp"
#include "cli/system.hpp"
#include "io/output_file.hpp"

namespace reprosparse::cli {
namespace {

std::string residual_text(double residual, int digits) {
  std::ostringstream text;
  text << std::scientific << std::setprecision(digits - 1) << residual;
  return text.str();
}

std::optional<Dense> coordinates_for(const Settings& settings, const LoadedSystem& in) {
  const bool describes_nodes = !settings.coordinates.empty() || settings.unknowns_per_node;
  if (describes_nodes && settings.preconditioner != Method::multigrid) {
    throw Error("--coordinates and --unknowns-per-node are for --preconditioner multigrid");
  }
  if (!settings.coordinates.empty()) {
    return Input(settings.coordinates).load_dense(ScalarKind::real64);
  }
  const bool suit =
      in.coordinates && (!settings.unknowns_per_node ||
                         in.coordinates->rows * *settings.unknowns_per_node == in.a.rows);
  return suit ? in.coordinates : std::nullopt;
}

/// With a line of `history` for each iteration, if that is asked for.
Solved run_watched(const Settings& settings, Space space, const Sparse& a, System system,
                   std::string& history) {
  Progress progress(std::cerr, "solving");
  const bool has_terminal = isatty(STDERR_FILENO) != 0;
  history = "# iteration residual fingerprint\n";
  system.options.fingerprints = !settings.history.empty();
  if (has_terminal || system.options.fingerprints) {
    system.options.monitor = [&](const Iteration& iteration) {
      const std::string number = std::to_string(iteration.number);
      if (has_terminal) {
        progress.show("residual " + residual_text(iteration.residual, 2) + " in iteration " +
                      number);
      }
      if (system.options.fingerprints) {
        history += number + ' ' + residual_text(iteration.residual, 17) + ' ' +
                   hex_text(iteration.fingerprint) + '\n';
      }
    };
  }
  return run_solve(space, a, system);
}

void report(const Settings& settings, Space space, const LoadedSystem& in, Solver solver,
            const Solved& x, std::ostream& out) {
  out << "A: " << describe(in.a) << "\nb: " << shape_text(in.host_b.rows, in.host_b.cols)
      << "\nsolver: " << solver_text(solver)
      << "\npreconditioner: " << settings.preconditioner_word;
  for (std::size_t k = 0; settings.preconditioner == Method::multigrid && k < x.levels.size();
       ++k) {
    out << "\nlevel " << k << ": " << counted(x.levels[k].rows, "row", "rows") << ", "
        << counted(x.levels[k].entries, "entry", "entries");
  }
  out << "\nbackend: " << describe(space) << "\niterations:";
  for (const SolveResult& result : x.results) {
    out << ' ' << result.iterations;
  }
  out << "\nresidual:";
  for (const SolveResult& result : x.results) {
    out << ' ' << residual_text(result.residual, 4);
  }
  out << "\ninput: " << milliseconds_text(in.seconds)
      << "\ntime: " << milliseconds_text(x.setup_seconds + x.seconds) << " (of which "
      << milliseconds_text(x.setup_seconds) << " set-up)\n";
}

}  // namespace

void solve(const Settings& settings, Space space, std::ostream& out) {
  const LoadedSystem in = load_system(settings, space);
  const Solver solver = settings.solver ? *settings.solver : usual_solver(space, in.a);
  System system{in.host_b, coordinates_for(settings, in), settings.preconditioner,
                settings.unknowns_per_node};
  system.options.solver = solver;
  system.options.tolerance = settings.tolerance;
  system.options.max_iterations = settings.max_iterations;
  std::optional<io::OutputFile> history_file;
  if (!settings.history.empty()) {
    history_file.emplace(output_path(settings.history));
  }
  std::string history;
  const Solved x = warmed_up([&] { return run_watched(settings, space, in.a, system, history); });
  if (history_file) {
    history_file->write(history);
    history_file->commit();
  }
  if (!x.results.empty() && !x.results.back().converged()) {
    report(settings, space, in, solver, x, out);
    out << "fingerprint: " << hex_text(x.fingerprint) << std::endl;
    const std::string column =
        in.host_b.cols > 1 ? " on column " + std::to_string(x.results.size()) + " of b" : "";
    throw Error("the solve failed" + column + ": " + x.results.back().message);
  }
  const std::string fingerprint = finish(settings, space, x);
  report(settings, space, in, solver, x, out);
  out << fingerprint;
}

}  // namespace reprosparse::cli
