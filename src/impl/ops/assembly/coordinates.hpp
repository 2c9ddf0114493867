// Validates the indices of a COO matrix, and recognises them again.
#pragma once

#include "impl/checks/known_pattern.hpp"
#include "reprosparse/detail/ops/assembly.hpp"

namespace reprosparse::impl {

class Coordinates {
 public:
  Coordinates(Space space, const detail::Triplets& a, bool skips_negatives, Lifetime lifetime,
              Depth depth);

  Shape shape() const { return {a_.rows, a_.cols, a_.columns.size}; }
  Indices rows() const { return wide_rows_.view_or(a_.row_indices); }
  Indices columns() const { return wide_columns_.view_or(a_.columns); }
  /// The entries that are to be left out.
  Index skipped() const { return skipped_; }
  std::size_t bytes() const { return wide_rows_.buffer.bytes + wide_columns_.buffer.bytes; }

  /// As `KnownPattern::check`.
  void check(Space space, const detail::Triplets& a) const;

 private:
  detail::Triplets a_;
  bool skips_negatives_;
  Depth depth_;
  IndexBuffer wide_rows_;
  IndexBuffer wide_columns_;
  std::uint64_t hash_ = 0;
  Index skipped_ = 0;
};

}  // namespace reprosparse::impl
