// Element-wise steps, from which core/ composes transposition, assembly and the like.
// Every back end runs the same functors.
#pragma once

#include <variant>

#include "impl/arithmetic.hpp"
#include "impl/column_table.hpp"
#include "impl/operands.hpp"
#include "impl/smoother.hpp"

namespace reprosparse::impl {

/// Calls `step.run<Scalar>(arguments...)` for the type that `step.scalar` names.
template <class TypedStep, class... Arguments>
REPROSPARSE_INLINE void run_typed(const TypedStep& step, Arguments&... arguments) {
  switch (step.scalar) {
    case ScalarKind::real32:
      return step.template run<float>(arguments...);
    case ScalarKind::real64:
      return step.template run<double>(arguments...);
    case ScalarKind::complex32:
      return step.template run<Complex<float>>(arguments...);
    case ScalarKind::complex64:
      return step.template run<Complex<double>>(arguments...);
  }
}

struct FillIndices {
  static constexpr const char* label = "ReproSparse::fill_indices";
  Indices out;
  Index value;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, value); }
};

/// out[i] = in[order[i]]
struct GatherIndices {
  static constexpr const char* label = "ReproSparse::gather_indices";
  Indices out;
  Indices in;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, in[order.or_identity(i)]); }
};

/// out[i] = in[i] - base. With `zero_extend`, 32-bit indices are read as unsigned.
struct RebaseIndices {
  static constexpr const char* label = "ReproSparse::rebase_indices";
  Indices out;
  Indices in;
  Index base;
  bool zero_extend;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out.set(i, (zero_extend ? in[i] & 0xffffffff : in[i]) - base);
  }
};

/// Searches for every so many rows or entries come first, and narrow down those between.
constexpr Index guide_stride = 64;

/// out[i] = the row of entry i * guide_stride, or the last row
struct GuideToRows {
  static constexpr const char* label = "ReproSparse::guide_to_rows";
  Indices out;
  Pattern pattern;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out.set(i, pattern.row_of(i * guide_stride));
  }
};

/// out[i] = the row of entry order[i]
struct RowsOfEntries {
  static constexpr const char* label = "ReproSparse::rows_of_entries";
  Indices out;
  Pattern pattern;
  Indices order;
  /// From `GuideToRows`, if present.
  Indices guide;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index entry = order.or_identity(i);
    const Index near = entry / guide_stride;
    out.set(i,
            guide.data == nullptr
                ? pattern.row_of(entry)
                : pattern.offsets.lower_bound(guide[near] + 1, guide[near + 1] + 1, entry + 1) - 1);
  }
};

/// A stable sort of each row by column. It is quadratic in the row's length.
struct SortShortRows {
  static constexpr const char* label = "ReproSparse::sort_short_rows";
  Indices columns;
  Indices order;
  Pattern a;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Range entries{a.offsets[row], a.offsets[row + 1]};
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Index column = a.columns[k];
      Index place = entries.begin;
      for (Index other = entries.begin; other < entries.end; ++other) {
        place += a.columns[other] < column + (other < k ? 1 : 0) ? 1 : 0;
      }
      columns.set(place, column);
      order.set(place, k);
    }
  }
};

/// Row offsets from the sorted rows of `count` entries. With no guide, it writes one: the offset of
/// row i * guide_stride.
struct OffsetsOfRows {
  static constexpr const char* label = "ReproSparse::offsets_of_rows";
  Indices out;
  Indices rows;
  Index count;
  Indices guide;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index near = i / guide_stride;
    out.set(i, guide.data == nullptr ? rows.lower_bound(0, count, i * guide_stride)
                                     : rows.lower_bound(guide[near], guide[near + 1], i));
  }
};

/// out[i] = 1 where a run of equal (major, minor) pairs starts, else 0.
struct MarkRuns {
  static constexpr const char* label = "ReproSparse::mark_runs";
  Indices out;
  Indices major_keys;
  Indices minor_keys;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const bool starts =
        i == 0 || major_keys[i] != major_keys[i - 1] || minor_keys[i] != minor_keys[i - 1];
    out.set(i, starts ? 1 : 0);
  }
};

/// out[i] = 1 where neither coordinate is negative, else 0.
struct MarkCoordinates {
  static constexpr const char* label = "ReproSparse::mark_coordinates";
  Indices out;
  Indices rows;
  Indices columns;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out.set(i, rows[i] >= 0 && columns[i] >= 0 ? 1 : 0);
  }
};

/// From the prefix sums of marks, for i up to and including `count`: the place of each mark, which
/// is where a run starts.
struct StartsOfRuns {
  static constexpr const char* label = "ReproSparse::starts_of_runs";
  Indices out;
  Indices runs_before;
  Index count;

  REPROSPARSE_INLINE void operator()(Index i) const {
    if (i == count || runs_before[i + 1] != runs_before[i]) {
      out.set(runs_before[i], i);
    }
  }
};

/// From the prefix sums of `MarkRuns`: out[order[i]] = the number of the run that holds i.
struct NumbersOfRuns {
  static constexpr const char* label = "ReproSparse::numbers_of_runs";
  Indices out;
  Indices runs_before;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(order[i], runs_before[i + 1] - 1); }
};

/// out[i] = the entry that stands for `columns[i]`. With `inserts`, those are the table's own.
struct LookUpColumns {
  static constexpr const char* label = "ReproSparse::look_up_columns";
  static constexpr Index ahead = 32;
  Indices out;
  ColumnTable table;
  Indices columns;
  Index count;
  bool inserts;

  REPROSPARSE_INLINE void operator()(Index i) const {
    table.prefetch(columns[smaller(i + ahead, count - 1)]);
    out.set(i, inserts ? table.insert(i) : table.find(columns[i]));
  }
};

/// out[i] = in[order[i]]
struct GatherValues {
  static constexpr const char* label = "ReproSparse::gather_values";
  ScalarKind scalar;
  void* out;
  const void* in;
  Indices order;
  bool conjugate;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index i) const {
    const Scalar value = static_cast<const Scalar*>(in)[order.or_identity(i)];
    static_cast<Scalar*>(out)[i] = canonical(conjugate_if(conjugate, value));
  }
  REPROSPARSE_INLINE void operator()(Index i) const { run_typed(*this, i); }
};

/// out[i] = the sum of run i of in[order[...]]. A lone value is not a sum, so -0 stays -0.
struct SumRuns {
  static constexpr const char* label = "ReproSparse::sum_runs";
  ScalarKind scalar;
  void* out;
  const void* in;
  Indices order;
  Indices starts;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index i) const {
    const Index begin = starts[i];
    const Index end = starts[i + 1];
    Scalar sum{};
    for (Index k = begin; k < end; ++k) {
      const Scalar value = static_cast<const Scalar*>(in)[order[k]];
      sum = end - begin == 1 ? value : add(sum, value);
    }
    static_cast<Scalar*>(out)[i] = canonical(sum);
  }
  REPROSPARSE_INLINE void operator()(Index i) const { run_typed(*this, i); }
};

/// out[i] = (x[i] * first) * second, part by part: a power of two that one number may not hold.
struct ScaleVector {
  static constexpr const char* label = "ReproSparse::norm2::scale";
  ScalarKind scalar;
  void* out;
  Dense x;
  Number first;
  Number second;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index i) const {
    using Real = RealOf<Scalar>;
    constexpr int parts = ScalarTraits<Scalar>::parts;
    const Real* const in = static_cast<const Real*>(x.data) + i * x.row_stride * parts;
    for (int part = 0; part < parts; ++part) {
      static_cast<Real*>(out)[i * parts + part] =
          multiply(multiply(in[part], bit_cast<Real>(first)), bit_cast<Real>(second));
    }
  }
  REPROSPARSE_INLINE void operator()(Index i) const { run_typed(*this, i); }
};

/// An SpMV that reads no matrix, because alpha is 0 or every row is empty.
struct UpdateWithoutMatrix {
  static constexpr const char* label = "ReproSparse::spmv::without_matrix";
  ScalarKind scalar;
  Number alpha;
  Number beta;
  Dense y;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index i) const {
    const auto factor = bit_cast<Scalar>(alpha);
    const Update<Scalar> update(factor, bit_cast<Scalar>(beta));
    for (Index column = 0; column < y.cols; ++column) {
      Scalar& entry = Strided<Scalar>(y)(i, column);
      if (is_zero(factor)) {
        update.without_sum(entry);
      } else {
        update(Scalar{}, entry);
      }
    }
  }
  REPROSPARSE_INLINE void operator()(Index i) const { run_typed(*this, i); }
};

/// The pattern of I - omega * D^-1 * A: each row of A with the diagonal put in front.
/// It runs over the rows, and one more for the last offset.
struct SmootherPattern {
  static constexpr const char* label = "ReproSparse::jacobi::pattern";
  Pattern out;
  Pattern a;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index begin = a.nnz == 0 ? 0 : a.offsets[row];
    out.offsets.set(row, begin + row);
    if (row == a.rows) {
      return;
    }
    out.columns.set(begin + row, row);
    const Index end = a.nnz == 0 ? 0 : a.offsets[row + 1];
    for (Index k = begin; k < end; ++k) {
      out.columns.set(k + row + 1, a.columns[k]);
    }
  }
};

/// The values of that matrix, an entry at a time.
struct SmootherValues {
  static constexpr const char* label = "ReproSparse::jacobi::values";
  ScalarKind scalar;
  void* out;
  Pattern pattern;
  const void* a_values;
  Smoother smoother;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index row, Index k) const {
    const SmootherRow<Scalar> entries(smoother, row);
    static_cast<Scalar*>(out)[k] = k == pattern.offsets[row]
                                       ? entries.identity()
                                       : entries(static_cast<const Scalar*>(a_values)[k - row - 1]);
  }
  /// For a back end that knows the entry's row with no search.
  REPROSPARSE_INLINE void in_row(Index row, Index k) const { run_typed(*this, row, k); }
  REPROSPARSE_INLINE void operator()(Index k) const { in_row(pattern.row_of(k), k); }
};

using Step = std::variant<FillIndices, GatherIndices, RebaseIndices, GuideToRows, RowsOfEntries,
                          SortShortRows, OffsetsOfRows, MarkRuns, MarkCoordinates, StartsOfRuns,
                          NumbersOfRuns, LookUpColumns, GatherValues, SumRuns, ScaleVector,
                          UpdateWithoutMatrix, SmootherPattern, SmootherValues>;

}  // namespace reprosparse::impl
