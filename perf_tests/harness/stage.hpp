// One task's problem on the device, and the checks of its results.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "contender.hpp"
#include "harness/formats.hpp"
#include "harness/operands.hpp"
#include "harness/suite.hpp"
#include "harness/tolerance.hpp"

namespace reprosparse::perf {

class Stage {
 public:
  /// The operands must outlive it.
  Stage(Operands& operands, const Task& task);

  /// With A in CSR.
  const Problem& problem() const { return problem_; }
  /// With A as the variant takes it. Throws `Skipped` if that does not suit the matrix.
  Problem problem_for(const Variant& variant) const;
  bool makes_matrix() const { return task_.makes_matrix(); }
  /// The number of scalar products.
  std::int64_t products() const { return products_; }

  /// Spoils the output that the solver's next run should write.
  void poison_output(Solver& solver) const;
  /// Restores what a run updates in place.
  void reset_output() const;
  std::uint64_t fingerprint(Solver& solver) const;
  /// These throw if the solver's last result is wrong.
  void check_to_rounding(Solver& solver) const;
  void check_bits(std::uint64_t found) const;

 private:
  void add_dense_operands();
  void add_spmv_vectors();
  void add_sweep_vectors();
  void add_system_vectors();
  void add_triplets();
  /// Where each library has its own method, only this can be checked: z leaves at most a
  /// `fraction` of the residual of y.
  void check_residual(double fraction) const;
  Dense with_array(Dense x);
  /// The problem on host arrays, which `arrays` keeps.
  Problem on_host(impl::OwnedDense& arrays) const;

  Operands& operands_;
  Task task_;
  PlacedMatrix a_;
  PlacedMatrix b_;
  /// `Triplets` points into it without const.
  mutable HostTriplets triplets_;
  impl::OwnedMatrix placed_triplets_;
  Problem problem_;
  std::int64_t products_ = 0;
  std::vector<std::shared_ptr<void>> arrays_;
  std::optional<Tolerance> tolerance_;
};

}  // namespace reprosparse::perf
