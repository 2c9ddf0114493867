// Patterns derived from others by stable sorts. The values follow through an `order`.
#pragma once

#include <cstddef>

#include "impl/backend.hpp"

namespace reprosparse::impl {

/// `Backend::for_each`, for a count that may be 0.
void for_each(Space space, Index count, const Step& step);

Buffer allocate_values(Space space, const char* label, Index count, ScalarKind scalar,
                       Lifetime lifetime);

/// A new array of `in[order[i]]`, wide enough for `largest`.
IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime);

/// The runs of equal pairs in two sorted key arrays. Only `starts` has the given lifetime.
struct Runs {
  Index count = 0;
  IndexBuffer runs_before;
  IndexBuffer starts;
};

Runs find_runs(Space space, Indices major_keys, Indices minor_keys, Index count, Lifetime lifetime);

/// A pattern that the library owns. Its entry k comes from entry `order[k]` of its source.
struct DerivedPattern {
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  IndexBuffer offsets;
  IndexBuffer columns;
  IndexBuffer order;

  /// Allocates the offsets and columns.
  static DerivedPattern with_shape(Space space, Index rows, Index cols, Index nnz,
                                   Lifetime lifetime);

  Pattern view() const { return {rows, cols, nnz, offsets.view(), columns.view()}; }
  std::size_t bytes() const {
    return offsets.buffer.bytes + columns.buffer.bytes + order.buffer.bytes;
  }
};

/// Each row lists its entries by rising original row, then in stored order.
DerivedPattern transposed(Space space, const Pattern& a, Lifetime lifetime);

/// `Backend::transpose`, by way of `Backend::sort`.
IndexBuffer transpose_by_sorting(Space space, const TransposeCall& call, Lifetime lifetime);

/// `a` with each row sorted. Duplicates keep their order.
DerivedPattern with_sorted_rows(Space space, const Pattern& a, Index longest_row,
                                Lifetime lifetime);

/// A COO pattern in CSR form. Here `order` sorts the input, and entry k is made of the inputs
/// from `run_starts[k]` to `run_starts[k + 1]` in that order.
struct AssembledPattern {
  DerivedPattern pattern;
  IndexBuffer run_starts;
};

/// Leaves out the `skipped` entries that have a negative coordinate.
AssembledPattern assembled(Space space, const Pattern& coo, Index skipped, Lifetime lifetime);

/// The columns that occur, numbered from 0 in rising order.
struct RenumberedColumns {
  Index count = 0;
  /// For each entry, its column's new number.
  IndexBuffer numbers;
  /// For each new number, the column.
  IndexBuffer originals;
};

RenumberedColumns renumbered_columns(Space space, const Pattern& a, Lifetime lifetime);

/// The columns of two patterns, each named by an entry of `b` that has it. Those of `a` alone all
/// get `b.nnz`. Unlike rising numbers, these follow the order in which `b` uses its columns.
struct MatchedColumns {
  IndexBuffer of_a;
  IndexBuffer of_b;
};

/// Only `of_a` has the given lifetime.
MatchedColumns matched_columns(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime);

}  // namespace reprosparse::impl
