#include "selftest/solvers/coarsening.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace reprosparse::checking {
namespace {

std::uint64_t root_priority(Index number) { return (splitmix(number) >> 33) + 1; }

/// Roots have the highest claim, and nodes that are out have 0.
std::vector<std::uint64_t> settle_claims(const HostMatrix& strong,
                                         std::vector<std::uint64_t> claims, std::uint64_t of_root) {
  const auto spread = [&](std::vector<std::uint64_t> own) {
    const std::vector<std::uint64_t> before = own;
    for (Index i = 0; i < length(own); ++i) {
      for (const Entry& entry : strong.rows[i]) {
        own[i] = std::max(own[i], before[entry.column]);
      }
    }
    return own;
  };
  for (bool is_open = true; is_open;) {
    is_open = false;
    const std::vector<std::uint64_t> seen = spread(spread(claims));
    for (Index i = 0; i < length(claims); ++i) {
      if (claims[i] != 0 && claims[i] != of_root) {
        is_open = true;
        if (seen[i] == of_root || seen[i] == claims[i]) {
          claims[i] = seen[i] == of_root ? 0 : of_root;
        }
      }
    }
  }
  return claims;
}

/// The sign, the exponent and 20 more bits.
std::uint64_t leading_bits(double size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &size, sizeof bits);
  return bits >> 32;
}

/// The R of Cholesky QR, by rows, for the vectors `block`. It leaves Q there.
Vectors factor_modes(const Algebra& rules, Vectors& block) {
  const Index count = length(block);
  Vectors r(count, Vector(count));
  for (Index i = 0; i < count; ++i) {
    for (Index j = i; j < count; ++j) {
      Value gram;
      for (Index row = 0; row < length(block[i]); ++row) {
        gram = rules.add(gram, rules.multiply(rules.conjugate(block[i][row]), block[j][row]));
      }
      Value rest = gram;
      for (Index k = 0; k < i; ++k) {
        rest = rules.subtract(rest, rules.multiply(rules.conjugate(r[k][i]), r[k][j]));
      }
      if (j == i &&
          !(rest.re > std::ldexp(Algebra::size(gram), is_single(rules.scalar()) ? -17 : -36))) {
        break;
      }
      r[i][j] = j == i ? Value(rules.root(rest.re)) : rules.divide(rest, r[i][i]);
    }
  }
  for (Index j = 0; j < count; ++j) {
    for (Index row = 0; row < length(block[j]); ++row) {
      Value& q = block[j][row];
      for (Index k = 0; k < j; ++k) {
        q = rules.subtract(q, rules.multiply(block[k][row], r[k][j]));
      }
      q = r[j][j].re == 0 ? 0 : rules.divide(q, r[j][j]);
    }
  }
  return r;
}

}  // namespace

ReferenceAggregates::ReferenceAggregates(const HostMatrix& strong,
                                         const std::vector<double>& strongest,
                                         const std::vector<Index>& numbers) {
  constexpr std::uint64_t of_root = std::uint64_t{1} << 40;
  std::vector<std::uint64_t> claims;
  claims.reserve(numbers.size());
  for (Index i = 0; i < length(numbers); ++i) {
    claims.push_back(strongest[i] > 0 ? root_priority(numbers[i]) : 0);
  }
  claims = settle_claims(strong, claims, of_root);
  for (Index i = 0; i < length(numbers); ++i) {
    of_node.push_back(claims[i] == of_root ? length(root_numbers) : -1);
    if (claims[i] == of_root) {
      root_numbers.push_back(numbers[i]);
    }
  }
  for (int step = 0; step < 2; ++step) {
    const std::vector<Index> before = of_node;
    for (Index i = 0; i < length(before); ++i) {
      std::pair<std::uint64_t, std::uint64_t> best;
      for (const Entry& entry : strong.rows[i]) {
        if (const Index other = before[entry.column]; before[i] < 0 && other >= 0) {
          const std::pair rank(leading_bits(Algebra::size(entry.value)),
                               root_priority(root_numbers[other]));
          of_node[i] = rank >= best ? other : of_node[i];
          best = std::max(best, rank);
        }
      }
    }
  }
}

HostMatrix reference_node_couplings(const Algebra& rules, const HostMatrix& a, Index per_node) {
  HostMatrix nodes{a.cols / per_node, std::vector<Row>(a.cols / per_node)};
  for (Index i = 0; i < length(a.rows); ++i) {
    Row sizes;
    for (const Entry& entry : a.rows[i]) {
      sizes.push_back({entry.column / per_node, rules.stored(Algebra::size(entry.value))});
    }
    for (const Entry& entry : rules.merge(sizes, false)) {
      nodes.rows[i / per_node].push_back(entry);
    }
  }
  for (Row& row : nodes.rows) {
    row = rules.merge(row, false);
  }
  return nodes;
}

Vectors reference_rigid_modes(const Algebra& rules, const Vectors& coordinates, Index per_node) {
  const Index axes = length(coordinates);
  std::array<double, 3> corner{};
  for (Index axis = 0; axis < axes; ++axis) {
    corner.at(axis) =
        std::min_element(coordinates[axis].begin(), coordinates[axis].end(), [](Value p, Value q) {
          return p.re < q.re;
        })->re;
  }
  Vectors modes(axes == 2 ? 3 : 6);
  for (Index node = 0; node < length(coordinates[0]); ++node) {
    const auto arm = [&](Index axis) {
      return axis < axes ? coordinates[axis][node].re - corner.at(axis) : 0;
    };
    const Vectors flat{{1, 0}, {0, 1}, {-arm(1), arm(0)}};
    const Vectors solid{{1, 0, 0, 0, 0, 0},
                        {0, 1, 0, 0, 0, 0},
                        {0, 0, 1, 0, 0, 0},
                        {0, -arm(2), arm(1), 1, 0, 0},
                        {arm(2), 0, -arm(0), 0, 1, 0},
                        {-arm(1), arm(0), 0, 0, 0, 1}};
    for (Index mode = 0; mode < length(modes); ++mode) {
      for (Index unknown = 0; unknown < per_node; ++unknown) {
        modes[mode].push_back(rules.stored((axes == 2 ? flat : solid)[mode][unknown]));
      }
    }
  }
  return modes;
}

HostMatrix reference_tentative(const Algebra& rules, const ReferenceAggregates& aggregates,
                               Index per_node, Vectors& modes) {
  const Index width = modes.empty() ? per_node : length(modes);
  const Index rows = length(aggregates.of_node) * per_node;
  HostMatrix t{length(aggregates.root_numbers) * width, std::vector<Row>(rows)};
  std::vector<std::vector<Index>> members(aggregates.root_numbers.size());
  for (Index i = 0; i < rows; ++i) {
    if (const Index own = aggregates.of_node[i / per_node]; own >= 0) {
      members[own].push_back(i);
      t.rows[i] = modes.empty() ? Row{{own * width + i % per_node, 1}} : Row{};
    }
  }
  Vectors coarse(modes.size());
  for (Index own = 0; own < length(members) && !modes.empty(); ++own) {
    Vectors block(width);
    for (Index j = 0; j < width; ++j) {
      for (const Index i : members[own]) {
        block[j].push_back(modes[j][i]);
      }
    }
    const Vectors r = factor_modes(rules, block);
    for (Index j = 0; j < width; ++j) {
      for (Index k = 0; k < length(members[own]); ++k) {
        t.rows[members[own][k]].push_back({own * width + j, block[j][k]});
      }
      for (const Vector& row : r) {
        coarse[j].push_back(row[j]);
      }
    }
  }
  modes = coarse;
  return t;
}

}  // namespace reprosparse::checking
