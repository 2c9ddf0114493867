// Workspace and results for the vendors' GPU libraries, which leave allocation to their caller.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>

#include "contender.hpp"

namespace reprosparse::perf {

/// Numbered buffers. A pooled workspace keeps them from run to run, as an application's caching
/// allocator would, and so spares its library the driver's allocation time.
class Workspace {
 public:
  explicit Workspace(bool pooled = false) : pooled_(pooled) {}

  void* take(int number, std::size_t bytes) {
    Slot& slot = slots_.at(number);
    if (!slot.memory || slot.bytes < bytes) {
      slot = {};
      slot = {allocate("ReproSparse::perf::workspace", std::max<std::size_t>(bytes, 1)), bytes};
    }
    return slot.memory.get();
  }

  void give_back(int number) {
    if (!pooled_) {
      slots_.at(number) = {};
    }
  }

  void clear() { slots_ = {}; }

 private:
  struct Slot {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  bool pooled_;
  std::array<Slot, 6> slots_;
};

/// The arrays of A * B or A + B. Offsets come first, entries once their number is known.
class ProductArrays {
 public:
  ProductArrays() = default;

  ProductArrays(const Sparse& a, const Sparse& b)
      : offsets_(allocate("ReproSparse::perf::offsets", (a.rows + 1) * sizeof(int))),
        c_{a.rows, b.cols, 0, static_cast<int*>(offsets_.get()), nullptr, nullptr, a.scalar} {}

  void allocate_entries(std::int64_t nnz) {
    if (nnz < 0 || nnz > std::numeric_limits<int>::max()) {
      throw std::runtime_error("the product does not fit 32-bit indices");
    }
    columns_ = allocate("ReproSparse::perf::columns", nnz * sizeof(int));
    values_ = allocate("ReproSparse::perf::values", nnz * size_of(c_.scalar));
    c_.nnz = static_cast<int>(nnz);
    c_.columns = static_cast<int*>(columns_.get());
    c_.values = values_.get();
  }

  const Sparse& view() const { return c_; }

 private:
  std::shared_ptr<void> offsets_;
  std::shared_ptr<void> columns_;
  std::shared_ptr<void> values_;
  Sparse c_;
};

/// 1 and 0 in any scalar type, for alpha and beta.
inline const void* one(Scalar scalar) {
  alignas(16) static constexpr float single[2] = {1, 0};
  alignas(16) static constexpr double wide[2] = {1, 0};
  if (scalar == Scalar::real32 || scalar == Scalar::complex32) {
    return single;
  }
  return wide;
}

inline const void* zero() {
  alignas(16) static constexpr double bits[2] = {0, 0};
  return bits;
}

}  // namespace reprosparse::perf
