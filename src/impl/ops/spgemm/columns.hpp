// Smaller numbers for the columns of factors that have very many.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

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

/// Only `of_a` has the given lifetime. The table takes `wide_slots` anyway from 2^27 entries on.
MatchedColumns matched_columns(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime,
                               bool wide_slots = false);

}  // namespace reprosparse::impl
