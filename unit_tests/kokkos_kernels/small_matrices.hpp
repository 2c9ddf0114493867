// Dense matrices of small integers and powers of two. Arithmetic on them does not round, so a
// textbook loop says what a call must give, bit for bit, whatever the order of its sums.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

#include "kokkos_kernels/fixture.hpp"

namespace reprosparse::test {

using Numbers = std::vector<double>;
using Table = std::vector<Numbers>;

/// From -2 to 2.
inline Numbers small_integers(std::size_t count, std::mt19937_64& engine) {
  Numbers numbers(count);
  std::generate(numbers.begin(), numbers.end(),
                [&] { return static_cast<double>(engine() % 5) - 2; });
  return numbers;
}

inline Table small_table(std::size_t rows, std::size_t cols, std::mt19937_64& engine) {
  Table table(rows);
  std::generate(table.begin(), table.end(), [&] { return small_integers(cols, engine); });
  return table;
}

inline Numbers times(const Table& a, const Numbers& x) {
  Numbers y(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    y[i] = std::inner_product(a[i].begin(), a[i].end(), x.begin(), 0.0);
  }
  return y;
}

inline Table times(const Table& a, const Table& b) {
  Table c(a.size(), Numbers(b[0].size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < b.size(); ++k) {
      for (std::size_t j = 0; j < b[k].size(); ++j) {
        c[i][j] += a[i][k] * b[k][j];
      }
    }
  }
  return c;
}

/// The arrays of a matrix of square blocks, in which `keeps(row, column)` chooses the blocks.
struct Arrays {
  Offsets offsets;
  Columns columns;
  Values values;

  template <class Keeps>
  Arrays(const Table& a, std::size_t block, const Keeps& keeps) {
    std::vector<std::size_t> ends{0};
    std::vector<std::size_t> places;
    Numbers numbers;
    for (std::size_t row = 0; row < a.size() / block; ++row) {
      for (std::size_t column = 0; column < a[0].size() / block; ++column) {
        for (std::size_t e = 0; e < block * block && keeps(row, column); ++e) {
          numbers.push_back(a[row * block + e / block][column * block + e % block]);
        }
        places.resize(numbers.size() / (block * block), column);
      }
      ends.push_back(places.size());
    }
    offsets = to_view<Offsets>(ends);
    columns = to_view<Columns>(places);
    values = to_view<Values>(numbers);
  }

  /// The entries that are not 0.
  explicit Arrays(const Table& a)
      : Arrays(a, 1, [&](std::size_t i, std::size_t j) { return a[i][j] != 0; }) {}
};

}  // namespace reprosparse::test
