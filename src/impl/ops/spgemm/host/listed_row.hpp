// Lists the products of a row of C in order, so that one loop can go through them.
//
// A loop over each row of B ends where the CPU cannot foresee it, which on an irregular mesh costs
// more than the products do. So rows of B are copied in a fixed number of whole blocks, and the
// next row overwrites the excess.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/list_block.hpp"
#include "impl/ops/spgemm/host/ranked_row.hpp"

namespace reprosparse::impl::host {

enum class Listed { columns, values, both };

template <class Isa, class Scalar, Listed What = Listed::both>
class ListedRow {
 public:
  explicit ListedRow(const SpgemmTask& task)
      : factors_(task),
        a_values_(static_cast<const Scalar*>(task.call.a_values)),
        b_values_(static_cast<const Scalar*>(task.call.b_values)),
        b_entries_(task.call.b.nnz),
        copied_(task.listed_b_length),
        b_is_map_(task.b_is_map) {}

  /// Returns false if there are more than `limit` products.
  REPROSPARSE_HOT bool list_products(Range a_row, int limit) {
    if (b_is_map_) {
      return list_mapped(a_row, limit);
    }
    return copied_ > small_block ? list_in<2 * small_block>(a_row, limit)
                                 : list_in<small_block>(a_row, limit);
  }

  int size() const { return count_; }

  /// Holds all columns of a list that has some.
  REPROSPARSE_HOT Range span() const { return span_of<Isa>(columns_, count_); }

  /// Calls `visit(column, product)`.
  template <class Visit>
  REPROSPARSE_HOT void for_each(const Visit& visit) const {
    for (int i = 0, count = count_; i < count; ++i) {
      visit(columns_[i], What == Listed::both ? products_[i] : Scalar{});
    }
  }

  template <class Visit>
  REPROSPARSE_HOT void for_each_product(const Visit& visit) const {
    for (int i = 0, count = count_; i < count; ++i) {
      visit(products_[i]);
    }
  }

  /// This and the next are for at most `most_ranked_products`.
  REPROSPARSE_HOT int count_entries() const { return count_by_ranks<Isa>(columns_, count_); }

  template <class Emit>
  REPROSPARSE_HOT void sum_entries(const Emit& emit) const {
    sum_by_ranks<Isa>(columns_, products_, count_, emit);
  }

 private:
  static constexpr int small_block = 4;
  static constexpr int capacity = most_listed_products + longest_listed_b_row + vector_padding;

  template <int Block>
  REPROSPARSE_HOT bool list_in(Range a_row, int limit) {
    const Factors<Isa> factors = factors_;
    const Index copied = copied_;
    const Index last_whole = b_entries_ - copied - Block;
    Index count = 0;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      const Range b_row = factors.b_entries(k);
      const Index length = b_row.end - b_row.begin;
      if (count + length > limit) {
        return false;
      }
      if (b_row.end > last_whole) {
        list_last_row(k, b_row, count);
      } else {
        list<Block>(factors, k, b_row.begin, count);
        for (Index q = Block, end = larger(length, copied); q < end; q += Block) {
          list<Block>(factors, k, b_row.begin + q, count + q);
          asm("");  // Keeps the loop from becoming a call of memcpy.
        }
      }
      count += length;
    }
    close(count);
    return true;
  }

  /// It needs no offsets of B, which made smoothing a mesh's aggregation 1.4 times faster.
  REPROSPARSE_HOT bool list_mapped(Range a_row, int limit) {
    if (a_row.end - a_row.begin > limit) {
      return false;
    }
    const Factors<Isa> factors = factors_;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      list<1>(factors, k, factors.a_column(k), k - a_row.begin);
    }
    close(a_row.end - a_row.begin);
    return true;
  }

  REPROSPARSE_HOT void close(Index count) {
    count_ = static_cast<int>(count);
    std::fill_n(columns_ + count, std::max(Simd<Isa, std::int32_t>::width, lane_products), 0);
  }

  template <int Count>
  REPROSPARSE_HOT void list(const Factors<Isa>& factors, Index k, Index q, Index place) {
    if constexpr (What != Listed::values) {
      copy_columns<Isa, Count>(factors.b_columns() + q, columns_ + place);
    }
    if constexpr (What != Listed::columns) {
      list_multiples<Isa, Count>(a_values_[k], b_values_ + q, products_ + place);
    }
  }

  REPROSPARSE_OUT_OF_LINE void list_last_row(Index k, Range b_row, Index place) {
    for (Index q = b_row.begin; q < b_row.end; ++q) {
      list<1>(factors_, k, q, place++);
    }
  }

  Factors<Isa> factors_;
  const Scalar* a_values_;
  const Scalar* b_values_;
  Index b_entries_;
  Index copied_;
  bool b_is_map_;
  int count_ = 0;
  // These are written before they are used.
  std::int32_t columns_[capacity];
  Scalar products_[What == Listed::columns ? 1 : capacity];
};

}  // namespace reprosparse::impl::host
