// What goes to the console and into Google Benchmark's JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "contender.hpp"
#include "harness/measure.hpp"
#include "harness/settings.hpp"

namespace benchmark {
class State;
}

namespace reprosparse::perf {

std::string hexadecimal(std::uint64_t fingerprint);

/// Measures the copy bandwidth, and records it with the device and the versions.
/// Returns the same as one line.
std::string record_context(const std::vector<Library>& libraries, const Settings& settings);

void record(benchmark::State& state, const Workload& workload, const Measurement& result);

/// One line, less the case's name.
std::string summary(const Measurement& result, const Settings& settings);

/// Runs the registered benchmarks.
void run_benchmarks(const Settings& settings);

}  // namespace reprosparse::perf
