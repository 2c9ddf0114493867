// Inverts a small dense matrix in place, by Gauss-Jordan elimination with no exchanges.
//
// Step p takes out row p, with a 1 for the pivot, and column p, with a -1, and leaves zeros there.
// It then subtracts from each entry (i, j) the product of `column[i] * (1 / pivot)` and `row[j]`.
// The magnitudes follow, so that each stays the size of the terms of its row's pivot.
#pragma once

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/solvers/smoothers/diagonal.hpp"

namespace reprosparse::impl {

template <class Scalar>
struct DenseMatrix {
  /// By rows.
  Scalar* entries;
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

/// One thread ends step p - 1, whose own row had to wait for the others, and begins step p.
template <class Scalar>
struct TurnPivot {
  static constexpr const char* label = "ReproSparse::multigrid::pivot";
  DenseMatrix<Scalar> a;
  int p;
  Scalar* reciprocal;

  REPROSPARSE_INLINE void operator()(Index /*only*/) const {
    for (int j = 0; p > 0 && j < a.size; ++j) {
      Scalar& entry = a.entries[(p - 1) * a.size + j];
      entry = subtract(Scalar{}, multiply(negate(*reciprocal), entry));
    }
    if (p < a.size) {
      Scalar& pivot = a.entries[p * a.size + p];
      *reciprocal = a.reciprocal(p, pivot, a.magnitudes[p], a.entries[0]);
      pivot = one<Scalar>();
    }
  }
};

template <class Scalar>
struct EliminateFromRow {
  static constexpr const char* label = "ReproSparse::multigrid::eliminate";
  DenseMatrix<Scalar> a;
  int p;
  const Scalar* reciprocal;

  REPROSPARSE_INLINE void operator()(Index i) const {
    if (i == p) {
      return;
    }
    Scalar* const own = a.entries + i * a.size;
    const Scalar* const of_pivot = a.entries + Index{p} * a.size;
    const Scalar factor = multiply(own[p], *reciprocal);
    own[p] = {};
    for (int j = 0; j < a.size; ++j) {
      own[j] = subtract(own[j], multiply(factor, of_pivot[j]));
    }
    if (i > p) {
      a.raise_magnitude(i, factor, a.magnitudes[p]);
    }
  }
};

template <class Launcher, class Scalar>
void invert(const Launcher& launcher, const DenseMatrix<Scalar>& a) {
  const Buffer reciprocal =
      allocate<Scalar>(launcher.space, "ReproSparse::multigrid::pivot", 1, Lifetime::call);
  for (int p = 0; p < a.size; ++p) {
    launcher.for_each(1, TurnPivot<Scalar>{a, p, reciprocal.as<Scalar>()});
    launcher.for_each(a.size, EliminateFromRow<Scalar>{a, p, reciprocal.as<Scalar>()},
                      Index{a.size} * a.size / 2);
  }
  launcher.for_each(1, TurnPivot<Scalar>{a, a.size, reciprocal.as<Scalar>()});
}

}  // namespace reprosparse::impl
