// One row of the numeric phase, for one thread.
#pragma once

#include "impl/numerics/quotient.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

struct EliminationCall {
  Pattern lu;
  /// The entry of each row's diagonal.
  Indices diagonals;
  /// The rows in the order of their slots.
  Indices rows;
  /// The values before elimination, in the factors' pattern.
  void* first_values;
  void* factors;
};

/// Calls `visit(p, q)` where entry p of `own` and entry q of `other` have the same column. It takes
/// every `step`-th entry of the shorter row, from `first` on, and searches the longer.
template <class Visit>
REPROSPARSE_INLINE void search_matches(Indices columns, Range own, Range other, Index first,
                                       Index step, const Visit& visit) {
  const bool walks_own = own.end - own.begin < other.end - other.begin;
  const Range walked = walks_own ? own : other;
  Range searched = walks_own ? other : own;
  for (Index k = walked.begin + first; k < walked.end; k += step) {
    // Steps that double find a near column sooner than halving the whole rest would.
    Index reach = 1;
    for (; searched.begin + reach < searched.end && columns[searched.begin + reach] < columns[k];
         reach *= 2) {
      searched.begin += reach;
    }
    searched.begin = columns.lower_bound(searched.begin,
                                         smaller(searched.begin + reach, searched.end), columns[k]);
    if (searched.begin < searched.end && columns[searched.begin] == columns[k]) {
      visit(walks_own ? k : searched.begin, walks_own ? searched.begin : k);
    }
  }
}

template <class Scalar>
struct EliminateRow {
  static constexpr const char* label = "ReproSparse::ilu::rows";
  EliminationCall call;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Indices columns = call.lu.columns;
    auto* const values = static_cast<Scalar*>(call.factors);
    const Index row = call.rows[slot];
    const Range entries{call.lu.offsets[row], call.lu.offsets[row + 1]};
    for (Index k = entries.begin; k < entries.end; ++k) {
      values[k] = static_cast<const Scalar*>(call.first_values)[k];
    }
    for (Index k = entries.begin, diagonal = call.diagonals[row]; k < diagonal; ++k) {
      const Index pivot = call.diagonals[columns[k]];
      const Scalar l = values[k] = divide(values[k], values[pivot]);
      search_matches(
          columns, {k + 1, entries.end}, {pivot + 1, call.lu.offsets[columns[k] + 1]}, 0, 1,
          [&](Index p, Index q) { values[p] = subtract(values[p], multiply(l, values[q])); });
    }
    for (Index k = entries.begin; k < entries.end; ++k) {
      values[k] = canonical(values[k]);
    }
  }
};

}  // namespace reprosparse::impl
