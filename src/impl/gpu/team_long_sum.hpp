// The second tier of an exact sum (exact.hpp) for a long row, by a whole team.
#pragma once

#include "impl/exact.hpp"
#include "impl/operands.hpp"

namespace reprosparse::impl::gpu {

/// Adds one part of every `stride`-th term to `total`.
template <class Gpu, class Term>
REPROSPARSE_DEVICE_OUT_OF_LINE void add_share(Range terms, int stride, const Term term, int part,
                                              LongAccumulator* total) {
  LongAccumulator own{};
  Index added = 0;
  REPROSPARSE_NO_UNROLL
  for (Index k = terms.begin; k < terms.end; k += stride) {
    own.add(part_of(term(k), part));
    if (++added % LongAccumulator::terms_between_carries == 0) {
      own.carry();
    }
  }
  own.carry();
  REPROSPARSE_NO_UNROLL
  for (int word = 0; word < LongAccumulator::size; ++word) {
    if (own.words[word] != 0) {
      Gpu::atomic_add(&total->words[word], own.words[word]);
    }
  }
}

/// It lives in scratch, and can be used again at once.
template <class Gpu, class Scalar, int TeamSize>
struct TeamLongSum {
  static constexpr int parts = ScalarTraits<Scalar>::parts;
  static_assert(LongAccumulator::size <= TeamSize);

  LongAccumulator total;

  /// The exact sum of `term(k)` over `terms`, in the team's first thread.
  template <class Team, class Term>
  REPROSPARSE_DEVICE Scalar operator()(const Team& team, Range terms, const Term& term) {
    RealOf<Scalar> rounded[parts] = {};
    REPROSPARSE_UNROLL
    for (int part = 0; part < parts; ++part) {
      if (team.rank() < LongAccumulator::size) {
        total.words[team.rank()] = 0;
      }
      team.barrier();
      add_share<Gpu>({terms.begin + team.rank(), terms.end}, TeamSize, term, part, &total);
      team.barrier();
      if (team.rank() == 0) {
        rounded[part] = total.template round<RealOf<Scalar>>();
      }
      team.barrier();
    }
    return bit_cast<Scalar>(rounded);
  }
};

}  // namespace reprosparse::impl::gpu
