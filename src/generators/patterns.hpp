// The generators' patterns, as matrices that have no values yet.
#pragma once

#include <cstdint>

#include "generators/matrix.hpp"
#include "generators/parallel.hpp"
#include "generators/random.hpp"

namespace reprosparse::generators {

/// Throws unless a matrix of about this size fits 32-bit indices and this machine's memory.
void require_size(double rows, double cols, double entries);

/// Turns row lengths, with one spare element at the end, into offsets.
void lengths_to_offsets(Array<std::int32_t>& offsets);

/// The pattern whose row i has the `length(i)` columns that `fill(i, columns)` writes.
template <class Length, class Fill>
Matrix build_pattern(std::int64_t rows, std::int64_t cols, const Length& length, const Fill& fill) {
  Matrix a{rows, cols, Array<std::int32_t>(rows + 1), {}, {}};
  for_each(rows, row_grain,
           [&](std::int64_t i) { a.offsets[i] = static_cast<std::int32_t>(length(i)); });
  lengths_to_offsets(a.offsets);
  a.columns.resize(a.offsets.back());
  for_each(rows, row_grain, [&](std::int64_t i) { fill(i, a.columns.data() + a.offsets[i]); });
  return a;
}

/// The pattern whose row i has the columns that `visit(i, emit)` emits. It visits each row twice.
template <class Visit>
Matrix build_pattern(std::int64_t rows, std::int64_t cols, const Visit& visit) {
  return build_pattern(
      rows, cols,
      [&](std::int64_t i) {
        std::int64_t length = 0;
        visit(i, [&](std::int64_t /*column*/) { ++length; });
        return length;
      },
      [&](std::int64_t i, std::int32_t* columns) {
        visit(i, [&](std::int64_t column) { *columns++ = static_cast<std::int32_t>(column); });
      });
}

// On an n^3 grid, numbered with x running fastest.
Matrix laplace7(std::int64_t n);
Matrix brick27(std::int64_t n, std::int64_t unknowns);
/// brick27 applied `smoothings` times to the aggregation of 3x3x3 nodes: 1 gives P, 2 gives A*P.
Matrix smoothed_aggregation(std::int64_t n, std::int64_t smoothings);
Matrix restrictor(std::int64_t n);
Matrix coarse_operator(std::int64_t n);

Matrix geometric(std::int64_t points, Random random);
Matrix rmat(std::int64_t scale, Random random);
Matrix uniform(std::int64_t rows, std::int64_t cols, std::int64_t k, Random random);
Matrix circuit(std::int64_t rows, Random random);

}  // namespace reprosparse::generators
