// Sums of rows longer than a chunk.
#pragma once

#include "impl/numerics/row_sum.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::host {

/// The ordered sum is a tree with `chunk_terms` branches at each node. This is the number of terms
/// under each of the root's branches.
inline Index branch_terms(Index terms) {
  Index branch = 1;
  while (divide_up(terms, branch) > chunk_terms) {
    branch *= chunk_terms;
  }
  return branch;
}

/// The real and the imaginary part of an exact sum.
struct ExactSum {
  LongAccumulator parts[2];

  void carry() {
    for (LongAccumulator& part : parts) {
      part.carry();
    }
  }

  void merge(const ExactSum& other) {
    parts[0].merge(other.parts[0]);
    parts[1].merge(other.parts[1]);
    carry();
  }

  /// Uses up the sum.
  template <class Scalar>
  Scalar round() {
    if constexpr (is_complex<Scalar>) {
      return {parts[0].round<RealOf<Scalar>>(), parts[1].round<RealOf<Scalar>>()};
    } else {
      return parts[0].round<Scalar>();
    }
  }
};

}  // namespace reprosparse::impl::host
