// A workload's operands on the host.
#pragma once

#include <cstdint>
#include <memory>

#include "contender.hpp"
#include "generators/matrix.hpp"
#include "harness/suite.hpp"

namespace reprosparse::perf {

using Bytes = generators::Array<unsigned char>;

struct HostMatrix {
  std::shared_ptr<generators::Matrix> real;
  Scalar scalar = Scalar::real64;
  /// The values, unless they are doubles and so those of `real`.
  std::shared_ptr<Bytes> other_values = {};
  /// As in `Sparse`. With blocks, `real` has a row and a column for each.
  Format format = Format::csr;
  int block = 1;
  int padding = 0;

  Sparse view() const;
};

struct Inputs {
  HostMatrix a;
  HostMatrix b;
  /// Element (i, j) of every x is `x[i + j]`. The vector kernels take the two halves.
  Bytes x;
};

/// `generated` is the matrix `workload.a` if it is at hand, and otherwise null.
Inputs load_inputs(const Workload& workload, std::shared_ptr<generators::Matrix> generated);

}  // namespace reprosparse::perf
