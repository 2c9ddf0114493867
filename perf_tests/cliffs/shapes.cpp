#include "cliffs/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "selftest/reference.hpp"

namespace reprosparse::perf {
namespace {

using checking::Row;
using checking::splitmix;

Index drawn(Index i, Index k, Index below) {
  return static_cast<Index>(splitmix(splitmix(i) + k) % static_cast<std::uint64_t>(below));
}

/// Row i has `length(i)` entries, at `column(i, k)` in that order. Negative columns are left out.
template <class Length, class Column>
HostMatrix unsorted(Index rows, Index cols, const Length& length, const Column& column) {
  HostMatrix a{cols, std::vector<Row>(rows)};
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k < length(i); ++k) {
      if (const Index j = column(i, k); j >= 0 && j < cols) {
        a.rows[i].push_back({j, static_cast<double>(drawn(i + 1, k, 1 << 30)) * 0x1p-29 - 0.99});
      }
    }
  }
  return a;
}

template <class Length, class Column>
HostMatrix sorted(Index rows, Index cols, const Length& length, const Column& column) {
  HostMatrix a = unsorted(rows, cols, length, column);
  for (Row& row : a.rows) {
    std::stable_sort(row.begin(), row.end(), [](auto& x, auto& y) { return x.column < y.column; });
  }
  return a;
}

auto each(Index length) {
  return [length](Index /*row*/) { return length; };
}

HostMatrix band(Index n, Index width = 3) {
  return sorted(n, n, each(width), [=](Index i, Index k) { return i + k - width / 2; });
}

/// Row i has columns `i * length` onwards.
HostMatrix blocks(Index rows, Index length) {
  return sorted(rows, rows * length, each(length),
                [=](Index i, Index k) { return i * length + k; });
}

HostMatrix dense(Index rows, Index cols) {
  return sorted(rows, cols, each(cols), [](Index /*i*/, Index k) { return k; });
}

HostMatrix scattered(Index rows, Index cols, Index length) {
  return sorted(rows, cols, each(length),
                [=](Index i, Index k) { return k * (cols / length) + drawn(i, k, cols / length); });
}

HostMatrix aggregates(Index n, Index size) {
  return sorted(n, n / size + 1, each(1), [=](Index i, Index /*k*/) { return i / size; });
}

/// A band whose first rows have `length` entries, evenly spread.
HostMatrix with_long_rows(Index n, Index count, Index length) {
  return sorted(
      n, n, [=](Index i) { return i < count ? length : 3; },
      [=](Index i, Index k) { return i < count ? k * (n / length) : i + k - 1; });
}

/// Each row of the product has `keys` columns at the given stride, and two terms for each.
Factors strided(Index n, Index keys, Index stride) {
  const auto column = [=](Index /*i*/, Index k) { return k * stride; };
  return {dense(3 * n / keys + 1, 2), sorted(2, keys * stride, each(keys), column)};
}

HostMatrix brick(Index n) {
  Index side = 2;
  while (side * side * side < n) {
    ++side;
  }
  const Index rows = side * side * side;
  return sorted(rows, rows, each(27), [=](Index i, Index k) {
    return i + (k % 3 - 1) + (k / 3 % 3 - 1) * side + (k / 9 - 1) * side * side;
  });
}

/// Each entry becomes a dense block.
HostMatrix with_blocks(const HostMatrix& graph, Index height, Index width) {
  return unsorted(
      checking::length(graph.rows) * height, graph.cols * width,
      [&](Index i) { return checking::length(graph.rows[i / height]) * width; },
      [&](Index i, Index k) {
        return graph.rows[i / height][k / width].column * width + k % width;
      });
}

}  // namespace

std::vector<Shape<Factors>> spgemm_shapes(Index n) {
  const auto at_random = [=](Index i, Index k) { return drawn(i, k, n); };
  const auto falling = [](Index i, Index k) { return i + 4000 - k; };
  const auto twice = [](Index i, Index k) { return i + k / 2; };
  const SpgemmOptions left{Mode::transpose, Mode::normal, {}};
  const SpgemmOptions right{Mode::normal, Mode::transpose, {}};
  std::vector<Shape<Factors>> shapes;
  const auto add = [&](const std::string& name, auto make) { shapes.push_back({name, make}); };
  add("tridiagonal_squared", [=] { return Factors{band(n), band(n)}; });
  // Ordinary too. It shows what cache misses alone cost.
  add("scattered_squared", [=] { return Factors{scattered(n, n, 3), scattered(n, n, 3)}; });
  add("row_x_tridiagonal", [=] { return Factors{dense(1, n), band(n)}; });
  add("row_x_scattered", [=] { return Factors{dense(1, n), scattered(n, n, 3)}; });
  add("row_x_wide", [=] { return Factors{dense(1, n), scattered(n, 2'000'000'000, 3)}; });
  add("row_x_aggregates", [=] { return Factors{dense(1, 4 * n), aggregates(4 * n, 27)}; });
  add("row_x_dense", [=] { return Factors{dense(1, n / 100), dense(n / 100, 600)}; });
  add("row_x_column", [=] { return Factors{dense(1, 3 * n), dense(3 * n, 1)}; });
  add("column_x_row", [=] { return Factors{dense(n / 200, 1), dense(1, 1200)}; });
  add("10_long_rows", [=] { return Factors{blocks(10, n / 10), band(n)}; });
  add("100_long_rows", [=] { return Factors{blocks(100, n / 100), band(n)}; });
  add("1000_long_rows", [=] { return Factors{scattered(1000, n, n / 500), band(n)}; });
  add("1000_medium_rows", [=] {
    return Factors{scattered(1000, n, n / 1000), scattered(n, n / 5, 3)};
  });
  add("1000_wide_rows", [=] {
    return Factors{scattered(1000, n, n / 1000), scattered(n, 2'000'000'000, 3)};
  });
  add("1000_block_rows", [=] { return Factors{blocks(1000, n / 1000), band(n / 1000 * 1000)}; });
  add("band_with_a_hub", [=] { return Factors{with_long_rows(n, 1, n), band(n)}; });
  add("adjacent_long_rows", [=] { return Factors{with_long_rows(n, 200, n / 100), band(n)}; });
  add("few_x_huge_rows", [=] { return Factors{dense(2, 3), scattered(3, 20 * n, n)}; });
  add("wide_rows", [=] {
    return Factors{scattered(n / 600, 4000, 40), scattered(4000, 2'000'000'000, 100)};
  });
  for (const Index keys : {400, 10'000}) {
    for (const Index stride : {1024, 10'946, 46'368}) {
      add(std::to_string(keys) + "_keys_at_stride_" + std::to_string(stride),
          [=] { return strided(n, keys, stride); });
    }
  }
  add("row_x_unsorted", [=] { return Factors{dense(1, n), unsorted(n, n, each(3), at_random)}; });
  add("falling_rows", [=] {
    return Factors{band(n / 2000), unsorted(n / 2000, n + 4000, each(4000), falling)};
  });
  add("duplicates", [=] { return Factors{band(n / 20, 9), sorted(n / 20, n, each(20), twice)}; });
  add("column_transposed", [=] { return Factors{dense(n, 1), band(n), left}; });
  const auto times_transpose = [=](Index cols, bool shares_arrays) {
    const HostMatrix x = scattered(n / 4, cols, 12);
    return Factors{x, x, right, shares_arrays};
  };
  add("wide_x_its_transpose", [=] { return times_transpose(2'000'000'000, true); });
  add("sparse_x_its_transpose", [=] { return times_transpose(20 * n, true); });
  add("wide_x_copy_transposed", [=] { return times_transpose(2'000'000'000, false); });
  return shapes;
}

std::vector<Shape<HostMatrix>> spmv_shapes(Index n) {
  return {{"tridiagonal", [=] { return band(2 * n); }},
          {"one_row", [=] { return dense(1, 6 * n); }},
          {"one_column", [=] { return dense(6 * n, 1); }},
          {"band_with_a_hub", [=] { return with_long_rows(2 * n, 1, 2 * n); }},
          {"adjacent_long_rows", [=] { return with_long_rows(n, 300, n / 100); }}};
}

std::vector<Shape<HostMatrix>> exact_shapes(Index n) {
  // The first tier of an exact sum can prove none of these rows.
  const auto with_infinity = [](HostMatrix a) {
    a.rows[0][0].value = std::numeric_limits<double>::infinity();
    return a;
  };
  const auto cancelling = [](HostMatrix a) {
    Row& row = a.rows[0];
    for (Index k = 0, half = checking::length(row) / 2; k < half; ++k) {
      row[k].value = std::ldexp(row[k].value.re, static_cast<int>(drawn(0, k, 400)));
      row[half + k].value = -row[k].value.re;
    }
    return a;
  };
  const auto all_nan = [](HostMatrix a) {
    for (Row& row : a.rows) {
      row[0].value = std::numeric_limits<double>::quiet_NaN();
    }
    return a;
  };
  return {{"tridiagonal", [=] { return band(2 * n); }},
          {"band_with_a_hub", [=] { return with_long_rows(2 * n, 1, n); }},
          {"hub_with_an_infinity", [=] { return with_infinity(with_long_rows(2 * n, 1, n)); }},
          {"hub_that_cancels", [=] { return cancelling(with_long_rows(2 * n, 1, n)); }},
          {"nan_in_every_row", [=] { return all_nan(band(2 * n)); }}};
}

std::vector<Shape<HostMatrix>> transpose_shapes(Index n) {
  return {{"band", [=] { return band(n, 4); }},
          {"scattered", [=] { return scattered(n, n, 4); }},
          {"aggregates", [=] { return aggregates(4 * n, 27); }},
          {"one_row", [=] { return dense(1, 4 * n); }},
          {"one_column", [=] { return dense(4 * n, 1); }}};
}

std::vector<Shape<Factors>> jacobi_shapes(Index n) {
  const auto with_aggregates = [](const HostMatrix& a, Index size) {
    return Factors{a, aggregates(a.cols, size)};
  };
  const auto ragged = [=] {
    return sorted(
        n, n, [](Index i) { return 2 + drawn(1, i, 4); },
        [=](Index i, Index k) { return (i + 7 * k + drawn(i, k, 7)) % n; });
  };
  return {{"brick27", [=] { return with_aggregates(brick(n / 8), 27); }},
          {"tridiagonal", [=] { return with_aggregates(band(n), 3); }},
          {"ragged", [=] { return with_aggregates(ragged(), 5); }},
          {"band_with_a_hub", [=] { return with_aggregates(with_long_rows(n, 1, n), 3); }}};
}

std::vector<Shape<BlockFactors>> block_shapes(Index n) {
  const auto with_unknowns = [=](int fine, int coarse) {
    const HostMatrix mesh = brick(n / 32);
    const HostMatrix p =
        sorted(mesh.cols, mesh.cols / 27 + 4, each(4), [](Index i, Index k) { return i / 27 + k; });
    return BlockFactors{with_blocks(mesh, fine, fine), with_blocks(p, fine, coarse), fine, coarse};
  };
  return {{"3x6", [=] { return with_unknowns(3, 6); }},
          {"2x3", [=] { return with_unknowns(2, 3); }}};
}

}  // namespace reprosparse::perf
