#include "harness/schedule.hpp"

#include <exception>
#include <iomanip>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "harness/formats.hpp"

namespace reprosparse::perf {
namespace {

bool are_compared(const Task& first, const Task& second) {
  return &first == &second || (meets_spmv(first.operation) && meets_spmv(second.operation));
}

Outcome unmeasured(Outcome::Status status, const std::exception& cause) {
  Outcome outcome;
  outcome.status = status;
  outcome.cause = cause.what();
  return outcome;
}

}  // namespace

Schedule::Schedule(const std::vector<Case>& cases, const Settings& settings, bool interleave,
                   std::ostream& console)
    : cases_(cases), settings_(settings), interleave_(interleave), console_(console) {}

Outcome Schedule::outcome_of(std::size_t index) {
  const Case& c = cases_[index];
  const bool is_known = outcomes_.count(index) > 0;
  std::size_t end = index + 1;
  while (!is_known && interleave_ && end < cases_.size() && cases_[end].workload == c.workload &&
         are_compared(*cases_[end].task, *c.task)) {
    ++end;
  }
  if (end > index + 1) {
    console_ << "  in turns on " << c.workload->name << ':';
    run_round(index, end);
    console_ << '\n';
  }
  // The name goes out first, so that it shows where a library crashes or hangs.
  console_ << std::left << std::setw(56) << c.name << std::flush;
  if (outcomes_.count(index) == 0) {
    run_round(index, end);
  }
  return std::move(outcomes_.extract(index).mapped());
}

template <class Work>
void Schedule::attempt(std::size_t index, const Work& work) {
  try {
    work();
  } catch (const Skipped& reason) {
    outcomes_[index] = unmeasured(Outcome::Status::skipped, reason);
  } catch (const std::exception& error) {
    outcomes_[index] = unmeasured(Outcome::Status::failed, error);
  }
}

void Schedule::run_round(std::size_t first, std::size_t end) {
  std::map<std::size_t, Trial> trials;
  for (std::size_t index = first; index < end; ++index) {
    const Case& c = cases_[index];
    if (end > first + 1) {
      console_ << ' ' << c.variant->name << std::flush;
    }
    attempt(index,
            [&] { trials.try_emplace(index, stage_for(c), *c.library, *c.variant, settings_); });
  }
  while (!trials.empty()) {
    for (auto trial = trials.begin(); trial != trials.end();) {
      bool goes_on = false;
      attempt(trial->first, [&] {
        goes_on = trial->second.take_turn();
        if (!goes_on) {
          Outcome outcome;
          outcome.result = trial->second.finish();
          outcomes_[trial->first] = std::move(outcome);
        }
      });
      trial = goes_on ? std::next(trial) : trials.erase(trial);
    }
  }
}

const Stage& Schedule::stage_for(const Case& c) {
  if (c.workload != workload_) {
    load(*c.workload);
  }
  if (!operands_) {
    throw std::runtime_error(load_error_);
  }
  if (!stages_.empty() && !are_compared(*stages_.begin()->first, *c.task)) {
    stages_.clear();
  }
  return stages_.try_emplace(c.task, *operands_, *c.task).first->second;
}

void Schedule::load(const Workload& workload) {
  const bool same_matrix =
      operands_ && workload.source == Source::generator && workload.a == workload_->a;
  const auto generated = same_matrix ? operands_->a().host.real : nullptr;
  stages_.clear();
  operands_.reset();
  workload_ = &workload;
  try {
    operands_ = std::make_unique<Operands>(workload, generated);
  } catch (const std::exception& error) {
    load_error_ = error.what();
  }
}

}  // namespace reprosparse::perf
