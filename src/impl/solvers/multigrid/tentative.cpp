// Constants are taken as they are. Other modes are made orthonormal on each aggregate by Cholesky
// QR, whose Gram matrices are the blocks of one sparse product. Its factors R are the coarse modes.
// A mode that depends on the earlier ones there, as on two nodes, gets a column of zeros.
#include "impl/solvers/multigrid/tentative.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* modes_label = "ReproSparse::multigrid::modes";

/// Coordinates of either precision, as doubles.
struct Points {
  Dense xyz;

  REPROSPARSE_INLINE double operator()(Index node, Index axis) const {
    return xyz.scalar == ScalarKind::real32 ? widen(Strided<const float>(xyz)(node, axis))
                                            : Strided<const double>(xyz)(node, axis);
  }
};

/// An integer that falls as a number rises. It is its own inverse.
REPROSPARSE_INLINE std::uint64_t falling_key(std::uint64_t bits) {
  return bits >> 63 != 0 ? bits : bits ^ ~std::uint64_t{0} >> 1;
}

/// The maxima are the keys of the least coordinates. The sum counts those that are not finite.
struct FindCorner {
  static constexpr const char* label = "ReproSparse::multigrid::find_corner";
  Points points;

  REPROSPARSE_INLINE void operator()(Index node, Totals& totals) const {
    REPROSPARSE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double value = axis < points.xyz.cols ? points(node, axis) : 0;
      totals.maxima[axis] = larger(totals.maxima[axis], falling_key(bits_of(value)));
      totals.sums[0] += is_finite(value) ? 0 : 1;
    }
  }
};

/// Rotations are about the mesh's corner: about a far origin, they would be nearly translations.
template <class Scalar>
struct WriteRigidModes {
  static constexpr const char* label = "ReproSparse::multigrid::rigid_modes";
  Points points;
  double corner[3];
  int per_node;
  Strided<Scalar> modes;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const auto axes = static_cast<int>(points.xyz.cols);
    const Index node = row / per_node;
    const auto unknown = static_cast<int>(row - node * per_node);
    for (int mode = 0; mode < 3 * (axes - 1); ++mode) {
      double value = mode == unknown ? 1 : 0;
      const int about = axes == 2 ? 2 : mode - 3;
      if (mode >= axes && unknown < axes && unknown != about) {
        const int other = 3 - about - unknown;
        const double arm = subtract(points(node, other), corner[other]);
        value = unknown == (about + 1) % 3 ? negate(arm) : arm;
      }
      modes(row, mode) = from_double<Scalar>(value);
    }
  }
};

struct MarkAggregated {
  static constexpr const char* label = "ReproSparse::multigrid::mark_members";
  Indices aggregates;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index node) const {
    marks.set(node, aggregates[node] == Aggregates::none ? 0 : 1);
  }
};

/// Over the rows and one more.
template <class Scalar>
struct WriteTentative {
  static constexpr const char* label = "ReproSparse::multigrid::tentative";
  Indices aggregates;
  /// Absent if all nodes are members.
  Indices members_before;
  int per_node;
  Dense modes;
  Factor out;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index node = per_node == 1 ? row : row / per_node;
    const Index unknown = row - node * per_node;
    const bool is_member = row < out.pattern.rows && aggregates[node] != Aggregates::none;
    const Index length = larger<Index>(modes.cols, 1);
    const Index first =
        (members_before.or_identity(node) * per_node + (is_member ? unknown : 0)) * length;
    out.pattern.offsets.set(row, first);
    for (Index j = 0; is_member && j < length; ++j) {
      out.pattern.columns.set(first + j, modes.cols == 0 ? aggregates[node] * per_node + unknown
                                                         : aggregates[node] * length + j);
      static_cast<Scalar*>(out.values)[first + j] =
          modes.cols == 0 ? one<Scalar>() : Strided<const Scalar>(modes)(row, j);
    }
  }
};

/// Sets each aggregate's R, with R^H * R = G. Both are square blocks, stored by rows.
template <class Scalar>
struct FactorGram {
  static constexpr const char* label = "ReproSparse::multigrid::factor_gram";
  /// A mode is dependent if less than this is left of its square.
  static constexpr double least_rest = has_double_parts<Scalar> ? 0x1p-36 : 0x1p-17;
  Index size;
  const Scalar* grams;
  Scalar* factors;

  REPROSPARSE_INLINE void operator()(Index aggregate) const {
    const Scalar* const g = grams + aggregate * size * size;
    Scalar* const r = factors + aggregate * size * size;
    for (Index i = 0; i < size; ++i) {
      Scalar pivot{};
      for (Index j = 0; j < size; ++j) {
        Scalar rest = g[i * size + j];
        for (Index k = 0; j >= i && k < i; ++k) {
          rest = subtract(rest, multiply(conjugate_if(true, r[k * size + i]), r[k * size + j]));
        }
        if (j == i &&
            widen(real_part(rest)) > multiply(size_of_value(g[i * size + i]), least_rest)) {
          pivot = from_real<Scalar>(square_root(real_part(rest)));
        }
        r[i * size + j] = j == i || is_zero(pivot) ? pivot : divide(rest, pivot);
      }
    }
  }
};

/// Multiplies each row of modes by the inverse of its aggregate's R.
template <class Scalar>
struct DivideByFactor {
  static constexpr const char* label = "ReproSparse::multigrid::orthonormalise";
  Index size;
  const Scalar* factors;
  Factor t;

  REPROSPARSE_INLINE void operator()(Index member) const {
    const Scalar* const r = factors + t.pattern.columns[member * size] * size;
    Scalar* const q = static_cast<Scalar*>(t.values) + member * size;
    for (Index j = 0; j < size; ++j) {
      Scalar rest = q[j];
      for (Index k = 0; k < j; ++k) {
        rest = subtract(rest, multiply(q[k], r[k * size + j]));
      }
      q[j] = is_zero(r[j * size + j]) ? Scalar{} : divide(rest, r[j * size + j]);
    }
  }
};

Modes orthonormalise(Space space, Ranks& ranks, const RankMatrix& t, const Unknowns& rows,
                     const Unknowns& coarse) {
  const Index size = coarse.per_node;
  const RankMatrix grams = ranks.product(space, ranks.adjoint(space, t, rows, Lifetime::call), t);
  const Buffer factors =
      allocate_values(space, modes_label, t.pattern.cols * size, t.scalar, Lifetime::call);
  visit_scalar(t.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(
        space, coarse.nodes,
        FactorGram<Scalar>{size, static_cast<const Scalar*>(grams.values), factors.as<Scalar>()},
        grams.pattern.nnz * size);
    t.update_ghosts(space, factors.as<Scalar>(), size);
    for_each(space, t.pattern.nnz / size, DivideByFactor<Scalar>{size, factors.as<Scalar>(), t},
             t.pattern.nnz * size);
  });
  return {{factors.memory.get(), coarse.rows(), size, size, 1, t.scalar}, factors};
}

}  // namespace

Modes rigid_body_modes(Space space, Ranks& ranks, const Dense& coordinates, const Unknowns& rows,
                       ScalarKind scalar) {
  const Totals keys = ranks.join(reduce(space, rows.nodes, FindCorner{{coordinates}}));
  if (keys.sums[0] > 0) {
    fail("the coordinates hold a NaN or an infinity");
  }
  const auto corner = [&](int axis) { return bit_cast<double>(falling_key(keys.maxima[axis])); };
  const Vectors modes(space, modes_label, rows.rows(), 3 * (coordinates.cols - 1), scalar,
                      Lifetime::call);
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, modes.rows,
             WriteRigidModes<Scalar>{{coordinates},
                                     {corner(0), corner(1), corner(2)},
                                     rows.per_node,
                                     Strided<Scalar>(modes)});
  });
  return {modes, modes.storage};
}

Tentative tentative_prolongator(Space space, Ranks& ranks, const Aggregates& aggregates,
                                const Unknowns& rows, const Modes& modes, ScalarKind scalar,
                                Lifetime lifetime) {
  IndexBuffer members_before;
  if (aggregates.members < rows.nodes) {
    members_before =
        allocate_indices(space, modes_label, rows.nodes + 1, rows.nodes, Lifetime::call);
    for_each(space, rows.nodes, MarkAggregated{aggregates.of_node.view(), members_before.view()});
    queue_prefix_sums(space, members_before.view(), rows.nodes);
  }
  const Index length = larger<Index>(modes.vectors.cols, 1);
  RankMatrix t = RankMatrix::allocate(
      space,
      {rows.rows(), aggregates.coarse.all_rows(), aggregates.members * rows.per_node * length},
      scalar, lifetime);
  t.stats.longest_row = length;
  visit_scalar(scalar, [&](auto zero) {
    for_each(space, rows.rows() + 1,
             WriteTentative<decltype(zero)>{aggregates.of_node.view(), members_before.view(),
                                            rows.per_node, modes.vectors, t},
             t.pattern.nnz);
  });
  t = ranks.with_ghosts(space, t, aggregates.coarse);
  return {t,
          modes.are_constants() ? modes : orthonormalise(space, ranks, t, rows, aggregates.coarse)};
}

}  // namespace reprosparse::impl
