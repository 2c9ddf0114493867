// Memory, size limits and operations on whole matrices.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <limits>
#include <string>

#include "generators/generators.hpp"
#include "generators/patterns.hpp"
#include "impl/runtime/pages.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

constexpr std::int64_t max_index = std::numeric_limits<std::int32_t>::max();

[[noreturn]] void throw_too_many(const std::string& what) {
  throw Error("the matrix would have more than " + std::to_string(max_index) + " " + what);
}

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(
          &memory,
          bytes >= impl::huge_page_bytes ? impl::huge_page_bytes : alignof(std::max_align_t),
          bytes) != 0) {
    throw OutOfMemory("a generated matrix", bytes);
  }
  impl::prefer_huge_pages(memory, bytes);
  return memory;
}

void release_bytes(void* memory) noexcept { std::free(memory); }

void require_size(double rows, double cols, double entries) {
  if (std::max(rows, cols) > max_index) {
    throw_too_many("rows or columns");
  }
  if (entries > max_index) {
    throw_too_many("entries");
  }
  // With overcommitted memory the allocations would succeed, and the process be killed later.
  const double bytes = (rows + entries) * sizeof(std::int32_t) + entries * sizeof(double);
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (memory > 0 && bytes > memory) {
    throw OutOfMemory("a generated matrix", static_cast<std::size_t>(bytes));
  }
}

void lengths_to_offsets(Array<std::int32_t>& offsets) {
  offsets.back() = 0;
  std::int64_t total = 0;
  for (std::int32_t& offset : offsets) {
    const std::int32_t length = offset;
    offset = static_cast<std::int32_t>(total);
    total += length;
  }
  if (total > max_index) {
    throw_too_many("entries");
  }
}

Matrix with_unknowns(const Matrix& graph, std::int64_t unknowns) {
  Matrix a =
      build_pattern(graph.rows * unknowns, graph.cols * unknowns, [&](std::int64_t row, auto emit) {
        const std::int64_t i = row / unknowns;
        for (std::int64_t k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k) {
          for (std::int64_t unknown = 0; unknown < unknowns; ++unknown) {
            emit(graph.columns[k] * unknowns + unknown);
          }
        }
      });
  a.coordinates = graph.coordinates;
  return a;
}

std::int64_t count_products(const Matrix& a, const Matrix& b) {
  if (a.cols != b.rows) {
    throw Error("A has " + std::to_string(a.cols) + " columns, but B has " +
                std::to_string(b.rows) + " rows");
  }
  std::atomic<std::int64_t> total{0};
  for_pieces((a.nnz() + element_grain - 1) / element_grain, [&](std::int64_t piece) {
    const std::int64_t end = std::min(a.nnz(), (piece + 1) * element_grain);
    std::int64_t products = 0;
    for (std::int64_t k = piece * element_grain; k < end; ++k) {
      products += b.offsets[a.columns[k] + 1] - b.offsets[a.columns[k]];
    }
    total += products;
  });
  return total;
}

Array<double> default_vector(std::int64_t size) {
  Array<double> x(size);
  for_each(size, element_grain, [&](std::int64_t j) {
    x[j] = static_cast<double>(mix(static_cast<std::uint64_t>(j)) >> 11) * 0x1p-52 - 1;
  });
  return x;
}

}  // namespace reprosparse::generators
