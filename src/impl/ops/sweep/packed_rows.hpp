// A sweep's rows in the order of its slots, and how one row is solved.
#pragma once

#include "impl/numerics/quotient.hpp"
#include "impl/numerics/row_sum.hpp"
#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl {

enum class DiagonalPlace {
  none,
  after_terms,
  before_terms,
  listed,   ///< Among the values, where `diagonal_order` says.
  gathered  ///< By slot in `diagonal_values`, and already conjugated.
};

/// The terms' columns, slot by slot, and where their values are.
struct PackedView {
  Index rows;
  Indices offsets;
  Indices columns;
  const void* values;
  /// If present, how far each slot's values lie from its columns.
  Indices shifts;
  /// If present, the place of each term's value.
  Indices order;
  DiagonalPlace diagonal_place;
  const void* diagonal_values;
  Indices diagonal_order;
  bool conjugate;
};

/// Any but `known` and `b` may have no data.
struct SweepVectors {
  /// What the columns refer to.
  Dense known;
  /// The row of each slot in `b` and `by_row`. It may be absent.
  Indices rows;
  Dense b;
  /// The results go to both.
  Dense by_row;
  Dense by_slot = {};
  /// By slot. If present, a result z becomes previous + omega * (z - previous).
  Dense previous = {};
  Number omega = {};
};

struct SweepCall {
  PackedView a;
  SweepVectors vectors;
};

template <class Scalar>
REPROSPARSE_INLINE Scalar relaxed(Scalar previous, Scalar z, Scalar omega) {
  return add(previous, multiply(omega, subtract(z, previous)));
}

/// The steps of one row, for every kernel. It is also a body for `sum_rows`.
template <class Value>
class SolveRow {
 public:
  using Scalar = Value;
  static constexpr const char* label = "ReproSparse::sweep::rows";

  /// What a row needs besides its sum.
  struct Ending {
    Scalar b;
    Scalar diagonal;
    Scalar previous;
  };

  /// Slots count from `first`.
  explicit SolveRow(const SweepCall& call, Index first = 0)
      : a_(call.a),
        first_(first),
        rows_(call.vectors.rows),
        known_(call.vectors.known),
        b_(call.vectors.b),
        by_row_(call.vectors.by_row),
        by_slot_(call.vectors.by_slot),
        previous_(call.vectors.previous),
        omega_(bit_cast<Scalar>(call.vectors.omega)) {}

  REPROSPARSE_INLINE Range entries(Index slot) const {
    return {a_.offsets[first_ + slot], a_.offsets[first_ + slot + 1]};
  }
  REPROSPARSE_INLINE Index shift(Index slot) const {
    return a_.shifts.data == nullptr ? 0 : a_.shifts[first_ + slot];
  }
  REPROSPARSE_INLINE Scalar value(Index k, Index shift) const {
    return conjugate_if(a_.conjugate,
                        static_cast<const Scalar*>(a_.values)[a_.order.or_identity(k) + shift]);
  }

  /// The values of the terms k, k + Stride and so on. Those from k + count on are zeros.
  template <int Stride, int Size>
  REPROSPARSE_INLINE void load_values(Scalar (&out)[Size], Index k, Index shift, int count) const {
    const auto* const values = static_cast<const Scalar*>(a_.values);
    if (a_.order.data == nullptr) {
      const Scalar* const first = values + k + shift;
      REPROSPARSE_UNROLL
      for (int j = 0; j < Size; ++j) {
        out[j] = j * Stride < count ? first[j * Stride] : Scalar{};
      }
    } else {
      const Indices order = a_.order.from(k);
      REPROSPARSE_UNROLL
      for (int j = 0; j < Size; ++j) {
        out[j] = j * Stride < count ? values[order[j * Stride]] : Scalar{};
      }
    }
    REPROSPARSE_UNROLL
    for (Scalar& value : out) {
      value = conjugate_if(a_.conjugate, value);
    }
  }

  struct Products {
    const SolveRow& solve;
    Index shift;
    Index vector;

    REPROSPARSE_INLINE Scalar operator()(Index k) const {
      return multiply(solve.value(k, shift), solve.known_(solve.a_.columns[k], vector));
    }
  };
  REPROSPARSE_INLINE Products terms(Index slot, Index vector) const {
    return {*this, shift(slot), vector};
  }

  REPROSPARSE_INLINE Scalar diagonal(Index slot) const {
    if (a_.diagonal_place == DiagonalPlace::gathered) {
      return static_cast<const Scalar*>(a_.diagonal_values)[first_ + slot];
    }
    return conjugate_if(a_.conjugate, static_cast<const Scalar*>(a_.values)[diagonal_source(slot)]);
  }

  REPROSPARSE_INLINE Index row(Index slot) const { return rows_.or_identity(first_ + slot); }

  REPROSPARSE_INLINE Ending ending(Index slot, Index vector) const {
    Ending ending{b_(row(slot), vector), {}, {}};
    if (a_.diagonal_place != DiagonalPlace::none) {
      ending.diagonal = diagonal(slot);
    }
    if (previous_.data != nullptr) {
      ending.previous = previous_(first_ + slot, vector);
    }
    return ending;
  }

  REPROSPARSE_INLINE Scalar result(const Ending& ending, Scalar sum) const {
    Scalar z = subtract(ending.b, sum);
    if (a_.diagonal_place != DiagonalPlace::none) {
      z = divide(z, ending.diagonal);
    }
    if (previous_.data != nullptr) {
      z = relaxed(ending.previous, z, omega_);
    }
    return canonical(z);
  }

  REPROSPARSE_INLINE void store(Index slot, Index vector, Scalar sum) const {
    const Scalar x = result(ending(slot, vector), sum);
    by_row_(row(slot), vector) = x;
    if (by_slot_.data != nullptr) {
      by_slot_(first_ + slot, vector) = x;
    }
  }

  REPROSPARSE_INLINE const PackedView& view() const { return a_; }
  REPROSPARSE_INLINE const Strided<Scalar>& known() const { return known_; }
  REPROSPARSE_INLINE const Strided<Scalar>& by_row() const { return by_row_; }

 private:
  REPROSPARSE_INLINE Index diagonal_source(Index slot) const {
    if (a_.diagonal_place == DiagonalPlace::listed) {
      return a_.diagonal_order[first_ + slot];
    }
    const Range own = entries(slot);
    return shift(slot) +
           (a_.diagonal_place == DiagonalPlace::after_terms ? own.end : own.begin - 1);
  }

  PackedView a_;
  Index first_;
  Indices rows_;
  Strided<Scalar> known_;
  Strided<const Scalar> b_;
  Strided<Scalar> by_row_;
  Strided<Scalar> by_slot_;
  Strided<const Scalar> previous_;
  Scalar omega_;
};

struct PackingOptions {
  ScalarKind scalar;
  bool has_diagonal = true;
  bool conjugate = false;
  bool copies_values = false;
};

/// What the packed columns refer to.
struct Numbering {
  /// The slot of each row. Without it, columns stay as they are.
  Indices slots;
  /// Added for a column that does not precede its row.
  Index later_shift = 0;
  Direction direction = {};
  /// If so, the slots themselves are the serial order.
  bool follows_slots = false;

  REPROSPARSE_INLINE Index operator()(Index column, Index row, Index slot) const {
    const Index place = slots.or_identity(column);
    const bool precedes = follows_slots ? place < slot : direction.precedes(column, row);
    return precedes ? place : place + later_shift;
  }
};

class PackedRows {
 public:
  /// `rows` has the row of each slot.
  PackedRows(Space space, const Terms& terms, Indices rows, const Numbering& numbering,
             const PackingOptions& options, Lifetime lifetime);

  /// Copies the values, if the options ask for that.
  void assign(Space space, const void* values) const;
  /// For a sweep with these values, which are not read if they were copied.
  PackedView prepare(Space space, const void* values) const;
  /// The same, but it does not add up a diagonal that is stored twice.
  PackedView view(const void* values) const;
  std::size_t bytes() const;

 private:
  PackedView in_place(const void* values) const;
  bool has_repeated_diagonal() const { return diagonal_offsets_.buffer.memory != nullptr; }
  void gather_diagonal(Space space, const void* values) const;

  PackingOptions options_;
  DiagonalPlace diagonal_place_;
  Index rows_;
  Index terms_;
  IndexBuffer offsets_;
  IndexBuffer columns_;
  IndexBuffer shifts_;
  IndexBuffer order_;
  /// Only if some row stores its diagonal twice.
  IndexBuffer diagonal_offsets_;
  IndexBuffer diagonal_order_;
  Buffer values_;
  Buffer diagonal_;
};

/// Where each slot's terms start if they are packed, and the last end. `rows` has each slot's row.
void write_slot_offsets(Space space, const TermsView& terms, Indices rows, Indices offsets);
/// The inverse of a permutation.
IndexBuffer inverse_of(Space space, Indices order, Index count, Lifetime lifetime);

}  // namespace reprosparse::impl
