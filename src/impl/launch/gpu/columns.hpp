// Kernels over the columns of a multivector. Neighbouring teams take the same rows of different
// columns, which may share lines of the cache. A thread starts a batch of loads at once, since
// the device needs that many in flight for its bandwidth.
#pragma once

#include <utility>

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
  using Loaded = decltype(std::declval<Body>().column(0).load(0));
  // On an H100, full occupancy with short batches is 7% faster than half with longer ones.
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = sizeof(Loaded) <= 32 ? 8 : 4;
  static constexpr int batch = sizeof(Loaded) <= 16 ? 4 : 2;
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
    Loaded loaded[batch];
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

template <class Gpu, class Body>
struct AddExactly {
  static constexpr const char* label = Body::label;
  static constexpr int parts = ScalarTraits<typename Body::Scalar>::parts;
  static constexpr int team_size = 256;
  /// With more, a dot's batch no longer fits in registers.
  static constexpr int teams_per_unit = 3;
  using Scratch = TeamLongSum<Gpu, typename Body::Scalar, team_size, 8 / parts>;
  static constexpr Index step = Scratch::step;

  Body body;
  Index rows;
  Index columns;
  LongAccumulator* sums;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& sum) const {
    const ColumnShare own(team, columns);
    if (!body.skips(own.column)) {
      sum.clear(team);
      sum.add(team, {own.share * step, rows}, own.shares * step, body.column(own.column));
      sum.add_to(team, sums[own.column * parts].words);
    }
  }
};

/// An exact `sum_rows` of long rows, such as the columns of a dense matrix.
template <class Gpu, class Body>
struct WavePerRow {
  using Scalar = typename Body::Scalar;
  static constexpr const char* label = Body::label;
  static constexpr int team_size = Gpu::lanes;
  static constexpr int teams_per_unit = 1024 / team_size;
  static constexpr int batch = 8 / ScalarTraits<Scalar>::parts;
  static constexpr Index least_mean_terms = 1024;
  using Scratch = TeamLongSum<Gpu, Scalar, team_size>;

  Body body;
  Index rows;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& long_sum) const {
    const Index row = team.index() % rows;
    const Index vector = team.index() / rows;
    const Range entries = body.entries(row);
    const auto term = body.terms(row, vector);
    ExactPartial<Scalar> partial{};
    Index k = entries.begin + team.rank();
    for (; k + Index{batch - 1} * team_size < entries.end; k += Index{batch} * team_size) {
      Scalar terms[batch];
      REPROSPARSE_UNROLL
      for (Index j = 0; j < batch; ++j) {
        terms[j] = term(k + j * team_size);
      }
      REPROSPARSE_UNROLL
      for (const Scalar loaded : terms) {
        partial.add(loaded);
      }
    }
    for (; k < entries.end; k += team_size) {
      partial.add(term(k));
    }
    const auto wave = team.template group<team_size>();
    for (int distance = team_size / 2; distance > 0; distance /= 2) {
      partial.merge(wave.shuffle_xor(partial, distance));
    }
    Scalar sum{};
    if (wave.ballot(!partial.round(sum)) != 0) {
      sum = long_sum(team, entries, term);
    }
    if (team.rank() == 0) {
      body.store(row, vector, sum);
    }
  }
};

}  // namespace reprosparse::impl::gpu
