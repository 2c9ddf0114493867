#include <strings.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#include "cli/settings.hpp"
#include "generators/generators.hpp"
#include "reprosparse/config.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::cli {
namespace {

template <class T>
T choose(const std::string& option, const std::string& word,
         std::initializer_list<std::pair<const char*, T>> choices) {
  std::string expected;
  for (const auto& [name, meaning] : choices) {
    if (strcasecmp(word.c_str(), name) == 0) {
      return meaning;
    }
    expected.append(expected.empty() ? "" : ", ").append(name);
  }
  throw Error(option + " is '" + word + "', but must be one of " + expected);
}

Mode mode_of(const std::string& option, const std::string& word) {
  return choose<Mode>(option, word,
                      {{"N", Mode::normal},
                       {"T", Mode::transpose},
                       {"C", Mode::conjugate},
                       {"H", Mode::conjugate_transpose}});
}

Summation summation_of(const std::string& option, const std::string& word) {
  return choose<Summation>(option, word,
                           {{"ordered", Summation::ordered}, {"exact", Summation::exact}});
}

template <class Number>
Number at_least(Number least, const std::string& option, const std::string& word,
                const char* expected) {
  Number number = 0;
  const char* const end = word.data() + word.size();
  if (const auto [stop, fault] = std::from_chars(word.data(), end, number);
      fault != std::errc() || stop != end || !(number >= least)) {
    throw Error(option + " is '" + word + "', but must be " + expected);
  }
  return number;
}

int count_of(const std::string& option, const std::string& word) {
  return at_least(0, option, word, "a whole number from 0 to 2147483647");
}

void interpret_solve(Settings& settings) {
  if (!settings.solver_word.empty()) {
    settings.solver = choose<Solver>(
        "--solver", settings.solver_word,
        {{"cg", Solver::cg}, {"gmres", Solver::gmres}, {"bicgstab", Solver::bicgstab}});
  }
  settings.preconditioner = choose<Method>("--preconditioner", settings.preconditioner_word,
                                           {{"none", Method::none},
                                            {"jacobi", Method::jacobi},
                                            {"chebyshev", Method::chebyshev},
                                            {"gauss-seidel", Method::gauss_seidel},
                                            {"ilu", Method::ilu},
                                            {"multigrid", Method::multigrid}});
  if (!settings.tolerance_word.empty()) {
    settings.tolerance =
        at_least(0.0, "--tolerance", settings.tolerance_word, "a number, 0 or more");
  }
  settings.max_iterations = count_of("--max-iterations", settings.iterations_word);
  if (!settings.unknowns_word.empty()) {
    settings.unknowns_per_node =
        at_least(1, "--unknowns-per-node", settings.unknowns_word, "a whole number, 1 or more");
  }
}

/// An empty value, as from an unset shell variable, is refused rather than taken for the default.
void add(CLI::App& app, const Option& option, Settings& settings) {
  if (option.type == nullptr) {
    app.add_flag(option.names, settings.*option.text, option.description)->disable_flag_override();
    return;
  }
  app.add_option(option.names, settings.*option.text, option.description)
      ->type_name(option.type)
      ->capture_default_str()
      ->required(option.is_required || option.names[0] != '-')
      ->check([](const std::string& value) { return value.empty() ? "is empty" : ""; });
}

void interpret_words(Settings& settings) {
  settings.mode = mode_of("--mode", settings.mode_word);
  settings.mode_b = mode_of("--mode-b", settings.mode_b_word);
  settings.single_precision = choose<bool>("--precision", settings.precision_word,
                                           {{"double", false}, {"float", true}, {"single", true}});
  if (!settings.triangle_word.empty()) {
    settings.triangle = choose<Triangle>("--triangle", settings.triangle_word,
                                         {{"lower", Triangle::lower}, {"upper", Triangle::upper}});
  }
  settings.unit_diagonal = !settings.unit_word.empty();
  settings.level = count_of("--level", settings.level_word);
  interpret_solve(settings);
  const std::vector<Option>& options = settings.command->options;
  const bool sums = std::any_of(options.begin(), options.end(), [](const Option& option) {
    return option.text == &Settings::summation_word;
  });
  const char* const preset = std::getenv("REPROSPARSE_SUMMATION");
  if (!settings.summation_word.empty()) {
    settings.summation = summation_of("--summation", settings.summation_word);
  } else if (sums && preset != nullptr && *preset != '\0') {
    settings.summation = summation_of("REPROSPARSE_SUMMATION", preset);
  }
}

}  // namespace

std::optional<Settings> parse_arguments(int argc, const char* const* argv) {
  Settings settings;
  CLI::App app("Sparse products and solves with the same bits on every CPU and GPU.",
               "reprosparse");
  app.set_version_flag("--version", "reprosparse " REPROSPARSE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "A matrix is a Matrix Market file, plain or gzipped, '-' for standard input, or one of:\n" +
      generators::usage() + "\nOMP_NUM_THREADS sets the number of threads.");
  add(app, backend_option, settings);
  std::string names;
  for (const Command& command : all_commands()) {
    CLI::App& own = *app.add_subcommand(command.name, command.description);
    own.callback([&] { settings.command = &command; });
    for (const Option& option : command.options) {
      add(own, option, settings);
    }
    names.append(names.empty() ? "" : ", ").append(command.name);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + " (see --help)");
  }
  if (settings.command == nullptr) {
    throw Error("name a command: " + names + " (see --help)");
  }
  interpret_words(settings);
  return settings;
}

}  // namespace reprosparse::cli
