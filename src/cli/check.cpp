// The command check.
#include <algorithm>
#include <iomanip>
#include <optional>
#include <set>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/products.hpp"
#include "cli/system.hpp"
#include "cli/text.hpp"

namespace reprosparse::cli {
namespace {

/// The first rows of `a`, wherever it is, given its offsets on the host.
detail::Matrix first_rows(detail::Matrix a, const detail::IndexArray& host_offsets,
                          std::int64_t rows) {
  a.rows = rows;
  a.offsets.size = rows + 1;
  a.num_values = a.columns.size = impl::Indices(host_offsets)[rows];
  return a;
}

/// How many of A's first rows can be multiplied by op(A) within the limits.
std::int64_t affordable_rows(Space space, const Sparse& host, const SpgemmOptions& options,
                             const CheckLimits& limits) {
  std::vector<std::int64_t> right_lengths(static_cast<std::size_t>(host.cols));
  if (transposes(options.mode_b)) {
    for (std::int64_t k = 0; k < host.num_values; ++k) {
      ++right_lengths[impl::Indices(host.columns)[k]];
    }
  } else {
    for (std::int64_t row = 0; row < host.rows; ++row) {
      right_lengths[row] = impl::Indices(host.offsets)[row + 1] - impl::Indices(host.offsets)[row];
    }
  }
  std::int64_t rows = 0;
  std::int64_t products = 0;
  for (std::int64_t k = 0; rows < host.rows; ++rows) {
    for (; k < impl::Indices(host.offsets)[rows + 1]; ++k) {
      products += right_lengths[impl::Indices(host.columns)[k]];
    }
    if (products > limits.products && rows > 0) {
      break;
    }
  }
  if (products > limits.entries) {
    const Sparse a = upload(space, host);
    while (rows > 1 &&
           plan_result(space, detail::SpgemmOperands{first_rows(a, host.offsets, rows), a}, options,
                       {}, impl::Lifetime::call)
                   ->nnz() > limits.entries) {
      rows /= 2;
    }
  }
  return rows;
}

/// A solve to check with, and a line that describes it or says why there is none.
struct CheckedSolve {
  std::optional<System> system;
  std::string text;
};

CheckedSolve plan_solve(Space space, const Sparse& host, const Input& input, bool is_affordable) {
  constexpr int iterations = 20;
  // Multigrid's products are no larger than A * A.
  if (!is_affordable) {
    return {{}, "none, since A is too big for a check"};
  }
  try {
    const Sparse a = upload(space, host);
    System system{default_x(host.scalar, host.rows), input.coordinates()};
    system.options.solver = usual_solver(space, a);
    system.options.max_iterations = iterations;
    set_up(space, a, system);
    return {system, std::string(solver_text(system.options.solver)) + " with multigrid, up to " +
                        std::to_string(iterations) + " iterations"};
  } catch (const Error& error) {
    return {{}, std::string("none, since ") + error.what()};
  }
}

/// One kernel's column of the table. It compares each fingerprint with the first.
class Column {
 public:
  std::string cell(double seconds, std::uint64_t fingerprint) {
    constexpr std::size_t time_width = 14;
    first_ = first_.value_or(fingerprint);
    agrees_ = agrees_ && fingerprint == *first_;
    const std::string time = milliseconds_text(seconds);
    return std::string(time_width - std::min(time_width, time.size()), ' ') + time + "  " +
           hex_text(fingerprint) + (fingerprint == *first_ ? "" : "!");
  }

  bool agrees() const { return agrees_; }

 private:
  std::optional<std::uint64_t> first_;
  bool agrees_ = true;
};

}  // namespace

std::vector<Space> with_thread_counts(const std::vector<Space>& spaces, int usual_threads) {
  std::vector<Space> runs;
  for (Space space : spaces) {
    const int available = space.backend->info(space).threads;
    if (available <= 1) {
      runs.push_back(space);
      continue;
    }
    const int many = std::min(check_threads, available);
    for (const int threads : std::set<int>{1, 2, 3, many, usual_threads}) {
      if (threads <= available) {
        space.max_threads = threads;
        runs.push_back(space);
      }
    }
  }
  return runs;
}

bool check(const Settings& settings, const std::vector<Space>& spaces, std::ostream& out,
           const CheckLimits& limits) {
  Input input(settings.a);
  const ScalarKind scalar = scalar_kind(settings.single_precision, input.is_complex());
  input.require_room(scalar, true);
  const Sparse host = input.load_sparse(scalar);
  const SpmvProblem problem = default_problem(host, {settings.mode, settings.summation});
  const bool square = host.rows == host.cols;
  const SpgemmOptions options{Mode::normal, square ? Mode::normal : Mode::transpose, {}};
  const std::int64_t rows = affordable_rows(spaces.back(), host, options, limits);
  const CheckedSolve solve = plan_solve(spaces.back(), host, input, rows == host.rows);

  out << "A: " << describe(host) << "\nspmv: mode " << mode_text(settings.mode) << ", "
      << summation_text(settings.summation) << " summation\nspgemm: "
      << (rows < host.rows ? "the first " + counted(rows, "row", "rows") + " of " : "")
      << (square ? "A * A" : "A * A^T")
      << (rows < host.rows ? ", since all of it is too big for a check" : "")
      << "\nsolve: " << solve.text
      << "\n\nbackend threads     spmv time  fingerprint        spgemm time  fingerprint"
      << (solve.system ? "         solve time  fingerprint\n" : "\n");
  Column spmv_column;
  Column spgemm_column;
  Column solve_column;
  for (const Space space : spaces) {
    const Sparse a = upload(space, host);
    const auto y = warmed_up([&] { return run_spmv(space, a, problem); });
    const auto c = warmed_up([&] {
      return run_operation(space, detail::SpgemmOperands{first_rows(a, host.offsets, rows), a},
                           options);
    });
    const int threads =
        space.max_threads > 0 ? space.max_threads : space.backend->info(space).threads;
    out << std::left << std::setw(8) << space.backend->name() << std::right << std::setw(7)
        << (threads > 0 ? std::to_string(threads) : "-")
        << spmv_column.cell(y.seconds, y.fingerprint)
        << spgemm_column.cell(c.setup_seconds + c.seconds, c.fingerprint);
    if (solve.system) {
      const auto x = warmed_up([&] { return run_solve(space, a, *solve.system); });
      out << solve_column.cell(x.setup_seconds + x.seconds, x.fingerprint);
    }
    out << '\n' << std::flush;
  }
  const bool agree = spmv_column.agrees() && spgemm_column.agrees() && solve_column.agrees();
  if (!agree) {
    out << "\nFAILED: the fingerprints marked ! differ from the first run's\n";
  } else if (spaces.size() == 1) {
    out << "\nonly one run, so nothing was compared\n";
  } else {
    out << "\nall " << spaces.size() << " runs gave the same bits\n";
  }
  return agree;
}

}  // namespace reprosparse::cli
