// What computes an `SpmvCall`, on each kind of back end.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>

#include "impl/launch/host/launcher.hpp"
#include "impl/ops/spmv/bodies.hpp"

namespace reprosparse::impl {

/// What a plan knows of op(A), beside its pattern.
struct SpmvSetup {
  /// Of the caller's matrix. If it has single precision, a call may bring vectors of either.
  ScalarKind scalar = ScalarKind::real64;
  SpmvOptions options;
  Blocks blocks;
  /// In entries of the pattern.
  Index longest_row = 0;
  /// That of every call.
  Indices value_order;
  /// The columns are places in the lists of staging.hpp, and calls may have no values.
  bool is_staged = false;
  /// What the kernel may keep. A host's stays below a quarter of the matrix in any case.
  std::size_t most_bytes = std::numeric_limits<std::size_t>::max();
};

/// A back end's analysis of one pattern. A call brings that pattern, though maybe in other arrays.
class SpmvKernel {
 public:
  virtual ~SpmvKernel() = default;
  /// Neither allocates nor fences.
  virtual void apply(Space space, const SpmvCall& call) = 0;
  /// Whether a call may bring a `FusedDot`. On an H100, adding its terms in the SpMV kernels made
  /// the two take 1.03 to 1.5 times as long as a second pass does.
  virtual bool takes_dot() const { return false; }
  virtual std::size_t memory_bytes() const = 0;
};

template <class Launcher>
void run_spmv(const Launcher& launcher, const SpmvCall& call) {
  visit_scalar(call.x.scalar, [&](auto zero) {
    with_body<decltype(zero)>(call, [&](const RowCounts& counts, const auto& body) {
      call.summation == Summation::exact
          ? launcher.template sum_rows<Summation::exact>(counts, body)
          : launcher.template sum_rows<Summation::ordered>(counts, body);
    });
  });
}

/// Null where a plan would gain nothing.
template <class Launcher>
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher& /*launcher*/, const Pattern& /*a*/,
                                      const SpmvSetup& /*setup*/) {
  return nullptr;
}

// The tuned kernels, which take the place of those two.

namespace host {
void run_spmv(const Launcher& launcher, const SpmvCall& call);
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher& launcher, const Pattern& a,
                                      const SpmvSetup& setup);
}  // namespace host

namespace gpu {
template <class Gpu>
struct Launcher;
struct SpmvPlanData;

template <class Gpu, class Scalar>
struct TypedSpmv {
  static void run(Space space, const SpmvCall& call);
  static void apply(Space space, const SpmvPlanData& plan, const SpmvCall& call);
};

template <class Gpu>
void run_spmv(const Launcher<Gpu>& launcher, const SpmvCall& call) {
  visit_scalar(call.x.scalar,
               [&](auto zero) { TypedSpmv<Gpu, decltype(zero)>::run(launcher.space, call); });
}

template <class Gpu>
std::unique_ptr<SpmvKernel> plan_spmv(const Launcher<Gpu>& launcher, const Pattern& a,
                                      const SpmvSetup& setup);
}  // namespace gpu

}  // namespace reprosparse::impl
