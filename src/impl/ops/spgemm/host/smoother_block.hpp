// Rows of a Jacobi product's left factor, formed a block at a time in the cache.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

/// `Scalar` is void when only counting.
template <class Isa, class Scalar>
class SmootherBlock {
 public:
  explicit SmootherBlock(const SmootherMemory& memory)
      : entries_(memory.entries),
        offsets_(memory.offsets),
        columns_(memory.columns),
        values_(static_cast<Scalar*>(memory.values)) {}

  /// Forms the first of `task`'s rows, and drops them from it. Returns them as a task of their own,
  /// in which they count from 0.
  SpgemmTask take(SpgemmTask& task) const {
    const Pattern a = task.call.a;
    const Index first = task.rows.begin;
    Index row = first;
    Index size = 0;
    offsets_[0] = 0;
    for (Index begin = a.offsets[row]; row < task.rows.end; ++row) {
      const Index end = a.offsets[row + 1];
      if (size + 1 + end - begin > entries_) {
        break;
      }
      columns_[size] = static_cast<std::int32_t>(row);
      if constexpr (!std::is_void_v<Scalar>) {
        values_[size] = one<Scalar>();
      }
      if (end + chunk <= a.nnz && !a.columns.wide) {
        copy<chunk>(task.call, static_cast<const std::int32_t*>(a.columns.data), row, {begin, end},
                    size + 1);
      } else {
        copy<1>(task.call, a.columns, row, {begin, end}, size + 1);
      }
      size += 1 + end - begin;
      offsets_[row - first + 1] = static_cast<std::int32_t>(size);
      begin = end;
    }
    task.rows.begin = row;

    SpgemmTask block = task;
    block.smoothing = Smoothing::none;
    block.rows = {0, row - first};
    block.call.a = {row - first, a.cols, size, {offsets_, false}, {columns_, false}};
    block.call.a_values = values_;
    block.call.c.offsets = task.call.c.offsets.from(first);
    block.repeats = task.repeats == nullptr ? nullptr : task.repeats + first;
    block.record.starts =
        task.record.starts.data == nullptr ? Indices{} : task.record.starts.from(first);
    return block;
  }

 private:
  /// Rows are copied in whole chunks, since the CPU cannot foresee their ends. The next row
  /// overwrites the excess.
  static constexpr Index chunk = vector_padding;

  template <class Element>
  REPROSPARSE_HOT static void fetch_chunk([[maybe_unused]] const Element* array,
                                          [[maybe_unused]] Index k) {
    if constexpr (!std::is_void_v<Element>) {
      for (std::size_t byte = 0; byte < chunk * sizeof(Element); byte += cache_line_bytes) {
        prefetch<Isa>(array, (k + smoother_entries_ahead) * sizeof(Element) + byte);
      }
    }
  }

  template <Index Chunk, class Columns>
  REPROSPARSE_HOT void copy(const SpgemmCall& call, Columns columns, Index row, Range entries,
                            Index place) const {
    for (Index k = entries.begin; k < entries.end; k += Chunk, place += Chunk) {
      if constexpr (Chunk > 1) {
        fetch_chunk(columns, k);
        fetch_chunk(static_cast<const Scalar*>(call.a_values), k);
      }
      write<Chunk>(columns_ + place,
                   [&](Index i) { return static_cast<std::int32_t>(columns[k + i]); });
      if constexpr (!std::is_void_v<Scalar>) {
        const SmootherRow<Scalar> smoothed(call.smoother, row);
        const auto* values = static_cast<const Scalar*>(call.a_values);
        write<Chunk>(values_ + place, [&](Index i) { return smoothed(values[k + i]); });
      }
    }
  }

  /// All loads come before any store, so that both can be vectors. Unless both loops are wholly
  /// unrolled, GCC takes the chunk through the stack, and short rows were 1.35 times slower.
  template <Index Chunk, class Element, class Get>
  REPROSPARSE_HOT static void write(Element* target, const Get& get) {
    Element own[Chunk];
#pragma GCC unroll 16
    for (Index i = 0; i < Chunk; ++i) {
      own[i] = get(i);
    }
#pragma GCC unroll 16
    for (Index i = 0; i < Chunk; ++i) {
      target[i] = own[i];
    }
  }

  Index entries_;
  std::int32_t* offsets_;
  std::int32_t* columns_;
  Scalar* values_;
};

}  // namespace reprosparse::impl::host
