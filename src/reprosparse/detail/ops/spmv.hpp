// The compiled side of reprosparse/spmv.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// y = alpha * op(A) * x + beta * y
struct SpmvOperands {
  Number alpha;
  Matrix a;
  Dense x;
  Number beta;
  Dense y;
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
