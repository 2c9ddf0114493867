// Rows that are shifted copies of one another.
#pragma once

#include "support/backend_test.hpp"

namespace reprosparse::test {

inline void shift(Row& row, Index step) {
  for (Entry& entry : row) {
    entry.column += step;
  }
}

/// Appends `count` rows, each with the columns of the one before plus `step`.
inline void append_run(HostMatrix& a, Row row, Index count, Index step) {
  for (Index i = 0; i < count; ++i) {
    a.rows.push_back(row);
    shift(row, step);
  }
}

}  // namespace reprosparse::test
