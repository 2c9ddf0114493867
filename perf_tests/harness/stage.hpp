// Holds one workload's operands on the device, and checks the results of one task at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "contender.hpp"
#include "harness/inputs.hpp"
#include "harness/suite.hpp"
#include "harness/tolerance.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::perf {

std::size_t bytes_of(const Sparse& a);
std::size_t bytes_of(const Dense& x);

class Stage {
 public:
  /// Does nothing for what is on stage already. Throws if the operands cannot be had.
  void set(const Workload& workload, const Task& task);

  const Problem& problem() const { return problem_; }
  bool makes_matrix() const { return task_->makes_matrix(); }
  /// The number of scalar products.
  std::int64_t products() const { return products_; }

  /// Spoils the output that the solver's next run should write.
  void poison_output(Solver& solver) const;
  /// Restores what a run updates in place.
  void reset_output() const;
  std::uint64_t fingerprint(Solver& solver) const;
  /// These throw if the solver's last result is wrong.
  void check_to_rounding(Solver& solver);
  void check_bits(std::uint64_t found);

 private:
  void load(const Workload& workload);
  Sparse upload_matrix(const Sparse& host);
  /// Gives the problem the dense operands of a task on vectors, or on a matrix and vectors.
  void add_vectors();
  Dense with_array(Dense x);
  /// The problem on host arrays, which `arrays` keeps.
  Problem on_host(impl::OwnedDense& arrays) const;

  const Workload* workload_ = nullptr;
  const Task* task_ = nullptr;
  std::string load_error_;

  Inputs host_;
  Sparse a_;
  Sparse b_;
  HostMatrix host_lower_;
  Sparse lower_;
  void* x_ = nullptr;
  impl::OwnedMatrix arrays_;
  std::map<std::pair<Operation, int>, std::uint64_t> expected_;

  Problem problem_;
  std::int64_t products_ = 0;
  std::vector<std::shared_ptr<void>> task_arrays_;
  std::optional<Tolerance> tolerance_;
};

}  // namespace reprosparse::perf
