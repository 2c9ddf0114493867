// The contract's arithmetic in plain serial code, from which each operation's folder builds its
// reference. It shares no code with the kernels, and needs the default floating-point environment.
#pragma once

#include <cstdint>
#include <vector>

#include "reprosparse/options.hpp"
#include "selftest/host_data.hpp"

namespace reprosparse::checking {

/// One step of SplitMix64.
std::uint64_t splitmix(std::uint64_t z);

/// The sum of `terms`, rounded once to float or to double. An exact zero is +0.
double sum_exactly(const std::vector<double>& terms, bool to_single);

/// The positive quiet NaN for any NaN.
double plain_nan(double a);
Value plain_nan(Value a);

/// Inputs must be values of the given kind; `stored` makes them so.
class Reference {
 public:
  explicit Reference(ScalarKind scalar) : scalar_(scalar) {}

  ScalarKind scalar() const { return scalar_; }
  double round(double a) const;
  Value stored(Value a) const;
  Value add(Value a, Value b) const;
  Value multiply(Value a, Value b) const;
  Value divide(Value a, Value b) const;
  /// A product, unless the factor is 1.
  Value scale(Value factor, Value a) const;
  /// alpha * sum + beta * y, the last step of an SpMV.
  Value update(Value alpha, Value sum, Value beta, Value y) const;
  Value conjugate(Value a) const;
  Value sum(const Vector& terms, Summation summation) const;

  /// The explicit op(A). Duplicates stay apart.
  HostMatrix apply(Mode mode, const HostMatrix& a) const;
  /// Sorts by column, and adds the terms of each column from +0 in the order given, or exactly.
  Row merge(Row terms, bool keep_lone_bits, Summation summation = Summation::ordered) const;

  std::uint64_t fingerprint(const HostMatrix& a) const;
  std::uint64_t fingerprint(const Vectors& x) const;

 private:
  Value sum_chunk(const Vector& terms, std::size_t first) const;
  std::uint64_t share(Index row, Index column, Value a) const;

  ScalarKind scalar_;
};

}  // namespace reprosparse::checking
