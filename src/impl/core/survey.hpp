// What one pass over a pattern tells, and how a plan recognises its pattern again.
#pragma once

#include <cstdint>

#include "impl/backend.hpp"

namespace reprosparse::impl {

struct Survey {
  /// Of the offsets and columns, whatever their width. 0 unless asked for.
  std::uint64_t hash = 0;
  Index longest_row = 0;
  /// No row's columns fall.
  bool sorted = true;
  /// Some row has the same column twice in a row.
  bool has_repeats = false;
};

enum class Format { csr, coo };

/// Validates `a`, reading all its indices. Only plans need the hash.
Survey survey(Space space, const char* name, const Matrix& a, Lifetime lifetime,
              Format format = Format::csr);

/// For a pattern that the library made, and so need not validate.
Survey survey(Space space, const Pattern& a);

bool same_pattern_arrays(const Matrix& a, const Matrix& b);

/// The pattern that a plan was built for.
class KnownPattern {
 public:
  KnownPattern() = default;
  KnownPattern(const char* name, const Matrix& a, std::uint64_t hash, Format format = Format::csr)
      : name_(name), planned_(a), hash_(hash), format_(format) {}

  /// Throws unless `a` has this pattern and value type. The planned arrays pass unread; others are
  /// hashed, which fences.
  void check(Space space, const Matrix& a) const;

  const char* name() const { return name_; }
  std::uint64_t hash() const { return hash_; }

 private:
  const char* name_ = nullptr;
  Matrix planned_;
  std::uint64_t hash_ = 0;
  Format format_ = Format::csr;
};

}  // namespace reprosparse::impl
