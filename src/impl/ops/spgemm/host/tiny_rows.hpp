// Lists the products of many adjacent rows in one loop, where most rows have only a few.
//
// A row at a time, the CPU waits for each row of B, and then for its own stores to the list.
#pragma once

#include <type_traits>

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/list_block.hpp"

namespace reprosparse::impl::host {

/// `Scalar` is void when only counting.
template <class Isa, class Scalar>
class TinyRows {
 public:
  explicit TinyRows(const SpgemmTask& task) : task_(task) {}

  /// Calls `tiny(row, columns, products, count)` for the task's rows of up to `tiny_row_products`
  /// products and entries of A, with arrays as ranked_row.hpp needs them, and `other(row)` for the
  /// rest. Which is which depends on the patterns alone, since tiny rows stay out of the census.
  template <class Tiny, class Other>
  void for_each(const Tiny& tiny, const Other& other) {
    const Indices offsets = task_.call.a.offsets;
    const Index end = task_.rows.end;
    for (Index row = task_.rows.begin; row < end;) {
      const Index first = offsets[row];
      if (offsets[row + 1] - first > tiny_row_products) {
        other(row++);
        continue;
      }
      const Index last = smaller(first + tiny_block_entries, offsets[end]);
      list({first, last});
      for (int begin = 0; row < end && offsets[row + 1] <= last; ++row) {
        const int next = starts_[offsets[row + 1] - first];
        if (next - begin <= tiny_row_products &&
            offsets[row + 1] - offsets[row] <= tiny_row_products) {
          tiny(row, columns_ + begin, products_ + begin, next - begin);
        } else {
          other(row);
        }
        begin = next;
      }
    }
  }

 private:
  static constexpr int block = 4;
  static constexpr int capacity = tiny_block_entries * (tiny_row_products + 1) + vector_padding;
  using Product = std::conditional_t<std::is_void_v<Scalar>, char, Scalar>;

  /// Rows of B are copied in whole blocks, and the next row overwrites the excess. One that is too
  /// long for a tiny row, or too near B's end, only takes more room than such a row has.
  REPROSPARSE_OUT_OF_LINE void list(Range entries) {
    const Factors<Isa> factors(task_);
    const auto* const a_values = static_cast<const Scalar*>(task_.call.a_values);
    const auto* const b_values = static_cast<const Scalar*>(task_.call.b_values);
    const Index last_whole = task_.call.b.nnz - block;
    const Index fetched_until = task_.is_scattered ? task_.call.a.nnz - 2 * b_rows_ahead : 0;
    int count = starts_[0] = 0;
    for (Index k = entries.begin; k < entries.end; ++k) {
      if (k < fetched_until) {
        factors.prefetch_after(k, factors.b_columns(), b_values);
      }
      const Range b_row = factors.b_entries(k);
      const Index length = b_row.end - b_row.begin;
      if (length > tiny_row_products || b_row.end > last_whole) {
        count += tiny_row_products + 1;
      } else {
        Index q = 0;
        do {
          copy_columns<Isa, block>(factors.b_columns() + b_row.begin + q, columns_ + count + q);
          if constexpr (!std::is_void_v<Scalar>) {
            list_multiples<Isa, block>(a_values[k], b_values + b_row.begin + q,
                                       products_ + count + q);
          }
          asm("");  // Keeps the loop from becoming a call of memcpy.
        } while ((q += block) < length);
        count += static_cast<int>(length);
      }
      starts_[k - entries.begin + 1] = count;
    }
  }

  const SpgemmTask& task_;
  /// Of each entry's products, and one more.
  int starts_[tiny_block_entries + 1];
  std::int32_t columns_[capacity] = {};
  Product products_[capacity];
};

}  // namespace reprosparse::impl::host
