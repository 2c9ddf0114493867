// Rows of a Jacobi product's left factor, formed a block at a time in the first-level cache.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

/// `Scalar` is void when only counting.
template <class Scalar>
class SmootherBlock {
 public:
  /// Forms the first of `task`'s rows, and drops them from it. Returns them as a task of their own,
  /// in which they count from 0.
  SpgemmTask take(SpgemmTask& task) {
    const Pattern a = task.call.a;
    const Index first = task.rows.begin;
    Index row = first;
    Index size = 0;
    offsets_[0] = 0;
    for (Index begin = a.offsets[row]; row < task.rows.end; ++row) {
      const Index end = a.offsets[row + 1];
      if (size + 1 + end - begin > smoother_block_entries) {
        break;
      }
      columns_[size] = row;
      for (Index k = begin; k < end; ++k) {
        columns_[size + 1 + k - begin] = a.columns[k];
      }
      if constexpr (!std::is_void_v<Scalar>) {
        const SmootherRow<Scalar> entries(task.call.smoother, row);
        const auto* const values = static_cast<const Scalar*>(task.call.a_values);
        values_[size] = one<Scalar>();
        for (Index k = begin; k < end; ++k) {
          values_[size + 1 + k - begin] = entries(values[k]);
        }
      }
      size += 1 + end - begin;
      offsets_[row - first + 1] = static_cast<std::int32_t>(size);
      begin = end;
    }
    task.rows.begin = row;

    SpgemmTask block = task;
    block.rows = {0, row - first};
    block.call.a = {row - first, a.cols, size, {offsets_, false}, {columns_, true}};
    block.call.a_values = values_;
    block.call.c.offsets = task.call.c.offsets.from(first);
    block.repeats = task.repeats == nullptr ? nullptr : task.repeats + first;
    return block;
  }

 private:
  std::int32_t offsets_[smoother_block_entries + 1];
  Index columns_[smoother_block_entries];
  std::conditional_t<std::is_void_v<Scalar>, char, Scalar> values_[smoother_block_entries];
};

/// Calls `body` on the blocks of a task whose left factor is the smoother of its A.
template <class Scalar, class Body>
void for_each_smoother_block(SpgemmTask task, const Body& body) {
  SmootherBlock<Scalar> block;
  while (task.rows.begin < task.rows.end) {
    body(block.take(task));
  }
}

}  // namespace reprosparse::impl::host
