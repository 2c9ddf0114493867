// The C interface's matrices.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "impl/runtime/owned.hpp"
#include "interop/c/arguments.hpp"

namespace reprosparse::c {

/// Checks all that needs no array to be read. In COO, the offsets stand for the row indices.
Matrix matrix_from(const char* name, const reprosparse_arrays& arrays);

/// Adds `base` to the indices of `from`, into those of `to`. They may be the same arrays.
void add_base(Space space, const Matrix& from, int base, const Matrix& to);

/// A caller's arrays of indices, and what is known of them. Threads and plans may share it.
///
/// The kernels count from 0. So the first use of one-based indices makes a copy that does.
class Pattern {
 public:
  explicit Pattern(const reprosparse_arrays& arrays);
  /// The same arrays, about to be overwritten. Its copy is not filled.
  Pattern(Space space, const char* name, const Pattern& old);

  const reprosparse_arrays& arrays() const { return arrays_; }
  /// These two have no values.
  const Matrix& given() const { return given_; }
  Matrix zero_based(Space space, const char* name);

  /// Reads the indices once at most, and not at all if they are trusted.
  void validate(Space space, const char* name);
  /// Of what the arrays held when it was first asked for. It validates them.
  std::uint64_t hash(Space space, const char* name);
  /// Until a call has succeeded on them, the caller may still mend the indices. So after a failure
  /// they are read anew.
  bool is_settled() const { return is_settled_; }
  void note_outcome(bool has_succeeded);
  /// The GPU that holds its copy, or -1.
  int device() const { return copy_ ? space_.device : -1; }

 private:
  void bind(Space space, const char* name);

  reprosparse_arrays arrays_;
  Matrix given_;
  std::recursive_mutex mutex_;
  /// Where it was last used.
  Space space_;
  std::optional<impl::OwnedMatrix> copy_;
  std::atomic<bool> is_settled_ = false;
  bool copy_is_current_ = false;
  bool is_valid_ = false;
  std::optional<std::uint64_t> hash_;
};

}  // namespace reprosparse::c

struct reprosparse_matrix {
  std::shared_ptr<reprosparse::c::Pattern> pattern;
  void* values;
};
