// Ranks pool an array by each writing its own parts over zeros, and adding the words.
#include "impl/solvers/multigrid/dense_inverse.hpp"

#include "impl/launch/launch.hpp"
#include "impl/solvers/multigrid/gpu/invert_in_team.hpp"

namespace reprosparse::impl {
namespace {

constexpr const char* inverse_label = "ReproSparse::multigrid::dense_inverse";

Index words_of(const Buffer& buffer) { return static_cast<Index>(buffer.bytes / 8); }

Buffer allocate_words(Space space, Index count, std::size_t size, Lifetime lifetime) {
  return allocate<Index>(space, inverse_label, divide_up<Index>(count * size, 8), lifetime);
}

void clear_words(Space space, const Buffer& buffer) {
  fill_indices(space, {buffer.memory.get(), true}, words_of(buffer), 0);
}

struct ListNumbers {
  static constexpr const char* label = "ReproSparse::multigrid::list_numbers";
  RowNumbers number;
  Index* own;

  REPROSPARSE_INLINE void operator()(Index i) const { own[i] = number(i); }
};

/// Over the rows of all ranks in turn.
struct PlaceDenseRows {
  static constexpr const char* label = "ReproSparse::multigrid::place_rows";
  const Index* numbers;
  Index size;
  Range own;
  Index* places;
  Index* sources;

  REPROSPARSE_INLINE void operator()(Index i) const {
    Index before = 0;
    for (Index j = 0; j < size; ++j) {
      before += numbers[j] < numbers[i] ? 1 : 0;
    }
    sources[before] = i;
    if (i >= own.begin && i < own.end) {
      places[i - own.begin] = before;
    }
  }
};

template <class Scalar>
struct WriteDenseRows {
  static constexpr const char* label = "ReproSparse::multigrid::dense_rows";
  Factor a;
  bool may_repeat;
  const double* magnitudes;
  const Index* places;
  Index size;
  Scalar* dense;
  double* all_magnitudes;

  /// A row's entries are shared out, unless some may be duplicates, which are added in order.
  REPROSPARSE_INLINE void operator()(Index share) const {
    const Index i = share / size;
    const Index place = share - i * size;
    const Index begin = a.pattern.offsets[i] + place;
    const Index end = a.pattern.offsets[i + 1];
    if (place == 0) {
      all_magnitudes[places[i]] = magnitudes[i];
    }
    for (Index k = begin; k < end && (may_repeat ? place == 0 : k == begin); ++k) {
      Scalar& entry = dense[places[i] * size + places[a.pattern.columns[k]]];
      entry = add(entry, static_cast<const Scalar*>(a.values)[k]);
    }
  }
};

template <class Value>
struct ApplyInverse {
  static constexpr const char* label = "ReproSparse::multigrid::coarse_solve";
  using Scalar = Value;

  struct Terms {
    const Scalar* row;
    const Index* sources;
    Strided<const Scalar> b;

    REPROSPARSE_INLINE Scalar operator()(Index j) const {
      return multiply(row[j], b(sources[j], 0));
    }
  };

  const Scalar* inverse;
  const Index* places;
  const Index* sources;
  Index size;
  Strided<const Scalar> b;
  Strided<Scalar> x;

  REPROSPARSE_INLINE Range entries(Index /*row*/) const { return {0, size}; }
  REPROSPARSE_INLINE Terms terms(Index row, Index /*vector*/) const {
    return {inverse + places[row] * size, sources, b};
  }
  REPROSPARSE_INLINE void store(Index row, Index /*vector*/, Scalar sum) const {
    x(row, 0) = canonical(sum);
  }
};

}  // namespace

DenseInverse::DenseInverse(Space space, Ranks& all_ranks, const RankMatrix& a, const Unknowns& rows,
                           const double* magnitudes)
    : ranks_(all_ranks.join({{rows.nodes > 0 ? 1U : 0U}, {}}).sums[0] > 1 ? &all_ranks
                                                                          : &one_device()),
      size_(ranks_->is_alone() ? rows.rows() : rows.all_rows()),
      first_row_(ranks_->count_before(rows.rows())),
      places_(allocate<Index>(space, inverse_label, a.pattern.cols, Lifetime::plan)),
      sources_(allocate<Index>(space, inverse_label, size_, Lifetime::plan)),
      inverse_(allocate_words(space, size_ * size_, size_of(a.scalar), Lifetime::plan)),
      whole_b_(allocate_words(space, ranks_->is_alone() ? 0 : size_, size_of(a.scalar),
                              Lifetime::plan)) {
  if (size_ == 0) {
    return;
  }
  Ranks& ranks = *ranks_;
  const Buffer numbers = zeroed_counters(space, inverse_label, size_);
  for_each(space, rows.rows(), ListNumbers{RowNumbers(rows), numbers.as<Index>() + first_row_});
  ranks.add(space, numbers.as<Index>(), size_);
  for_each(space, size_,
           PlaceDenseRows{numbers.as<Index>(),
                          size_,
                          {first_row_, first_row_ + rows.rows()},
                          places_.as<Index>(),
                          sources_.as<Index>()});
  if (!ranks.is_alone()) {
    a.update_ghosts(space, places_.as<Index>());
  }

  clear_words(space, inverse_);
  const Buffer all_magnitudes = zeroed_counters(space, inverse_label, size_);
  visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, rows.rows() * size_,
             WriteDenseRows<Scalar>{a, !a.stats.sorted || a.stats.has_repeats, magnitudes,
                                    places_.as<Index>(), size_, inverse_.as<Scalar>(),
                                    all_magnitudes.as<double>()});
    ranks.add(space, inverse_.as<Index>(), words_of(inverse_));
    ranks.add(space, all_magnitudes.as<Index>(), size_);
    with_launcher(space, [&](auto launcher) {
      invert(launcher, DenseMatrix<Scalar>{inverse_.as<Scalar>(), static_cast<int>(size_),
                                           all_magnitudes.as<double>()});
    });
  });
}

void DenseInverse::apply(Space space, const Dense& b, const Dense& x) const {
  Dense whole = b;
  if (!ranks_->is_alone()) {
    whole = {whole_b_.memory.get(), size_, 1, 1, 0, b.scalar};
    clear_words(space, whole_b_);
    scale(space, 1.0, b, transpose_of(columns_of(transpose_of(whole), first_row_, b.rows)));
    ranks_->add(space, whole_b_.as<Index>(), words_of(whole_b_));
  }
  visit_scalar(b.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    sum_rows<Summation::ordered>(
        space, {x.rows, x.rows * size_},
        ApplyInverse<Scalar>{inverse_.as<Scalar>(), places_.as<Index>(), sources_.as<Index>(),
                             size_, Strided<const Scalar>(whole), Strided<Scalar>(x)});
  });
}

}  // namespace reprosparse::impl
