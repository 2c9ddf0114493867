// An unstructured mesh of tetrahedra on the moved points of a grid.
//
// Every point gets a random priority. A cube's lowest corner is joined to the three faces without
// it, and each of those is split from its own lowest corner. That gives six tetrahedra. Both cubes
// at a face split it from its lowest corner, so the mesh conforms.
#pragma once

#include <array>
#include <cstdint>

#include "generators/matrix.hpp"
#include "generators/random.hpp"

namespace reprosparse::generators {

using Vector3 = std::array<double, 3>;
using GridIndex = std::array<std::int64_t, 3>;

class TetMesh {
 public:
  /// Four corners of a cube. Bits 0, 1 and 2 of a corner are its steps along x, y and z.
  using Corners = std::array<int, 4>;

  /// n^3 points, numbered with x running fastest. A cell's side is 1.
  TetMesh(std::int64_t n, Random random);

  std::int64_t side() const { return n_; }
  std::int64_t points() const { return n_ * n_ * n_; }
  GridIndex index_of(std::int64_t point) const {
    return {point % n_, point / n_ % n_, point / n_ / n_};
  }
  const Vector3& position(std::int64_t point) const { return positions_[point]; }

  /// A cube has the number of its corner 0.
  std::int64_t point_at(std::int64_t cube, int corner) const {
    return cube + (corner & 1) + (corner >> 1 & 1) * n_ + (corner >> 2) * n_ * n_;
  }
  std::array<Corners, 6> tetrahedra(std::int64_t cube) const;

  /// Calls `visit(cube, corners, own)` for each tetrahedron whose corner `own` is the point. Any
  /// two points meet the tetrahedra that they share in the same order.
  template <class Visit>
  void for_tetrahedra_at(std::int64_t point, const Visit& visit) const {
    const GridIndex index = index_of(point);
    for (int own = 7; own >= 0; --own) {
      if (!is_cube({index[0] - (own & 1), index[1] - (own >> 1 & 1), index[2] - (own >> 2)})) {
        continue;
      }
      const std::int64_t cube = point - point_at(0, own);
      for (const Corners& corners : tetrahedra(cube)) {
        if ((1 << corners[0] | 1 << corners[1] | 1 << corners[2] | 1 << corners[3]) >> own & 1) {
          visit(cube, corners, own);
        }
      }
    }
  }

  bool is_cube(const GridIndex& index) const {
    const auto inside = [this](std::int64_t i) { return i >= 0 && i < n_ - 1; };
    return inside(index[0]) && inside(index[1]) && inside(index[2]);
  }

 private:
  std::int64_t n_;
  Array<Vector3> positions_;
  /// For each cube its lowest corner, then a bit for each axis that tells how the far face is
  /// split.
  Array<std::uint8_t> cuts_;
};

/// The points that carry unknowns, numbered by reverse Cuthill-McKee.
struct MeshNodes {
  /// Each point's node, or -1.
  Array<std::int32_t> node_of;
  /// The pattern that couples the nodes of each tetrahedron, with the nodes' coordinates.
  Matrix graph;
};

/// The nodes are the points from `first` to `last` along every axis. There must be one at least.
MeshNodes number_nodes(const TetMesh& mesh, const GridIndex& first, const GridIndex& last);

}  // namespace reprosparse::generators
