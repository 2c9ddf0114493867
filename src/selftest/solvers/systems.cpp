#include "selftest/solvers/systems.hpp"

#include <algorithm>
#include <array>

namespace reprosparse::checking {
namespace {

/// In [0, 1), with few enough bits that sums of them are exact in any type.
double fraction(Inputs& inputs) { return static_cast<double>(inputs.below(1 << 12)) * 0x1p-12; }

void add_up(const Algebra& rules, HostMatrix& a) {
  for (Row& row : a.rows) {
    row = rules.merge(row, false);
  }
}

/// Adds a spring between two nodes, along the line that joins them.
void add_spring(const Algebra& rules, SolveProblem& problem, Index p, Index q) {
  const Vectors& xyz = problem.coordinates;
  const Index axes = length(xyz);
  for (Index r = 0; r < axes; ++r) {
    for (Index c = 0; c < axes; ++c) {
      const Value stiffness =
          rules.stored((xyz[r][p].re - xyz[r][q].re) * (xyz[c][p].re - xyz[c][q].re));
      for (const auto& [own, other] : {std::pair{p, q}, std::pair{q, p}}) {
        problem.a.rows[own * axes + r].push_back({own * axes + c, stiffness});
        problem.a.rows[own * axes + r].push_back({other * axes + c, rules.negative(stiffness)});
      }
    }
  }
}

}  // namespace

SolveProblem diffusion_system(Inputs& inputs, ScalarKind scalar, const Diffusion& grid) {
  const Algebra rules(scalar);
  const Index size = grid.width * grid.height;
  SolveProblem problem{{size, std::vector<Row>(size)}, inputs.vector(size)};
  std::vector<Row>& rows = problem.a.rows;
  const auto join = [&](Index p, Index q, double scale, double flow) {
    const double conductivity = rules.round(scale * (1 + fraction(inputs)));
    const double twist = grid.is_grounded ? conductivity * 0x1p-7 : 0;
    rows[p].insert(rows[p].end(), {{p, conductivity}, {q, rules.stored({-conductivity, twist})}});
    rows[q].insert(rows[q].end(), {{q, rules.round(conductivity + flow)},
                                   {p, rules.stored({-conductivity - flow, -twist})}});
  };
  for (Index i = 0; i < size; ++i) {
    if ((i + 1) % grid.width != 0) {
      join(i, i + 1, 1, grid.flow);
    }
    if (i + grid.width < size) {
      join(i, i + grid.width, grid.anisotropy, 0);
    }
    if (grid.is_grounded && i % grid.width == 0) {
      rows[i].push_back({i, 4});
    }
  }
  add_up(rules, problem.a);
  problem.b = grid.is_grounded ? problem.b : rules.times(problem.a, problem.b);
  return problem;
}

void constrain(SolveProblem& problem, Index row, bool is_eliminated) {
  for (Row& other : problem.a.rows) {
    other.erase(
        std::remove_if(other.begin(), other.end(),
                       [&](const Entry& entry) { return is_eliminated && entry.column == row; }),
        other.end());
  }
  problem.a.rows[row] = {{row, 1}};
}

SolveProblem truss_system(Inputs& inputs, ScalarKind scalar, Index width, Index height,
                          Index depth) {
  const Algebra rules(scalar);
  const Index axes = depth == 1 ? 2 : 3;
  const Index nodes = width * height * depth;
  SolveProblem problem{{nodes * axes, std::vector<Row>(nodes * axes)}, inputs.vector(nodes * axes)};
  const auto place = [&](Index node) {
    return std::array<Index, 3>{node % width, node / width % height, node / width / height};
  };
  problem.coordinates.resize(axes);
  for (Index node = 0; node < nodes; ++node) {
    for (Index axis = 0; axis < axes; ++axis) {
      problem.coordinates[axis].emplace_back(static_cast<double>(place(node).at(axis) - 2) +
                                             fraction(inputs) / 4);
    }
  }
  for (Index node = 0; node < nodes; ++node) {
    const auto [x, y, z] = place(node);
    for (Index corner = 1; corner < 8; ++corner) {
      if (x + corner % 2 < width && y + corner / 2 % 2 < height && z + corner / 4 < depth) {
        add_spring(rules, problem, node,
                   node + corner % 2 + (corner / 2 % 2 + corner / 4 * height) * width);
      }
    }
    for (Index row = node * axes; x == 0 && row < (node + 1) * axes; ++row) {
      problem.a.rows[row].push_back({row, 4});
    }
  }
  add_up(rules, problem.a);
  return problem;
}

}  // namespace reprosparse::checking
