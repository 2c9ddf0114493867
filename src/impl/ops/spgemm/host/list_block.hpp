// Lists of B's entries, which are copied a fixed number at a time, in whole vectors.
//
// Given an array and memcpy, GCC moves the products through the stack and the integer registers.
#pragma once

#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

template <class Isa, int Count>
REPROSPARSE_HOT inline void copy_columns(const std::int32_t* from, std::int32_t* to) {
  using Columns = SimdUpTo<Isa, std::int32_t, Count>;
  for (int i = 0; i < Count; i += Columns::width) {
    Columns::store(to + i, Columns::load(from + i));
  }
}

/// From the lowest column to past the highest. Without columns it ends before it begins.
template <class Isa>
REPROSPARSE_HOT inline Range span_of(const std::int32_t* columns, Index count) {
  std::int32_t lowest = largest_int32;
  std::int32_t highest = -1;
  for (Index i = 0; i < count; ++i) {
    lowest = smaller(lowest, columns[i]);
    highest = larger(highest, columns[i]);
  }
  return {lowest, Index{highest} + 1};
}

template <class Isa, int Count, class Scalar>
REPROSPARSE_HOT inline void list_multiples(Scalar a, const Scalar* from, Scalar* to) {
  if constexpr (is_complex<Scalar> || Count == 1) {
    for (int i = 0; i < Count; ++i) {
      to[i] = multiply(a, from[i]);
    }
  } else {
    using Reals = SimdUpTo<Isa, Scalar, Count>;
    for (int i = 0; i < Count; i += Reals::width) {
      Reals::store(to + i, a * Reals::load(from + i));
    }
  }
}

}  // namespace reprosparse::impl::host
