// The union of two patterns whose rows are sorted and free of duplicates.
#pragma once

#include <cstdint>
#include <optional>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Where up to 32 adjacent entries of the union come from. Bit k of `in_a` says whether entry k is
/// in A. If so, it is there the one after those of the lower bits, counted from `first_a`.
struct UnionWord {
  static constexpr int entries = 32;

  Index first_a;
  Index first_b;
  std::uint32_t in_a;
  std::uint32_t in_b;

  /// The word that starts `skipped` entries later.
  REPROSPARSE_INLINE UnionWord from(int skipped) const {
    const std::uint32_t below = (std::uint32_t{1} << skipped) - 1;
    return {first_a + count_bits(in_a & below), first_b + count_bits(in_b & below), in_a >> skipped,
            in_b >> skipped};
  }
};

struct PatternUnion {
  Index nnz = 0;
  IndexBuffer offsets;
  /// A `UnionWord` for every 32 entries.
  Buffer words;
};

/// `all`: the offsets rise from 0 to `nnz`, and the columns are in range and rise in each row.
enum class Trust { nothing, all };

/// Both patterns have the same shape, and offsets. If nothing is trusted, there is a result only
/// where the merge finds all that to hold. Only a GPU's merge can tell.
std::optional<PatternUnion> pattern_union(Space space, const Pattern& a, const Pattern& b,
                                          Trust trust, Lifetime lifetime);

}  // namespace reprosparse::impl
