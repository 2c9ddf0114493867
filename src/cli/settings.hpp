// What the command line asks for.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "reprosparse/options.hpp"
#include "reprosparse/solver_options.hpp"

namespace reprosparse::cli {

struct Command;

enum class Method { none, jacobi, chebyshev, gauss_seidel, ilu, multigrid };

/// A text is empty if its option was not given.
struct Settings {
  const Command* command = nullptr;
  std::string backend;
  /// Files, or generators' names. `b` is a second matrix or a right-hand side.
  std::string a;
  std::string b;
  std::string x;
  std::string y;
  std::string coordinates;
  std::string output;
  std::string history;
  /// Kept as text until the precision is known, so that they are rounded once.
  std::string alpha = "1";
  std::string beta = "0";
  /// The beta of a sum of matrices.
  std::string b_factor = "1";
  std::string architecture;
  /// The words for the members that follow.
  std::string mode_word = "N";
  std::string mode_b_word = "N";
  std::string summation_word;
  std::string precision_word = "double";
  std::string triangle_word;
  std::string unit_word;
  std::string level_word = "0";
  std::string solver_word;
  std::string preconditioner_word = "multigrid";
  std::string tolerance_word;
  std::string iterations_word = std::to_string(SolveOptions{}.max_iterations);
  std::string unknowns_word;
  Mode mode = Mode::normal;
  Mode mode_b = Mode::normal;
  Summation summation = Summation::ordered;
  bool single_precision = false;
  Triangle triangle = Triangle::lower;
  bool unit_diagonal = false;
  int level = 0;
  std::optional<Solver> solver;
  Method preconditioner = Method::multigrid;
  std::optional<double> tolerance;
  int max_iterations = SolveOptions{}.max_iterations;
  std::optional<int> unknowns_per_node;
};

struct Option {
  /// One without a hyphen is a required argument.
  const char* names;
  std::string Settings::*text;
  /// Null for a flag, which takes no value.
  const char* type;
  const char* description;
  bool is_required = false;
};

constexpr Option backend_option{
    "--backend", &Settings::backend, "NAME",
    "One that info lists (default: the fastest for a result, otherwise all)"};

struct Command {
  const char* name;
  const char* description;
  std::vector<Option> options;
  /// Returns whether its verdict, if it gives one, is good.
  bool (*run)(const Settings& settings, std::ostream& out);
};

const std::vector<Command>& all_commands();

/// Returns nothing if it has answered --help or --version. Throws for bad arguments.
std::optional<Settings> parse_arguments(int argc, const char* const* argv);

}  // namespace reprosparse::cli
