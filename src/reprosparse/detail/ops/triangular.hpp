// The compiled side of reprosparse/triangular.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

void triangular_solve(Space space, const Matrix& a, const Dense& b, const Dense& x,
                      const TriangularOptions& options);

class TriangularState {
 public:
  virtual ~TriangularState() = default;
  virtual void solve(Space space, const Matrix& a, const Dense& b, const Dense& x) = 0;
  virtual void update_values(Space space, const Matrix& a) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<TriangularState> plan_triangular(Space space, const Matrix& a, Owner owner,
                                                 const TriangularOptions& options);

}  // namespace reprosparse::detail
