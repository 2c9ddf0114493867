// The numerical contract as plain serial loops: the oracle of the self-test and of the tests.
// It shares no code with the kernels, and needs the default floating-point environment.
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

/// Inputs must be values of the given kind; `stored` makes them so.
class Reference {
 public:
  explicit Reference(ScalarKind scalar) : scalar_(scalar) {}

  Value stored(Value a) const;
  Value sum(const Vector& terms, Summation summation) const;
  /// Returns alpha * op(A) * x + beta * y.
  Vectors spmv(Value alpha, const HostMatrix& a, const Vectors& x, Value beta, Vectors y,
               const SpmvOptions& options) const;

  /// The explicit op(A). Duplicates stay apart.
  HostMatrix apply(Mode mode, const HostMatrix& a) const;
  HostMatrix product(const HostMatrix& a, const HostMatrix& b) const;
  /// Returns (I - omega * inverse_diagonal * A) * B.
  HostMatrix jacobi(Value omega, const Vector& inverse_diagonal, const HostMatrix& a,
                    const HostMatrix& b) const;
  /// Leaves out entries with a negative row or column.
  HostMatrix assemble(const HostCoo& a) const;

  Value dot(const Vector& x, const Vector& y) const;
  double norm2(const Vector& x) const;

  std::uint64_t fingerprint(const HostMatrix& a) const;
  std::uint64_t fingerprint(const Vectors& x) const;

 private:
  double round(double a) const;
  Value add(Value a, Value b) const;
  Value multiply(Value a, Value b) const;
  Value scale(Value factor, Value a) const;
  Value conjugate(Value a) const;
  Value sum_chunk(const Vector& terms, std::size_t first) const;
  Row merge(Row terms, bool keep_lone_bits) const;
  std::uint64_t share(Index row, Index column, Value a) const;

  ScalarKind scalar_;
};

}  // namespace reprosparse::checking
