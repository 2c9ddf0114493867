// What a GPU keeps about a product's pattern, whatever the value type.
#pragma once

#include <cstddef>
#include <optional>

#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/masks.hpp"
#include "impl/ops/spgemm/gpu/record.hpp"
#include "impl/ops/spgemm/gpu/slices.hpp"
#include "impl/ops/spgemm/kernel.hpp"
#include "impl/ops/spgemm/smoother_matrix.hpp"

namespace reprosparse::impl::gpu {

/// The products of the rows of sorted_rows.hpp.
struct SortedRows {
  /// It has one bin.
  Bins rows;
  ProductRuns runs;
  /// For each row.
  IndexBuffer first_runs;
  IndexBuffer run_columns;

  std::size_t bytes() const {
    return rows.rows.buffer.bytes + runs.bytes() + first_runs.buffer.bytes +
           run_columns.buffer.bytes;
  }
};

struct ProductStructure {
  SpgemmSetup setup;
  Index nnz = 0;
  /// At least the number of products.
  Index product_bound = 0;
  IndexBuffer offsets;
  MergedRows merged;
  /// The rest is about the rows that are not merged. In a Jacobi product, this stands for A.
  std::optional<SmootherMatrix> smoother;
  Bins bins;
  /// Of the heavy rows.
  SliceList slices;
  SortedRows sorted;
  /// The first repeated product tries to make it.
  std::optional<Record> record;

  std::size_t bytes() const {
    return offsets.buffer.bytes + merged.bytes() + (smoother ? smoother->bytes() : 0) +
           bins.rows.buffer.bytes + slices.bytes() + sorted.bytes() +
           (record ? record->bytes() : 0);
  }
};

// These are defined in symbolic.hpp and record_plan.hpp, and compiled once for all value types.

template <class Gpu>
ProductStructure analyse_product(Space space, const Pattern& a, const Pattern& b,
                                 const SpgemmSetup& setup);

template <class Gpu>
void write_heavy_columns(Space space, const ProductStructure& structure, const SpgemmCall& call);

/// Has no tasks if the budget or the free memory is too small.
template <class Gpu>
Record record_products(Space space, const ProductStructure& structure, const SpgemmCall& call,
                       std::size_t budget);

}  // namespace reprosparse::impl::gpu
