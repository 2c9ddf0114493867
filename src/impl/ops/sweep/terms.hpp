// The entries that a sweep adds up in each row, and the row's diagonal.
#pragma once

#include "impl/ops/sweep/square.hpp"

namespace reprosparse::impl {

/// Entries on one side of the diagonal, or on both.
enum class Side { lower, upper, both };

/// The order of a serial loop over the rows.
struct Direction {
  Index rows;
  bool rises;

  /// The row of a step, and also the step of a row.
  REPROSPARSE_INLINE Index operator()(Index i) const { return rises ? i : rows - 1 - i; }
  REPROSPARSE_INLINE bool precedes(Index row, Index other) const {
    return rises ? row < other : row > other;
  }
};

/// A row's terms are the entries from `begins[row]` to `ends[row]`, in stored order.
struct TermsView {
  Index rows = 0;
  Indices begins;
  Indices ends;
  Indices columns;
  /// Where each entry's value is. It may be absent.
  Indices order;

  REPROSPARSE_INLINE Range operator()(Index row) const { return {begins[row], ends[row]}; }
};

/// Items, such as each row's diagonal, that may have been stored several times or never.
struct SummedValues {
  /// Each item's entries. Absent if each has one.
  Indices offsets;
  /// Entry k's value is at `order.or_identity(k) + shift`.
  Indices order;
  Index shift = 0;

  /// A single value keeps its bits.
  template <class Scalar>
  REPROSPARSE_INLINE Scalar of(Index item, const Scalar* values, bool conjugate = false) const {
    const Range entries{offsets.or_identity(item), offsets.or_identity(item + 1)};
    Scalar sum{};
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Scalar value = conjugate_if(conjugate, values[order.or_identity(k) + shift]);
      sum = entries.end - entries.begin == 1 ? value : add(sum, value);
    }
    return sum;
  }
};

/// out[i] = the value of item i
void gather_sums(Space space, ScalarKind scalar, void* out, Index count, const SummedValues& items,
                 const void* values, bool conjugate = false);

/// The first row whose diagonal is zero, or `rows`.
Index first_zero_row(Space space, Index rows, const SummedValues& diagonal, ScalarKind scalar,
                     const void* values);

/// For this call. It borrows the pattern's arrays.
class Terms {
 public:
  struct Values {
    ScalarKind scalar;
    const void* data = nullptr;
  };

  /// If it `needs_diagonal`, a row without one is an error. So is a zero there, if A's values are
  /// given.
  Terms(Space space, const ScalarPattern& a, Side side, bool needs_diagonal, const Values& values);

  const TermsView& view() const { return view_; }
  const SummedValues& diagonal() const { return diagonal_; }
  Side side() const { return side_; }
  Index rows() const { return view_.rows; }
  Index count() const { return count_; }
  Index longest_row() const { return longest_row_; }
  /// The number of the caller's values.
  Index sources() const { return sources_; }
  /// The entries on the diagonal, if it is needed.
  Index diagonal_entries() const { return diagonal_entries_; }
  /// Whether each row's values lie together, with its diagonal beside them.
  bool are_in_place() const { return are_in_place_; }

 private:
  void find_in_place(Space space, const Pattern& a, const Values& values);
  void extract(Space space, const ScalarPattern& a, bool needs_diagonal, const Values& values);

  Side side_;
  bool are_in_place_;
  TermsView view_;
  SummedValues diagonal_;
  Index count_ = 0;
  Index longest_row_ = 0;
  Index sources_;
  Index diagonal_entries_ = 0;
  /// The first rows with no diagonal entry and with a zero there, or the number of rows.
  Index first_missing_ = 0;
  Index first_zero_ = 0;
  std::vector<IndexBuffer> arrays_;
};

}  // namespace reprosparse::impl
