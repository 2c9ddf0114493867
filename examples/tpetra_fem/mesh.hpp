// A cube of distorted hexahedra, held at one face, for Poisson's equation or linear elasticity.
// Nodes are numbered across the whole cube, so the problem does not depend on the partition.
#pragma once

#include <mpi.h>

#include <Tpetra_MultiVector.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace fem {

using MultiVector = Tpetra::MultiVector<double>;
using Map = MultiVector::map_type;
using Global = Map::global_ordinal_type;
using Point = std::array<double, 3>;

/// One step of SplitMix64.
inline std::uint64_t mix(std::uint64_t z) {
  z += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

class Mesh {
 public:
  /// So many nodes along each axis, with 1 or 3 unknowns each. Nodes and elements go to the ranks
  /// in boxes or, if `scattered`, at random.
  Mesh(const Teuchos::RCP<const Teuchos::Comm<int>>& comm, const std::array<Global, 3>& size,
       int unknowns_per_node, bool scattered)
      : size_(size), per_node_(unknowns_per_node) {
    std::array<int, 3> boxes{1, 1, 1};
    if (!scattered) {
      boxes = {};
      MPI_Dims_create(comm->getSize(), 3, boxes.data());
    }
    Place first{};
    Place end{};
    for (int axis = 0, rest = comm->getRank(); axis < 3; rest /= boxes[axis++]) {
      first[axis] = size[axis] * (rest % boxes[axis]) / boxes[axis];
      end[axis] = size[axis] * (rest % boxes[axis] + 1) / boxes[axis];
    }
    const auto is_mine = [&](std::uint64_t key) {
      return !scattered || static_cast<int>(mix(key) % comm->getSize()) == comm->getRank();
    };
    std::vector<Global> nodes;
    for (Global x = first[0]; x < end[0]; ++x) {
      for (Global y = first[1]; y < end[1]; ++y) {
        for (Global z = first[2]; z < end[2]; ++z) {
          const Global node = (x * size[1] + y) * size[2] + z;
          if (is_mine(node)) {
            nodes.push_back(node);
          }
          if (x + 1 < size[0] && y + 1 < size[1] && z + 1 < size[2] && is_mine(~node)) {
            elements_.push_back(node);
          }
        }
      }
    }
    nodes_ = map_of(nodes, comm);
    std::vector<Global> unknowns(nodes.size() * per_node_);
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
      unknowns[k] = nodes[k / per_node_] * per_node_ + static_cast<Global>(k % per_node_);
    }
    unknowns_ = map_of(unknowns, comm);
  }

  static Teuchos::RCP<const Map> map_of(const std::vector<Global>& ids,
                                        const Teuchos::RCP<const Teuchos::Comm<int>>& comm) {
    return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                                Teuchos::arrayViewFromVector(ids), 0, comm));
  }

  /// This rank's.
  const Teuchos::RCP<const Map>& unknowns() const { return unknowns_; }
  std::size_t elements() const { return elements_.size(); }

  int per_node() const { return per_node_; }
  /// The unknowns of an element.
  int width() const { return 8 * per_node_; }
  bool is_held(Global unknown) const { return unknown / per_node_ < size_[1] * size_[2]; }

  Global node(std::size_t element, int corner) const {
    return elements_[element] + (corner / 4 * size_[1] + corner / 2 % 2) * size_[2] + corner % 2;
  }
  /// The global number of an element's unknown, or -1 if that is held.
  Global unknown(std::size_t element, int i) const {
    const Global number = node(element, i / per_node_) * per_node_ + i % per_node_;
    return is_held(number) ? -1 : number;
  }

  Point position(Global node) const {
    const Place place{node / size_[2] / size_[1], node / size_[2] % size_[1], node % size_[2]};
    Point point{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto shift = static_cast<double>(mix(3 * node + axis) >> 11) * 0x1p-55;
      point[axis] = static_cast<double>(place[axis]) + shift;
    }
    return point;
  }

  /// A row for each of this rank's nodes.
  Teuchos::RCP<MultiVector> coordinates() const {
    auto xyz = Teuchos::rcp(new MultiVector(nodes_, 3));
    const auto local = xyz->getLocalViewHost(Tpetra::Access::OverwriteAll);
    for (int i = 0; i < static_cast<int>(nodes_->getLocalNumElements()); ++i) {
      const Point point = position(nodes_->getGlobalElement(i));
      for (int axis = 0; axis < 3; ++axis) {
        local(i, axis) = point[axis];
      }
    }
    return xyz;
  }

 private:
  using Place = std::array<Global, 3>;

  Place size_;
  int per_node_;
  /// The first node of each.
  std::vector<Global> elements_;
  Teuchos::RCP<const Map> nodes_;
  Teuchos::RCP<const Map> unknowns_;
};

}  // namespace fem
