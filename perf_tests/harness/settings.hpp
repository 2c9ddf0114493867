// The command line, apart from Kokkos' options.
#pragma once

#include <string>

namespace reprosparse::perf {

/// A time on a CPU counts only if the case moves this many times the last-level cache.
constexpr double cache_multiple = 4;

struct Settings {
  /// Whether to skip the comparison of repeated runs.
  bool quick = false;
  /// A case starts no further run once it has taken this long.
  double max_seconds = 0;
  /// The size of the suite's matrices, where 1 is that for a GPU.
  double scale = 0;
  /// All the last-level caches of a CPU together. It is 0 on a GPU, or if unknown.
  double cache_bytes = 0;
  /// The user's Matrix Market files, to run in place of the suite.
  std::string matrices;
  /// The files that the suite tiles.
  std::string data;

  std::string filter;
  bool list_only = false;
  bool json_to_file = false;
  bool json_to_stdout = false;
};

/// Prints the help if the arguments ask for it.
bool printed_help(int argc, char** argv);

/// Also hands Google Benchmark its options. Throws for an option that neither knows.
Settings read_settings(int argc, char** argv);

}  // namespace reprosparse::perf
