// Validates a caller's indices, and brings them into the one form that the kernels take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/checks/arguments.hpp"
#include "impl/checks/scan_pattern.hpp"

namespace reprosparse::impl {

/// What one pass over a pattern tells, as far as its `Depth` reaches.
struct PatternStats {
  /// Of the entries that count, whatever their place in the arrays and the width of the indices.
  std::uint64_t hash = 0;
  Index longest_row = 0;
  /// No row's columns fall.
  bool sorted = true;
  /// Some row has the same column twice in a row.
  bool has_repeats = false;
  /// Rows with the length and the first column of the row before. A host does not count them.
  Index similar_rows = 0;
};

/// For a pattern that the library made, and so need not validate. It may have no entries.
PatternStats pattern_stats(Space space, const Pattern& a);

/// A 64-bit copy of unsigned 32-bit indices that may reach `largest`, if kernels would misread
/// those as signed. Otherwise it is empty.
IndexBuffer widened(Space space, const IndexArray& indices, Index largest, Lifetime lifetime);

constexpr const char* one_based_hint = "; if its indices are one-based, subtract 1 from each";

/// A caller's pattern, validated. It is cut to the entries that its offsets cover.
///
/// It copies only offsets that start above 0, and unsigned 32-bit indices that may pass 2^31.
class CheckedPattern {
 public:
  CheckedPattern(Space space, const char* name, const Matrix& a, Depth depth, Lifetime lifetime);

  /// For a pattern that is known to be valid, from the start of its arrays.
  CheckedPattern(const Matrix& result, Index nnz)
      : pattern_{result.rows, result.cols, nnz, result.offsets, result.columns} {}

  /// For an SpMV with no plan, whose offsets may start above 0.
  static CheckedPattern in_place(Space space, const char* name, const Matrix& a, Depth depth);

  const Pattern& pattern() const { return pattern_; }
  const PatternStats& stats() const { return stats_; }
  /// Where the pattern starts in the caller's arrays.
  Index first_entry() const { return first_entry_; }
  /// With the values of `a`, which has the arrays of indices that were checked.
  Factor factor(const Matrix& a) const;
  std::size_t bytes() const { return offsets_.buffer.bytes + columns_.buffer.bytes; }

 private:
  CheckedPattern(Space space, const Matrix& a, Lifetime lifetime);
  Range scan(Space space, const char* name, Depth depth);

  Pattern pattern_;
  PatternStats stats_;
  Index first_entry_ = 0;
  IndexBuffer offsets_;
  IndexBuffer columns_;
};

/// Whether kernels can read `a`'s arrays as they are, and only its offsets say how many entries it
/// has.
bool is_plain(const Matrix& a);

}  // namespace reprosparse::impl
