// Linear finite elements on the mesh of tet_mesh.hpp.
//
// Each node sums its own rows, so threads share nothing. The matrix is still exactly symmetric: two
// nodes add their common elements in the same order, and each element's term is symmetric.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "generators/patterns.hpp"
#include "generators/tet_mesh.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

double dot(const Vector3& u, const Vector3& v) { return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]; }

Vector3 cross(const Vector3& u, const Vector3& v) {
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

struct Element {
  /// The gradients of the four shape functions, times the determinant of the edges.
  std::array<Vector3, 4> gradients;
  /// The volume over the square of that determinant.
  double weight;
};

Element element_of(const TetMesh& mesh, std::int64_t cube, const TetMesh::Corners& corners) {
  const Vector3& origin = mesh.position(mesh.point_at(cube, corners[0]));
  std::array<Vector3, 3> edges{};
  for (int k = 0; k < 3; ++k) {
    const Vector3& end = mesh.position(mesh.point_at(cube, corners[k + 1]));
    edges[k] = {end[0] - origin[0], end[1] - origin[1], end[2] - origin[2]};
  }
  std::array<Vector3, 4> g = {Vector3{}, cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                              cross(edges[0], edges[1])};
  for (int axis = 0; axis < 3; ++axis) {
    g[0][axis] = -(g[1][axis] + g[2][axis] + g[3][axis]);
  }
  return {g, 1 / (6 * std::abs(dot(edges[0], g[1])))};
}

/// `form(u, v, a, b)` couples unknown a of a node with gradient u to unknown b of one with gradient
/// v. `coefficient(cube)` multiplies it.
template <int Unknowns, class Form, class Coefficient>
Matrix assemble(const TetMesh& mesh, const MeshNodes& nodes, const Form& form,
                const Coefficient& coefficient) {
  const Matrix& graph = nodes.graph;
  Matrix a = with_unknowns(graph, Unknowns);
  a.values.resize(a.columns.size());
  for_each(graph.rows, row_grain, [&](std::int64_t i) {
    std::fill(a.values.begin() + a.offsets[i * Unknowns],
              a.values.begin() + a.offsets[(i + 1) * Unknowns], 0.0);
  });
  for_each(mesh.points(), row_grain, [&](std::int64_t point) {
    const std::int64_t i = nodes.node_of[point];
    if (i < 0) {
      return;
    }
    const std::int32_t* const first = graph.columns.data() + graph.offsets[i];
    const std::int32_t* const last = graph.columns.data() + graph.offsets[i + 1];
    mesh.for_tetrahedra_at(point, [&](std::int64_t cube, const TetMesh::Corners& corners, int own) {
      const Element element = element_of(mesh, cube, corners);
      const double weight = element.weight * coefficient(cube);
      const Vector3& u =
          element.gradients[std::find(corners.begin(), corners.end(), own) - corners.begin()];
      for (int k = 0; k < 4; ++k) {
        const std::int32_t j = nodes.node_of[mesh.point_at(cube, corners[k])];
        if (j < 0) {
          continue;
        }
        const auto place = std::count_if(first, last, [j](std::int32_t node) { return node < j; });
        for (int row = 0; row < Unknowns; ++row) {
          double* const sums = &a.values[a.offsets[i * Unknowns + row] + place * Unknowns];
          for (int column = 0; column < Unknowns; ++column) {
            sums[column] += weight * form(u, element.gradients[k], row, column);
          }
        }
      }
    });
  });
  return a;
}

TetMesh checked_mesh(std::int64_t n, std::int64_t least, std::int64_t unknowns, Random random) {
  if (n < least) {
    throw Error("the mesh has no free node unless N is " + std::to_string(least) + " or more");
  }
  // On average a point has 14 neighbours.
  const auto block = static_cast<double>(unknowns);
  require_size(cubed(n) * block, cubed(n) * block, 15 * cubed(n) * block * block);
  return {n, random};
}

MeshNodes interior_nodes(const TetMesh& mesh) {
  const std::int64_t last = mesh.side() - 2;
  return number_nodes(mesh, {1, 1, 1}, {last, last, last});
}

template <class Coefficient>
Matrix diffusion(const TetMesh& mesh, const Coefficient& coefficient) {
  const auto form = [](const Vector3& u, const Vector3& v, int, int) { return dot(u, v); };
  return assemble<1>(mesh, interior_nodes(mesh), form, coefficient);
}

double unit_coefficient(std::int64_t /*cube*/) { return 1; }

/// Between 10^-3 and 10^3, with a uniform logarithm. Unlike `pow`, `sqrt` rounds alike everywhere.
double log_uniform(std::uint64_t bits) {
  double value = 1e-3;
  double factor = 1e3;
  for (int bit = 0; bit < 16; ++bit, factor = std::sqrt(factor)) {
    value *= (bits >> bit & 1) != 0 ? factor : 1;
  }
  return value;
}

}  // namespace

Matrix tet_pattern(std::int64_t n, std::int64_t unknowns, Random random) {
  return with_unknowns(interior_nodes(checked_mesh(n, 3, unknowns, random)).graph, unknowns);
}

Matrix tet_laplacian(std::int64_t n, Random random) {
  return diffusion(checked_mesh(n, 3, 1, random), unit_coefficient);
}

Matrix tet_jumps(std::int64_t n, Random random) {
  constexpr std::int64_t block_side = 8;
  const TetMesh mesh = checked_mesh(n, 3, 1, random);
  const std::int64_t blocks = (n + block_side - 1) / block_side;
  Array<double> coefficients(blocks * blocks * blocks);
  Random stream = random.fork(2);
  std::generate(coefficients.begin(), coefficients.end(),
                [&] { return log_uniform(stream.bits()); });
  return diffusion(mesh, [&](std::int64_t cube) {
    const auto [x, y, z] = mesh.index_of(cube);
    return coefficients[x / block_side + (y / block_side + z / block_side * blocks) * blocks];
  });
}

Matrix tet_elasticity(std::int64_t n, Random random) {
  // Lame's constants for Young's modulus 1 and Poisson's ratio 0.3.
  constexpr double lambda = 15.0 / 26;
  constexpr double mu = 5.0 / 13;
  const TetMesh mesh = checked_mesh(n, 2, 3, random);
  const auto form = [](const Vector3& u, const Vector3& v, int a, int b) {
    return lambda * (u[a] * v[b]) + mu * (u[b] * v[a] + (a == b ? dot(u, v) : 0));
  };
  return assemble<3>(mesh, number_nodes(mesh, {1, 0, 0}, {n - 1, n - 1, n - 1}), form,
                     unit_coefficient);
}

}  // namespace reprosparse::generators
