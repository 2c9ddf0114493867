#include <strings.h>

#include <CLI/CLI.hpp>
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

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "reprosparse " REPROSPARSE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "A matrix is a Matrix Market file, plain or gzipped, '-' for standard input, or one of:\n" +
        generators::usage() + "\nOMP_NUM_THREADS sets the number of threads.");
    add_backend(app_);
    add_spmv();
    add_spgemm();
    add_check();
    add_diff();

    CLI::App& info = add_command(Command::info, "info", "Show the back ends of this build");
    add_backend(info);
    add(info, "--arch", settings_.architecture, "NAME",
        "Describe an architecture, like sm_90 or gfx90a:xnack-, instead");
    add_backend(add_command(Command::selftest, "selftest",
                            "Test that this build keeps the contract on this machine"));
  }

  std::optional<Settings> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw Error(std::string(error.what()) + " (see --help)");
    }
    if (app_.get_subcommands().empty()) {
      throw Error("name a command: spmv, spgemm, check, diff, info or selftest (see --help)");
    }
    settings_.mode = mode_of("--mode", mode_);
    settings_.mode_b = mode_of("--mode-b", mode_b_);
    settings_.single_precision = choose<bool>(
        "--precision", precision_, {{"double", false}, {"float", true}, {"single", true}});
    const char* const preset = std::getenv("REPROSPARSE_SUMMATION");
    if (!summation_.empty()) {
      settings_.summation = summation_of("--summation", summation_);
    } else if (preset != nullptr && *preset != '\0' &&
               (settings_.command == Command::spmv || settings_.command == Command::check)) {
      settings_.summation = summation_of("REPROSPARSE_SUMMATION", preset);
    }
    return settings_;
  }

 private:
  CLI::App& add_command(Command command, const char* name, const char* description) {
    return *app_.add_subcommand(name, description)->callback([this, command] {
      settings_.command = command;
    });
  }

  /// An empty value, as from an unset shell variable, is refused rather than taken for the default.
  static CLI::Option* add(CLI::App& app, const char* name, std::string& text, const char* type,
                          const char* description) {
    return app.add_option(name, text, description)
        ->type_name(type)
        ->capture_default_str()
        ->check([](const std::string& value) { return value.empty() ? "is empty" : ""; });
  }

  void add_backend(CLI::App& app) {
    add(app, "--backend", settings_.backend, "NAME",
        "serial, openmp, cuda or hip (default: the fastest for a product, otherwise all)");
  }

  void add_matrices(CLI::App& app, int count) {
    add(app, "A", settings_.a, "MATRIX", "A file or a generator's name")->required();
    if (count == 2) {
      add(app, "B", settings_.b, "MATRIX", "The same")->required();
    }
    add(app, "--precision", precision_, "TYPE", "double or float; complex input makes it complex");
  }

  void add_spmv_options(CLI::App& app) {
    add(app, "--mode", mode_, "MODE",
        "SpMV with A (N), its transpose (T), conjugate (C) or conjugate transpose (H)");
    add(app, "--summation", summation_, "KIND",
        "ordered or exact (default: REPROSPARSE_SUMMATION, or else ordered)");
  }

  void add_spmv() {
    CLI::App& app = add_command(Command::spmv, "spmv", "Compute y = alpha * op(A) * x + beta * y");
    add_matrices(app, 1);
    add(app, "--x", settings_.x, "FILE", "x, of one or more columns (default: a fixed vector)");
    add(app, "--y", settings_.y, "FILE", "The y that beta multiplies (default: zeros)");
    add(app, "--alpha", settings_.alpha, "NUMBER", "Real, or complex as in 1.5-2i");
    add(app, "--beta", settings_.beta, "NUMBER", "Real, or complex as in 1.5-2i");
    add_spmv_options(app);
    add(app, "-o,--output", settings_.output, "FILE", "Write y here");
    add_backend(app);
  }

  void add_spgemm() {
    CLI::App& app = add_command(Command::spgemm, "spgemm", "Compute C = op(A) * op(B)");
    add_matrices(app, 2);
    add(app, "--mode,--mode-a", mode_, "MODE", "N, T, C or H, for A");
    add(app, "--mode-b", mode_b_, "MODE", "N, T, C or H, for B");
    add(app, "-o,--output", settings_.output, "FILE", "Write C here");
    add_backend(app);
  }

  void add_check() {
    CLI::App& app = add_command(Command::check, "check",
                                "Compare both kernels' bits across back ends and thread counts");
    add_matrices(app, 1);
    add_spmv_options(app);
    add_backend(app);
  }

  void add_diff() {
    add_matrices(add_command(Command::diff, "diff",
                             "Tell how many entries differ, where first, and by how many ulps"),
                 2);
  }

  CLI::App app_{"Sparse products with the same bits on every CPU and GPU.", "reprosparse"};
  Settings settings_;
  std::string mode_ = "N";
  std::string mode_b_ = "N";
  std::string precision_ = "double";
  std::string summation_;
};

}  // namespace

std::optional<Settings> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace reprosparse::cli
