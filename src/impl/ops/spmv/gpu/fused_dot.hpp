// Adds the terms of a `FusedDot` as a kernel writes y. They go into integer accumulators, so their
// order does not matter.
#pragma once

#include "impl/launch/gpu/team_long_sum.hpp"
#include "impl/ops/spmv/call.hpp"

namespace reprosparse::impl::gpu {

/// Accumulators that teams spread their atomics over.
constexpr int dot_accumulators = 64;

template <class Gpu, class Scalar>
class DotTerms {
 public:
  explicit DotTerms(const SpmvCall& call) : w_(call.dot.w), y_(call.y), sums_(call.dot.sums) {}

  REPROSPARSE_DEVICE bool exist() const { return sums_ != nullptr; }

  /// For kernels with many entries a row, beside which a few atomics cost little.
  REPROSPARSE_DEVICE void add_one(Index row, Scalar y) const {
    if (!exist()) {
      return;
    }
    const Scalar term = term_of(row, y);
    REPROSPARSE_UNROLL
    for (int part = 0; part < parts; ++part) {
      LongAccumulator& sum = sum_of(row / 16, part);
      LongAccumulator::spread(part_of(term, part), [&](int word, std::int64_t amount) {
        Gpu::atomic_add(&sum.words[word], amount);
      });
    }
  }

  /// For rows that the team has written. The whole team makes the call.
  template <int TeamSize, class Team>
  REPROSPARSE_DEVICE void add_rows(const Team& team, Index first_row, int rows) const {
    team.barrier();
    if (team.rank() / Gpu::lanes * Gpu::lanes >= rows) {
      return;
    }
    REPROSPARSE_NO_UNROLL
    for (int part = 0; part < parts; ++part) {
      LongAccumulator& sum = sum_of(team.index(), part);
      Expansion<Gpu> own{};
      REPROSPARSE_NO_UNROLL
      for (Index row = first_row + team.rank(); row < first_row + rows; row += TeamSize) {
        own.add(part_of(term_of(row, y_(row, 0)), part), sum);
      }
      own.flush(team.template group<Gpu::lanes>(), sum);
    }
  }

 private:
  static constexpr int parts = ScalarTraits<Scalar>::parts;

  REPROSPARSE_DEVICE Scalar term_of(Index row, Scalar y) const {
    return multiply(conjugate_if(true, w_(row, 0)), y);
  }
  REPROSPARSE_DEVICE LongAccumulator& sum_of(Index choice, int part) const {
    return sums_[(choice & (dot_accumulators - 1)) * parts + part];
  }

  Strided<const Scalar> w_;
  Strided<const Scalar> y_;
  LongAccumulator* sums_;
};

}  // namespace reprosparse::impl::gpu
