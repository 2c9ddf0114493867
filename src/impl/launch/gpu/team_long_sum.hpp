// An exact sum of any terms by a whole team, into a `LongAccumulator` (exact.hpp).
//
// Each thread keeps its sum in three doubles with error-free additions. What does not fit there,
// and at the end the doubles themselves, go to the team's accumulator by integer atomics.
#pragma once

#include <cstdint>

#include "impl/numerics/exact.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu {

/// One thread's share of an exact sum. All zeros is the empty sum.
template <class Gpu>
struct Expansion {
  double levels[3];
  /// The sum of the infinities and NaNs, which would all contend for one word.
  double non_finite;

  REPROSPARSE_DEVICE void add(double term, LongAccumulator& overflow) {
    // Larger terms could overflow on the way; NaN fails the test too.
    if (magnitude(term) < 0x1p960) {
      term = add_with_error(levels[1], add_with_error(levels[0], term));
      if (term == 0) {
        return;
      }
      term = add_with_error(levels[2], term);
    } else if (!is_finite(term)) {
      non_finite = impl::add(non_finite, term);
      return;
    }
    spill(term, overflow);
  }

  template <class Wave>
  REPROSPARSE_DEVICE void flush(const Wave& wave, LongAccumulator& overflow) {
    REPROSPARSE_NO_UNROLL
    for (int distance = Wave::width / 2; distance > 0; distance /= 2) {
      const Expansion other = wave.shuffle_xor(*this, distance);
      REPROSPARSE_UNROLL
      for (const double level : other.levels) {
        add(wave.lane() < distance ? level : 0.0, overflow);
      }
      non_finite = impl::add(non_finite, other.non_finite);
    }
    REPROSPARSE_UNROLL
    for (const double level : levels) {
      spill(wave.lane() == 0 ? level : 0.0, overflow);
    }
    spill(wave.lane() == 0 ? non_finite : 0.0, overflow);
  }

 private:
  static REPROSPARSE_DEVICE void spill(double term, LongAccumulator& overflow) {
    if (term != 0) {
      LongAccumulator::spread(term, [&](int word, std::int64_t amount) {
        Gpu::atomic_add(&overflow.words[word], amount);
      });
    }
  }
};

/// It lives in scratch. The whole team makes each call but `round`.
template <class Gpu, class Scalar, int TeamSize, int Batch = 4>
struct TeamLongSum {
  static constexpr int parts = ScalarTraits<Scalar>::parts;
  static constexpr int words = parts * LongAccumulator::size;
  static constexpr int batch = Batch;
  /// The terms that the team takes at once.
  static constexpr Index step = Index{TeamSize} * batch;

  LongAccumulator sums[parts];

  /// Sets each word, counted through the parts, to `value(word)`.
  template <class Team, class Value>
  REPROSPARSE_DEVICE void assign(const Team& team, const Value& value) {
    for (int i = team.rank(); i < words; i += TeamSize) {
      sums[i / LongAccumulator::size].words[i % LongAccumulator::size] = value(i);
    }
    team.barrier();
  }

  template <class Team>
  REPROSPARSE_DEVICE void clear(const Team& team) {
    assign(team, [](int /*word*/) { return 0; });
  }

  /// Adds `term(k)` for a `step` of `terms` out of every `stride`. Between two carries, that may be
  /// `terms_between_carries` at most.
  template <class Team, class Term>
  REPROSPARSE_DEVICE void add(const Team& team, Range terms, Index stride, const Term& term) {
    Expansion<Gpu> own[parts] = {};
    for (Index first = terms.begin + team.rank(); first < terms.end; first += stride) {
      Scalar values[batch];
      REPROSPARSE_UNROLL
      for (Index j = 0; j < batch; ++j) {
        values[j] = term(smaller(first + j * TeamSize, terms.end - 1));
      }
      REPROSPARSE_UNROLL
      for (Index j = 0; j < batch; ++j) {
        REPROSPARSE_UNROLL
        for (int p = 0; p < parts; ++p) {
          own[p].add(first + j * TeamSize < terms.end ? part_of(values[j], p) : 0.0, sums[p]);
        }
      }
    }
    REPROSPARSE_UNROLL
    for (int p = 0; p < parts; ++p) {
      own[p].flush(team.template group<Gpu::lanes>(), sums[p]);
    }
    team.barrier();
  }

  /// Adds the sum to accumulators that other teams add to as well.
  template <class Team>
  REPROSPARSE_DEVICE void add_to(const Team& team, std::int64_t* total) const {
    for (int i = team.rank(); i < words; i += TeamSize) {
      const std::int64_t amount =
          sums[i / LongAccumulator::size].carried_word(i % LongAccumulator::size);
      if (amount != 0) {
        Gpu::atomic_add(&total[i], amount);
      }
    }
  }

  /// For one thread. It uses up the sum.
  REPROSPARSE_DEVICE Scalar round() {
    RealOf<Scalar> rounded[parts];
    REPROSPARSE_UNROLL
    for (int p = 0; p < parts; ++p) {
      rounded[p] = sums[p].template round<RealOf<Scalar>>();
    }
    return bit_cast<Scalar>(rounded);
  }

  /// The exact sum of `term(k)` over any number of `terms`, in the team's first thread. The scratch
  /// can be used again at once.
  template <class Team, class Term>
  REPROSPARSE_DEVICE_OUT_OF_LINE Scalar operator()(const Team team, Range terms, const Term term) {
    constexpr Index block = LongAccumulator::terms_between_carries;
    clear(team);
    Scalar result{};
    for (; terms.begin < terms.end; terms.begin += block) {
      add(team, {terms.begin, smaller(terms.begin + block, terms.end)}, step, term);
      if (team.rank() == 0 && terms.end - terms.begin <= block) {
        result = round();
      } else if (team.rank() == 0) {
        for (LongAccumulator& sum : sums) {
          sum.carry();
        }
      }
      team.barrier();
    }
    return result;
  }
};

}  // namespace reprosparse::impl::gpu
