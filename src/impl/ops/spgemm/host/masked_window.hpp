// The window of window_accumulator.hpp, for a row of C whose columns are known, on an instruction
// set with masks.
//
// The columns of one row of B differ, so its products go to different sums and may be added at
// once. Each sum still gets its products in the order of A's entries. This made first products
// 1.1 times faster on meshes and graphs.
#pragma once

#include <limits>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class MaskedWindow {
 public:
  REPROSPARSE_HOT explicit MaskedWindow(const WindowMemory& memory)
      : sums_(static_cast<Real*>(memory.values)),
        low_bits_(static_cast<std::int32_t>(memory.width - 1)) {}

  /// No two of the entries may have the same column.
  REPROSPARSE_HOT void add_multiple(Real a, const std::int32_t* columns, const Real* values,
                                    Range entries) const {
    for (Index q = entries.begin; q < entries.end; q += width) {
      const unsigned mask = Isa::first_elements(entries.end - q);
      const auto places = Isa::load_indices(columns + q, mask) & low_bits_;
      const Vector products = a * Isa::load_reals(values + q, mask);
      Isa::scatter(sums_, places, Isa::gather(sums_, places, mask) + products, mask);
    }
  }

  /// Moves the sums of these entries' columns to their values, and leaves zeros.
  template <class Column>
  REPROSPARSE_HOT void take(const Column* columns, Real* values, Range entries) const {
    const Vector nan = Simd<Isa, Real, width>::generate(
        [](int) REPROSPARSE_HOT { return canonical(std::numeric_limits<Real>::quiet_NaN()); });
    for (Index e = entries.begin; e < entries.end; e += width) {
      const unsigned mask = Isa::first_elements(entries.end - e);
      const auto places = Isa::load_indices(columns + e, mask) & low_bits_;
      const Vector sums = Isa::gather(sums_, places, mask);
      Isa::scatter(sums_, places, Vector{}, mask);
      // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself
      Isa::store_reals(values + e, sums != sums ? nan : sums, mask);
    }
  }

 private:
  static constexpr int width = 8;
  using Vector = typename Simd<Isa, Real, width>::Vector;

  Real* sums_;
  std::int32_t low_bits_;
};

}  // namespace reprosparse::impl::host
