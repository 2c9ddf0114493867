// A plan's own values, in the order of op(A) and with each block's rows contiguous.
#pragma once

#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl {

class CopiedValues {
 public:
  /// Under `compress_values`, doubles that are all floats are kept as floats, which loses nothing.
  /// It also notes whether all values are the same. That takes a fence, and a new array when they
  /// stop being floats.
  void assign(Space space, const Operator& op, const Factor& a, ScalarKind scalar);

  /// Makes a call on A use them.
  void replace_in(SpmvCall& call) const {
    call.values = values_.memory.get();
    call.is_mixed = scalar_ != call.x.scalar;
    call.has_one_value = has_one_value_;
    call.value_order = {};
    call.blocks.by_columns = false;
  }

  ScalarKind scalar() const { return scalar_; }
  std::size_t bytes() const { return values_.bytes; }

 private:
  Buffer values_;
  ScalarKind scalar_ = ScalarKind::real64;
  bool has_one_value_ = false;
};

}  // namespace reprosparse::impl
