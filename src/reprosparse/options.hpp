#pragma once

#include <cstddef>
#include <optional>

namespace reprosparse {

/// What is done to a matrix before it multiplies: N, C, T and H in BLAS letters.
enum class Mode { normal, conjugate, transpose, conjugate_transpose };

/// How a row's products are added. Both give the same bits on every back end.
enum class Summation {
  ordered,  ///< In a fixed tree over the row's stored order.
  exact     ///< Exactly, then rounded once, so the stored order does not matter either.
};

struct SpmvOptions {
  Mode mode = Mode::normal;
  Summation summation = Summation::ordered;
  /// Plans only: keep a copy of A's values, in the order of op(A). Call `update_values` when they
  /// change.
  bool copy_values = false;
  /// Plans only: the widest multivector to keep workspace for. Wider ones work, more slowly.
  int vectors = 1;
  /// Plans only: bytes that the plan may spend on a faster form of A, beyond those that it needs
  /// anyway. The bits do not depend on it.
  std::size_t memory_budget = 0;
  /// With `copy_values`: keep doubles as floats while that loses nothing, and notice if all values
  /// are the same. `update_values` may then fence and allocate.
  bool compress_values = false;
};

struct SpgemmOptions {
  Mode mode_a = Mode::normal;
  Mode mode_b = Mode::normal;
  /// Bytes that a plan or a single call may spend on going faster. The bits do not depend on it.
  /// Unset, it is three times the size of A, B and C together.
  std::optional<std::size_t> memory_budget;
};

struct SpaddOptions {
  Mode mode_a = Mode::normal;
  Mode mode_b = Mode::normal;
};

struct AssemblyOptions {
  /// Leave out each entry whose row or column is negative, as marks for constrained unknowns.
  bool skip_negative_indices = false;
  /// How duplicates are added: one after another in input order, or exactly.
  Summation summation = Summation::ordered;
};

enum class Triangle { lower, upper };

struct TriangularOptions {
  /// The triangle of A itself, before `mode` applies. Entries outside it are ignored.
  Triangle triangle = Triangle::lower;
  /// Take ones for the diagonal, and ignore any that is stored.
  bool unit_diagonal = false;
  Mode mode = Mode::normal;
  /// Plans only: keep a copy of the triangle's values. Call `update_values` when they change.
  bool copy_values = false;
  /// Plans only: the right-hand sides to keep workspace for. More work, that many at a time.
  int vectors = 1;
};

/// The order in which a factorisation or a sweep takes the rows.
enum class Ordering {
  natural,
  colours  ///< By rising colour of `colour_rows`, then by rising row.
};

struct IluOptions {
  /// The level of fill, k in ILU(k).
  int level = 0;
  Ordering ordering = Ordering::natural;
  /// For a symmetric or Hermitian A: `apply` inverts L |D| L^H, which CG can use, in place of L U.
  bool symmetric = false;
  /// The right-hand sides to keep workspace for. More work, that many at a time.
  int vectors = 1;
};

enum class Sweep { forward, backward, symmetric };

struct GaussSeidelOptions {
  Ordering ordering = Ordering::natural;
  /// Keep a copy of A's values. Call `update_values` when they change.
  bool copy_values = false;
  /// The right-hand sides to keep workspace for. More work, that many at a time.
  int vectors = 1;
};

}  // namespace reprosparse
