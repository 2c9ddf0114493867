// The benchmark's matrix: diffusion on a grid, cut into one box for each rank. Rows are numbered
// across the whole grid, so the matrix does not depend on the cut.
#pragma once

#include <mpi.h>

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "reprosparse/inspect.hpp"

namespace reprosparse::perf {

using Crs = Tpetra::CrsMatrix<double>;
using MultiVector = Tpetra::MultiVector<double>;
using Map = Crs::map_type;
using Global = Map::global_ordinal_type;
using Point = std::array<Global, 3>;

/// A number in [0, 1) that depends on its arguments alone.
inline double noise(Global i, Global j) {
  return static_cast<double>(fingerprint_entry(i, j, 0.0) >> 11) * 0x1p-53;
}

class Grid {
 public:
  /// A cube of `side`^3 points in all or, if `weak`, for each rank.
  Grid(const Teuchos::RCP<const Teuchos::Comm<int>>& comm, int side, bool weak) {
    std::array<int, 3> boxes{};
    MPI_Dims_create(comm->getSize(), 3, boxes.data());
    Point first{};
    Point end{};
    int rank = comm->getRank();
    for (int axis = 0; axis < 3; ++axis) {
      size_[axis] = weak ? side * boxes[axis] : side;
      const int box = rank % boxes[axis];
      rank /= boxes[axis];
      first[axis] = size_[axis] * box / boxes[axis];
      end[axis] = size_[axis] * (box + 1) / boxes[axis];
    }
    std::vector<Global> rows;
    for_each_point(first, end, [&](const Point& point) {
      points_.push_back(point);
      rows.push_back(row_of(point));
    });
    map_ = Teuchos::rcp(new Map(size_[0] * size_[1] * size_[2], rows.data(),
                                static_cast<int>(rows.size()), 0, comm));
  }

  /// A symmetric positive definite matrix with 7 or 27 entries in an inner row.
  Teuchos::RCP<const Crs> matrix(int stencil) const {
    auto a = Teuchos::rcp(new Crs(map_, stencil));
    for (const Point& p : points_) {
      const Global row = row_of(p);
      std::vector<Global> columns{row};
      std::vector<double> values{0};
      const auto couple = [&](const Point& q) {
        const Global steps = std::abs(p[0] - q[0]) + std::abs(p[1] - q[1]) + std::abs(p[2] - q[2]);
        if (steps == 0 || (stencil == 7 && steps > 1)) {
          return;
        }
        const Global column = row_of(q);
        const double weight = 1 + noise(std::min(row, column), std::max(row, column));
        values[0] += weight;
        if (contains(q)) {
          columns.push_back(column);
          values.push_back(-weight);
        }
      };
      for_each_point({p[0] - 1, p[1] - 1, p[2] - 1}, {p[0] + 2, p[1] + 2, p[2] + 2}, couple);
      a->insertGlobalValues(row, static_cast<int>(values.size()), values.data(), columns.data());
    }
    a->fillComplete();
    return a;
  }

  /// A column of ones for each cube of 3^3 points, owned by the rank that has its first point.
  Teuchos::RCP<const Crs> aggregates() const {
    const auto cubes = [&](int axis) { return (size_[axis] + 2) / 3; };
    auto t = Teuchos::rcp(new Crs(map_, 1));
    std::vector<Global> own;
    for (const Point& p : points_) {
      const Global cube = (p[0] / 3 * cubes(1) + p[1] / 3) * cubes(2) + p[2] / 3;
      const double one = 1;
      t->insertGlobalValues(row_of(p), 1, &one, &cube);
      if (p[0] % 3 + p[1] % 3 + p[2] % 3 == 0) {
        own.push_back(cube);
      }
    }
    t->fillComplete(Teuchos::rcp(new Map(cubes(0) * cubes(1) * cubes(2), own.data(),
                                         static_cast<int>(own.size()), 0, map_->getComm())),
                    map_);
    return t;
  }

  /// Entries in [-1, 1).
  Teuchos::RCP<MultiVector> vector() const {
    auto x = Teuchos::rcp(new MultiVector(map_, 1));
    const auto local = x->getLocalViewHost(Tpetra::Access::OverwriteAll);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      local(i, 0) = 2 * noise(row_of(points_[i]), -1) - 1;
    }
    return x;
  }

 private:
  template <class Visit>
  static void for_each_point(const Point& first, const Point& end, const Visit& visit) {
    for (Global x = first[0]; x < end[0]; ++x) {
      for (Global y = first[1]; y < end[1]; ++y) {
        for (Global z = first[2]; z < end[2]; ++z) {
          visit(Point{x, y, z});
        }
      }
    }
  }

  bool contains(const Point& p) const {
    return *std::min_element(p.begin(), p.end()) >= 0 && p[0] < size_[0] && p[1] < size_[1] &&
           p[2] < size_[2];
  }

  Global row_of(const Point& p) const { return (p[0] * size_[1] + p[1]) * size_[2] + p[2]; }

  Point size_{};
  std::vector<Point> points_;
  Teuchos::RCP<const Map> map_;
};

}  // namespace reprosparse::perf
