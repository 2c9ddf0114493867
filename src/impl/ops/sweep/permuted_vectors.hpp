// Workspace for vectors whose rows are in another order than the caller's.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// permuted[places[i]] = x[i] if it `loads`, and else the other way.
void permute_rows(Space space, Indices places, const Dense& permuted, const Dense& x, bool loads);

/// The places of a rank's further columns, which come after those of its rows.
struct GhostSlots {
  Indices slots;
  Index count = 0;
};

class PermutedVectors {
 public:
  /// `rows` has the caller's row for each place. There is room for `sets` of so many `vectors`.
  PermutedVectors(Space space, Indices rows, Index count, ScalarKind scalar, int sets, int vectors,
                  const GhostSlots& ghosts = {});

  /// The place of each of the caller's rows.
  Indices places() const { return places_.view(); }
  int vectors() const { return vectors_; }
  /// Copies up to `vectors()` columns into a set, and returns that. Its ghosts are not set.
  Dense load(Space space, int set, const Dense& x) const;
  void store(Space space, const Dense& permuted, const Dense& x) const;
  std::size_t bytes() const { return places_.buffer.bytes + values_.bytes; }

 private:
  Index length_;
  IndexBuffer places_;
  Buffer values_;
  int vectors_;
};

}  // namespace reprosparse::impl
