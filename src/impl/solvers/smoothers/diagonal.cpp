#include "impl/solvers/smoothers/diagonal.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* diagonal_label = "ReproSparse::preconditioner::diagonal";
constexpr Index largest_index = ~(Index{1} << 63);

template <class Scalar>
struct ScanRows {
  static constexpr const char* label = "ReproSparse::preconditioner::find_diagonal";

  struct Partial {
    /// The bits of the largest size off the diagonal. They order like it, with NaN on top.
    std::uint64_t largest;
    /// The diagonal's place plus 1, or 0 for none, or -1 if it has several copies.
    Index mark;

    REPROSPARSE_INLINE void join(const Partial& other) {
      largest = larger(largest, other.largest);
      mark = mark != 0 && other.mark != 0 ? -1 : mark | other.mark;
    }
  };

  struct Row {
    const ScanRows& of;
    Index i;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const {
      const std::uint64_t size = bits_of(size_of_value(of.values[k]));
      return of.a.columns[k] == i ? Partial{0, k + 1} : Partial{size, 0};
    }

    REPROSPARSE_INLINE void store(const Partial& found) const {
      Scalar d = found.mark > 0 ? of.values[found.mark - 1] : Scalar{};
      for (Index k = entries.begin; found.mark < 0 && k < entries.end; ++k) {
        d = of.a.columns[k] == i ? add(d, of.values[k]) : d;
      }
      if (!of.has_magnitudes) {
        of.magnitudes[i] = size_of_value(d);
      } else if (is_noise(d, of.magnitudes[i])) {
        d = {};
      }
      const double size = size_of_value(d);
      const auto largest = bit_cast<double>(found.largest);
      of.diagonal[i] = is_finite(largest) ? d : from_double<Scalar>(largest);
      // A row with no couplings makes A block triangular, so its column moves no eigenvalue.
      of.scales[i] = size == 0 || largest == 0 ? 0 : divide(1.0, square_root(size));
      // A smoother alone solves a row that its diagonal dominates this much.
      const bool is_dominant =
          multiply(largest, static_cast<double>(8 * (entries.end - entries.begin - 1))) <= size;
      of.strongest[i] = is_dominant || size == 0 ? 0 : largest;
    }
  };

  Pattern a;
  const Scalar* values;
  bool has_magnitudes;
  double* magnitudes;
  Scalar* diagonal;
  double* strongest;
  double* scales;

  REPROSPARSE_INLINE Row row(Index i) const { return {*this, i, {a.offsets[i], a.offsets[i + 1]}}; }
};

/// Maxima: from the first row that is not finite, and the first with no diagonal, to the largest
/// number; and whether a diagonal is near the limits of float.
template <class Scalar>
struct FindBadRows {
  static constexpr const char* label = "ReproSparse::preconditioner::check_rows";
  const Scalar* diagonal;
  RowNumbers number;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const double size = size_of_value(diagonal[i]);
    if (!is_finite(size)) {
      totals.raise(0, largest_index - number(i));
    } else if (size == 0) {
      totals.raise(1, largest_index - number(i));
    }
    totals.raise(2, size < 0x1p-80 || size > 0x1p80 ? 1 : 0);
  }
};

/// With s = 1 / sqrt |d|, row i is damped by half the sum of |a(i, j)| * s(i) * s(j), if that is
/// above 1. The terms are added as integers, so their order does not matter.
template <class Scalar>
struct WeighRows {
  static constexpr const char* label = "ReproSparse::preconditioner::weigh_rows";
  static constexpr double unit = 0x1p20;
  /// Where A is definite, no term is above 1.
  static constexpr double largest_term = 0x1p30;

  struct Partial {
    Index weight;

    REPROSPARSE_INLINE void join(const Partial& other) { weight += other.weight; }
  };

  struct Row {
    const WeighRows& of;
    Index i;
    Range entries;
    double scale;
    double least_strong;

    REPROSPARSE_INLINE Partial term(Index k) const {
      const Index column = of.a.columns[k];
      const double size = size_of_value(of.values[k]);
      if (of.is_coupled != nullptr) {
        // A product, since a CPU cannot foresee which couplings are strong.
        const Index is_strong = Index{size >= least_strong} & Index{size > 0};
        of.strong_columns.set(k, i + is_strong * (column - i));
      }
      const double scaled = multiply(multiply(size, scale), of.scales[column]);
      return {static_cast<std::int32_t>(scaled < largest_term ? scaled : largest_term)};
    }

    REPROSPARSE_INLINE void store(const Partial& sum) const {
      const double damping = larger(multiply(static_cast<double>(sum.weight), 0.5 / unit), 1.0);
      const Scalar d = of.diagonal[i];
      of.inverse[i] =
          is_zero(d) ? Scalar{} : divide(one<Scalar>(), multiply(d, from_double<Scalar>(damping)));
      if (of.is_coupled != nullptr) {
        of.is_coupled[i] = of.strongest[i] > 0 ? 1 : 0;
      }
    }
  };

  Pattern a;
  const Scalar* values;
  const Scalar* diagonal;
  const double* scales;
  Scalar* inverse;
  const double* strongest;
  double threshold;
  Indices strong_columns;
  std::uint32_t* is_coupled;

  REPROSPARSE_INLINE Row row(Index i) const {
    constexpr std::uint64_t infinity = 0x7ff0000000000000;
    return {*this,
            i,
            {a.offsets[i], a.offsets[i + 1]},
            multiply(scales[i], unit),
            strongest[i] > 0 ? multiply(strongest[i], threshold) : bit_cast<double>(infinity)};
  }
};

}  // namespace

Diagonal::Diagonal(Space space, const RankMatrix& a, Buffer magnitudes)
    : a_(a),
      magnitudes_(std::move(magnitudes)),
      diagonal_(space, diagonal_label, a.pattern.rows, 1, a.scalar, Lifetime::call),
      strongest_(allocate<double>(space, diagonal_label, a.pattern.rows, Lifetime::call)),
      scales_(allocate<double>(space, diagonal_label, a.pattern.cols, Lifetime::call)) {
  const bool has_magnitudes = magnitudes_.bytes > 0;
  if (!has_magnitudes) {
    magnitudes_ = allocate<double>(space, diagonal_label, a.pattern.rows, Lifetime::call);
  }
  visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    fold_rows(space, a.pattern,
              ScanRows<Scalar>{a.pattern, static_cast<const Scalar*>(a.values), has_magnitudes,
                               magnitudes_.as<double>(), diagonal_.storage.as<Scalar>(),
                               strongest_.as<double>(), scales_.as<double>()});
  });
}

bool Diagonal::check(Space space, Ranks& ranks, const Unknowns& rows) const {
  const Totals bad = ranks.join(visit_scalar(a_.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    return reduce(space, diagonal_.rows,
                  FindBadRows<Scalar>{diagonal_.storage.as<Scalar>(), RowNumbers(rows)});
  }));
  if (bad.maxima[0] > 0) {
    fail("A has a NaN or an infinity in row ", largest_index - bad.maxima[0], counted_from_zero);
  }
  if (bad.maxima[1] > 0) {
    fail("A has a zero or missing diagonal entry in row ", largest_index - bad.maxima[1],
         counted_from_zero);
  }
  return bad.maxima[2] == 0;
}

Vectors Diagonal::inverse(Space space) const {
  const Vectors result(space, diagonal_label, diagonal_.rows, 1, a_.scalar, Lifetime::plan);
  detail::update(space, {detail::EntryTerm::one_over_x,
                         Weight(1.0).as(a_.scalar),
                         diagonal_,
                         {},
                         {},
                         result,
                         result});
  return result;
}

Vectors Diagonal::damped_inverse(Space space, Lifetime lifetime, StrongCouplings* strong,
                                 double threshold) const {
  const Pattern& a = a_.pattern;
  Vectors result(space, diagonal_label, a.rows, 1, a_.scalar, lifetime);
  StrongCouplings found;
  if (strong != nullptr) {
    constexpr const char* label = "ReproSparse::multigrid::strong_couplings";
    found = {a_, allocate<std::uint32_t>(space, label, a.cols, Lifetime::call)};
    found.matrix.pattern_storage.columns =
        allocate_indices(space, label, a.nnz, a.cols, Lifetime::call);
    found.matrix.pattern.columns = found.matrix.pattern_storage.columns.view();
    found.matrix.stats.sorted = false;
    found.matrix.stats.has_repeats = true;
    *strong = found;
  }
  a_.update_ghosts(space, scales_.as<double>());
  visit_scalar(a_.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    fold_rows(space, a,
              WeighRows<Scalar>{
                  a, static_cast<const Scalar*>(a_.values), diagonal_.storage.as<Scalar>(),
                  scales_.as<double>(), result.storage.as<Scalar>(), strongest_.as<double>(),
                  threshold, found.matrix.pattern.columns, found.is_coupled.as<std::uint32_t>()});
  });
  return result;
}

}  // namespace reprosparse::impl
