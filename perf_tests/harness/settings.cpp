#include "harness/settings.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "harness/device.hpp"
#include "reprosparse_data_dir.h"

namespace reprosparse::perf {
namespace {

constexpr const char* help = R"(Usage: reprosparse_perf [OPTIONS]
Times ReproSparse and its peers. A case is named OPERATION/LIBRARY/MATRIX.

  --benchmark_filter=REGEX  run the cases that match; with a leading '-', those that do not
  --benchmark_out=FILE      write Google Benchmark JSON, for scripts/report.py
  --benchmark_list_tests    print the names of the cases and stop
  --matrices=PATH           run a Matrix Market file, or a folder of them, in place of the suite
  --data=FOLDER             where the files for the suite's tiled cases are
  --scale=FACTOR            size of the suite; by default 1 on a GPU, and on a CPU enough for four
                            times the last-level cache
  --max_seconds=SECONDS     start no further run of a case after this long (10; 0.05 if quick)
  --quick                   time 5 runs or more, and do not compare the bits of 20

The other options of Google Benchmark and Kokkos work too. Threads come from OMP_NUM_THREADS.
The exit status is 1 if a case of ReproSparse's own fails. A peer's failure is only recorded.
)";

/// The text after "--NAME=", or an empty one after "--NAME".
std::optional<std::string> value_of(const std::string& argument, const std::string& name) {
  const std::string option = "--" + name;
  if (argument == option) {
    return "";
  }
  if (argument.rfind(option + "=", 0) == 0) {
    return argument.substr(option.size() + 1);
  }
  return std::nullopt;
}

double number(const std::string& argument, const std::string& text, double least, double most) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(value >= least && value <= most)) {
    throw std::runtime_error("'" + argument + "' needs a number from " + std::to_string(least) +
                             " to " + std::to_string(static_cast<int>(most)));
  }
  return value;
}

double last_level_cache_bytes() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  if (on_gpu() || cpu.caches.empty()) {
    return 0;
  }
  const auto& last = cpu.caches.back();
  return last.size * std::ceil(1.0 * cpu.num_cpus / std::max(last.num_sharing, 1));
}

double default_scale(double cache_bytes) {
  // At scale 1 the smallest large cases, `float_rmat` and `tet` in mixed precision, move 280 MB.
  // The rest is room for the rounding of their sizes.
  constexpr double smallest_case = 270e6;
  constexpr double step = 0.125;
  return cache_bytes == 0 ? 1
                          : step * std::ceil(cache_multiple * cache_bytes / smallest_case / step);
}

}  // namespace

bool printed_help(int argc, char** argv) {
  const bool asked = std::any_of(argv + 1, argv + argc, [](const std::string& argument) {
    return argument == "--help" || argument == "-h";
  });
  if (asked) {
    std::cout << help;
  }
  return asked;
}

Settings read_settings(int argc, char** argv) {
  Settings settings;
  settings.data = REPROSPARSE_DATA_DIR "/matrices";
  // Google Benchmark has no way to ask for these.
  bool other_file_format = false;
  std::for_each(argv + 1, argv + argc, [&](const std::string& argument) {
    settings.list_only |= value_of(argument, "benchmark_list_tests").value_or("false") != "false";
    settings.json_to_file |= !value_of(argument, "benchmark_out").value_or("").empty();
    settings.json_to_stdout |= value_of(argument, "benchmark_format") == "json";
    other_file_format |= value_of(argument, "benchmark_out_format").value_or("json") != "json";
  });
  settings.json_to_file &= !other_file_format;
  benchmark::Initialize(&argc, argv);
  settings.filter = benchmark::GetBenchmarkFilter();

  std::optional<double> max_seconds;
  std::for_each(argv + 1, argv + argc, [&](const std::string& argument) {
    if (argument == "--quick") {
      settings.quick = true;
    } else if (const auto seconds = value_of(argument, "max_seconds")) {
      max_seconds = number(argument, *seconds, 0, 1e6);
    } else if (const auto scale = value_of(argument, "scale")) {
      settings.scale = number(argument, *scale, 1e-6, 32);
    } else if (const auto path = value_of(argument, "matrices"); path && !path->empty()) {
      settings.matrices = *path;
    } else if (const auto folder = value_of(argument, "data"); folder && !folder->empty()) {
      settings.data = *folder;
    } else {
      throw std::runtime_error("'" + argument + "' is unknown or lacks its value; try --help");
    }
  });
  settings.max_seconds = max_seconds.value_or(settings.quick ? 0.05 : 10);
  settings.cache_bytes = last_level_cache_bytes();
  if (settings.scale == 0) {
    settings.scale = default_scale(settings.cache_bytes);
  }
  return settings;
}

}  // namespace reprosparse::perf
