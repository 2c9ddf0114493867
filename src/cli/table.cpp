// The table of the program's commands.
#include "cli/commands.hpp"
#include "cli/runtime.hpp"

namespace reprosparse::cli {
namespace {

/// All back ends, or the one that is named.
std::vector<detail::Space> select(const std::vector<detail::Space>& spaces,
                                  const std::string& name) {
  std::string built;
  for (const detail::Space space : spaces) {
    if (name == space.backend->name()) {
      return {space};
    }
    built.append(built.empty() ? "" : ", ").append(space.backend->name());
  }
  if (!name.empty()) {
    throw Error("this build has no back end '" + name + "', only those of its Kokkos: " + built);
  }
  return spaces;
}

template <void (*Operation)(const Settings&, detail::Space, std::ostream&)>
bool on_fastest(const Settings& settings, std::ostream& out) {
  const Runtime runtime;
  Operation(settings, select(runtime.spaces(), settings.backend).back(), out);
  return true;
}

bool run_check(const Settings& settings, std::ostream& out) {
  const Runtime runtime(check_threads);
  const std::vector<detail::Space> spaces = select(runtime.spaces(), settings.backend);
  return check(settings, with_thread_counts(spaces, runtime.usual_threads()), out);
}

bool run_info(const Settings& settings, std::ostream& out) {
  if (settings.architecture.empty()) {
    info(select(Runtime().spaces(), settings.backend), out);
  } else {
    architecture_info(settings.architecture, out);
  }
  return true;
}

bool run_selftest(const Settings& settings, std::ostream& out) {
  return selftest(select(Runtime().spaces(), settings.backend), out);
}

constexpr Option a{"A", &Settings::a, "MATRIX", "A file or a generator's name"};
constexpr Option b{"B", &Settings::b, "MATRIX", "The same"};
constexpr Option precision{"--precision", &Settings::precision_word, "TYPE",
                           "double or float; complex input makes it complex"};
constexpr Option x{"--x", &Settings::x, "FILE",
                   "x, of one or more columns (default: a fixed vector)"};
constexpr Option y{"--y", &Settings::y, "FILE", "The y that beta multiplies (default: zeros)"};
constexpr Option alpha{"--alpha", &Settings::alpha, "NUMBER", "Real, or complex as in 1.5-2i"};
constexpr Option beta{"--beta", &Settings::beta, "NUMBER", "Real, or complex as in 1.5-2i"};
constexpr Option b_factor{"--beta", &Settings::b_factor, beta.type, beta.description};
constexpr Option mode{
    "--mode", &Settings::mode_word, "MODE",
    "SpMV with A (N), its transpose (T), conjugate (C) or conjugate transpose (H)"};
constexpr Option mode_a{"--mode,--mode-a", &Settings::mode_word, "MODE", "N, T, C or H, for A"};
constexpr Option mode_b{"--mode-b", &Settings::mode_b_word, "MODE", "N, T, C or H, for B"};
constexpr Option summation{"--summation", &Settings::summation_word, "KIND",
                           "ordered or exact (default: REPROSPARSE_SUMMATION, or else ordered)"};
constexpr Option triangle{"--triangle", &Settings::triangle_word, "SIDE",
                          "lower or upper: the triangle T of A, before --mode applies", true};
constexpr Option unit{"--unit", &Settings::unit_word, nullptr, "Take ones for T's diagonal"};
constexpr Option solve_mode{"--mode", &Settings::mode_word, "MODE", "N, T, C or H, for T"};
constexpr Option rhs{"--b", &Settings::b, "FILE",
                     "b, of one or more columns (default: a fixed vector)"};
constexpr Option level{"--level", &Settings::level_word, "K", "The level of fill"};
constexpr Option solver{"--solver", &Settings::solver_word, "NAME",
                        "cg, gmres or bicgstab (default: cg if A is symmetric, or else gmres)"};
constexpr Option preconditioner{"--preconditioner", &Settings::preconditioner_word, "NAME",
                                "none, jacobi, chebyshev, gauss-seidel, ilu or multigrid"};
constexpr Option tolerance{"--tolerance", &Settings::tolerance_word, "T",
                           "For |b - A x| / |b| (default: 1e-8, or 1e-5 in float)"};
constexpr Option iterations{"--max-iterations", &Settings::iterations_word, "N",
                            "Give up after these"};
constexpr Option unknowns{"--unknowns-per-node", &Settings::unknowns_word, "K",
                          "For multigrid: the adjacent rows of one node"};
constexpr Option coordinates{"--coordinates", &Settings::coordinates, "FILE",
                             "For multigrid on elasticity: a row of x, y and z for each node"};
constexpr Option history{"--history", &Settings::history, "FILE",
                         "Write each iteration's residual and fingerprint here"};
constexpr Option output{"-o,--output", &Settings::output, "FILE", "Write the result here"};
constexpr Option arch{"--arch", &Settings::architecture, "NAME",
                      "Describe an architecture, like sm_90 or gfx90a:xnack-, instead"};

}  // namespace

const std::vector<Command>& all_commands() {
  constexpr Option backend = backend_option;
  static const std::vector<Command> commands{
      {"spmv",
       "Compute y = alpha * op(A) * x + beta * y",
       {a, precision, x, y, alpha, beta, mode, summation, output, backend},
       on_fastest<spmv>},
      {"spgemm",
       "Compute C = op(A) * op(B)",
       {a, b, precision, mode_a, mode_b, output, backend},
       on_fastest<spgemm>},
      {"spadd",
       "Compute C = alpha * op(A) + beta * op(B)",
       {a, b, precision, alpha, b_factor, mode_a, mode_b, output, backend},
       on_fastest<spadd>},
      {"trsv",
       "Solve op(T) * x = b, for a triangle T of A",
       {a, triangle, unit, solve_mode, rhs, precision, output, backend},
       on_fastest<trsv>},
      {"ilu",
       "Compute the incomplete factors L and U of A, in one matrix",
       {a, level, precision, output, backend},
       on_fastest<ilu>},
      {"solve",
       "Solve A * x = b by a preconditioned Krylov method",
       {a, rhs, solver, preconditioner, tolerance, iterations, unknowns, coordinates, precision,
        history, output, backend},
       on_fastest<solve>},
      {"check",
       "Compare the bits of products and a solve across back ends and thread counts",
       {a, precision, mode, summation, backend},
       run_check},
      {"diff",
       "Tell how many entries differ, where first, and by how many ulps",
       {a, b, precision},
       diff},
      {"info", "Show the back ends of this build", {backend, arch}, run_info},
      {"selftest",
       "Test that this build keeps the contract on this machine",
       {backend},
       run_selftest}};
  return commands;
}

}  // namespace reprosparse::cli
