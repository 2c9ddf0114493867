// Integer reductions, which give the same result in any order. Every back end runs the same
// functors.
#pragma once

#include <cstdint>
#include <variant>

#include "impl/arithmetic.hpp"
#include "impl/operands.hpp"
#include "impl/steps.hpp"

namespace reprosparse::impl {

/// Wrapping sums and maxima. `Totals{}` is the start.
struct Totals {
  static constexpr int size = 3;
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

/// Surveys a pattern that may be broken, for i below `count()`.
///
/// To need no search for an entry's row, it compares all neighbouring columns and then takes back
/// the comparisons across the start of a row. A first fault is kept as its distance from the end.
struct SurveyPattern {
  static constexpr const char* label = "ReproSparse::survey_pattern";
  enum Sum { hash, inversions, repeats };
  enum Maximum { longest_row, bad_row_from_end, bad_entry_from_end };
  Pattern pattern;
  bool with_hash;

  /// Entries for each i. A GPU needs several loads in flight to reach its bandwidth.
  static constexpr int batch = 4;

  Index count() const { return larger(pattern.rows, divide_up<Index>(pattern.nnz, batch)); }

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    if (i * batch < pattern.nnz) {
      survey_entries(i * batch, totals);
    }
    if (i < pattern.rows) {
      const Index begin = pattern.offsets[i];
      const Index end = pattern.offsets[i + 1];
      if (begin < 0 || end < begin || end > pattern.nnz || (i == 0 && begin != 0) ||
          (i + 1 == pattern.rows && end != pattern.nnz)) {
        totals.raise(bad_row_from_end, pattern.rows - i);
      } else if (end > begin) {
        totals.raise(longest_row, end - begin);
        compare(pattern.columns[larger<Index>(begin - 1, 0)], pattern.columns[begin],
                ~std::uint64_t{0}, totals);
      }
      add_to_hash(2 * i + 1, end, totals);
    }
  }

 private:
  REPROSPARSE_INLINE void survey_entries(Index first, Totals& totals) const {
    Index columns[batch + 1];
    REPROSPARSE_UNROLL
    for (int j = 0; j <= batch; ++j) {
      columns[j] = pattern.columns[smaller(larger<Index>(first + j - 1, 0), pattern.nnz - 1)];
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      if (const Index column = columns[j + 1]; first + j < pattern.nnz) {
        if (column < 0 || column >= pattern.cols) {
          totals.raise(bad_entry_from_end, pattern.nnz - first - j);
        }
        compare(columns[j], column, 1, totals);
        add_to_hash(2 * (first + j), column, totals);
      }
    }
  }

  static REPROSPARSE_INLINE void compare(Index previous, Index column, std::uint64_t weight,
                                         Totals& totals) {
    totals.sums[inversions] += column < previous ? weight : 0;
    totals.sums[repeats] += column == previous ? weight : 0;
  }

  REPROSPARSE_INLINE void add_to_hash(Index place, Index value, Totals& totals) const {
    if (with_hash) {
      totals.sums[hash] +=
          mix(mix(static_cast<std::uint64_t>(place)) + static_cast<std::uint64_t>(value));
    }
  }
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

using Tally = std::variant<SurveyPattern, FingerprintMatrix, FingerprintDense>;

}  // namespace reprosparse::impl
