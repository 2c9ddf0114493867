#pragma once

#include "reprosparse/detail/ops/spgemm.hpp"
#include "selftest/result_problem.hpp"

namespace reprosparse::checking {

inline HostMatrix reference_product(const Reference& r, const HostMatrix& a, const HostMatrix& b) {
  HostMatrix c{b.cols, {}};
  for (const Row& row : a.rows) {
    Row terms;
    for (const Entry& left : row) {
      for (const Entry& right : b.rows[left.column]) {
        terms.push_back({right.column, r.multiply(left.value, right.value)});
      }
    }
    c.rows.push_back(r.merge(std::move(terms), false));
  }
  return c;
}

struct SpgemmProblem {
  static constexpr const char* name = "SpGEMM";
  HostMatrix a;
  HostMatrix b;
  SpgemmOptions options = {};
  Storage storage = {};

  detail::SpgemmOperands operands(Uploads& upload) const { return {upload(a), upload(b)}; }
  HostMatrix reference(const Reference& r) const {
    return reference_product(r, r.apply(options.mode_a, a), r.apply(options.mode_b, b));
  }
};

/// The rows that `product_with_rows` gives its product.
struct ProductShape {
  std::vector<Index> c_lengths;
  /// The length of most rows of B.
  Index b_length = 1;
  /// The products that meet in each entry of C.
  Index terms = 1;
  Index cols = 0;
};

SpgemmProblem product_with_rows(Inputs& inputs, const ProductShape& shape);

/// Appends empty rows to A. A GPU sorts the rows of a product into bins only if there are many.
SpgemmProblem with_many_rows(SpgemmProblem problem);

}  // namespace reprosparse::checking
