// Times collective work on MPI_COMM_WORLD, and counts what it sends.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "traffic.hpp"

namespace reprosparse::perf {

/// One library's way to do a case.
struct Contender {
  std::function<void()> run;
  /// The fingerprint of what `run` last computed.
  std::function<std::uint64_t()> result = [] { return 0; };
};

struct Measurement {
  /// Of the slowest rank, in the fastest run.
  double seconds;
  /// For each count, the largest of any rank in one run.
  Traffic traffic;
  std::uint64_t result;
};

/// After a run to warm up, the contenders take turns, so other load on the machine favours none.
std::vector<Measurement> measure(const std::vector<Contender>& contenders, int repeats,
                                 bool cpu_time = false);

/// A benchmark's `main`. An exception is printed, and ends all ranks.
int run_under_mpi(int argc, char** argv, int (*run)(int, char**));

}  // namespace reprosparse::perf
