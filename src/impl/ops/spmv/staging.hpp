// A first pass for a product whose rows read from all over an array that outgrows a GPU's cache.
//
// Each such read would cost a sector of memory. So the first pass goes through the array one window
// at a time, and lists what the entries need of each window in the rows' order. The rows then read
// those lists side by side. The array is A's values in a transposed mode, or else x.
#pragma once

#include <optional>

#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl {

class Staging {
 public:
  // These are empty unless they pay.

  /// Lists the products. It takes the place of the transpose's columns and order.
  static std::optional<Staging> of_values(Space space, const Operator& op, ScalarKind scalar);
  /// Lists elements of x, within the memory budget. `a` is the pattern of op(A).
  static std::optional<Staging> of_x(Space space, const Operator& op, const Pattern& a,
                                     ScalarKind scalar);

  bool lists_products() const { return sources_.buffer.memory != nullptr; }

  /// The pattern of op(A), with places in the lists for its columns.
  Pattern pattern(Pattern a) const {
    a.cols = count_;
    a.columns = places_.view();
    return a;
  }

  /// Runs the first pass of a call with one vector, and returns the call that is left.
  SpmvCall stage(Space space, SpmvCall call) const;

  std::size_t bytes() const {
    return places_.buffer.bytes + sources_.buffer.bytes + columns_.buffer.bytes + lists_.bytes;
  }

 private:
  Index count_ = 0;
  IndexBuffer places_;
  /// The value and the element of x that each place takes.
  IndexBuffer sources_;
  IndexBuffer columns_;
  Buffer lists_;
};

}  // namespace reprosparse::impl
