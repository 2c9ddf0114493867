#include "harness/output.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>

#include "harness/device.hpp"
#include "impl/runtime/backend.hpp"

namespace reprosparse::perf {
namespace {

template <class... Values>
std::string formatted(const char* format, Values... values) {
  char text[64];
  std::snprintf(text, sizeof text, format, values...);
  return text;
}

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "unknown CPU";
}

double gigabytes_a_second(const Measurement& result) {
  return static_cast<double>(result.moved_bytes) / result.seconds * 1e-9;
}

double gigaflops(const Measurement& result) {
  const Scalar scalar = result.problem.a.scalar;
  const double flops = scalar == Scalar::complex32 || scalar == Scalar::complex64 ? 8 : 2;
  return flops * static_cast<double>(result.products) / result.seconds * 1e-9;
}

/// Leaves "/iterations:1/manual_time" out of the names.
class JsonReporter : public benchmark::JSONReporter {
 public:
  void ReportRuns(const std::vector<Run>& runs) override {
    std::vector<Run> renamed = runs;
    for (Run& run : renamed) {
      run.run_name.iterations.clear();
      run.run_name.time_type.clear();
    }
    JSONReporter::ReportRuns(renamed);
  }
};

/// The cases print their own lines.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

std::string hexadecimal(std::uint64_t fingerprint) { return formatted("%016" PRIx64, fingerprint); }

std::string record_context(const std::vector<Library>& libraries, const Settings& settings) {
  std::string line;
  const auto add = [&](const std::string& key, const std::string& value) {
    benchmark::AddCustomContext(key, value);
    line += (line.empty() ? "" : "; ") + key + " " + value;
  };
  const detail::Space space = impl::default_spaces().back();
  const impl::BackendInfo info = space.backend->info(space);
  add("device", on_gpu() ? info.device : cpu_name());
  add("backend", space.backend->name());
  add("architecture", on_gpu() ? info.architecture : info.device);
  if (!on_gpu()) {
    add("threads", std::to_string(info.threads));
    add("cache_bytes", formatted("%.0f", settings.cache_bytes));
  }
  const auto bytes = static_cast<std::size_t>(std::max(settings.scale * 512e6, 1e6));
  add("copy_bandwidth_gb_s", formatted("%.1f", copy_bandwidth(bytes) * 1e-9));
  add("scale", formatted("%g", settings.scale));
  add("max_seconds", formatted("%g", settings.max_seconds));
  add("version_compiler", __VERSION__);
  add("version_kokkos", kokkos_version());
  for (const Library& library : libraries) {
    add("version_" + library.name, library.version);
  }
  return line;
}

void record(benchmark::State& state, const Workload& workload, const Measurement& result) {
  const auto set = [&](const char* name, auto value) {
    state.counters[name] = static_cast<double>(value);
  };
  const Problem& problem = result.problem;
  state.SetIterationTime(result.seconds);
  state.SetLabel(hexadecimal(result.fingerprint) + (result.remark.empty() ? "" : " ") +
                 result.remark);
  set("GB/s", gigabytes_a_second(result));
  set("GFLOP/s", gigaflops(result));
  set("rows", info(problem.operation).is_dense() ? problem.x.rows : problem.a.rows);
  set("entries", problem.a.nnz);
  set("products", result.products);
  set("unknowns", workload.unknowns);
  set("runs", result.runs);
  set("setup_ms", result.setup_seconds * 1e3);
  set("matrix_bytes", result.matrix_bytes);
  set("moved_bytes", result.moved_bytes);
  set("peak_workspace_bytes", result.peak_workspace_bytes);
  set("kept_bytes", result.kept_bytes);
  if (result.compared_runs > 0) {
    set("compared_runs", result.compared_runs);
    set("distinct_results", result.distinct_results);
  }
}

std::string summary(const Measurement& result, const Settings& settings) {
  const bool makes_matrix = info(result.problem.operation).makes_matrix();
  std::string line = formatted("%9.4f ms", result.seconds * 1e3);
  const bool is_system = info(result.problem.operation).form == Form::system;
  if (!is_system) {
    line += makes_matrix && info(result.problem.operation).form != Form::rearranged
                ? formatted(" %6.1f GFLOP/s", gigaflops(result))
                : formatted(" %6.1f GB/s", gigabytes_a_second(result));
  }
  if (result.compared_runs > 0) {
    line += formatted(" %d/%d", result.distinct_results, result.compared_runs);
  }
  const bool is_one_shot = is_system || (makes_matrix && !reuses_matrix(result.problem.operation));
  const std::size_t bytes = is_one_shot ? result.peak_workspace_bytes : result.kept_bytes;
  if (bytes > 0 && result.matrix_bytes > 0) {
    line += formatted(" %s %.0f%%", is_one_shot ? "peak" : "kept",
                      100 * static_cast<double>(bytes) / static_cast<double>(result.matrix_bytes));
  }
  if (!is_system &&
      static_cast<double>(result.moved_bytes) < cache_multiple * settings.cache_bytes) {
    line += " near cache";
  }
  return result.remark.empty() ? line : line + " " + result.remark;
}

void run_benchmarks(const Settings& settings) {
  SilentReporter silent;
  JsonReporter to_stdout;
  JsonReporter to_file;
  benchmark::BenchmarkReporter* display = &silent;
  if (settings.json_to_stdout) {
    display = &to_stdout;
  }
  benchmark::RunSpecifiedBenchmarks(display, settings.json_to_file ? &to_file : nullptr, ".");
  benchmark::Shutdown();
}

}  // namespace reprosparse::perf
