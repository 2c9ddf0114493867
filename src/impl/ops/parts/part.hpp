// Some of a matrix's entries, as a matrix of their own.
#pragma once

#include <optional>

#include "impl/ops/sweep/square.hpp"

namespace reprosparse::impl {

/// Which entries a part has. `ghosts` are those whose column is past the last row.
enum Entries : unsigned {
  below = 1,
  on_diagonal = 2,
  above = 4,
  ghosts = 8,
  /// A further entry on the diagonal, at the end of each row that would have none.
  new_diagonal = 16,
  square = below | on_diagonal | above
};

/// A valid pattern, as the core's entry points take it.
Matrix as_matrix(const Pattern& a, ScalarKind scalar, const void* values, int block = 1);

class Part {
 public:
  Part() = default;
  /// Entry k of `a` has the value at `order.or_identity(k)`.
  Part(Space space, const Pattern& a, unsigned entries, Lifetime lifetime, Indices order = {});

  /// Whether the part would be all of `a` and no more. It fences.
  static bool is_whole(Space space, const Pattern& a, unsigned entries);

  Pattern pattern() const { return pattern_.view(); }
  /// Where each entry's value is, or -1 for a new one.
  Indices sources() const { return pattern_.order.view(); }
  void write_pattern(Space space, const Matrix& out) const;

  /// Copies the values, in square blocks of this size. A new entry gets zeros, or the identity. If
  /// `in` is null, only those are written.
  void gather(Space space, ScalarKind scalar, int block, const void* in, void* out,
              bool new_ones = false) const;

 private:
  DerivedPattern pattern_;
};

/// A square part of a pattern, which is only copied if the caller's arrays cannot serve.
class SquarePart {
 public:
  SquarePart(Space space, const CheckedPattern& a, unsigned entries, Lifetime lifetime);

  const Pattern& pattern() const { return pattern_; }
  const std::optional<Part>& copy() const { return copy_; }

 private:
  std::optional<Part> copy_;
  Pattern pattern_;
};

}  // namespace reprosparse::impl
