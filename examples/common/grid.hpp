// The examples' problem: diffusion on a cube of grid points. Every number here is an integer times
// a power of two and is made without rounding, so compiler flags cannot change the input.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace grid {

/// A CSR matrix on the host.
struct Arrays {
  int rows = 0;
  int cols = 0;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
};

/// The points per side from the command line, or `fallback`.
inline int side_from(int argc, char** argv, int fallback) {
  if (argc < 2) {
    return fallback;
  }
  char* end = nullptr;
  const long side = std::strtol(argv[1], &end, 10);
  if (*end != '\0' || side < 1 || side > 400) {
    throw std::invalid_argument("the argument is the grid's points per side, from 1 to 400");
  }
  return static_cast<int>(side);
}

/// A number in [1, 2) with 40 scrambled bits: sums of a few are exact, products are not.
inline double irregular(std::uint64_t seed) {
  std::uint64_t bits = (seed + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U;
  return 1.0 + static_cast<double>(bits >> 24) * 0x1p-40;
}

inline std::vector<double> irregular_vector(int size) {
  std::vector<double> numbers(size);
  for (int i = 0; i < size; ++i) {
    numbers[i] = irregular(i);
  }
  return numbers;
}

/// A 27-point stencil with varying conductivities. It is symmetric and positive definite.
inline Arrays diffusion(int side, int diagonal_shift = 0) {
  Arrays a;
  a.rows = a.cols = side * side * side;
  const auto inside = [side](int coordinate) { return coordinate >= 0 && coordinate < side; };
  for (int row = 0; row < a.rows; ++row) {
    double diagonal = diagonal_shift;
    std::size_t diagonal_at = 0;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int x = row % side + neighbour % 3 - 1;
      const int y = row / side % side + neighbour / 3 % 3 - 1;
      const int z = row / side / side + neighbour / 9 - 1;
      if (!inside(x) || !inside(y) || !inside(z)) {
        diagonal += 1;
        continue;
      }
      const int column = (z * side + y) * side + x;
      const double conductivity = irregular(static_cast<std::uint64_t>(row) + column);
      if (column == row) {
        diagonal_at = a.values.size();
      } else {
        diagonal += conductivity;
      }
      a.columns.push_back(column);
      a.values.push_back(-conductivity);
    }
    a.values[diagonal_at] = diagonal;
    a.offsets.push_back(static_cast<int>(a.columns.size()));
  }
  return a;
}

template <class View, class Number>
View to_view(const std::vector<Number>& numbers) {
  View view("example", numbers.size());
  const auto host = Kokkos::create_mirror_view(view);
  std::copy(numbers.begin(), numbers.end(), host.data());
  Kokkos::deep_copy(view, host);
  return view;
}

/// The arrays as a `reprosparse::CsrMatrix`.
template <class Matrix>
Matrix to_matrix(const Arrays& a) {
  return {a.rows, a.cols, to_view<decltype(Matrix::offsets)>(a.offsets),
          to_view<decltype(Matrix::columns)>(a.columns),
          to_view<decltype(Matrix::values)>(a.values)};
}

}  // namespace grid
