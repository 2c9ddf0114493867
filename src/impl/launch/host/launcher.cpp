#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {

// per_isa.cpp
template <InstructionSet Set>
void add_chunks(const double* terms, int chunks, LongAccumulator& sum);

void add_chunks(const double* terms, int chunks, LongAccumulator& sum) {
  with_instruction_set([&](auto set) { add_chunks<set()>(terms, chunks, sum); });
}

void join_atomically(Totals& all, const Totals& part) {
  for (int i = 0; i < Totals::size; ++i) {
    if (part.sums[i] != 0) {
      __atomic_fetch_add(&all.sums[i], part.sums[i], __ATOMIC_RELAXED);
    }
    std::uint64_t seen = 0;
    while (seen < part.maxima[i] &&
           !__atomic_compare_exchange_n(&all.maxima[i], &seen, part.maxima[i], true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
}

void join_atomically(LongAccumulator& all, const LongAccumulator& part) {
  for (int i = 0; i < LongAccumulator::size; ++i) {
    if (const std::int64_t amount = part.carried_word(i); amount != 0) {
      __atomic_fetch_add(&all.words[i], amount, __ATOMIC_RELAXED);
    }
  }
}

}  // namespace reprosparse::impl::host
