// Checks any library's result to rounding, on the device, with code that no library shares.
//
// A result R of op(A) * X, where X is dense or sparse, is multiplied by a fixed vector v of
// pseudo-random weights. Each row of R v must then agree with op(A) * (X v), within a small
// multiple of the sum of the terms' magnitudes. That costs a few passes over the matrices, whatever
// the number of products. A sum of matrices is checked in the same way.
#pragma once

#include <memory>

#include "contender.hpp"

namespace reprosparse::perf {

class Tolerance {
 public:
  explicit Tolerance(const Problem& problem);

  /// These throw, naming the first row that is wrong. A sparse row must be sorted, too.
  void check(const Dense& y) const;
  void check(const Sparse& c) const;

 private:
  struct Expectation;
  std::shared_ptr<const Expectation> expectation_;
};

}  // namespace reprosparse::perf
