// What the Serial and OpenMP back ends share, which is all but their memory and their threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "impl/backend.hpp"

namespace reprosparse::impl::host {

/// A borrowed function of a worker's number. Unlike `std::function`, it never allocates.
struct Job {
  void (*run)(const void* context, int worker) = nullptr;
  const void* context = nullptr;

  void operator()(int worker) const { run(context, worker); }
};

class HostBackend : public Backend {
 public:
  /// The threads of the instance, at least 1. The runtime may grant fewer.
  virtual int concurrency(Space space) const = 0;
  /// Calls `job(w)` for every w below `workers`, and waits. The calls may overlap or follow one
  /// another, so none may wait for another.
  virtual void launch(Space space, const std::string& label, int workers, Job job) const = 0;

  BackendInfo info(Space space) const override;
  bool is_synchronous() const override { return true; }
  void copy(Space space, void* to, const void* from, std::size_t bytes) const override;
  void for_each(Space space, Index count, const Step& step) const override;
  Totals total(Space space, Index count, const Tally& tally) const override;
  Index prefix_sums(Space space, Indices numbers, Index count) const override;
  Sorted sort(Space space, Indices keys, Index count, Index bound,
              Lifetime lifetime) const override;
  IndexBuffer transpose(Space space, const TransposeCall& call, Lifetime lifetime) const override;
  void spmv(Space space, const SpmvCall& call) const override;
  std::unique_ptr<SpmvKernel> plan_spmv(Space space, const Pattern& a,
                                        const SpmvSetup& setup) const override;
  std::unique_ptr<SpgemmKernel> plan_spgemm(Space space, const Pattern& a, const Pattern& b,
                                            const SpgemmSetup& setup) const override;
  bool forms_smoother(Index longest_a_row, Index longest_b_row) const override;
  void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) const override;
};

}  // namespace reprosparse::impl::host
