// The compiled side of reprosparse/gauss_seidel.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

class GaussSeidelState {
 public:
  virtual ~GaussSeidelState() = default;
  virtual void apply(Space space, const Matrix& a, const Dense& b, const Dense& x, Sweep direction,
                     int count, const Number& omega) = 0;
  virtual void update_values(Space space, const Matrix& a) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<GaussSeidelState> plan_gauss_seidel(Space space, const Matrix& a, Owner owner,
                                                    const GaussSeidelOptions& options);

}  // namespace reprosparse::detail
