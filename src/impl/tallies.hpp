// Integer reductions, which give the same result in any order. Every back end runs the same
// functors.
#pragma once

#include <cstdint>
#include <variant>

#include "impl/arithmetic.hpp"
#include "impl/exact.hpp"
#include "impl/operands.hpp"
#include "impl/steps.hpp"

namespace reprosparse::impl {

/// Wrapping sums and maxima. `Totals{}` is the start.
struct Totals {
  static constexpr int size = 4;
  std::uint64_t sums[size];
  std::uint64_t maxima[size];

  REPROSPARSE_INLINE void raise(int which, Index value) {
    maxima[which] = larger(maxima[which], static_cast<std::uint64_t>(value));
  }

  REPROSPARSE_INLINE void join(const Totals& other) {
    for (int i = 0; i < size; ++i) {
      sums[i] += other.sums[i];
      maxima[i] = larger(maxima[i], other.maxima[i]);
    }
  }
};

/// How much of a pattern a survey reads. Each depth includes those before it.
enum class Depth { offsets, columns, hash };

REPROSPARSE_INLINE std::uint64_t hash_share(Index place, Index value) {
  return mix(mix(static_cast<std::uint64_t>(place)) + static_cast<std::uint64_t>(value));
}

/// Surveys a pattern that may be broken, for i below `count()`. It has rows, and its `nnz` is the
/// length of its arrays; only the entries that the offsets cover are read.
///
/// To need no search for an entry's row, it compares all neighbouring columns and then takes back
/// the comparisons across the start of a row. A first fault is kept as its distance from the end.
struct SurveyPattern {
  static constexpr const char* label = "ReproSparse::survey_pattern";
  enum Sum { hash, inversions, repeats, first_entry };
  enum Maximum { longest_row, bad_row_from_end, bad_entry_from_end, end_entry };
  Pattern pattern;
  Depth depth;

  /// Entries for each i. A GPU needs several loads in flight to reach its bandwidth.
  static constexpr int batch = 4;

  Index count(Index entries) const {
    return larger(pattern.rows, depth == Depth::offsets ? 0 : divide_up<Index>(entries, batch));
  }
  Index count() const { return count(pattern.nnz); }

  /// None, if the first or the last offset is broken.
  REPROSPARSE_INLINE Range entries() const {
    const Range all{pattern.offsets[0], pattern.offsets[pattern.rows]};
    return is_sound(all) ? all : Range{};
  }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Range all = entries();
    if (i == 0) {
      record_ends(totals);
    }
    if (depth != Depth::offsets && all.begin + i * batch < all.end) {
      survey_entries(all, all.begin + i * batch, totals);
    }
    if (i < pattern.rows) {
      const Range row{pattern.offsets[i], pattern.offsets[i + 1]};
      if (!is_sound(row)) {
        totals.raise(bad_row_from_end, pattern.rows - i);
      } else if (depth != Depth::offsets) {
        survey_row(all, i, row, totals);
      }
    }
  }

  REPROSPARSE_INLINE void record_ends(Totals& totals) const {
    totals.sums[first_entry] += static_cast<std::uint64_t>(entries().begin);
    totals.raise(end_entry, entries().end);
  }

 private:
  REPROSPARSE_INLINE bool is_sound(Range range) const {
    return 0 <= range.begin && range.begin <= range.end && range.end <= pattern.nnz;
  }

  REPROSPARSE_INLINE void survey_row(Range all, Index i, Range row, Totals& totals) const {
    if (row.end > row.begin) {
      totals.raise(longest_row, row.end - row.begin);
      compare(pattern.columns[row.begin > all.begin ? row.begin - 1 : row.begin],
              pattern.columns[row.begin], ~std::uint64_t{0}, totals);
    }
    add_to_hash(2 * i + 1, row.end - all.begin, totals);
  }

  REPROSPARSE_INLINE void survey_entries(Range all, Index first, Totals& totals) const {
    Index columns[batch + 1];
    REPROSPARSE_UNROLL
    for (int j = 0; j <= batch; ++j) {
      columns[j] = pattern.columns[smaller(larger(first + j - 1, all.begin), all.end - 1)];
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (const Index column = columns[j + 1]; first + j < all.end) {
        if (column < 0 || column >= pattern.cols) {
          totals.raise(bad_entry_from_end, pattern.nnz - first - j);
        }
        compare(columns[j], column, 1, totals);
        add_to_hash(2 * (first + j - all.begin), column, totals);
      }
    }
  }

  static REPROSPARSE_INLINE void compare(Index previous, Index column, std::uint64_t weight,
                                         Totals& totals) {
    totals.sums[inversions] += column < previous ? weight : 0;
    totals.sums[repeats] += column == previous ? weight : 0;
  }

  REPROSPARSE_INLINE void add_to_hash(Index place, Index value, Totals& totals) const {
    if (depth == Depth::hash) {
      totals.sums[hash] += hash_share(place, value);
    }
  }
};

/// Surveys the entries of a COO pattern, whose `offsets` are its rows.
struct SurveyCoordinates {
  static constexpr const char* label = "ReproSparse::survey_coordinates";
  enum Sum { hash, skipped };
  enum Maximum { bad_row_from_end, bad_column_from_end };
  Pattern coo;
  Depth depth;
  bool skips_negative_rows;
  bool skips_negative_columns;

  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    const Index row = coo.offsets[k];
    const Index column = coo.columns[k];
    if ((row < 0 && skips_negative_rows) || (column < 0 && skips_negative_columns)) {
      ++totals.sums[skipped];
    } else if (row < 0 || row >= coo.rows) {
      totals.raise(bad_row_from_end, coo.nnz - k);
    } else if (column < 0 || column >= coo.cols) {
      totals.raise(bad_column_from_end, coo.nnz - k);
    } else if (depth == Depth::hash) {
      totals.sums[hash] += hash_share(2 * k, column) + hash_share(2 * k + 1, row);
    }
  }
};

/// Over a vector; the first maximum is `detail::largest_part`.
struct LargestPart {
  static constexpr const char* label = "ReproSparse::norm2::largest_part";
  ScalarKind scalar;
  Dense x;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index i, Totals& totals) const {
    for (int part = 0; part < ScalarTraits<Scalar>::parts; ++part) {
      totals.raise(0,
                   static_cast<Index>(bits_of(magnitude(part_of(Strided<Scalar>(x)(i, 0), part)))));
    }
  }
  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const { run_typed(*this, i, totals); }
};

/// Over the entries; the result is the first sum.
struct FingerprintMatrix {
  static constexpr const char* label = "ReproSparse::fingerprint::matrix";
  ScalarKind scalar;
  Pattern pattern;
  const void* values;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index k, Totals& totals) const {
    totals.sums[0] += entry_fingerprint(pattern.row_of(k), pattern.columns[k],
                                        static_cast<const Scalar*>(values)[k]);
  }
  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const { run_typed(*this, k, totals); }
};

/// Over the rows; the result is the first sum.
struct FingerprintDense {
  static constexpr const char* label = "ReproSparse::fingerprint::dense";
  ScalarKind scalar;
  Dense x;

  template <class Scalar>
  REPROSPARSE_INLINE void run(Index row, Totals& totals) const {
    for (Index column = 0; column < x.cols; ++column) {
      totals.sums[0] += entry_fingerprint(row, column, Strided<Scalar>(x)(row, column));
    }
  }
  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    run_typed(*this, row, totals);
  }
};

using Tally = std::variant<SurveyPattern, SurveyCoordinates, LargestPart, FingerprintMatrix,
                           FingerprintDense>;

}  // namespace reprosparse::impl
