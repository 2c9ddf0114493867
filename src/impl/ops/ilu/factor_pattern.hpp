// The symbolic phase of ILU(k): the pattern of L and U, and where their first values come from.
#pragma once

#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl {

class FactorPattern {
 public:
  /// A has a whole diagonal. If `rows` is present, it is factored in that order, and `places` is
  /// its inverse.
  FactorPattern(Space space, ScalarPattern a, int level, Indices rows, Indices places);

  /// Sorted, with no duplicates.
  const Pattern& pattern() const { return pattern_; }
  /// Whether A's values are the first values as they lie.
  bool is_that_of_a() const { return !storage_.offsets.buffer.memory; }
  SummedValues first_values() const { return {sources_.view(), storage_.order.view()}; }
  std::size_t bytes() const { return storage_.bytes() + sources_.buffer.bytes; }

 private:
  Pattern pattern_;
  DerivedPattern storage_;
  IndexBuffer sources_;
};

namespace host {

struct FilledPattern {
  std::vector<Index> offsets;
  std::vector<Index> columns;
};

/// The entries of up to this level, for a pattern on the host with sorted rows and a whole
/// diagonal.
FilledPattern filled_pattern(const Pattern& a, int level);

}  // namespace host
}  // namespace reprosparse::impl
