// The inner loop of `add_exactly`, for one instruction set.
#include "impl/launch/host/isa.hpp"
#include "impl/launch/host/splitter.hpp"

namespace reprosparse::impl::host {

template <InstructionSet Set>
void add_chunks(const double* terms, int chunks, LongAccumulator& sum) {
  using Doubles = Simd<ThisIsa, double>;
  const Splitter<ThisIsa> splitter(terms, chunks * chunk_terms);
  for (; chunks > 0; --chunks, terms += chunk_terms) {
    Doubles::Vector highs{};
    Doubles::Vector lows{};
    for (int k = 0; k < chunk_terms; k += Doubles::width) {
      Doubles::Vector high;
      Doubles::Vector low;
      splitter.split(Doubles::load(terms + k), high, low);
      highs += high;
      lows += low;
    }
    double parts[2] = {};
    for (int i = 0; i < Doubles::width; ++i) {
      parts[0] += highs[i];
      parts[1] += lows[i];
    }
    const bool is_split = is_finite(parts[1]);
    for (int k = 0; k < (is_split ? 2 : chunk_terms); ++k) {
      sum.add(is_split ? parts[k] : terms[k]);
    }
  }
}

template void add_chunks<ThisIsa::set>(const double*, int, LongAccumulator&);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
