// What a GPU keeps about a product's pattern, whatever the value type.
#pragma once

#include <array>
#include <cstddef>

#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/tasks.hpp"
#include "impl/ops/spgemm/kernel.hpp"

namespace reprosparse::impl::gpu {

struct RecordBuffers {
  IndexBuffer position_starts;
  Buffer positions;
  IndexBuffer span_starts;
  Buffer spans;

  Record view() const {
    return {position_starts.view(), positions.memory.get(), span_starts.view(),
            spans.as<PackedSpan>()};
  }
  std::size_t bytes() const {
    return position_starts.buffer.bytes + positions.bytes + span_starts.buffer.bytes + spans.bytes;
  }
};

/// The products of the rows of sorted_rows.hpp. A run of them makes one entry of C.
struct SortedRows {
  /// It has one bin.
  Bins rows;
  Index runs = 0;
  Index long_run_count = 0;
  IndexBuffer long_runs;
  /// For each row.
  IndexBuffer first_runs;
  /// For each run. The starts are followed by the last one's end.
  IndexBuffer run_starts;
  IndexBuffer run_columns;
  /// For each product.
  IndexBuffer a_entries;
  IndexBuffer b_entries;

  std::size_t bytes() const {
    return rows.rows.buffer.bytes + long_runs.buffer.bytes + first_runs.buffer.bytes +
           run_starts.buffer.bytes + run_columns.buffer.bytes + a_entries.buffer.bytes +
           b_entries.buffer.bytes;
  }
};

struct ProductStructure {
  SpgemmSetup setup;
  Index nnz = 0;
  /// At least the number of products.
  Index product_bound = 0;
  IndexBuffer offsets;
  Bins bins;
  /// The slices of the heavy rows; see `Tasks`.
  Index slices = 0;
  IndexBuffer slice_owners;
  IndexBuffer first_slices;
  SortedRows sorted;
  /// Empty for a bin that is searched.
  std::array<RecordBuffers, bin_count> records;
  bool recorded = false;

  Tasks tasks(const SpgemmCall& call, std::size_t bin) const {
    return {Factors(call.a, call.b),
            bins[bin],
            bin == heavy_bin ? slices : bins[bin].count,
            slice_owners.view(),
            first_slices.view(),
            offsets.view(),
            NarrowColumns(call.c.columns)};
  }

  std::size_t bytes() const {
    std::size_t total = offsets.buffer.bytes + bins.rows.buffer.bytes + slice_owners.buffer.bytes +
                        first_slices.buffer.bytes + sorted.bytes();
    for (const RecordBuffers& record : records) {
      total += record.bytes();
    }
    return total;
  }
};

// These are defined in symbolic.hpp, and compiled once for all value types.

template <class Gpu>
ProductStructure analyse_product(Space space, const Pattern& a, const Pattern& b,
                                 const SpgemmSetup& setup);

template <class Gpu>
void write_heavy_columns(Space space, const ProductStructure& structure, const SpgemmCall& call);

/// Records as many bins as the budget and the free memory allow.
template <class Gpu>
void record_positions(Space space, ProductStructure& structure, const SpgemmCall& call,
                      std::size_t budget);

}  // namespace reprosparse::impl::gpu
