// What computes an `SpmvCall`, on each kind of back end.
#pragma once

#include <cstddef>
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
  bool has_values = true;
};

/// A back end's analysis of one pattern. A call brings that pattern, though maybe in other arrays.
class SpmvKernel {
 public:
  virtual ~SpmvKernel() = default;
  /// Neither allocates nor fences.
  virtual void apply(Space space, const SpmvCall& call) = 0;
  /// The `copies` that it needs to add a `FusedDot` to this call, or 0 if it takes none.
  virtual int dot_copies(const SpmvCall& /*call*/) const { return 0; }
  virtual std::size_t memory_bytes() const = 0;
};

template <class Launcher>
void run_spmv(const Launcher& launcher, const SpmvCall& call) {
  visit_scalar(call.x.scalar, [&](auto zero) {
    call.blocks.exist() ? sum_rows_of<BlockSpmvBody, decltype(zero)>(launcher, call)
                        : sum_rows_of<SpmvBody, decltype(zero)>(launcher, call);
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
