// Gathers a row of C that has at most 64 products, with no table at all.
//
// The products are listed in order, and each is compared with all others. The number of smaller
// columns names its entry, and a bit for each such number closes the gaps that duplicates leave.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/sort_columns.hpp"

namespace reprosparse::impl::host {

/// `Scalar` is void when only counting.
template <class Isa, class Scalar>
class ShortRow {
 public:
  explicit ShortRow(const SpgemmTask& task)
      : factors_(task),
        a_values_(static_cast<const Value*>(task.call.a_values)),
        b_values_(static_cast<const Value*>(task.call.b_values)),
        b_entries_(task.call.b.nnz) {}

  /// Returns false if there are more than `limit` products.
  REPROSPARSE_HOT bool list_products(Range a_row, int limit) {
    const Factors<Isa> factors = factors_;
    Index count = 0;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      const Range b_row = factors.b_entries(k);
      if (count + b_row.end - b_row.begin > limit) {
        return false;
      }
      // A whole block saves a mispredicted branch. The next row of B overwrites the excess.
      if (b_row.end + block > b_entries_) {
        list_last_row(k, b_row, count);
      } else {
        list<block>(factors, k, b_row.begin, count);
        for (Index q = b_row.begin + block; q < b_row.end; q += block) {
          list<block>(factors, k, q, count + q - b_row.begin);
          asm("");  // Keeps the loop from becoming a call of memcpy.
        }
      }
      count += b_row.end - b_row.begin;
    }
    count_ = static_cast<int>(count);
    return true;
  }

  REPROSPARSE_HOT int count_entries() const {
    std::uint64_t taken = 0;
    rank_columns<Isa>(columns_, count_, [&](int, int rank) REPROSPARSE_HOT { taken |= bit(rank); });
    return __builtin_popcountll(taken);
  }

  /// Calls `emit(rank, column, sum)` after each product, so the last call for a rank has its sum.
  template <class Emit>
  REPROSPARSE_HOT void sum_entries(const Emit& emit) {
    std::uint64_t taken = 0;
    const int count = count_;
    rank_columns<Isa>(columns_, count, [&](int i, int rank) REPROSPARSE_HOT {
      taken |= bit(rank);
      ranks_[i] = rank;
      sums_[rank] = Value{};
    });
    for (int i = 0; i < count; ++i) {
      const int rank = ranks_[i];
      const Value sum = sums_[rank] = add(sums_[rank], products_[i]);
      emit(__builtin_popcountll(taken & (bit(rank) - 1)), columns_[i], sum);
    }
  }

 private:
  using Value = std::conditional_t<std::is_void_v<Scalar>, float, Scalar>;
  static constexpr int capacity = 64;
  static constexpr int block = 4;
  static_assert(most_listed_products <= capacity && capacity <= most_ranked_keys);

  static std::uint64_t bit(int rank) { return std::uint64_t{1} << rank; }

  template <int Count>
  REPROSPARSE_HOT void list(const Factors<Isa>& factors, Index k, Index q, Index place) {
    std::memcpy(columns_ + place, factors.b_columns() + q, Count * sizeof(std::int32_t));
    if constexpr (!std::is_void_v<Scalar>) {
      Value products[Count];
      for (int i = 0; i < Count; ++i) {
        products[i] = multiply(a_values_[k], b_values_[q + i]);
      }
      std::memcpy(products_ + place, products, sizeof(products));
    }
  }

  REPROSPARSE_OUT_OF_LINE void list_last_row(Index k, Range b_row, Index place) {
    for (Index q = b_row.begin; q < b_row.end; ++q) {
      list<1>(factors_, k, q, place++);
    }
  }

  Factors<Isa> factors_;
  const Value* a_values_;
  const Value* b_values_;
  Index b_entries_;
  int count_ = 0;
  std::int32_t columns_[capacity + vector_padding] = {};
  std::int32_t ranks_[capacity] = {};
  Value products_[capacity + block] = {};
  Value sums_[capacity] = {};
};

}  // namespace reprosparse::impl::host
