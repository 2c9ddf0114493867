// Copies a fixed number of B's entries into a list, in whole vectors.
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
