// From a file's entries to CSR. A stable counting sort by row leaves the rows of a file that was
// saved by rows or by columns already sorted; other rows get a stable sort of their own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "io/memory.hpp"
#include "io/scalars.hpp"

namespace reprosparse::io {

/// Entries in input order, without their mirror images.
template <class Scalar, class Index>
struct Entries {
  std::vector<Index> rows;
  std::vector<Index> columns;
  std::vector<Scalar> values;
};

template <class Scalar, class Index>
SparseMatrix<Scalar, Index> place_by_row(const Header& header,
                                         const Entries<Scalar, Index>& entries) {
  SparseMatrix<Scalar, Index> a{header.info.rows, header.info.cols, {}, {}, {}};
  const bool mirrors = header.symmetry != Symmetry::general;
  const std::size_t count = entries.rows.size();

  a.offsets.assign(static_cast<std::size_t>(a.rows) + 1, 0);
  Index* const offsets = a.offsets.data();
  for (std::size_t k = 0; k < count; ++k) {
    ++offsets[entries.rows[k]];
    if (mirrors && entries.columns[k] != entries.rows[k]) {
      ++offsets[entries.columns[k]];
    }
  }

  // Rows are filled from their ends, so each offset comes to rest at its row's start.
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  const auto expanded = static_cast<std::size_t>(a.offsets.back());
  reserve_large(a.columns, expanded);
  reserve_large(a.values, expanded);
  a.columns.resize(expanded);
  a.values.resize(expanded);
  const auto place = [&](Index i, Index j, Scalar value) {
    const auto k = static_cast<std::size_t>(--offsets[i]);
    a.columns[k] = j;
    a.values[k] = value;
  };
  for (std::size_t k = count; k-- > 0;) {
    place(entries.rows[k], entries.columns[k], entries.values[k]);
    if (mirrors && entries.columns[k] != entries.rows[k]) {
      place(entries.columns[k], entries.rows[k], mirrored(header, entries.values[k]));
    }
  }
  return a;
}

/// The same, but entries that come row after row stay where they are.
template <class Scalar, class Index>
SparseMatrix<Scalar, Index> group_by_row(const Header& header, Entries<Scalar, Index> entries) {
  if (header.symmetry != Symmetry::general ||
      !std::is_sorted(entries.rows.begin(), entries.rows.end())) {
    return place_by_row(header, entries);
  }
  std::vector<Index> offsets(static_cast<std::size_t>(header.info.rows) + 1);
  for (const Index row : entries.rows) {
    ++offsets[static_cast<std::size_t>(row) + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return {header.info.rows, header.info.cols, std::move(offsets), std::move(entries.columns),
          std::move(entries.values)};
}

/// A stable sort of one row by column.
template <class Scalar, class Index>
class RowSorter {
 public:
  void operator()(Index* columns, Scalar* values, std::size_t count) {
    if (count <= longest_insertion_sort) {
      by_insertion(columns, values, count);
    } else if (!std::is_sorted(columns, columns + count)) {
      by_radix(columns, values, count);
    }
  }

 private:
  /// About where the moves of an insertion sort overtake the passes over a radix sort's buckets.
  static constexpr std::size_t longest_insertion_sort = 48;
  static constexpr unsigned digit_bits = 8;
  static constexpr std::size_t buckets = std::size_t{1} << digit_bits;

  static void by_insertion(Index* columns, Scalar* values, std::size_t count) {
    for (std::size_t k = 1; k < count; ++k) {
      const Index column = columns[k];
      const Scalar value = values[k];
      std::size_t to = k;
      for (; to > 0 && columns[to - 1] > column; --to) {
        columns[to] = columns[to - 1];
        values[to] = values[to - 1];
      }
      columns[to] = column;
      values[to] = value;
    }
  }

  void by_radix(Index* columns, Scalar* values, std::size_t count) {
    Index rest = *std::max_element(columns, columns + count);
    for (unsigned shift = 0; rest > 0; shift += digit_bits, rest >>= digit_bits) {
      const auto digit = [&](Index j) { return static_cast<std::size_t>(j >> shift) % buckets; };
      columns_.assign(columns, columns + count);
      values_.assign(values, values + count);
      ends_.assign(buckets, 0);
      for (const Index column : columns_) {
        ++ends_[digit(column)];
      }
      std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
      for (std::size_t k = count; k-- > 0;) {
        const std::size_t to = --ends_[digit(columns_[k])];
        columns[to] = columns_[k];
        values[to] = values_[k];
      }
    }
  }

  std::vector<Index> columns_;
  std::vector<Scalar> values_;
  std::vector<std::size_t> ends_;
};

/// Sorts each row and adds its duplicates. An entry that stands alone keeps its bits.
template <class Scalar, class Index>
void sort_and_merge(SparseMatrix<Scalar, Index>& a) {
  RowSorter<Scalar, Index> sort;
  Index* const columns = a.columns.data();
  Scalar* const values = a.values.data();
  Index k = 0;
  Index kept = 0;
  for (auto offset = a.offsets.begin() + 1; offset != a.offsets.end(); ++offset) {
    const Index end = *offset;
    sort(columns + k, values + k, static_cast<std::size_t>(end - k));
    for (; k < end; ++kept) {
      const Index column = columns[k];
      Scalar value = values[k++];
      if (k < end && columns[k] == column) {
        for (value = Scalar{} + value; k < end && columns[k] == column; ++k) {
          value += values[k];
        }
        value = canonical(value);
      }
      columns[kept] = column;
      values[kept] = value;
    }
    *offset = kept;
  }
  a.columns.resize(static_cast<std::size_t>(kept));
  a.values.resize(static_cast<std::size_t>(kept));
}

}  // namespace reprosparse::io
