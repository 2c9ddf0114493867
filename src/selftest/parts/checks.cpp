// Parts of a matrix, and the arithmetic on triangular factors in blocks.
#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "impl/ops/parts/block_factors.hpp"
#include "impl/ops/parts/part.hpp"
#include "selftest/blocks/problem.hpp"
#include "selftest/checks.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

constexpr int side = 3;
/// The rows of a block.
using Square = std::array<std::array<Value, side>, side>;

Row reference_part(const Row& all, Index row, Index rows, unsigned entries) {
  Row part;
  std::copy_if(all.begin(), all.end(), std::back_inserter(part), [&](const Entry& entry) {
    const Index j = entry.column;
    return ((entries & impl::below) != 0 && j < row) ||
           ((entries & impl::on_diagonal) != 0 && j == row) ||
           ((entries & impl::above) != 0 && j > row && j < rows) ||
           ((entries & impl::ghosts) != 0 && j >= rows);
  });
  if ((entries & impl::new_diagonal) != 0 &&
      std::none_of(part.begin(), part.end(), [&](const Entry& e) { return e.column == row; })) {
    part.push_back({row, 1});
  }
  return part;
}

void verify_parts(const Target& target) {
  Inputs inputs(target.scalar, 60);
  const HostMatrix a = inputs.random_matrix(40, 47, 30);
  const DeviceMatrix on_a(target, a);
  const impl::Pattern pattern = impl::pattern_of(on_a.raw());
  constexpr unsigned everything = impl::square | impl::ghosts;
  for (const unsigned entries : {impl::below | impl::new_diagonal, impl::on_diagonal | impl::above,
                                 impl::square | impl::new_diagonal, everything}) {
    HostMatrix expected{entries == everything ? a.cols : length(a.rows), {}};
    for (Index i = 0; i < length(a.rows); ++i) {
      expected.rows.push_back(reference_part(a.rows[i], i, length(a.rows), entries));
    }
    const impl::Part part(target.space, pattern, entries, Lifetime::call);
    const DeviceMatrix out(target, pattern.rows, part.pattern().cols, part.pattern().nnz);
    part.write_pattern(target.space, out.raw());
    part.gather(target.space, target.scalar, 1, on_a.raw().values, out.raw().values, true);
    require_same("a part of a matrix", out.download(), expected);
    if (impl::Part::is_whole(target.space, pattern, entries) != (entries == everything)) {
      throw Mismatch("a part of a matrix is mistaken for the whole, or the whole for a part");
    }
  }
}

Square random_square(Inputs& inputs) {
  Square square;
  for (auto& row : square) {
    std::generate(row.begin(), row.end(), [&] { return inputs.value(); });
  }
  return square;
}

Vectors flattened(const std::vector<Square>& blocks) {
  Vector values;
  for (const Square& block : blocks) {
    for (const auto& row : block) {
      values.insert(values.end(), row.begin(), row.end());
    }
  }
  return {values};
}

Value less_product(const Reference& r, Value from, Value a, Value b) {
  const Value product = r.multiply(a, b);
  return r.add(from, {-product.re, -product.im});
}

/// Gauss-Jordan elimination, on the first of the largest pivots.
Square reference_inverse(const Reference& r, Square a) {
  Square x{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int step = 0; step < side; ++step) {
    const auto best = std::max_element(a.begin() + step, a.end(), [&](auto& p, auto& q) {
      return std::fabs(p[step].re) + std::fabs(p[step].im) <
             std::fabs(q[step].re) + std::fabs(q[step].im);
    });
    std::swap(x[step], x[best - a.begin()]);
    std::swap(a[step], *best);
    const Square before = a;
    for (Square* m : {&a, &x}) {
      for (int j = 0; j < side; ++j) {
        const Value scaled = r.divide((*m)[step][j], before[step][step]);
        for (int i = 0; i < side; ++i) {
          (*m)[i][j] = i == step ? scaled : less_product(r, (*m)[i][j], before[i][step], scaled);
        }
      }
    }
  }
  return x;
}

Square reference_product(const Reference& r, const Square& a, const Square& b) {
  Square c;
  for (int m = 0; m < side; ++m) {
    for (int e = 0; e < side * side; ++e) {
      Value& sum = c[e / side][e % side];
      sum = r.add(sum, r.multiply(a[e / side][m], b[m][e % side]));
    }
  }
  return c;
}

/// A block lower bidiagonal matrix, whose rows are divided by their diagonal blocks.
void verify_block_rows(const Target& target) {
  const Reference r(target.scalar);
  Inputs inputs(target.scalar, 61);
  const DeviceMatrix graph(target, inputs.stencil(70, {-1, 0}));
  const impl::Pattern pattern = impl::pattern_of(graph.raw());
  std::vector<Square> blocks(pattern.nnz);
  std::generate(blocks.begin(), blocks.end(), [&] { return random_square(inputs); });
  std::vector<Square> inverses;
  std::vector<Square> scaled;
  for (Index k = 0; k < pattern.nnz; k += 2) {
    inverses.push_back(reference_inverse(r, blocks[k]));
    if (k > 0) {
      scaled.push_back(reference_product(r, inverses.back(), blocks[k - 1]));
    }
  }
  const DeviceVectors values(target, flattened(blocks));
  const DeviceVectors on_inverses(target, flattened(std::vector<Square>(inverses.size())));
  const DeviceVectors on_scaled(target, flattened(std::vector<Square>(scaled.size())));
  {
    const FloatEnvironment application(target.modes);
    const impl::Part diagonal(target.space, pattern, impl::on_diagonal, Lifetime::call);
    const impl::Part rest(target.space, pattern, impl::below, Lifetime::call);
    impl::invert_block_rows(target.space, target.scalar, diagonal.pattern(), side,
                            diagonal.sources(), values.raw().data, on_inverses.raw().data);
    impl::scale_block_rows(target.space, target.scalar, rest.pattern(), side, rest.sources(),
                           on_inverses.raw().data, values.raw().data, on_scaled.raw().data);
  }
  require_same("the inverses of blocks", on_inverses.download(), flattened(inverses));
  require_same("scaled block rows", on_scaled.download(), flattened(scaled));
}

/// Block (row, column) of L * D^-1 or D * U, where D has the unit lower triangles of the diagonal
/// blocks. `at` gives the LU in scalars.
template <class At>
Square reference_factor_block(const Reference& r, Index row, Index column, const At& at) {
  Square block;
  const Index top = row * side;
  const Index left = column * side;
  for (int i = 0; i < side; ++i) {
    for (int j = side - 1; j >= 0; --j) {
      Value& value = block[i][j];
      const auto upper = [&](int m) { return top + m <= left + j; };
      value = column < row || upper(i) ? at(top + i, left + j) : Value();
      for (int m = 0; m < side; ++m) {
        if (column < row && m > j) {
          value = less_product(r, value, block[i][m], at(left + m, left + j));
        } else if (column >= row && m < i && upper(m)) {
          value = r.add(value, r.multiply(at(top + i, top + m), at(top + m, left + j)));
        }
      }
    }
  }
  return block;
}

void verify_block_factors(const Target& target) {
  const Reference r(target.scalar);
  Inputs inputs(target.scalar, 62);
  const HostMatrix graph = inputs.stencil(30, {-7, -1, 0, 2});
  const HostMatrix lu = with_blocks(inputs, graph, side, side);
  const auto at = [&](Index i, Index j) {
    const Row& row = lu.rows[i];
    return std::find_if(row.begin(), row.end(), [&](auto& e) { return e.column == j; })->value;
  };
  std::vector<Square> expected;
  for (Index row = 0; row < length(graph.rows); ++row) {
    for (const Entry& entry : graph.rows[row]) {
      expected.push_back(reference_factor_block(r, row, entry.column, at));
    }
  }
  const DeviceMatrix on_graph(target, graph);
  const DeviceMatrix scalars(target, lu);
  const DeviceVectors out(target, flattened(std::vector<Square>(expected.size())));
  {
    const FloatEnvironment application(target.modes);
    impl::make_block_factors(target.space, target.scalar, impl::pattern_of(on_graph.raw()), side,
                             scalars.raw().values, out.raw().data);
  }
  require_same("factors in blocks", out.download(), flattened(expected));
}

void verify_raised_pivots(const Target& target) {
  Inputs inputs(target.scalar, 63);
  Vectors values = inputs.vectors(4, 1);
  const DeviceVectors on_values(target, values);
  const DeviceVectors factors(target, {{-0.0, 0, 1, 0}});
  {
    const FloatEnvironment application(target.modes);
    const DeviceMatrix diagonals(target, HostMatrix{4, {{{0, 1}, {2, 1}, {3, 1}}}});
    impl::raise_zero_pivots(target.space, target.scalar, 3, diagonals.raw().columns,
                            factors.raw().data, on_values.raw().data);
    target.space.backend->fence(target.space);
  }
  for (const Index k : {0, 3}) {
    values[0][k] = Reference(target.scalar).add(values[0][k], 1e6);
  }
  require_same("raised pivots", on_values.download(), values);
}

}  // namespace

void add_parts_checks(Checks& checks) {
  checks.insert(checks.end(), {{"parts/selections", verify_parts},
                               {"parts/block_rows", verify_block_rows},
                               {"parts/block_factors", verify_block_factors},
                               {"parts/raised_pivots", verify_raised_pivots}});
}

}  // namespace reprosparse::checking
