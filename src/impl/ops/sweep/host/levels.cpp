#include "impl/ops/sweep/host/levels.hpp"

#include "impl/launch/host/workers.hpp"

namespace reprosparse::impl::host {
namespace {

/// Whole lines of a two-dimensional grid could only follow one another.
constexpr Index most_joined_rows = 128;

}  // namespace

bool has_chains(const TermsView& terms, Direction direction) {
  constexpr Index samples = 256;
  Index links = 0;
  for (Index sample = 0; sample < samples; ++sample) {
    const Index step = drawn(sample, terms.rows);
    const Range entries = terms(direction(step));
    Index k = entries.begin;
    while (k < entries.end && terms.columns[k] != direction(step - 1)) {
      ++k;
    }
    links += k < entries.end ? 1 : 0;
  }
  return links >= samples * 7 / 8;
}

void write_levels(TermsView terms, Direction direction, bool joins_chains, Indices levels) {
  const Index most_rows = joins_chains ? most_joined_rows : 1;
  // The chain at hand has the steps from `first` on. Their levels are not yet written.
  Index first = 0;
  Index chain_level = 0;
  const auto end_chain = [&](Index end) {
    for (; first < end; ++first) {
      levels.set(direction(first), chain_level);
    }
  };
  for (Index step = 0; step < terms.rows; ++step) {
    const Range entries = terms(direction(step));
    Index level = 0;
    Index latest = -1;
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Index column = terms.columns[k];
      const Index other = direction(column);
      level = other < first ? larger(level, levels[column] + 1) : level;
      latest = other < step ? larger(latest, other) : latest;
    }
    if (latest == step - 1 && step - first < most_rows) {
      chain_level = larger(chain_level, level);
    } else {
      level = latest >= first ? larger(level, chain_level + 1) : level;
      end_chain(step);
      chain_level = level;
    }
  }
  end_chain(terms.rows);
}

}  // namespace reprosparse::impl::host
