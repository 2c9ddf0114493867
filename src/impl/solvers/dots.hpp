// Exact dots over all ranks.
#pragma once

#include "impl/ops/reductions/sums.hpp"
#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

/// Accumulators on the device, for this call. They are 0 before each `add`, because the kernel that
/// reads a sum `take`s it.
class Dots {
 public:
  Dots(Space space, Ranks& ranks, Index most_columns);

  /// Queues the dot of each column of x with y.
  void add(const Dense& x, const Dense& y) const;
  LongAccumulator* sums() const { return sums_.as<LongAccumulator>(); }

  /// The contract's `norm2`. It waits.
  double norm(const Dense& x) const;
  /// The largest magnitude of a part, or a NaN if there is one. It waits.
  double largest(const Dense& x) const;

 private:
  void join(Index count) const;
  LongAccumulator squares(const Dense& x, const std::uint64_t* scaled_for) const;

  Space space_;
  Ranks& ranks_;
  Buffer sums_;
  Buffer largest_;
};

/// Rounds the dot of a column, and clears its accumulators.
template <class Scalar>
REPROSPARSE_INLINE Scalar take(LongAccumulator* sums, Index column = 0) {
  constexpr int parts = ScalarTraits<Scalar>::parts;
  const auto sum = rounded<Scalar>(sums + column * parts);
  for (int part = 0; part < parts; ++part) {
    sums[column * parts + part] = {};
  }
  return sum;
}

}  // namespace reprosparse::impl
