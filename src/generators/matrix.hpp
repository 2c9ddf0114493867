// The host CSR matrix that the generators fill.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace reprosparse::generators {

void* allocate_bytes(std::size_t bytes);
void release_bytes(void* memory) noexcept;

/// Leaves new elements unwritten, so that the threads that fill an array also map its pages.
template <class T>
struct UninitialisedAllocator {
  using value_type = T;

  UninitialisedAllocator() = default;
  template <class U>
  explicit UninitialisedAllocator(const UninitialisedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bytes(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { release_bytes(memory); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  bool operator==(const UninitialisedAllocator& /*other*/) const { return true; }
  bool operator!=(const UninitialisedAllocator& /*other*/) const { return false; }
};

template <class T>
using Array = std::vector<T, UninitialisedAllocator<T>>;

/// Rows are sorted and free of duplicates.
struct Matrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Array<std::int32_t> offsets;
  Array<std::int32_t> columns;
  Array<double> values;
  /// If it comes from a mesh, x, y and z of each node in turn. A node's unknowns follow each other.
  Array<double> coordinates = {};

  std::int64_t nnz() const { return static_cast<std::int64_t>(columns.size()); }
};

}  // namespace reprosparse::generators
