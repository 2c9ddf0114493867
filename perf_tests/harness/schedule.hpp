// Runs the cases in order, and keeps what consecutive ones share.
//
// A CPU's speed drifts within seconds. So there, cases whose times are set against each other form
// a round: all are prepared first, and then they take turns.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "contender.hpp"
#include "harness/measure.hpp"
#include "harness/operands.hpp"
#include "harness/stage.hpp"
#include "harness/suite.hpp"

namespace reprosparse::perf {

struct Case {
  std::string name;
  const Workload* workload;
  const Task* task;
  const Library* library;
  const Variant* variant;
};

struct Outcome {
  enum class Status { measured, skipped, failed };

  Status status = Status::measured;
  Measurement result;
  /// Why it was not measured.
  std::string cause;
};

class Schedule {
 public:
  /// Without `interleave`, each case is a round of its own. The arguments must outlive it.
  Schedule(const std::vector<Case>& cases, const Settings& settings, bool interleave,
           std::ostream& console);

  /// Runs the case and the rest of its round, unless an earlier call has done so for it. Leaves the
  /// case's name on the console, in an open line.
  Outcome outcome_of(std::size_t index);

 private:
  void run_round(std::size_t first, std::size_t end);
  /// Turns an exception into the case's outcome.
  template <class Work>
  void attempt(std::size_t index, const Work& work);
  const Stage& stage_for(const Case& c);
  void load(const Workload& workload);

  const std::vector<Case>& cases_;
  const Settings& settings_;
  bool interleave_;
  std::ostream& console_;
  std::map<std::size_t, Outcome> outcomes_;

  const Workload* workload_ = nullptr;
  std::string load_error_;
  std::unique_ptr<Operands> operands_;
  std::map<const Task*, Stage> stages_;
};

}  // namespace reprosparse::perf
