// Random patterns. They use integer arithmetic only, so no maths library can change them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "generators/patterns.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

struct Edge {
  std::int32_t row;
  std::int32_t column;
};

/// Threads place edges in any order; sorting each row then removes all trace of that order.
Matrix from_edges(std::int64_t rows, std::int64_t cols, const Array<Edge>& edges) {
  const auto count = static_cast<std::int64_t>(edges.size());
  Array<std::int32_t> starts(rows + 1);
  std::fill(starts.begin(), starts.end(), 0);
  Array<std::int32_t> places(count);
  for_each(count, element_grain, [&](std::int64_t e) {
    places[e] = __atomic_fetch_add(&starts[edges[e].row], 1, __ATOMIC_RELAXED);
  });
  lengths_to_offsets(starts);
  Array<std::int32_t> columns(count);
  for_each(count, element_grain,
           [&](std::int64_t e) { columns[starts[edges[e].row] + places[e]] = edges[e].column; });

  Array<std::int32_t> lengths(rows);
  return build_pattern(
      rows, cols,
      [&](std::int64_t i) {
        const auto first = columns.begin() + starts[i];
        const auto last = columns.begin() + starts[i + 1];
        std::sort(first, last);
        lengths[i] = static_cast<std::int32_t>(std::unique(first, last) - first);
        return lengths[i];
      },
      [&](std::int64_t i, std::int32_t* out) {
        std::copy_n(columns.begin() + starts[i], lengths[i], out);
      });
}

/// Writes `count` distinct numbers below `bound`, in rising order.
void draw_distinct(Random& random, std::int64_t count, std::int64_t bound, std::int32_t* out) {
  std::generate_n(out, count, [&] { return random.below(bound - count + 1); });
  std::sort(out, out + count);
  for (std::int32_t k = 0; k < count; ++k) {
    out[k] += k;
  }
}

constexpr std::int64_t cube_side = std::int64_t{1} << 18;
constexpr std::int64_t neighbours = 20;

using Point = std::array<std::int32_t, 3>;

Point point_of(Random random) {
  return {random.below(cube_side), random.below(cube_side), random.below(cube_side)};
}

/// The radius of a ball that holds `neighbours` of the points, with 355/113 for pi.
std::int64_t joining_radius(std::int64_t points) {
  constexpr std::int64_t volume = cube_side * cube_side * cube_side;
  const std::int64_t radius_cubed = volume / 355 * 113 / 4 * 3 * neighbours / points;
  std::int64_t radius = 0;
  for (std::int64_t bit = 2 * cube_side; bit > 0; bit /= 2) {
    if ((radius + bit) * (radius + bit) * (radius + bit) <= radius_cubed) {
      radius += bit;
    }
  }
  return radius;
}

std::int64_t squared_distance(const Point& p, const Point& q) {
  const std::int64_t x = p[0] - q[0];
  const std::int64_t y = p[1] - q[1];
  const std::int64_t z = p[2] - q[2];
  return x * x + y * y + z * z;
}

/// Descends through the quadrants, whose chances are 0.57, 0.19, 0.19 and 0.05.
Edge rmat_edge(std::int64_t scale, Random random) {
  constexpr std::uint64_t all = 1U << 16;
  constexpr std::uint64_t ends[] = {all * 57 / 100, all * 76 / 100, all * 95 / 100};
  Edge edge{0, 0};
  std::uint64_t bits = 0;
  for (std::int64_t level = 0; level < scale; ++level) {
    bits = level % 4 == 0 ? random.bits() : bits / all;
    int quadrant = 0;
    for (const std::uint64_t end : ends) {
      quadrant += static_cast<int>(bits % all >= end);
    }
    edge = {2 * edge.row + (quadrant >> 1), 2 * edge.column + (quadrant & 1)};
  }
  return edge;
}

constexpr std::int64_t circuit_band = 1000;
constexpr std::int64_t circuit_max_near = 7;
constexpr std::int64_t circuit_rails = 8;
constexpr std::int64_t circuit_rail_length = 1000000;

/// The diagonal and 1 to 7 columns near it.
class NearColumns {
 public:
  NearColumns(std::int64_t i, std::int64_t rows, Random random)
      : i_(i),
        first_(std::max<std::int64_t>(i - circuit_band, 0)),
        choices_(std::min(i + circuit_band, rows - 1) - first_),
        random_(random),
        count_(std::min<std::int64_t>(1 + random_.below(circuit_max_near), choices_)) {}

  std::int64_t size() const { return count_ + 1; }

  void write(std::int32_t* out) {
    draw_distinct(random_, count_, choices_, out);
    std::int64_t diagonal = count_;
    for (std::int64_t k = count_ - 1; k >= 0; --k) {
      const std::int64_t column = first_ + out[k];
      if (column >= i_) {
        out[k + 1] = static_cast<std::int32_t>(column + 1);
        diagonal = k;
      } else {
        out[k] = static_cast<std::int32_t>(column);
      }
    }
    out[diagonal] = static_cast<std::int32_t>(i_);
  }

 private:
  std::int64_t i_;
  std::int64_t first_;
  std::int64_t choices_;
  Random random_;
  std::int64_t count_;
};

}  // namespace

Matrix transposed_pattern(const Matrix& a) {
  Array<Edge> edges(a.nnz());
  for_each(a.rows, row_grain, [&](std::int64_t i) {
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      edges[k] = {a.columns[k], static_cast<std::int32_t>(i)};
    }
  });
  return from_edges(a.cols, a.rows, edges);
}

Matrix geometric(std::int64_t points, Random random) {
  const auto size = static_cast<double>(points);
  require_size(size, size, size * (neighbours + 1));
  const std::int64_t radius = joining_radius(points);
  const std::int64_t n = std::max<std::int64_t>(cube_side / radius, 1);
  const auto cell_of = [n](std::int64_t coordinate) { return coordinate * n / cube_side; };

  Array<Edge> members(points);
  for_each(points, row_grain, [&](std::int64_t i) {
    const Point p = point_of(random.fork(i));
    const std::int64_t cell = (cell_of(p[2]) * n + cell_of(p[1])) * n + cell_of(p[0]);
    members[i] = {static_cast<std::int32_t>(cell), static_cast<std::int32_t>(i)};
  });
  const Matrix cells = from_edges(n * n * n, points, members);
  Array<Point> sorted(points);
  for_each(points, row_grain,
           [&](std::int64_t i) { sorted[i] = point_of(random.fork(cells.columns[i])); });

  return build_pattern(points, points, [&](std::int64_t i, auto emit) {
    const Point p = sorted[i];
    const auto first = [&](int axis) { return std::max<std::int64_t>(cell_of(p[axis]) - 1, 0); };
    const auto end = [&](int axis) { return std::min(cell_of(p[axis]) + 2, n); };
    for (std::int64_t z = first(2); z < end(2); ++z) {
      for (std::int64_t y = first(1); y < end(1); ++y) {
        const std::int32_t* line = &cells.offsets[(z * n + y) * n];
        for (std::int64_t j = line[first(0)], last = line[end(0)]; j < last; ++j) {
          if (squared_distance(p, sorted[j]) <= radius * radius) {
            emit(j);
          }
        }
      }
    }
  });
}

Matrix rmat(std::int64_t scale, Random random) {
  constexpr std::int64_t edges_per_vertex = 16;
  const double size = std::ldexp(1.0, static_cast<int>(scale));
  require_size(size, size, size * edges_per_vertex);
  const std::int64_t rows = std::int64_t{1} << scale;
  Array<Edge> edges(rows * edges_per_vertex);
  for_each(rows * edges_per_vertex, element_grain,
           [&](std::int64_t e) { edges[e] = rmat_edge(scale, random.fork(e)); });
  return from_edges(rows, rows, edges);
}

Matrix uniform(std::int64_t rows, std::int64_t cols, std::int64_t k, Random random) {
  if (k > cols) {
    throw Error("a row cannot have " + std::to_string(k) + " entries in " + std::to_string(cols) +
                " columns");
  }
  require_size(static_cast<double>(rows), static_cast<double>(cols), static_cast<double>(rows * k));
  return build_pattern(
      rows, cols, [k](std::int64_t /*i*/) { return k; },
      [&](std::int64_t i, std::int32_t* out) {
        Random stream = random.fork(i);
        draw_distinct(stream, k, cols, out);
      });
}

Matrix circuit(std::int64_t rows, Random random) {
  const auto size = static_cast<double>(rows);
  require_size(size, size, size * 5);

  // A rail is the row in the middle of each eighth of the matrix.
  const std::int64_t spacing = rows / circuit_rails;
  const std::int64_t rail_count = spacing > 0 ? circuit_rails : 0;
  const std::int64_t extra = std::min(circuit_rail_length, spacing);
  std::vector<Array<std::int32_t>> rails(rail_count);
  for (auto& rail : rails) {
    rail.resize(extra + circuit_max_near + 1);
  }
  for_pieces(rail_count, [&](std::int64_t r) {
    const std::int64_t i = r * spacing + spacing / 2;
    auto& rail = rails[r];
    NearColumns near(i, rows, random.fork(i));
    near.write(rail.data());
    rail.resize(near.size() + extra);
    Random stream = random.fork(rows + r);
    std::generate(rail.begin() + near.size(), rail.end(), [&] { return stream.below(rows); });
    std::sort(rail.begin(), rail.end());
    rail.erase(std::unique(rail.begin(), rail.end()), rail.end());
  });
  const auto rail_of = [&](std::int64_t i) {
    return i < rail_count * spacing && i % spacing == spacing / 2 ? &rails[i / spacing] : nullptr;
  };

  return build_pattern(
      rows, rows,
      [&](std::int64_t i) {
        const auto* rail = rail_of(i);
        return rail ? static_cast<std::int64_t>(rail->size())
                    : NearColumns(i, rows, random.fork(i)).size();
      },
      [&](std::int64_t i, std::int32_t* out) {
        if (const auto* rail = rail_of(i)) {
          std::copy(rail->begin(), rail->end(), out);
        } else {
          NearColumns(i, rows, random.fork(i)).write(out);
        }
      });
}

}  // namespace reprosparse::generators
