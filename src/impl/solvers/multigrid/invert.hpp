// Inverts a small dense matrix in place, by Gauss-Jordan elimination with no exchanges.
//
// Step p takes out row p, with a 1 for the pivot, and column p, with a -1, and leaves zeros there.
// It then subtracts from each entry (i, j) the product of `column[i] * (1 / pivot)` and `row[j]`.
// The magnitudes follow, so that each stays the size of the terms of its row's pivot.
#pragma once

#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/solvers/smoothers/diagonal.hpp"

namespace reprosparse::impl {

template <class Scalar>
struct DenseMatrix {
  /// By rows.
  Scalar* entries;
  ScalarKind kind;
  int size;
  /// Those of `Diagonal`.
  double* magnitudes;

  /// A pivot that is only rounding error is replaced by one of ordinary size, which for a singular
  /// matrix gives a generalised inverse. It takes the sign of the `corner`, which is the first
  /// entry as it now stands, so that a negative definite matrix stays so.
  static REPROSPARSE_INLINE Scalar reciprocal(int p, Scalar pivot, double terms, Scalar corner) {
    if (is_noise(pivot, terms)) {
      const auto ordinary = from_double<Scalar>(terms > 0 ? terms : 1);
      pivot = p > 0 && widen(real_part(corner)) < 0 ? negate(ordinary) : ordinary;
    }
    return divide(one<Scalar>(), pivot);
  }

  /// Updates the magnitude of a later row, whose factor in step p is given.
  REPROSPARSE_INLINE void raise_magnitude(Index i, Scalar factor, double of_pivot) const {
    magnitudes[i] = add(magnitudes[i], multiply(size_of_value(factor), of_pivot));
  }
};

/// One step, into another array. A `transform`'s column is a row of the matrix.
template <class Scalar>
struct EliminatePivot {
  static constexpr const char* label = "ReproSparse::multigrid::eliminate";

  struct Column {
    const EliminatePivot& of;
    Index i;
    Scalar factor;

    REPROSPARSE_INLINE Scalar load(Index j) const {
      const Scalar* const entries = of.a.entries;
      return subtract(
          i == of.p || j == of.p ? Scalar{} : entries[i * of.a.size + j],
          multiply(factor, j == of.p ? one<Scalar>() : entries[Index{of.p} * of.a.size + j]));
    }
    REPROSPARSE_INLINE void store(Index j, Scalar value) const {
      of.after[i * of.a.size + j] = value;
      if (j == 0 && i > of.p) {
        of.a.raise_magnitude(i, factor, of.a.magnitudes[of.p]);
      }
    }
  };

  DenseMatrix<Scalar> a;
  Scalar* after;
  int p;

  REPROSPARSE_INLINE Column column(Index i) const {
    const Scalar* const column = a.entries + p;
    return {*this, i,
            multiply(i == p ? negate(one<Scalar>()) : column[i * a.size],
                     a.reciprocal(p, column[Index{p} * a.size], a.magnitudes[p], a.entries[0]))};
  }
};

template <class Launcher, class Scalar>
void invert(const Launcher& launcher, DenseMatrix<Scalar> a) {
  const Index count = Index{a.size} * a.size;
  const Buffer room =
      allocate<Scalar>(launcher.space, "ReproSparse::multigrid::eliminate", count, Lifetime::call);
  auto* after = room.as<Scalar>();
  for (int p = 0; p < a.size; ++p) {
    launcher.transform(a.size, a.size, EliminatePivot<Scalar>{a, after, p});
    std::swap(a.entries, after);
  }
  if (a.size % 2 == 1) {
    gather_values(launcher.space, a.kind, after, count, a.entries, {});
  }
}

}  // namespace reprosparse::impl
