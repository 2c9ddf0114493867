// Large matrices from copies of a small one.
#include <cstdint>
#include <string>

#include "generators/generators.hpp"
#include "generators/patterns.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

std::int64_t kept_of(std::int64_t size) { return size - size / 100; }

/// Element `copy * size + i` is the index that row or column i of that copy gets, or -1.
Array<std::int32_t> tiled_indices(std::int64_t size, std::int64_t copies, Random random) {
  Array<std::int32_t> indices(size * copies);
  for_each(copies, 1, [&](std::int64_t copy) {
    Random stream = random.fork(copy);
    std::int64_t to_drop = size - kept_of(size);
    auto next = static_cast<std::int32_t>(copy * kept_of(size));
    for (std::int64_t i = 0; i < size; ++i) {
      const bool is_dropped = stream.below(size - i) < to_drop;
      to_drop -= is_dropped ? 1 : 0;
      indices[copy * size + i] = is_dropped ? -1 : next++;
    }
  });
  return indices;
}

}  // namespace

Matrix tile(const Matrix& block, std::int64_t copies) {
  if (copies < 1) {
    throw Error("tiling needs at least one copy, not " + std::to_string(copies));
  }
  const auto times = [copies](std::int64_t n) {
    return static_cast<double>(n) * static_cast<double>(copies);
  };
  require_size(times(block.rows), times(block.cols), times(block.nnz()));
  // Equal sizes get equal indices from one seed.
  const Array<std::int32_t> row_of = tiled_indices(block.rows, copies, Random(default_seed));
  const Array<std::int32_t> column_of = tiled_indices(block.cols, copies, Random(default_seed));

  // Calls `visit(row, place in the row, column, value)` for the entries that are kept.
  const auto for_entries = [&](const auto& visit) {
    for_each(block.rows * copies, row_grain, [&](std::int64_t source) {
      const std::int64_t i = source % block.rows;
      const std::int32_t* const columns = column_of.data() + source / block.rows * block.cols;
      std::int32_t place = 0;
      for (std::int64_t k = block.offsets[i]; k < block.offsets[i + 1]; ++k) {
        if (row_of[source] >= 0 && columns[block.columns[k]] >= 0) {
          visit(row_of[source], place++, columns[block.columns[k]], block.values[k]);
        }
      }
    });
  };
  const std::int64_t rows = kept_of(block.rows) * copies;
  Matrix a{rows, kept_of(block.cols) * copies, Array<std::int32_t>(rows + 1, 0), {}, {}};
  for_entries([&](std::int32_t row, std::int32_t place, std::int32_t, double) {
    a.offsets[row] = place + 1;
  });
  lengths_to_offsets(a.offsets);
  a.columns.resize(a.offsets.back());
  a.values.resize(a.offsets.back());
  for_entries([&](std::int32_t row, std::int32_t place, std::int32_t column, double value) {
    a.columns[a.offsets[row] + place] = column;
    a.values[a.offsets[row] + place] = value;
  });
  return a;
}

}  // namespace reprosparse::generators
