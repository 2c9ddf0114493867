// The exact dot product.
//
// Each thread keeps its sum in three doubles with error-free additions. What does not fit there,
// and at the end the doubles themselves, go to the team's long accumulator by integer atomics.
#pragma once

#include <algorithm>
#include <cstdint>

#include "impl/backend.hpp"
#include "impl/exact.hpp"
#include "impl/gpu/primitives.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct Dot {
  static constexpr const char* label = "ReproSparse::dot";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  static constexpr int batch = 4;
  static constexpr int parts = ScalarTraits<Scalar>::parts;
  struct Scratch {
    LongAccumulator sums[parts];
  };

  Strided<const Scalar> x;
  Strided<const Scalar> y;
  Index count;
  std::int64_t* words;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const int part = team.rank() / LongAccumulator::size;
    const int word = team.rank() % LongAccumulator::size;
    if (part < parts) {
      scratch.sums[part].words[word] = 0;
    }
    team.barrier();

    Expansion sums[parts] = {};
    for (Index first = team.index() * team_size * batch + team.rank(); first < count;
         first += team.count() * team_size * batch) {
      Scalar terms[batch];
      REPROSPARSE_UNROLL
      for (Index j = 0; j < batch; ++j) {
        const Index i = smaller(first + j * team_size, count - 1);
        terms[j] = multiply(conjugate_if(true, x(i, 0)), y(i, 0));
      }
      REPROSPARSE_UNROLL
      for (Index j = 0; j < batch; ++j) {
        REPROSPARSE_UNROLL
        for (int p = 0; p < parts; ++p) {
          sums[p].add(first + j * team_size < count ? part_of(terms[j], p) : 0.0, scratch.sums[p]);
        }
      }
    }
    REPROSPARSE_UNROLL
    for (int p = 0; p < parts; ++p) {
      sums[p].flush(team.template group<Gpu::lanes>(), scratch.sums[p]);
    }
    team.barrier();

    if (part < parts) {
      // One step of carrying keeps the sum over all teams far from overflow.
      const std::int64_t* own = scratch.sums[part].words;
      std::int64_t amount = word < LongAccumulator::digits - 1 ? own[word] & 0xffffffff : own[word];
      amount += word > 0 && word < LongAccumulator::digits ? own[word - 1] >> 32 : 0;
      if (amount != 0) {
        Gpu::atomic_add(&words[team.rank()], amount);
      }
    }
  }

 private:
  struct Expansion {
    static constexpr int size = 3;
    double levels[size];

    REPROSPARSE_DEVICE void add(double term, LongAccumulator& overflow) {
      // Larger terms could overflow on the way; NaN fails the test too.
      if (magnitude(term) < 0x1p960) {
        REPROSPARSE_UNROLL
        for (double& level : levels) {
          term = add_with_error(level, term);
        }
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
      }
      REPROSPARSE_UNROLL
      for (const double level : levels) {
        spill(wave.lane() == 0 ? level : 0.0, overflow);
      }
    }

    static REPROSPARSE_DEVICE void spill(double term, LongAccumulator& overflow) {
      if (term != 0) {
        LongAccumulator::spread(term, [&](int word, std::int64_t amount) {
          Gpu::atomic_add(&overflow.words[word], amount);
        });
      }
    }
  };
};

template <class Gpu, class Scalar>
void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words, Index resident_teams) {
  using Kernel = Dot<Gpu, Scalar>;
  const Buffer sums = zeroed_counters(space, "ReproSparse::dot::sums", detail::exact_sum_words);
  // No team may get more terms than its accumulator takes without carrying.
  const Index teams = std::max(
      std::min(divide_up(x.rows, Index{Kernel::team_size} * Kernel::batch), resident_teams),
      divide_up(x.rows, LongAccumulator::terms_between_carries));
  Gpu::launch(
      space, teams,
      Kernel{Strided<const Scalar>(x), Strided<const Scalar>(y), x.rows, sums.as<std::int64_t>()});
  space.backend->copy(space, words, sums.memory.get(), sums.bytes);
}

}  // namespace reprosparse::impl::gpu
