// The types that kernel bodies share with every launcher. launch.hpp describes the bodies.
#pragma once

#include <cstdint>

#include "impl/launch/indices.hpp"
#include "impl/numerics/row_sum.hpp"

namespace reprosparse::impl {

/// Wrapping sums and maxima of integers, which are the same in any order. `Totals{}` is the start.
struct Totals {
  static constexpr int size = 5;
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

/// The size of a `sum_rows`. Each row is summed once for each of the `vectors`.
struct RowCounts {
  Index rows;
  Index entries;
  Index vectors = 1;
};

/// A `sum_rows` as a `for_each` over the rows.
template <Summation How, class Body>
struct ThreadPerRow {
  static constexpr const char* label = Body::label;
  Body body;
  Index vectors;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Range entries = body.entries(row);
    for (Index vector = 0; vector < vectors; ++vector) {
      body.store(
          row, vector,
          row_sum<How, typename Body::Scalar>(entries.begin, entries.end, body.terms(row, vector)));
    }
  }
};

/// A `fold_rows` as a `for_each` over the rows.
template <class Body>
struct FoldedByThread {
  static constexpr const char* label = Body::label;
  Body body;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const auto row = body.row(i);
    typename Body::Partial joined{};
    for (Index k = row.entries.begin; k < row.entries.end; ++k) {
      joined.join(row.term(k));
    }
    row.store(joined);
  }
};

template <class Launcher, class Body>
void fold_rows(const Launcher& launcher, Index rows, Index entries, const Body& body) {
  launcher.for_each(rows, FoldedByThread<Body>{body}, entries);
}

/// A `for_each_entry` as a `for_each` that searches for each entry's row.
template <class Body>
struct SearchingForRows {
  static constexpr const char* label = Body::label;
  Body body;
  Pattern a;

  REPROSPARSE_INLINE void operator()(Index k) const { body(a.row_of(k), k); }
};

}  // namespace reprosparse::impl
