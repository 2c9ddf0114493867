// Other forms of a CSR matrix, made by the host's threads with code that no library shares.
#pragma once

#include <string>

#include "harness/inputs.hpp"

namespace reprosparse::perf {

HostMatrix transposed(const HostMatrix& a);
/// I - alpha_value * diag(d) * A, for a double A that stores its diagonal.
HostMatrix smoother(const Sparse& a, const double* d);

struct HostTriplets {
  generators::Array<int> rows;
  generators::Array<int> columns;
  generators::Array<double> values;
};

/// Each entry of a double A in four parts. They are mixed with those of a few hundred entries
/// around it, as a loop over finite elements leaves them.
HostTriplets in_triplets(const Sparse& a);
/// A with each diagonal entry made 1 more than twice the rest of its row. For real64.
HostMatrix with_dominant_diagonal(const HostMatrix& a);
/// With the diagonal.
HostMatrix lower_triangle(const Sparse& a);
/// The values of a double or complex double matrix, rounded to single precision.
HostMatrix narrowed(const HostMatrix& a);
/// Throws unless the matrix consists of whole blocks.
HostMatrix in_blocks(const Sparse& a, int block);
/// Throws `Skipped` if padding would make it much larger.
HostMatrix in_slices(const Sparse& a);

}  // namespace reprosparse::perf
