// How a plan recognises its pattern again.
#pragma once

#include <cstdint>
#include <optional>

#include "impl/checks/checked_pattern.hpp"

namespace reprosparse::impl {

bool same_array(const IndexArray& a, const IndexArray& b);
bool same_pattern_arrays(const Matrix& a, const Matrix& b);

/// Throws unless the shapes and the hashes agree.
void check_planned(const char* name, const Shape& given, const Shape& planned,
                   bool has_planned_hash, bool has_planned_arrays);

class KnownPattern {
 public:
  /// Validates `a`. The pattern of a plan that serves a single call is known by its addresses
  /// alone.
  KnownPattern(Space space, const char* name, const Matrix& a, Lifetime lifetime);
  /// For another operand in the arrays of `twin`.
  KnownPattern(const char* name, const KnownPattern& twin);
  /// For a pattern that is known to be valid. Without a hash, it is known by its addresses alone.
  KnownPattern(const char* name, const Matrix& a, Index nnz, std::optional<std::uint64_t> hash);

  /// Throws unless `a` has this pattern and value type. The planned arrays pass unread, except
  /// under REPROSPARSE_CHECK; others are hashed, which fences.
  CheckedPattern check(Space space, const Matrix& a) const;

  const char* name() const { return name_; }
  const CheckedPattern& planned() const { return checked_; }
  std::optional<std::uint64_t> hash() const { return hash_; }

 private:
  const char* name_;
  Matrix arrays_;
  CheckedPattern checked_;
  std::optional<std::uint64_t> hash_;
};

}  // namespace reprosparse::impl
