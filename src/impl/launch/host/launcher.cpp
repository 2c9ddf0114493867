#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {

// per_isa.cpp
template <InstructionSet Set>
void add_chunks(const double* terms, int chunks, LongAccumulator& sum);

void add_chunks(const double* terms, int chunks, LongAccumulator& sum) {
  with_instruction_set([&](auto set) { add_chunks<set()>(terms, chunks, sum); });
}

void raise_atomically(std::uint64_t& maximum, std::uint64_t value) {
  std::uint64_t seen = __atomic_load_n(&maximum, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(&maximum, &seen, value, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

void join_atomically(Totals& all, const Totals& part) {
  for (int i = 0; i < Totals::size; ++i) {
    if (part.sums[i] != 0) {
      __atomic_fetch_add(&all.sums[i], part.sums[i], __ATOMIC_RELAXED);
    }
    raise_atomically(all.maxima[i], part.maxima[i]);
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
