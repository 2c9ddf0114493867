// What the command line asks for.
#pragma once

#include <optional>
#include <string>

#include "reprosparse/options.hpp"

namespace reprosparse::cli {

enum class Command { spmv, spgemm, check, diff, info, selftest };

/// A text is empty if its option was not given.
struct Settings {
  Command command = Command::info;
  std::string backend;
  /// Files, or generators' names.
  std::string a;
  std::string b;
  std::string x;
  std::string y;
  std::string output;
  /// Kept as text until the precision is known, so that they are rounded once.
  std::string alpha = "1";
  std::string beta = "0";
  Mode mode = Mode::normal;
  Mode mode_b = Mode::normal;
  Summation summation = Summation::ordered;
  bool single_precision = false;
  std::string architecture;
};

/// Returns nothing if it has answered --help or --version. Throws for bad arguments.
std::optional<Settings> parse_arguments(int argc, const char* const* argv);

}  // namespace reprosparse::cli
