// A row of C from a short list of its products, with no table.
//
// Each product is compared with all others: the number of smaller columns names its entry, and a
// bit for each such number closes the gaps that duplicates leave. There may be
// `most_ranked_products`, and the columns must be readable for a vector and `lane_products` more.
#pragma once

#include "impl/ops/spgemm/host/lane_row.hpp"
#include "impl/ops/spgemm/host/sort_columns.hpp"

namespace reprosparse::impl::host {

static_assert(most_ranked_products <= 64 && most_ranked_products <= most_ranked_keys);

template <class Isa>
REPROSPARSE_HOT inline int count_by_ranks(const std::int32_t* columns, int count) {
  if (count <= lane_products) {
    return count_in_lanes<Isa>(columns, count);
  }
  std::uint64_t taken = 0;
  rank_columns<Isa>(columns, count,
                    [&](int, int rank) REPROSPARSE_HOT { taken |= std::uint64_t{1} << rank; });
  return __builtin_popcountll(taken);
}

/// Calls `emit(rank, column, sum)` after each product, so the last call for a rank has its sum.
template <class Isa, class Scalar, class Emit>
REPROSPARSE_HOT inline void sum_by_ranks(const std::int32_t* columns, const Scalar* products,
                                         int count, const Emit& emit) {
  if constexpr (!is_complex<Scalar>) {
    if (count <= lane_products) {
      return sum_in_lanes<Isa>(columns, products, count, emit);
    }
  }
  std::int32_t ranks[most_ranked_products];
  Scalar sums[most_ranked_products];
  std::uint64_t taken = 0;
  rank_columns<Isa>(columns, count, [&](int i, int rank) REPROSPARSE_HOT {
    taken |= std::uint64_t{1} << rank;
    ranks[i] = rank;
    sums[rank] = Scalar{};
  });
  for (int i = 0; i < count; ++i) {
    const int rank = ranks[i];
    const Scalar sum = sums[rank] = add(sums[rank], products[i]);
    emit(__builtin_popcountll(taken & ((std::uint64_t{1} << rank) - 1)), columns[i], sum);
  }
}

}  // namespace reprosparse::impl::host
