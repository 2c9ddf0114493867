// A file with a symmetry should list one entry of each pair, but some list the whole matrix.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "io/lines.hpp"
#include "io/scalars.hpp"

namespace reprosparse::io {

/// Like ==, but a NaN equals a NaN.
template <class Scalar>
bool have_one_value(Scalar a, Scalar b) {
  if constexpr (is_complex<Scalar>) {
    return have_one_value(a.real(), b.real()) && have_one_value(a.imag(), b.imag());
  } else {
    return a == b || (std::isnan(a) && std::isnan(b));
  }
}

/// Given the entries as listed, sorted and merged: true if each one off the diagonal has its mirror
/// image among them, false if none has. Anything between fails.
template <class Scalar, class Index>
bool lists_both_triangles(const Lines& lines, const Header& header,
                          const SparseMatrix<Scalar, Index>& a) {
  const auto place = [](Index i, Index j) {
    return "(" + std::to_string(i + 1) + ", " + std::to_string(j + 1) + ")";
  };
  std::string paired;
  std::string single;
  const Index* const offsets = a.offsets.data();
  const Index* const columns = a.columns.data();
  const Scalar* const values = a.values.data();
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = offsets[i]; k < offsets[i + 1]; ++k) {
      const Index j = columns[k];
      const Index* const end = columns + offsets[j + 1];
      const Index* const mirror = std::lower_bound(columns + offsets[j], end, i);
      if (mirror == end || *mirror != i) {
        if (single.empty()) {
          single = place(i, j) + " without " + place(j, i);
        }
      } else if (i != j) {
        if (!have_one_value(values[mirror - columns], mirrored(header, values[k]))) {
          lines.fail("the file lists both " + place(i, j) + " and " + place(j, i) +
                     ", with values that break its symmetry; if they are right, make it 'general'");
        }
        if (paired.empty()) {
          paired = place(i, j) + " and " + place(j, i);
        }
      }
    }
  }
  if (!paired.empty() && !single.empty()) {
    lines.fail("the file lists both " + paired + ", but " + single +
               "; with a symmetry, it must list every pair once or every pair twice");
  }
  return !paired.empty();
}

}  // namespace reprosparse::io
