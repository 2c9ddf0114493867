#include "generators/tet_mesh.hpp"

#include <algorithm>
#include <utility>

#include "generators/patterns.hpp"

namespace reprosparse::generators {
namespace {

/// In cells. No tetrahedron turns over.
constexpr double largest_move = 0.15;

Vector3 in_unit_ball(Random random) {
  for (std::int64_t k = 0;; k += 3) {
    const Vector3 v = {random.value_at(k), random.value_at(k + 1), random.value_at(k + 2)};
    if (v[0] * v[0] + v[1] * v[1] + v[2] * v[2] <= 1) {
      return v;
    }
  }
}

/// The corners around the face that lies across `axis` from `apex`, from the one next to the apex.
TetMesh::Corners far_face(int apex, int axis) {
  const int start = apex ^ 1 << axis;
  const int u = 1 << (axis + 1) % 3;
  const int v = 1 << (axis + 2) % 3;
  return {start, start ^ u, start ^ u ^ v, start ^ v};
}

std::uint8_t cut_of(const std::array<std::uint64_t, 8>& priority) {
  const auto apex =
      static_cast<int>(std::min_element(priority.begin(), priority.end()) - priority.begin());
  int cut = apex;
  for (int axis = 0; axis < 3; ++axis) {
    const TetMesh::Corners face = far_face(apex, axis);
    if (std::min(priority[face[1]], priority[face[3]]) <
        std::min(priority[face[0]], priority[face[2]])) {
      cut |= 8 << axis;
    }
  }
  return static_cast<std::uint8_t>(cut);
}

/// Which of the 3x3x3 points around each point are nodes that share a tetrahedron with it.
class Neighbourhoods {
 public:
  Neighbourhoods(const TetMesh& mesh, const GridIndex& first, const GridIndex& last)
      : masks_(mesh.points()) {
    for (int slot = 0; slot < slots; ++slot) {
      steps_[slot] = slot % 3 - 1 + (slot / 3 % 3 - 1 + (slot / 9 - 1) * mesh.side()) * mesh.side();
    }
    for_each(mesh.points(), row_grain, [&](std::int64_t point) {
      const std::uint32_t nodes = slots_within(mesh.index_of(point), first, last);
      std::uint32_t joined = 0;
      if (nodes >> centre & 1) {
        mesh.for_tetrahedra_at(point, [&](std::int64_t, const TetMesh::Corners& corners, int own) {
          for (const int corner : corners) {
            joined |= 1U << (centre + slot_step(corner) - slot_step(own));
          }
        });
      }
      masks_[point] = joined & nodes;
    });
  }

  /// With the point itself. It is 0 for a point that is no node.
  int count(std::int64_t point) const { return __builtin_popcount(masks_[point]); }

  template <class Visit>
  void for_points_near(std::int64_t point, const Visit& visit) const {
    for (std::uint32_t mask = masks_[point]; mask != 0; mask &= mask - 1) {
      visit(static_cast<std::int32_t>(point + steps_[__builtin_ctz(mask)]));
    }
  }

 private:
  static constexpr int slots = 27;
  static constexpr int centre = 13;

  static int slot_step(int corner) {
    return (corner & 1) + (corner >> 1 & 1) * 3 + (corner >> 2) * 9;
  }

  static std::uint32_t slots_within(const GridIndex& index, const GridIndex& first,
                                    const GridIndex& last) {
    std::uint32_t mask = 1;
    for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
      std::uint32_t wider = 0;
      for (int step = 0; step < 3; ++step) {
        const std::int64_t i = index[axis] + step - 1;
        wider |= i >= first[axis] && i <= last[axis] ? mask << step * stride : 0;
      }
      mask = wider;
    }
    return mask;
  }

  Array<std::uint32_t> masks_;
  std::array<std::int64_t, slots> steps_{};
};

/// A breadth-first search that takes each point's neighbours by rising degree, reversed.
Array<std::int32_t> reverse_cuthill_mckee(const Neighbourhoods& near, std::int64_t points,
                                          std::int32_t start) {
  Array<std::uint8_t> seen(points, 0);
  Array<std::int32_t> order;
  order.reserve(points);
  order.push_back(start);
  seen[start] = 1;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const auto known = static_cast<std::ptrdiff_t>(order.size());
    near.for_points_near(order[next], [&](std::int32_t point) {
      if (seen[point] == 0) {
        seen[point] = 1;
        order.push_back(point);
      }
    });
    std::sort(order.begin() + known, order.end(), [&](std::int32_t p, std::int32_t q) {
      return std::pair(near.count(p), p) < std::pair(near.count(q), q);
    });
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace

TetMesh::TetMesh(std::int64_t n, Random random) : n_(n), positions_(points()), cuts_(points()) {
  const Random moves = random.fork(0);
  const Random priorities = random.fork(1);
  for_each(points(), row_grain, [&](std::int64_t point) {
    const GridIndex index = index_of(point);
    const Vector3 move = in_unit_ball(moves.fork(point));
    for (int axis = 0; axis < 3; ++axis) {
      positions_[point][axis] = static_cast<double>(index[axis]) + largest_move * move[axis];
    }
    if (is_cube(index)) {
      // The mixing function is one to one, so no two priorities are equal.
      std::array<std::uint64_t, 8> priority{};
      for (int corner = 0; corner < 8; ++corner) {
        priority[corner] = priorities.fork(point_at(point, corner)).bits();
      }
      cuts_[point] = cut_of(priority);
    }
  });
}

std::array<TetMesh::Corners, 6> TetMesh::tetrahedra(std::int64_t cube) const {
  const int apex = cuts_[cube] & 7;
  std::array<Corners, 6> all{};
  for (int axis = 0; axis < 3; ++axis) {
    const Corners face = far_face(apex, axis);
    const int turn = cuts_[cube] >> (3 + axis) & 1;
    all[2 * axis] = {apex, face[turn], face[turn + 1], face[turn + 2]};
    all[2 * axis + 1] = {apex, face[turn], face[turn + 2], face[(turn + 3) % 4]};
  }
  return all;
}

MeshNodes number_nodes(const TetMesh& mesh, const GridIndex& first, const GridIndex& last) {
  const Neighbourhoods near(mesh, first, last);
  const auto corner =
      static_cast<std::int32_t>(first[0] + (first[1] + first[2] * mesh.side()) * mesh.side());
  const Array<std::int32_t> point_of = reverse_cuthill_mckee(near, mesh.points(), corner);
  const auto count = static_cast<std::int64_t>(point_of.size());

  MeshNodes nodes{Array<std::int32_t>(mesh.points(), -1), {}};
  for_each(count, row_grain,
           [&](std::int64_t i) { nodes.node_of[point_of[i]] = static_cast<std::int32_t>(i); });
  nodes.graph = build_pattern(
      count, count, [&](std::int64_t i) { return near.count(point_of[i]); },
      [&](std::int64_t i, std::int32_t* columns) {
        std::int32_t* end = columns;
        near.for_points_near(point_of[i], [&](std::int32_t p) { *end++ = nodes.node_of[p]; });
        std::sort(columns, end);
      });
  nodes.graph.coordinates.resize(3 * count);
  for_each(count, row_grain, [&](std::int64_t i) {
    std::copy_n(mesh.position(point_of[i]).begin(), 3, &nodes.graph.coordinates[3 * i]);
  });
  return nodes;
}

}  // namespace reprosparse::generators
