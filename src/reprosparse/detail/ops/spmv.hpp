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

}  // namespace reprosparse::detail
