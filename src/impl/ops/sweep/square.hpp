// The square matrix of a solve, a factorisation or a graph: its checks, and its pattern in scalars.
#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "impl/checks/known_pattern.hpp"
#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse::impl {

/// A pattern in scalars. Entry k has the value at `order.or_identity(k)` of the caller's.
struct ScalarPattern {
  Pattern pattern;
  Indices order;
  /// Every row's columns rise strictly.
  bool is_canonical = false;
  /// Owns the arrays, unless they are the caller's.
  DerivedPattern storage = {};

  static ScalarPattern of(DerivedPattern derived, bool is_canonical) {
    return {derived.view(), derived.order.view(), is_canonical, std::move(derived)};
  }
};

/// A plan's square matrix, of scalars or of blocks.
class KnownSquare {
 public:
  /// Validates `a`.
  KnownSquare(Space space, const Matrix& a, Lifetime lifetime);

  /// The pattern of A or of its transpose, for this call.
  ScalarPattern in_scalars(Space space, bool transpose = false) const;
  /// Throws unless the back end and the pattern are the planned ones. Returns the first value.
  const void* values_of(Space space, const Matrix& a) const;
  /// The same with no check, for the matrix that was just validated.
  const void* planned_values() const { return known_.planned().factor(a_).values; }
  /// For a call that needs no matrix.
  void check_space(Space space) const { check_backend(space, backend_); }
  /// Checks that b and x suit the matrix. x may be b only if `may_be_in_place`.
  void check_vectors(const Dense& b, const Dense& x, bool may_be_in_place) const;

  /// As stored: of the blocks, if there are any.
  const Pattern& pattern() const { return known_.planned().pattern(); }
  const PatternStats& stats() const { return known_.planned().stats(); }
  Index rows() const { return a_.rows; }
  ScalarKind scalar() const { return a_.scalar; }
  std::size_t bytes() const { return known_.planned().bytes(); }

 private:
  const Backend* backend_;
  Matrix a_;
  KnownPattern known_;
};

/// Throws unless an option that counts vectors is positive, and returns it.
int checked_vectors(const char* options, int vectors);

/// Makes the calls of one plan follow one another, from any thread and on any instance. They share
/// its workspace, in which a GPU's rows wait for each other, so two at once could wait for ever.
class OneAtATime {
 public:
  explicit OneAtATime(Space space) : chain_(space.backend->call_chain(space)) {}

  template <class Call>
  void operator()(Space space, const Call& call) {
    const std::lock_guard lock(mutex_);
    if (chain_) {
      chain_->begin(space);
    }
    call();
    if (chain_) {
      chain_->end(space);
    }
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<CallChain> chain_;
};

}  // namespace reprosparse::impl
