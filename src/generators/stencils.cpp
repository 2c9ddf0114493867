// Patterns on grids. All but the 7-point one couple a node to a box of nodes, and the box is the
// same interval along each axis.
#include <algorithm>
#include <cstdint>

#include "generators/patterns.hpp"

namespace reprosparse::generators {
namespace {

constexpr std::int64_t aggregate = 3;

std::int64_t coarse_size(std::int64_t n) { return (n + aggregate - 1) / aggregate; }

struct Interval {
  std::int64_t first;
  std::int64_t last;
};

/// Couples the nodes of an n^3 grid to those of an m^3 grid. `reach` may stick out of that grid.
template <class Reach>
Matrix boxes(std::int64_t n, std::int64_t m, std::int64_t unknowns, const Reach& reach) {
  const auto block = static_cast<double>(unknowns);
  require_size(cubed(n) * block, cubed(m) * block, 0);
  Array<Interval> intervals(n);
  std::int64_t couplings = 0;
  for (std::int64_t i = 0; i < n; ++i) {
    const Interval whole = reach(i);
    intervals[i] = {std::max<std::int64_t>(whole.first, 0), std::min(whole.last, m - 1)};
    couplings += intervals[i].last - intervals[i].first + 1;
  }
  require_size(cubed(n) * block, cubed(m) * block, cubed(couplings) * block * block);

  return build_pattern(n * n * n * unknowns, m * m * m * unknowns, [&](std::int64_t i, auto emit) {
    const std::int64_t node = i / unknowns;
    const Interval xs = intervals[node % n];
    const Interval ys = intervals[node / n % n];
    const Interval zs = intervals[node / n / n];
    for (std::int64_t z = zs.first; z <= zs.last; ++z) {
      for (std::int64_t y = ys.first; y <= ys.last; ++y) {
        const std::int64_t line = (z * m + y) * m * unknowns;
        for (std::int64_t x = xs.first * unknowns; x < (xs.last + 1) * unknowns; ++x) {
          emit(line + x);
        }
      }
    }
  });
}

}  // namespace

Matrix laplace7(std::int64_t n) {
  require_size(cubed(n), cubed(n), cubed(n) * (7 - 6 / static_cast<double>(n)));
  return build_pattern(n * n * n, n * n * n, [n](std::int64_t i, auto emit) {
    for (const std::int64_t stride : {n * n, n, std::int64_t{1}}) {
      if (i / stride % n > 0) {
        emit(i - stride);
      }
    }
    emit(i);
    for (const std::int64_t stride : {std::int64_t{1}, n, n * n}) {
      if (i / stride % n < n - 1) {
        emit(i + stride);
      }
    }
  });
}

Matrix brick27(std::int64_t n, std::int64_t unknowns) {
  return boxes(n, n, unknowns, [](std::int64_t i) { return Interval{i - 1, i + 1}; });
}

Matrix smoothed_aggregation(std::int64_t n, std::int64_t smoothings) {
  return boxes(n, coarse_size(n), 1, [smoothings](std::int64_t i) {
    return Interval{(i - smoothings) / aggregate, (i + smoothings) / aggregate};
  });
}

Matrix restrictor(std::int64_t n) {
  return boxes(coarse_size(n), n, 1, [](std::int64_t i) {
    return Interval{i * aggregate - 1, (i + 1) * aggregate};
  });
}

Matrix coarse_operator(std::int64_t n) { return brick27(coarse_size(n), 1); }

}  // namespace reprosparse::generators
