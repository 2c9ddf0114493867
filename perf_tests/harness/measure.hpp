// Checks and times one case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "contender.hpp"
#include "harness/settings.hpp"
#include "harness/stage.hpp"

namespace reprosparse::perf {

struct Measurement {
  /// For its sizes alone. The arrays may be gone.
  Problem problem;
  std::int64_t products = 0;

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

/// A case whose timed runs come in turns, so that other cases can run between them. Each member
/// throws if the library fails or its result is wrong. The arguments must outlive it.
class Trial {
 public:
  /// Prepares the solver, and checks its first result.
  Trial(const Stage& stage, const Library& library, const Variant& variant,
        const Settings& settings);

  /// Times a few runs. Returns whether it needs another turn.
  bool take_turn();
  Measurement finish();

 private:
  void count_bytes(const Usage& usage);
  bool needs_runs() const;

  const Stage& stage_;
  const Library& library_;
  const Variant& variant_;
  const Settings& settings_;
  Problem problem_;
  std::unique_ptr<Solver> solver_;
  Measurement result_;
  std::vector<double> times_;
  double timed_seconds_ = 0;
  /// With the work between its runs, but without other cases' turns.
  double spent_seconds_ = 0;
  std::multiset<std::uint64_t> fingerprints_;
};

}  // namespace reprosparse::perf
