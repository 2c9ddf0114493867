// Workspace for vectors whose rows are in another order than the caller's.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

class PermutedVectors {
 public:
  /// `rows` has the caller's row for each place. There is room for `sets` of so many `vectors`.
  PermutedVectors(Space space, Indices rows, Index count, ScalarKind scalar, int sets, int vectors);

  /// The place of each of the caller's rows.
  Indices places() const { return places_.view(); }
  int vectors() const { return vectors_; }
  /// Copies up to `vectors()` columns into a set, and returns that.
  Dense load(Space space, int set, const Dense& x) const;
  void store(Space space, const Dense& permuted, const Dense& x) const;
  std::size_t bytes() const { return places_.buffer.bytes + values_.bytes; }

 private:
  IndexBuffer places_;
  Buffer values_;
  int vectors_;
};

}  // namespace reprosparse::impl
