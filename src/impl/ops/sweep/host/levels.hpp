#pragma once

#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl::host {

/// Whether nearly every row needs the one before it, as along the lines of a grid.
bool has_chains(const TermsView& terms, Direction direction);

/// A serial loop. With `joins_chains`, adjacent rows of which each needs the last share a level, so
/// that one thread will stream through them.
void write_levels(TermsView terms, Direction direction, bool joins_chains, Indices levels);

}  // namespace reprosparse::impl::host
