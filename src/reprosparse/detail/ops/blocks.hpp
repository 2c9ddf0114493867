// The compiled side of reprosparse/blocks.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// A change of block size that has been checked and counted.
class Conversion {
 public:
  virtual ~Conversion() = default;
  /// The entries, or the blocks, of the result.
  virtual std::int64_t stored() const = 0;
  virtual void write(Space space, const Matrix& out) const = 0;
};

// `out` has the result's block size and index types, and no arrays yet.

std::unique_ptr<Conversion> to_blocks(Space space, const Matrix& a, const Matrix& out);
std::unique_ptr<Conversion> from_blocks(Space space, const Matrix& a, const Matrix& out);

}  // namespace reprosparse::detail
