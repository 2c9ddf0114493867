// Trilinear elements, integrated at 2 x 2 x 2 Gauss points. An element's numbers do not depend on
// the rank that computes them.
#pragma once

#include <Kokkos_Core.hpp>
#include <array>

#include "mesh.hpp"

namespace fem {

/// The contributions of a rank's elements.
struct Elements {
  Kokkos::View<Global**, Kokkos::LayoutRight, Kokkos::HostSpace> unknowns;
  Kokkos::View<double***, Kokkos::LayoutRight, Kokkos::HostSpace> matrices;
  Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> loads;
};

/// The shape functions at one Gauss point.
struct GaussPoint {
  std::array<double, 8> values{};
  std::array<Point, 8> gradients{};
  double volume = 0;

  GaussPoint(const std::array<Point, 8>& corners, int number) {
    constexpr double near = 0.78867513459481288;
    std::array<Point, 3> jacobian{};
    for (int corner = 0; corner < 8; ++corner) {
      const auto side = [corner](int axis) { return corner >> (2 - axis) & 1; };
      const auto weight = [&](int axis) {
        return side(axis) == (number >> (2 - axis) & 1) ? near : 1 - near;
      };
      values[corner] = weight(0) * weight(1) * weight(2);
      for (int a = 0; a < 3; ++a) {
        gradients[corner][a] = (2 * side(a) - 1) * weight((a + 1) % 3) * weight((a + 2) % 3);
        for (int b = 0; b < 3; ++b) {
          jacobian[a][b] += gradients[corner][a] * corners[corner][b];
        }
      }
    }
    const auto cofactor = [&](int a, int b) {
      return jacobian[(a + 1) % 3][(b + 1) % 3] * jacobian[(a + 2) % 3][(b + 2) % 3] -
             jacobian[(a + 1) % 3][(b + 2) % 3] * jacobian[(a + 2) % 3][(b + 1) % 3];
    };
    double determinant = 0;
    for (int b = 0; b < 3; ++b) {
      determinant += jacobian[0][b] * cofactor(0, b);
    }
    volume = determinant / 8;
    for (Point& gradient : gradients) {
      const Point local = gradient;
      for (int b = 0; b < 3; ++b) {
        gradient[b] =
            (cofactor(0, b) * local[0] + cofactor(1, b) * local[1] + cofactor(2, b) * local[2]) /
            determinant;
      }
    }
  }
};

/// A unit source, or the body's weight under Lame's constants 1.5 and 1.
inline Elements integrate(const Mesh& mesh) {
  const int width = mesh.width();
  const int n = mesh.per_node();
  Elements all{decltype(all.unknowns)("unknowns", mesh.elements(), width),
               decltype(all.matrices)("matrices", mesh.elements(), width, width),
               decltype(all.loads)("loads", mesh.elements(), width)};
  for (std::size_t e = 0; e < mesh.elements(); ++e) {
    std::array<Point, 8> corners{};
    for (int i = 0; i < width; ++i) {
      all.unknowns(e, i) = mesh.unknown(e, i);
      corners[i / n] = mesh.position(mesh.node(e, i / n));
    }
    for (int number = 0; number < 8; ++number) {
      const GaussPoint at(corners, number);
      for (int p = 0; p < 8; ++p) {
        all.loads(e, p * n + n - 1) += at.values[p] * at.volume;
        for (int q = 0; q < 8; ++q) {
          const Point& u = at.gradients[p];
          const Point& v = at.gradients[q];
          const double dot = u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
          for (int a = 0; a < n; ++a) {
            for (int b = 0; b < n; ++b) {
              const double strain = n == 1 ? 0 : 1.5 * (u[a] * v[b]) + u[b] * v[a];
              all.matrices(e, p * n + a, q * n + b) += (strain + (a == b ? dot : 0)) * at.volume;
            }
          }
        }
      }
    }
  }
  return all;
}

}  // namespace fem
