// Plain views of a generated matrix, for the tests.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "generators/matrix.hpp"

namespace reprosparse::generators {

using Entries = std::set<std::pair<int, int>>;

template <class Visit>
void for_entries(const Matrix& a, const Visit& visit) {
  for (int i = 0; i < a.rows; ++i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      visit(i, a.columns[k], a.values[k]);
    }
  }
}

inline Entries entries(const Matrix& a) {
  Entries all;
  for_entries(a, [&](int i, int j, double) { all.emplace(i, j); });
  return all;
}

inline Entries transposed_entries(const Matrix& a) {
  Entries all;
  for_entries(a, [&](int i, int j, double) { all.emplace(j, i); });
  return all;
}

inline Entries product_entries(const Matrix& a, const Matrix& b) {
  Entries all;
  for_entries(a, [&](int i, int k, double) {
    for (int l = b.offsets[k]; l < b.offsets[k + 1]; ++l) {
      all.emplace(i, b.columns[l]);
    }
  });
  return all;
}

inline std::vector<int> row(const Matrix& a, int i) {
  return {a.columns.begin() + a.offsets[i], a.columns.begin() + a.offsets[i + 1]};
}

}  // namespace reprosparse::generators
