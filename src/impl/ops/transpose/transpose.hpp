#pragma once

#include "impl/launch/host/launcher.hpp"
#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse::impl {

inline Shape shape_under(Mode mode, const Pattern& a) {
  return transposes(mode) ? Shape{a.cols, a.rows, a.nnz} : a.shape();
}

/// Each row lists its entries by rising original row, then in stored order.
DerivedPattern transposed(Space space, const Pattern& a, Lifetime lifetime);

/// Writes the offsets and columns of `out`, the transpose of a pattern that has entries. Each of
/// its rows lists the entries by rising original row, then in stored order.
struct TransposeCall {
  Pattern a;
  Pattern out;
  /// If present, the values are moved too.
  const void* values = nullptr;
  void* out_values = nullptr;
  ScalarKind scalar = ScalarKind::real64;
  bool conjugate = false;
};

void write_transpose(Space space, const TransposeCall& call);

namespace host {
/// Unless it moves the values, it returns the entry that each of the transpose's comes from.
IndexBuffer run_transpose(const Launcher& launcher, const TransposeCall& call, Lifetime lifetime);
}  // namespace host

}  // namespace reprosparse::impl
