#include "impl/ops/parts/block_factors.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct RaiseZeroPivots {
  static constexpr const char* label = "ReproSparse::spiluk::raise_pivots";
  Indices diagonals;
  const Scalar* factors;
  Scalar* values;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index k = diagonals[row];
    if (is_zero(factors[k])) {
      values[k] = add(values[k], from_double<Scalar>(1e6));
    }
  }
};

/// With D the unit lower triangles of the diagonal blocks, this forms L * D^-1 and D * U.
template <class Scalar>
struct MakeBlockFactors {
  static constexpr const char* label = "ReproSparse::spiluk::block_factors";
  Pattern blocks;
  Index size;
  const Scalar* scalars;
  Scalar* out;

  /// Element (i, j) of block k, which is in this row.
  REPROSPARSE_INLINE Scalar at(Index row, Index k, Index i, Index j) const {
    const Index first = blocks.offsets[row];
    return scalars[(first * size + i * (blocks.offsets[row + 1] - first) + k - first) * size + j];
  }

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    const Index column = blocks.columns[k];
    const Index pivot_row = smaller(row, column);
    const Index pivot = blocks.columns.lower_bound(blocks.offsets[pivot_row],
                                                   blocks.offsets[pivot_row + 1], pivot_row);
    for (Index i = 0; i < size; ++i) {
      Scalar* const line = out + (k * size + i) * size;
      for (Index j = size - 1; j >= 0; --j) {
        Scalar value = column == row && j < i ? Scalar{} : at(row, k, i, j);
        if (column < row) {
          for (Index m = j + 1; m < size; ++m) {
            value = subtract(value, multiply(line[m], at(column, pivot, m, j)));
          }
        } else {
          for (Index m = 0; m < i && (column > row || m <= j); ++m) {
            value = add(value, multiply(at(row, pivot, i, m), at(row, k, m, j)));
          }
        }
        line[j] = canonical(value);
      }
    }
  }
};

template <class Scalar>
struct InvertBlockRows {
  static constexpr const char* label = "ReproSparse::sptrsv::invert_blocks";
  Pattern diagonal;
  Index size;
  Indices sources;
  const Scalar* values;
  Scalar* work;
  Scalar* inverses;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index entries = size * size;
    Scalar* const a = work + row * entries;
    Scalar* const x = inverses + row * entries;
    for (Index e = 0; e < entries; ++e) {
      a[e] = Scalar{};
      for (Index k = diagonal.offsets[row]; k < diagonal.offsets[row + 1]; ++k) {
        a[e] = add(a[e], values[sources[k] * entries + e]);
      }
      x[e] = e % (size + 1) == 0 ? one<Scalar>() : Scalar{};
    }
    for (Index step = 0; step < size; ++step) {
      Index best = step;
      for (Index i = step + 1; i < size; ++i) {
        best = size_of_value(a[i * size + step]) > size_of_value(a[best * size + step]) ? i : best;
      }
      const Scalar pivot = a[best * size + step];
      raise_row(a, step, best, pivot);
      raise_row(x, step, best, pivot);
      for (Index i = 0; i < size; ++i) {
        const Scalar factor = a[i * size + step];
        for (Index j = 0; j < size && i != step; ++j) {
          a[i * size + j] = subtract(a[i * size + j], multiply(factor, a[step * size + j]));
          x[i * size + j] = subtract(x[i * size + j], multiply(factor, x[step * size + j]));
        }
      }
    }
  }

  /// Exchanges two rows, and divides the one that ends up at `step`.
  REPROSPARSE_INLINE void raise_row(Scalar* m, Index step, Index from, Scalar pivot) const {
    for (Index j = 0; j < size; ++j) {
      const Scalar value = m[from * size + j];
      m[from * size + j] = m[step * size + j];
      m[step * size + j] = divide(value, pivot);
    }
  }
};

template <class Scalar>
struct ScaleBlockRows {
  static constexpr const char* label = "ReproSparse::sptrsv::scale_blocks";
  Index size;
  Indices sources;
  const Scalar* inverses;
  const Scalar* values;
  Scalar* out;

  REPROSPARSE_INLINE void operator()(Index row, Index k) const {
    const Scalar* const left = inverses + row * size * size;
    const Scalar* const right = values + sources[k] * size * size;
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < size; ++j) {
        Scalar sum{};
        for (Index m = 0; m < size; ++m) {
          sum = add(sum, multiply(left[i * size + m], right[m * size + j]));
        }
        out[(k * size + i) * size + j] = sum;
      }
    }
  }
};

}  // namespace

void raise_zero_pivots(Space space, ScalarKind scalar, Index rows, Indices diagonals,
                       const void* factors, void* values) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, rows,
             RaiseZeroPivots<Scalar>{diagonals, static_cast<const Scalar*>(factors),
                                     static_cast<Scalar*>(values)});
  });
}

void make_block_factors(Space space, ScalarKind scalar, const Pattern& blocks, int block,
                        const void* scalars, void* out) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each_entry(space, blocks,
                   MakeBlockFactors<Scalar>{blocks, block, static_cast<const Scalar*>(scalars),
                                            static_cast<Scalar*>(out)});
  });
}

void invert_block_rows(Space space, ScalarKind scalar, const Pattern& diagonal, int block,
                       Indices sources, const void* values, void* inverses) {
  const Index entries = diagonal.rows * block * block;
  const Buffer work =
      allocate_values(space, "ReproSparse::sptrsv::blocks", entries, scalar, Lifetime::call);
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, diagonal.rows,
             InvertBlockRows<Scalar>{diagonal, block, sources, static_cast<const Scalar*>(values),
                                     work.as<Scalar>(), static_cast<Scalar*>(inverses)},
             entries * block);
  });
}

void scale_block_rows(Space space, ScalarKind scalar, const Pattern& a, int block, Indices sources,
                      const void* inverses, const void* values, void* out) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each_entry(
        space, a,
        ScaleBlockRows<Scalar>{block, sources, static_cast<const Scalar*>(inverses),
                               static_cast<const Scalar*>(values), static_cast<Scalar*>(out)});
  });
}

}  // namespace reprosparse::impl
