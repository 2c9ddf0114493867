// The compiled side of reprosparse/spmv.hpp.
#pragma once

#include <optional>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/detail/ops/reductions.hpp"

namespace reprosparse::detail {

/// Turns a product's result t into alpha * d .* t + beta * z.
struct ScaledUpdate {
  Number alpha;
  Dense d;
  Number beta;
  Dense z;
};

/// The dot of each column of w with that of a product's result. It stays on the device.
struct DotWithResult {
  Dense w;
  Dense results;
  const Scratch* scratch = nullptr;
};

/// y = alpha * op(A) * x + beta * y, where the factors have the type of the vectors.
struct SpmvOperands {
  Number alpha;
  Matrix a;
  Dense x;
  Number beta;
  Dense y;
  /// If present, beta multiplies this in place of y.
  std::optional<Dense> b = {};
  std::optional<ScaledUpdate> update = {};
  /// Plans only.
  std::optional<DotWithResult> dot = {};
  /// In a device's memory. If it is not 0 when the product runs, y keeps its values.
  const int* veto = nullptr;
  /// With no plan: that no row has more than a few hundred entries. If wrong, it only costs time.
  bool expects_short_rows = false;
};

void spmv(Space space, const SpmvOperands& operands, const SpmvOptions& options);

class SpmvState {
 public:
  virtual ~SpmvState() = default;
  virtual void apply(Space space, const SpmvOperands& operands) = 0;
  virtual void update_values(Space space, const Matrix& a) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<SpmvState> plan_spmv(Space space, const Matrix& a, Owner owner,
                                     const SpmvOptions& options);

/// A plan in mode T or H for arrays whose indices may change between calls. It does not own them.
class GuardedSpmv {
 public:
  virtual ~GuardedSpmv() = default;
  /// For the planned arrays, on one instance. If their pattern has changed, it writes nothing and
  /// returns false, and is then of no more use. It waits for the check, but not for the product.
  virtual bool try_apply(Space space, SpmvOperands operands) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<GuardedSpmv> plan_guarded_spmv(Space space, const Matrix& a,
                                               const SpmvOptions& options);

}  // namespace reprosparse::detail
