// A transposed product whose rows take their values from all over A.
//
// Read in the transpose's order, each value would cost a sector of memory. So a first pass forms
// the products, from one window of A's values at a time, which the cache holds. It lists each
// window's products in the transpose's order, and the rows then read those lists side by side.
#pragma once

#include <optional>

#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl {

class StagedTerms {
 public:
  /// Empty unless it pays. It takes the place of the transpose's columns and order.
  static std::optional<StagedTerms> plan(Space space, const Operator& op, ScalarKind scalar);

  /// A matrix of ones, whose columns are the places of the products.
  Pattern pattern(Pattern transpose) const {
    transpose.cols = transpose.nnz;
    transpose.columns = places_.view();
    return transpose;
  }

  /// Forms the products of a call with one vector, and returns the call that sums them.
  SpmvCall stage(Space space, SpmvCall call) const;

  std::size_t bytes() const {
    return places_.buffer.bytes + sources_.buffer.bytes + columns_.buffer.bytes + terms_.bytes;
  }

 private:
  IndexBuffer places_;
  /// The value and the element of x that each product takes.
  IndexBuffer sources_;
  IndexBuffer columns_;
  Buffer terms_;
};

}  // namespace reprosparse::impl
