// Kernels over the columns of a multivector. Neighbouring teams take the same rows of different
// columns, which may share lines of the cache. A thread starts a batch of loads at once, since
// the device needs that many in flight for its bandwidth.
#pragma once

#include "impl/launch/gpu/collectives.hpp"
#include "impl/launch/gpu/team_long_sum.hpp"

namespace reprosparse::impl::gpu {

/// A team's column, and which of that column's teams it is.
struct ColumnShare {
  Index column = 0;
  Index share;
  Index shares;

  template <class Team>
  REPROSPARSE_DEVICE ColumnShare(const Team& team, Index columns)
      : share(team.index()), shares(team.count()) {
    if (columns > 1) {
      column = share % columns;
      share /= columns;
      shares /= columns;
    }
  }
};

template <class Body>
struct Transform {
  static constexpr const char* label = Body::label;
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  static constexpr int batch = 4;
  static constexpr Index step = Index{team_size} * batch;
  using Scratch = NoScratch;

  Body body;
  Index rows;
  Index columns;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const ColumnShare own(team, columns);
    const auto column = body.column(own.column);
    const Index first = own.share * step + team.rank();
    decltype(column.load(0)) loaded[batch];
    REPROSPARSE_UNROLL
    for (Index k = 0; k < batch; ++k) {
      if (first + k * team_size < rows) {
        loaded[k] = column.load(first + k * team_size);
      }
    }
    REPROSPARSE_UNROLL
    for (Index k = 0; k < batch; ++k) {
      if (first + k * team_size < rows) {
        column.store(first + k * team_size, loaded[k]);
      }
    }
  }
};

template <class Gpu, class Body>
struct RaiseMaxima {
  static constexpr const char* label = Body::label;
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  static constexpr int batch = 8;
  static constexpr Index step = Index{team_size} * batch;
  using Scratch = NoScratch;

  Body body;
  Index rows;
  Index columns;
  std::uint64_t* maxima;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const ColumnShare own(team, columns);
    if (body.skips(own.column)) {
      return;
    }
    const auto term = body.column(own.column);
    std::uint64_t largest = 0;
    for (Index first = own.share * step + team.rank(); first < rows; first += own.shares * step) {
      REPROSPARSE_UNROLL
      for (Index k = 0; k < batch; ++k) {
        largest = larger(largest, term(smaller(first + k * team_size, rows - 1)));
      }
    }
    const auto wave = team.template group<Gpu::lanes>();
    largest = group_maximum(wave, largest);
    if (wave.lane() == 0) {
      Gpu::atomic_max(&maxima[own.column], largest);
    }
  }
};

/// A term of each of `Count` columns, which `TeamLongSum` takes for the parts of one number.
template <class Scalar, int Count>
struct TermGroup {
  Scalar terms[Count];

  friend REPROSPARSE_INLINE double part_of(const TermGroup& group, int part) {
    return impl::part_of(group.terms[part / ScalarTraits<Scalar>::parts],
                         part % ScalarTraits<Scalar>::parts);
  }
};

template <class Gpu, class Body>
struct AddExactly {
  static constexpr const char* label = Body::label;
  static constexpr int team_size = 256;
  static constexpr int group = Body::group;
  static constexpr int parts = ScalarTraits<typename Body::Scalar>::parts;
  static constexpr int teams_per_unit = group > 1 ? 2 : 4;
  using Terms = TermGroup<typename Body::Scalar, group>;
  using Scratch = TeamLongSum<Gpu, Terms, team_size, group * parts, group * parts == 1 ? 8 : 4>;
  static constexpr Index step = Scratch::step;

  Body body;
  Index rows;
  Index columns;
  LongAccumulator* sums;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& sum) const {
    const ColumnShare own(team, divide_up<Index>(columns, group));
    const Index first = own.column * group;
    if (group == 1 && body.skips(first)) {
      return;
    }
    decltype(body.column(0)) terms[group];
    REPROSPARSE_UNROLL
    for (int j = 0; j < group; ++j) {
      terms[j] = body.column(smaller(first + j, columns - 1));
    }
    sum.clear(team);
    sum.add(team, {own.share * step, rows}, own.shares * step, [&](Index i) {
      Terms found;
      REPROSPARSE_UNROLL
      for (int j = 0; j < group; ++j) {
        found.terms[j] = terms[j](i);
      }
      return found;
    });
    sum.add_to(team, sums[first * parts].words,
               static_cast<int>(smaller<Index>(group, columns - first)) * parts);
  }
};

}  // namespace reprosparse::impl::gpu
