// The compiled side of reprosparse/ilu.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

class IluState {
 public:
  virtual ~IluState() = default;
  virtual std::int64_t rows() const = 0;
  virtual std::int64_t nnz() const = 0;
  virtual void numeric(Space space, const Matrix& a) = 0;
  virtual void apply(Space space, const Dense& b, const Dense& x) = 0;
  /// Throws unless there are factors, and they suit the types of `out`, which has no arrays yet.
  virtual void require_factors(const Matrix& out) const = 0;
  virtual void write_factors(Space space, const Matrix& out) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<IluState> plan_ilu(Space space, const Matrix& a, Owner owner,
                                   const IluOptions& options);

}  // namespace reprosparse::detail
