// Checks and times one case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "contender.hpp"
#include "harness/settings.hpp"
#include "harness/stage.hpp"

namespace reprosparse::perf {

struct Measurement {
  /// The median of `runs`.
  double seconds = 0;
  int runs = 0;
  double setup_seconds = 0;

  /// The first run's.
  std::uint64_t fingerprint = 0;
  /// Both are 0 if no runs were compared.
  int compared_runs = 0;
  int distinct_results = 0;

  /// Beyond the operands and the result, at the most and at the end.
  std::size_t peak_workspace_bytes = 0;
  std::size_t kept_bytes = 0;
  /// The size of A, or of A, B and C together.
  std::size_t matrix_bytes = 0;
  /// The size of all operands and the result, which is the least that a run has to move.
  std::size_t moved_bytes = 0;
  std::string remark;
};

inline bool is_ours(const Library& library) { return library.name == "reprosparse"; }

/// Throws if the library fails or its result is wrong.
Measurement measure(Stage& stage, const Library& library, const Variant& variant,
                    const Settings& settings);

}  // namespace reprosparse::perf
